package tf

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// NewSequence returns items as a value of the list, set or tuple type t.
func NewSequence(t *Type, items List) List {
	if t.Kind == KindSet {
		return NewSet(t.Elem, items)
	}
	return items
}

// NewSet orders items as Terraform orders a set, and drops repeats. The order
// matters: providers pair the elements of config, prior state and plan by position.
// Elements with unknown parts never merge, as they may turn out to differ.
func NewSet(elem *Type, items List) List {
	if len(items) < 2 {
		return items
	}
	entries := make([]setEntry, len(items))
	for i, item := range items {
		entries[i] = newSetEntry(elem, item)
	}
	slices.SortStableFunc(entries, func(a, b setEntry) int {
		order := cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.number, b.number), cmp.Compare(a.key, b.key))
		if order != 0 {
			return order
		}
		// The entries' keys round numbers. The exact keys tell the rest apart.
		return cmp.Compare(Key(elem, a.value), Key(elem, b.value))
	})
	set := make(List, 0, len(items))
	for i, e := range entries {
		repeats := i > 0 && e.key == entries[i-1].key && Equal(e.value, entries[i-1].value)
		if !repeats || !IsKnown(e.value) {
			set = append(set, e.value)
		}
	}
	return set
}

type setEntry struct {
	value  Value
	rank   int // known values, then unknown ones, then null
	number float64
	key    string
}

func newSetEntry(t *Type, v Value) setEntry {
	e := setEntry{value: v}
	switch v := v.(type) {
	case nil:
		e.rank = 2
	case Unknown:
		e.rank = 1
	case string:
		e.key = v
	case json.Number:
		e.number, _ = v.Float64()
		e.key = string(v)
	default:
		e.key = string(appendKey(nil, t, v, false))
	}
	return e
}

// Key encodes v as text, so that equal values, and only they, have equal keys.
func Key(t *Type, v Value) string { return string(appendKey(nil, t, v, true)) }

// appendKey encodes v as the text by which Terraform sorts the elements of a set.
// Terraform rounds numbers to ten digits in that text; with exact, they keep all their digits.
func appendKey(b []byte, t *Type, v Value, exact bool) []byte {
	switch v := v.(type) {
	case Unknown:
		return append(b, '?')
	case Dynamic:
		return appendKey(b, v.Type, v.Value, exact)
	case string:
		return strconv.AppendQuote(b, v)
	case json.Number:
		if exact {
			return append(b, v...)
		}
		f, _ := v.Float64()
		return strconv.AppendFloat(b, f, 'g', 10, 64)
	case bool:
		if v {
			return append(b, 'T')
		}
		return append(b, 'F')
	case List:
		brackets := "[]"
		if t.Kind == KindTuple {
			brackets = "<>"
		}
		b = append(b, brackets[0])
		for i, item := range v {
			b = append(appendKey(b, t.Item(i), item, exact), ';')
		}
		return append(b, brackets[1])
	case Object:
		if t.Kind == KindMap {
			b = append(b, '{')
			for _, k := range slices.Sorted(maps.Keys(v)) {
				b = append(strconv.AppendQuote(b, k), ':')
				b = append(appendKey(b, t.Elem, v[k], exact), ';')
			}
			return append(b, '}')
		}
		b = append(b, '<')
		for _, a := range t.Attrs {
			b = append(appendKey(b, a.Type, v[a.Name], exact), ';')
		}
		return append(b, '>')
	}
	return append(b, '~')
}
