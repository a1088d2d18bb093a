package cross

import (
	"fmt"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Pulumi's spelling is stated here anew, so that the product's mapping is not checked against
// itself. Cases keep to names whose plural is a plain "s".

func pulumiName(parent Field, name string) string {
	f := parent.fields[name]
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	if len(f.shape) > 0 && f.isSequence() && !f.is("max1") && parent.kind() != "tuple" {
		words = append(words, "s")
	}
	return strings.Join(words, "")
}

// toPulumi spells an input as a Pulumi program would.
func toPulumi(f Field, v any) any {
	if len(f.shape) == 0 { // a name that the schema lacks
		return v
	}
	switch v := f.children(v, toPulumi).(type) {
	case []any:
		switch {
		case f.kind() == "tuple":
			object := prop.Map{}
			for i, item := range v {
				object[position(i)] = item
			}
			return object
		case f.is("max1") && len(v) <= 1:
			return prop.Item(v, 0)
		}
		return v
	case map[string]any:
		if !f.isObject() {
			return v
		}
		object := prop.Map{}
		for name, e := range v {
			object[pulumiName(f, name)] = e
		}
		return object
	default:
		return v
	}
}

func pulumiInputs(root Field, input map[string]any) prop.Map {
	return prop.As[prop.Map](prop.Transform(toPulumi(root, input), func(v any) any {
		if v == unknown {
			return prop.Unknown{}
		}
		return v
	}))
}

// fromPulumi reads outputs into Terraform's names and shapes. What is wrong with them is put into
// the result, where it shows as a difference.
func fromPulumi(f Field, v any, hidden bool) any {
	v, secret := prop.Unwrap(v)
	hidden = hidden || secret
	switch {
	case v == prop.Unknown{}:
		return unknown
	case f.is("max1") && v != nil:
		return []any{fromPulumi(f.elem(), v, hidden)}
	case f.is("sensitive") && v != nil && !hidden:
		return fmt.Sprint("not secret: ", v)
	case f.kind() == "dynamic":
		return prop.Transform(prop.Plain(v), func(v any) any {
			if (v == prop.Unknown{}) {
				return unknown
			}
			return v
		})
	}
	object, ok := v.(prop.Map)
	if !ok || f.kind() == "map" {
		return f.children(v, func(f Field, v any) any { return fromPulumi(f, v, hidden) })
	}
	fields, items := map[string]any{}, []any{}
	for _, name := range sorted(f.fields) {
		fields[name] = fromPulumi(f.fields[name], object[pulumiName(f, name)], hidden)
		items = append(items, fields[name])
	}
	if f.kind() == "tuple" {
		return items
	}
	return fields
}
