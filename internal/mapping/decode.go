package mapping

import (
	"cmp"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxInteger bounds the mapping's own numbers, which are all lengths or formats.
const maxInteger = 4096

// spellings lists what a file may write for the types that it need not spell as a table of their fields.
var spellings = map[reflect.Type][]reflect.Type{
	reflect.TypeFor[Modules]():  {reflect.TypeFor[string](), reflect.TypeFor[[]prefix](), reflect.TypeFor[map[string]string]()},
	reflect.TypeFor[AutoName](): {reflect.TypeFor[bool](), reflect.TypeFor[AutoName]()},
}

// prefix is the start of a Terraform name, to which the form of a module's name does not apply.
type prefix string

var (
	wantedKinds = map[reflect.Kind]string{
		reflect.String: "text", reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Slice: "a list", reflect.Map: "a table", reflect.Struct: "a table",
	}
	givenKinds = map[string]string{"!!bool": "true or false", "!!int": "a whole number", "!!float": "a number", "!!seq": "a list", "!!map": "a table"}
)

// keysOf returns the fields of a struct that a file may set, by key.
func keysOf(t reflect.Type) map[string]reflect.StructField {
	keys := map[string]reflect.StructField{}
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" && field.Tag.Get("form") != "-" {
			keys[key] = field
		}
	}
	return keys
}

// decoder turns YAML into the JSON tree for a Go type, and notes the line of each entry.
type decoder struct{ report }

func (d *decoder) value(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) any {
	if path == nil {
		d.file.lines[""] = n.Line
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case d.full():
		return nil
	case isNull(n):
		d.fail(path, "is empty: give it a value, or remove it")
		return nil
	case t.Kind() == reflect.Interface:
		return d.free(n, path)
	}
	if t = d.spelling(n, t, tag, path); t == nil {
		return nil
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return d.table(n, t, tag, path)
	case reflect.Slice:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			if d.file.lines[lineKey(with(path, item.Value))] = item.Line; isNull(item) {
				d.fail(path, "has an empty item: remove it")
			} else {
				items[i] = d.value(item, t.Elem(), tag, path)
			}
		}
		return items
	case reflect.Int:
		number, err := strconv.Atoi(n.Value)
		if err != nil || number < 0 || number > maxInteger {
			d.fail(path, "must be a decimal number from 0 to %d", maxInteger)
		}
		return number
	case reflect.Bool:
		return d.free(n, path)
	}
	if t != reflect.TypeFor[prefix]() {
		d.conform(n.Value, forms[tag.Get("form")], path)
	}
	return n.Value
}

// spelling returns the one of t's spellings that n is written in, or nil.
func (d *decoder) spelling(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) reflect.Type {
	choices := spellings[t]
	if choices == nil {
		choices = []reflect.Type{t}
	}
	given := cmp.Or(givenKinds[n.ShortTag()], "text")
	var wanted []string
	for _, choice := range choices {
		if wantedKinds[choice.Kind()] == given {
			return choice
		}
		wanted = append(wanted, wantedKinds[choice.Kind()])
	}
	switch f := forms[tag.Get("form")]; {
	case t.Kind() == reflect.String && n.Kind == yaml.ScalarNode && !f.allows(n.Value):
		d.conform(n.Value, f, path) // Quotes would not help.
	case t.Kind() == reflect.String && n.Kind == yaml.ScalarNode:
		d.fail(path, "must be text, but is %s: write %q, with the quotes", given, n.Value)
	default:
		d.fail(path, "must be %s, but is %s", alternatives(wanted), given)
	}
	return nil
}

func (d *decoder) conform(text string, f form, path []string) {
	if !f.allows(text) {
		d.fail(path, "must be %s, but is %.80q%s", f, text, d.suggest(text, f.words))
	}
}

func (d *decoder) table(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) map[string]any {
	var fields map[string]reflect.StructField
	if t.Kind() == reflect.Struct {
		fields = keysOf(t)
	}
	table := map[string]any{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, at := pair[0].Value, with(path, pair[0].Value)
		d.file.lines[lineKey(at)] = pair[0].Line
		switch field, known := fields[key]; {
		case known:
			table[key] = d.value(pair[1], field.Type, field.Tag, at)
		case fields != nil:
			keys := slices.Sorted(maps.Keys(fields))
			d.fail(at, "is not a known key%s", cmp.Or(d.suggest(key, keys), "; here it may be "+alternatives(keys)))
		default:
			d.conform(key, forms[tag.Get("keys")], at)
			table[key] = d.value(pair[1], t.Elem(), reflect.StructTag(`form:"`+tag.Get("form")+`"`), at)
		}
	}
	return table
}

// free decodes a value that may be anything that JSON holds.
func (d *decoder) free(n *yaml.Node, path []string) any {
	switch n.ShortTag() {
	case "!!map":
		table := map[string]any{}
		for pair := range slices.Chunk(n.Content, 2) {
			table[pair[0].Value] = d.free(pair[1], path)
		}
		return table
	case "!!seq":
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = d.free(item, path)
		}
		return items
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.Value, "true")
	case "!!int", "!!float":
		number, ok := exactNumber(n.Value)
		if !ok {
			d.fail(path, "has a number that would not stay as it is written: write it in plain decimals, or in quotes")
		}
		return number
	}
	return n.Value
}

// exactNumber refuses a number with more digits than Pulumi keeps, and one such as 0644, which YAML's versions read differently.
func exactNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	digits := strings.TrimLeft(text, "+-")
	if err != nil || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return 0, false
	}
	const precision = 1024
	written, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	kept, _, _ := big.ParseFloat(strconv.FormatFloat(number, 'g', -1, 64), 10, precision, big.ToNearestEven)
	return number, err == nil && written.Cmp(kept) == 0
}
