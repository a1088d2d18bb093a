package mapping

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// The YAML library parses a mapping, but this file decodes it, because the library's strict mode is not strict enough.
// That mode reads `version: 2.10` as text, `flatten:` as unset and 0644 as 420, all in silence. Its errors name Go
// types and not keys, and it keeps no lines for the mistakes that [Package.Check] finds later.

// maxInteger bounds the mapping's own numbers, which are all lengths or formats.
const maxInteger = 4096

// notations lists the ways in which a file may write a value of type t, each as the Go type that it looks like.
// For example, autoName may be written as `false` or as `{maxLength: 40}`. The type's UnmarshalJSON takes them all.
func notations(t reflect.Type) []reflect.Type {
	switch {
	case t == reflect.TypeFor[Modules]():
		return []reflect.Type{
			reflect.TypeFor[string](), reflect.TypeFor[[]prefix](), reflect.TypeFor[map[string]string](),
		}
	case t == reflect.TypeFor[AutoName]():
		return []reflect.Type{reflect.TypeFor[bool](), t}
	case t.Kind() == reflect.Slice && reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		// A list that decodes itself also takes one item without the brackets: `name` for `[name]`.
		return []reflect.Type{t.Elem(), t}
	}
	return []reflect.Type{t}
}

// prefix is the start of a Terraform name, as in `modules: [3d]`. It is no module's name, so it may be any text.
type prefix string

// goKindNames and yamlTagNames give the same words to a Go kind and to the YAML values that fit it.
var (
	goKindNames = map[reflect.Kind]string{
		reflect.String: "text",
		reflect.Bool:   "true or false",
		reflect.Int:    "a whole number",
		reflect.Slice:  "a list",
		reflect.Map:    "a table",
		reflect.Struct: "a table",
	}
	yamlTagNames = map[string]string{
		"!!bool":  "true or false",
		"!!int":   "a whole number",
		"!!float": "a number",
		"!!seq":   "a list",
		"!!map":   "a table",
	}
)

// knownKeys holds what keysOf has found, by type. To find it again for each rule was half the time of a parse.
var knownKeys sync.Map

// keysOf returns the fields of a struct that a file may set, by key. The caller must not change the result.
func keysOf(t reflect.Type) map[string]reflect.StructField {
	if keys, isKnown := knownKeys.Load(t); isKnown {
		return keys.(map[string]reflect.StructField)
	}
	keys := map[string]reflect.StructField{}
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" && field.Tag.Get("form") != "-" {
			keys[key] = field
		}
	}
	knownKeys.Store(t, keys)
	return keys
}

// valueTag returns the struct tag for the values of a map, to which the form of the map's keys does not apply.
func valueTag(mapTag reflect.StructTag) reflect.StructTag {
	return reflect.StructTag(`form:"` + mapTag.Get("form") + `"`)
}

// decoder checks YAML against a Go type and turns it into a JSON tree, from which encoding/json fills that type.
// It also notes the line of each entry, for later errors.
type decoder struct {
	report
	lines map[string]int
}

// value decodes n, which is at path, for a struct field with the type t and this tag.
func (d *decoder) value(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) any {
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
		return d.untyped(n, path)
	}

	notation := d.notationOf(n, t, tag, path)
	if notation == nil {
		return nil
	}
	switch notation.Kind() {
	case reflect.Struct:
		return d.structure(n, notation, path)
	case reflect.Map:
		return d.table(n, notation, tag, path)
	case reflect.Slice:
		return d.list(n, notation, tag, path)
	case reflect.Int:
		return d.integer(n, path)
	case reflect.Bool:
		return d.untyped(n, path)
	}
	if notation != reflect.TypeFor[prefix]() {
		d.checkForm(n.Value, forms[tag.Get("form")], path)
	}
	return n.Value
}

// notationOf returns the one of t's notations that n is written in. If there is none, it reports that and returns nil.
func (d *decoder) notationOf(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) reflect.Type {
	given := cmp.Or(yamlTagNames[n.ShortTag()], "text")
	var wanted []string
	for _, notation := range notations(t) {
		if goKindNames[notation.Kind()] == given {
			return notation
		}
		wanted = append(wanted, goKindNames[notation.Kind()])
	}

	f := forms[tag.Get("form")]
	switch {
	case t.Kind() != reflect.String || n.Kind != yaml.ScalarNode:
		d.fail(path, "must be %s, but is %s", alternatives(wanted), given)
	case f.allows(n.Value):
		d.fail(path, "must be text, but is %s: write %q, with the quotes", given, n.Value)
	default: // Quotes would not help: "2.0" is no more a package's version than 2.0 is.
		d.checkForm(n.Value, f, path)
	}
	return nil
}

func (d *decoder) checkForm(text string, f form, path []string) {
	if !f.allows(text) {
		d.fail(path, "must be %s, but is %.80q%s", f, text, d.suggest(text, f.words))
	}
}

// noteLine records the line of a table's key or a list's item, and returns the path to it.
func (d *decoder) noteLine(n *yaml.Node, parent []string) []string {
	path := with(parent, n.Value)
	d.lines[lineKey(path)] = n.Line
	return path
}

// noteZero records a key that is set to false, 0 or "", if a struct field of the type t cannot tell that from unset.
func (d *decoder) noteZero(decoded any, t reflect.Type, path []string) {
	if decoded != nil && reflect.ValueOf(decoded).IsZero() && t.Kind() != reflect.Pointer {
		d.file.zeros[lineKey(path)] = true
	}
}

// structure decodes a table whose keys are the fields of a struct.
func (d *decoder) structure(n *yaml.Node, t reflect.Type, path []string) map[string]any {
	fields := keysOf(t)
	decoded := map[string]any{}
	for key, value := range entriesOf(n) {
		at := d.noteLine(key, path)
		if field, known := fields[key.Value]; known {
			decoded[key.Value] = d.value(value, field.Type, field.Tag, at)
			d.noteZero(decoded[key.Value], field.Type, at)
			continue
		}
		known := slices.Sorted(maps.Keys(fields))
		hint := cmp.Or(d.suggest(key.Value, known), "; here it may be "+alternatives(known))
		d.fail(at, "is not a known key%s", hint)
	}
	return decoded
}

// table decodes a table whose keys the file chooses, such as the names of resources.
func (d *decoder) table(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) map[string]any {
	decoded := map[string]any{}
	for key, value := range entriesOf(n) {
		at := d.noteLine(key, path)
		d.checkForm(key.Value, forms[tag.Get("keys")], at)
		decoded[key.Value] = d.value(value, t.Elem(), valueTag(tag), at)
	}
	return decoded
}

func (d *decoder) list(n *yaml.Node, t reflect.Type, tag reflect.StructTag, path []string) []any {
	items := make([]any, len(n.Content))
	for i, item := range n.Content {
		d.noteLine(item, path)
		if isNull(item) {
			d.fail(path, "has an empty item: remove it")
			continue
		}
		items[i] = d.value(item, t.Elem(), tag, path)
	}
	return items
}

func (d *decoder) integer(n *yaml.Node, path []string) int {
	number, err := strconv.Atoi(n.Value)
	if err != nil || number < 0 || number > maxInteger {
		d.fail(path, "must be a decimal number from 0 to %d", maxInteger)
	}
	return number
}

// untyped decodes a value that may be anything that JSON holds, such as a default.
func (d *decoder) untyped(n *yaml.Node, path []string) any {
	switch n.ShortTag() {
	case "!!map":
		table := map[string]any{}
		for key, value := range entriesOf(n) {
			table[key.Value] = d.untyped(value, path)
		}
		return table
	case "!!seq":
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = d.untyped(item, path)
		}
		return items
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.Value, "true")
	case "!!int", "!!float":
		number, ok := parseExactNumber(n.Value)
		if !ok {
			d.fail(path, "has a number that would not stay as it is written: write it in plain decimals, or in quotes")
		}
		return number
	}
	return n.Value
}

// parseExactNumber refuses a number that would not reach the provider as it is written. Pulumi would round
// 12345678901234567890, and 0644 means 420 in YAML 1.1 but 644 in YAML 1.2.
func parseExactNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	digits := strings.TrimLeft(text, "+-")
	hasLeadingZero := len(digits) > 1 && digits[0] == '0' && digits[1] != '.'
	if err != nil || hasLeadingZero {
		return 0, false
	}
	const precision = 1024
	written, _, err := big.ParseFloat(text, 10, precision, big.ToNearestEven)
	kept, _, _ := big.ParseFloat(strconv.FormatFloat(number, 'g', -1, 64), 10, precision, big.ToNearestEven)
	return number, err == nil && written.Cmp(kept) == 0
}
