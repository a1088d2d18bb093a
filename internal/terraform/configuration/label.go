package configuration

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A label wraps a value's text in characters that Unicode reserves for a program's own use, with the number of its
// source: "⟦vpc-0a1b|7⟧". Numbers and bools with a source become such strings too. Templates, lists, maps and some
// functions then carry the label along without knowing of it, so "${var.env}-dev" shows which "dev" is the variable.
// go-cty's marks could not: they stay on a whole string, and many functions pool those of all their arguments.
//
// A label whose source has no value is opaque. It is this package's unknown value, of any type.
const (
	labelStart = "\ufdd0"
	labelEnd   = "\ufdd1"
	// labelEscaped stands before the end of a label once for each time that its text has been escaped as in JSON.
	labelEscaped = "\ufdd3"
	// labelZero is the first of the ten digits that number a source. No function takes them for digits of the text.
	labelZero = '\ufde0'
)

var labelPattern = regexp.MustCompile(
	labelStart + `([^\x{fdd0}-\x{fdef}]*)([\x{fde0}-\x{fde9}]{1,9})(` + labelEscaped + `*)` + labelEnd,
)

// escaped notes in each label of a text that its value is in a JSON string.
func escaped(text string) string { return strings.ReplaceAll(text, labelEnd, labelEscaped+labelEnd) }

var null = cty.NullVal(cty.DynamicPseudoType)

// labels holds the sources that labels refer to.
type labels struct {
	sources   []*Source
	deciding  map[string]bool         // see [Configuration.Deciders]
	decided   Origin                  // what has decided anything in the value that is being worked out
	used      map[string]bool         // by the variable's name; see [Configuration.IsUsed]
	gaps      map[*hcl.Traverser]bool // by the first step of a reference; see [labels.decideByGaps]
	spelled   map[string]bool         // the names that references step through; see [Configuration.SpellsPath]
	keys      map[string]keyNote      // by the key's text
	withdrawn map[string]bool         // the pieces of templates that have passed through something sensitive
}

func newLabels() *labels {
	return &labels{
		deciding:  map[string]bool{},
		used:      map[string]bool{},
		gaps:      map[*hcl.Traverser]bool{},
		spelled:   map[string]bool{},
		keys:      map[string]keyNote{},
		withdrawn: map[string]bool{},
	}
}

// label returns a source's value under a new label.
func (l *labels) label(source Source) cty.Value {
	return cty.StringVal(l.labelPart(Part{Text: source.Text(), Source: &source}))
}

// labelPart is the reverse of [labels.parts] for one part.
func (l *labels) labelPart(part Part) string {
	if part.Source == nil {
		return part.Text
	}
	number := strings.Map(func(digit rune) rune { return digit - '0' + labelZero }, strconv.Itoa(len(l.sources)))
	l.sources = append(l.sources, part.Source)
	return labelStart + part.Text + number + strings.Repeat(labelEscaped, part.Escapes) + labelEnd
}

func (l *labels) opaque(origin Origin) cty.Value {
	return l.label(Source{Kind: Computed, Origin: origin})
}

// parts splits a text at its labels.
func (l *labels) parts(text string) (parts []Part) {
	if !strings.Contains(text, labelStart) {
		return []Part{{Text: text}}
	}
	end := 0
	for _, match := range labelPattern.FindAllStringSubmatchIndex(text, -1) {
		number := 0
		for _, digit := range text[match[4]:match[5]] {
			number = number*10 + int(digit-labelZero)
		}
		if number >= len(l.sources) {
			continue // A file has such characters of its own.
		}
		if match[0] > end {
			parts = append(parts, Part{Text: text[end:match[0]]})
		}
		escapes := (match[7] - match[6]) / len(labelEscaped)
		parts = append(parts, Part{Text: text[match[2]:match[3]], Source: l.sources[number], Escapes: escapes})
		end = match[1]
	}
	if end < len(text) {
		parts = append(parts, Part{Text: text[end:]})
	}
	return parts
}

func joinParts(parts []Part) string {
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

func (p Part) isOpaque() bool { return p.Source != nil && p.Source.Value == nil }

func isLabelled(v cty.Value) bool { return isText(v) && strings.Contains(v.AsString(), labelStart) }

// isOpaque reports whether nothing is known of v, not even its type.
func (l *labels) isOpaque(v cty.Value) bool {
	if !isLabelled(v) {
		return false
	}
	parts := l.parts(v.AsString())
	return len(parts) == 1 && parts[0].isOpaque()
}

func (l *labels) isEmptyText(v cty.Value) bool {
	if !isText(v) {
		return false
	}
	parts := l.parts(v.AsString())
	return joinParts(parts) == "" && !slices.ContainsFunc(parts, Part.isOpaque)
}

// plain returns v as Terraform has it, and what it depends on. A string with an opaque part becomes unknown.
func (l *labels) plain(v cty.Value) (cty.Value, Origin) {
	var all []Part
	v = mapScalars(v, nil, func(scalar cty.Value, _ tf.Path) cty.Value {
		if !isLabelled(scalar) {
			return scalar
		}
		parts := l.parts(scalar.AsString())
		all = append(all, parts...)
		switch source := parts[0].Source; {
		case slices.ContainsFunc(parts, Part.isOpaque):
			return cty.DynamicVal
		case len(parts) == 1 && source != nil && parts[0].Text == source.Text():
			return fromJSON(source.Value)
		}
		return cty.StringVal(joinParts(parts))
	})
	return v, OriginOf(all)
}

// labelAll puts a label like source on each string, number and bool of a plain value.
func (l *labels) labelAll(v cty.Value, source Source) cty.Value {
	return mapScalars(v, nil, func(scalar cty.Value, path tf.Path) cty.Value {
		source.Value, source.Path = toJSON(scalar), path
		return l.label(source)
	})
}

// computed labels a plain value that was worked out from others.
func (l *labels) computed(v cty.Value, from Origin) cty.Value {
	if !from.Varies() && !from.Sensitive && !from.IsRead() && v.IsWhollyKnown() {
		return v
	}
	return l.labelAll(v, Source{Kind: Computed, Origin: from})
}

func isMapping(v cty.Value) bool { return v.Type().IsObjectType() || v.Type().IsMapType() }

// mapScalars passes each string, number, bool and unknown in v through f. Lists become tuples, and maps objects,
// since f may give their elements different types.
func mapScalars(v cty.Value, path tf.Path, f func(cty.Value, tf.Path) cty.Value) cty.Value {
	switch {
	case v.IsNull():
		return v
	case !v.IsKnown() || !v.CanIterateElements():
		return f(v, path)
	case isMapping(v):
		entries := v.AsValueMap()
		for key, entry := range entries {
			entries[key] = mapScalars(entry, path.With(key), f)
		}
		return cty.ObjectVal(entries)
	}
	items := v.AsValueSlice()
	for i, item := range items {
		items[i] = mapScalars(item, path.With(i), f)
	}
	if v.Type().IsSetType() {
		return setOf(items)
	}
	return cty.TupleVal(items)
}

// setOf returns a set of strings or of numbers. Anything else stays a tuple, because go-cty is slow on sets of objects.
func setOf(items []cty.Value) cty.Value {
	if len(items) == 0 || !cty.CanSetVal(items) || !items[0].Type().IsPrimitiveType() {
		return cty.TupleVal(items)
	}
	return cty.SetVal(items)
}

// fromJSON converts a tree from a state file.
func fromJSON(tree tf.JSON) cty.Value {
	switch tree := tree.(type) {
	case string:
		return cty.StringVal(tree)
	case bool:
		return cty.BoolVal(tree)
	case json.Number:
		if number, err := tf.ParseNumber(tree.String()); err == nil {
			return cty.MustParseNumberVal(number.String())
		}
	case []tf.JSON:
		items := make([]cty.Value, len(tree))
		for i, item := range tree {
			items[i] = fromJSON(item)
		}
		return cty.TupleVal(items)
	case tf.JSONObject:
		entries := make(map[string]cty.Value, len(tree))
		for key, entry := range tree {
			entries[key] = fromJSON(entry)
		}
		return cty.ObjectVal(entries)
	}
	return null
}

// toJSON converts a plain value. What is unknown becomes null.
func toJSON(v cty.Value) tf.JSON {
	switch {
	case v.IsNull() || !v.IsKnown():
		return nil
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Bool:
		return v.True()
	case v.Type() == cty.Number:
		// Writing out the digits of 1e999999999 would take minutes.
		const maxBinaryExponent = 4000
		number := v.AsBigFloat()
		if exponent := number.MantExp(nil); number.IsInf() || max(exponent, -exponent) > maxBinaryExponent {
			return nil
		}
		text, _ := convert.Convert(v, cty.String)
		return json.Number(text.AsString())
	case isMapping(v):
		entries := tf.JSONObject{}
		for key, entry := range v.AsValueMap() {
			entries[key] = toJSON(entry)
		}
		return entries
	}
	items := []tf.JSON{}
	for _, item := range v.AsValueSlice() {
		items = append(items, toJSON(item))
	}
	return items
}
