package cross

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Schema holds the fields of a resource, a block or an object by their Terraform names.
type Schema map[string]Field

// A Field is an attribute or a block. It is written as words, its shape and then its flags:
// "map list string computed". One with fields of its own is written {"set block replace": {...}}.
type Field struct {
	shape  []string // any number of collections, then a leaf
	flags  []string
	fields Schema // of an object, a block or a nested attribute; of a tuple, named t0, t1 and so on
}

var (
	collectionWords = []string{"list", "set", "map"}
	leafWords       = []string{"string", "number", "bool", "dynamic", "object", "tuple", "nested", "block"}
	flagWords       = []string{
		"sensitive",
		"writeonly",                        // a string, number or bool that is never stored
		"required", "optional", "computed", // a field with none of the three is optional
		"default", // the provider fills in a value while planning
		"replace", // a change forces a new resource
		"keep",    // Framework: UseStateForUnknown
		"min1",    // a block that must be given
		"max1",    // a block that Pulumi flattens
		"group",   // a single block that is never null
	}
)

// UnmarshalJSON reads a field in either of its written forms.
func (f *Field) UnmarshalJSON(text []byte) error {
	var words string
	if json.Unmarshal(text, &words) != nil {
		var parent map[string]Schema
		if err := json.Unmarshal(text, &parent); err != nil {
			return err
		}
		for key, fields := range parent {
			words, f.fields = words+" "+key, fields
		}
	}
	for _, word := range strings.Fields(words) {
		complete := len(f.shape) > 0 && slices.Contains(leafWords, f.leaf())
		switch {
		case !complete && (slices.Contains(collectionWords, word) || slices.Contains(leafWords, word)):
			f.shape = append(f.shape, word)
		case complete && slices.Contains(flagWords, word):
			f.flags = append(f.flags, word)
		default:
			return fmt.Errorf("field %q: unexpected %q", words, word)
		}
	}
	if len(f.shape) == 0 || !slices.Contains(leafWords, f.leaf()) {
		return fmt.Errorf("field %q: want one of %v", words, leafWords)
	}
	return nil
}

// MarshalJSON writes what UnmarshalJSON reads.
func (f Field) MarshalJSON() ([]byte, error) {
	words := strings.Join(slices.Concat(f.shape, f.flags), " ")
	if f.fields == nil {
		return json.Marshal(words)
	}
	return json.Marshal(map[string]Schema{words: f.fields})
}

func (f Field) kind() string        { return f.shape[0] }
func (f Field) leaf() string        { return f.shape[len(f.shape)-1] }
func (f Field) elem() Field         { return Field{shape: f.shape[1:], fields: f.fields} }
func (f Field) is(flag string) bool { return slices.Contains(f.flags, flag) }
func (f Field) isBlock() bool       { return f.leaf() == "block" }
func (f Field) isSequence() bool    { return f.kind() == "list" || f.kind() == "set" }
func (f Field) optional() bool      { return f.is("optional") || !f.is("required") && !f.is("computed") }
func (f Field) settable() bool      { return f.optional() || f.is("required") }

// count is the limit on a block's items that the flag min1 or max1 stands for; 0 is no limit.
func (f Field) count(flag string) int {
	if f.is(flag) {
		return 1
	}
	return 0
}

func (f Field) typ() tftypes.Type {
	switch f.kind() {
	case "string":
		return tftypes.String
	case "number":
		return tftypes.Number
	case "bool":
		return tftypes.Bool
	case "dynamic":
		return tftypes.DynamicPseudoType
	case "list":
		return tftypes.List{ElementType: f.elem().typ()}
	case "set":
		return tftypes.Set{ElementType: f.elem().typ()}
	case "map":
		return tftypes.Map{ElementType: f.elem().typ()}
	case "tuple":
		var types []tftypes.Type
		for _, name := range sorted(f.fields) {
			types = append(types, f.fields[name].typ())
		}
		return tftypes.Tuple{ElementTypes: types}
	}
	types := map[string]tftypes.Type{}
	for name, field := range f.fields {
		types[name] = field.typ()
	}
	return tftypes.Object{AttributeTypes: types}
}

// uses reports whether the leaf occurs in the field, at any depth.
func (f Field) uses(leaf string) bool {
	return f.leaf() == leaf || slices.ContainsFunc(slices.Collect(maps.Values(f.fields)), func(f Field) bool { return f.uses(leaf) })
}

// has reports whether the field, or one inside it at any depth, has all of the flags.
func (f Field) has(flags ...string) bool {
	for _, inner := range f.fields {
		if inner.has(flags...) {
			return true
		}
	}
	return !slices.ContainsFunc(flags, func(flag string) bool { return !f.is(flag) })
}

// children rebuilds one level of a tree of the field's shape, passing each child through fn.
// Anything that is not of that shape, null and unknown too, comes back as it is.
func (f Field) children(v any, fn func(Field, any) any) any {
	switch v := v.(type) {
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			switch {
			case f.isSequence():
				out[i] = fn(f.elem(), e)
			case f.kind() == "tuple" && i < len(f.fields):
				out[i] = fn(f.fields[position(i)], e)
			default:
				out[i] = e
			}
		}
		return out
	case map[string]any:
		out := maps.Clone(v)
		for _, key := range sorted(v) {
			if f.kind() == "map" {
				out[key] = fn(f.elem(), v[key])
			} else if field, ok := f.fields[key]; ok && f.isObject() {
				out[key] = fn(field, v[key])
			}
		}
		return out
	}
	return v
}

func (f Field) isObject() bool {
	return f.kind() == "object" || f.kind() == "nested" || f.kind() == "block"
}

// position names a tuple's i-th element.
func position(i int) string { return fmt.Sprint("t", i) }

// root is the resource as a block, with the id that SDKv2 adds to every resource.
func (c Case) root() Field {
	fields := maps.Clone(c.Schema)
	if c.SDK == SDKv2 {
		fields["id"] = Field{shape: []string{"string"}, flags: []string{"computed"}}
	}
	return Field{shape: []string{"block"}, fields: fields}
}

func sorted[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }
