package program

import (
	"encoding/json"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Value is a literal or an expression. A literal is nil, a bool, a float64, a string, a [List], an [Object] or a [Map].
// An expression is a [Reference], a [Template], a [JSON], a [Base64] or a [StackName]. A string is always only text:
// the writer escapes whatever a language would read as code.
type Value any

// List is a list of values.
type List []Value

// Object holds properties, in the order in which the program gives them. Each key must be an identifier.
type Object []Entry

// Map is like an [Object], but its keys may be any text.
type Map []Entry

// Entry is a key with its value.
type Entry struct {
	Key   string
	Value Value
}

// Reference stands for a config value, or for an output of a resource or a function, or for a part of one.
//
// What it stands for must have the type of the place where it is used, since the writer converts nothing. For a number
// where a string belongs, use a [Template] of one part. It may stand for a whole list or map only if that holds no
// objects, or if any type will do there, as in an [Output] or a [JSON]: the SDKs give each object type its own name.
type Reference struct {
	Variable string
	// Path has Pulumi's names, keys and indexes, as in {"id"} or {"options", 0, "recordName"}.
	// It is empty for a whole config value, and never for a resource.
	Path prop.Path
}

// Template is a string that is joined from parts. Each is a string, a [StackName], a [JSON], or a [Reference] to a
// string, a whole number or a bool. The string is secret if a part is.
type Template []Value

// JSON is a string: the JSON text of a value, which may hold expressions. The text is compact, its keys are sorted, and
// it has <, > and & escaped, which is how both Go's encoding/json and Terraform's jsonencode write it.
// Use [ParseJSON] to make one. For JSON text of any other form, use a [Template].
type JSON struct{ Value Value }

// Base64 is a string: the base64 of another string's UTF-8, as Terraform's base64encode gives it.
type Base64 struct{ Text Value }

// StackName is a string: the name of the stack that the program runs in.
type StackName struct{}

// Literal returns a plain value, such as encoding/json decodes, as a [Value]. The keys of each [Map] are sorted.
func Literal(plain any) Value {
	switch plain := plain.(type) {
	case []any:
		items := make(List, len(plain))
		for i, item := range plain {
			items[i] = Literal(item)
		}
		return items
	case prop.Map:
		entries := make(Map, 0, len(plain))
		for _, key := range slices.Sorted(maps.Keys(plain)) {
			entries = append(entries, Entry{key, Literal(plain[key])})
		}
		return entries
	}
	return plain
}

// ParseJSON returns the list or map that a text holds, if every language would write exactly that text for it.
// The caller may then put expressions in the place of its parts.
func ParseJSON(text string) (JSON, bool) {
	var plain any
	if err := json.Unmarshal([]byte(text), &plain); err != nil {
		return JSON{}, false
	}
	value := Literal(plain)
	switch value.(type) {
	case List, Map:
	default:
		return JSON{}, false
	}
	encoded, err := json.Marshal(plain)
	if err != nil || string(encoded) != text {
		return JSON{}, false
	}
	for part := range parts(value) {
		if !encodesAlike(part) {
			return JSON{}, false
		}
	}
	return JSON{value}, true
}

// reorderedKey matches the keys that JavaScript does not keep in their place: it puts "9" before "10".
var reorderedKey = regexp.MustCompile(`^\d+$`)

// encodesAlike reports whether all languages write the same JSON text for a value, leaving its parts aside.
func encodesAlike(v Value) bool {
	switch v := v.(type) {
	case float64: // Python writes 0.00001 as 1e-05.
		return v == math.Trunc(v) && math.Abs(v) < 1<<53 && (v != 0 || !math.Signbit(v))
	case Map:
		return !slices.ContainsFunc(v, func(e Entry) bool { return reorderedKey.MatchString(e.Key) })
	}
	return true
}

// References returns each reference in a value, at any depth.
func References(v Value) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for part := range parts(v) {
			reference, isReference := part.(Reference)
			if isReference && !yield(reference) {
				return
			}
		}
	}
}

// parts returns a value and all that it holds.
func parts(v Value) iter.Seq[Value] {
	return func(yield func(Value) bool) { visit(v, yield) }
}

func visit(v Value, yield func(Value) bool) bool {
	if !yield(v) {
		return false
	}
	var items []Value
	switch v := v.(type) {
	case List:
		items = v
	case Template:
		items = v
	case JSON:
		items = []Value{v.Value}
	case Base64:
		items = []Value{v.Text}
	}
	entries, _ := entriesOf(v)
	for _, entry := range entries {
		items = append(items, entry.Value)
	}
	for _, item := range items {
		if !visit(item, yield) {
			return false
		}
	}
	return true
}

// entriesOf returns the entries of an [Object] or a [Map].
func entriesOf(v Value) (_ []Entry, ok bool) {
	switch v := v.(type) {
	case Object:
		return v, true
	case Map:
		return v, true
	}
	return nil, false
}
