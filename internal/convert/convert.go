// Package convert turns Pulumi's values into Terraform's and back: inputs into config,
// state into outputs, and stored outputs into the state that the provider last returned.
package convert

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Converter converts the values of one request. The zero Converter works.
type Converter struct {
	// Warn, if set, is told of each value that a program does not get exactly, such as a rounded number.
	Warn func(path prop.Path, text string)

	// Assets, if set, gives the provider's string for an asset. Without it, that string is unknown.
	Assets Assets

	assets []assetText // those converted so far, so that the provider's strings can be turned back
}

// Quiet returns a converter that gives no warnings, and knows the assets that c knows now.
func (c *Converter) Quiet() *Converter {
	return &Converter{Assets: c.Assets, assets: slices.Clip(c.assets)}
}

// LearnAssets makes the assets that another converter has met known to c as well.
func (c *Converter) LearnAssets(other *Converter) {
	c.assets = slices.Concat(other.assets, c.assets)
}

func (c *Converter) warn(path prop.Path, text string) {
	if c.Warn != nil {
		c.Warn(path, text)
	}
}

// Failure is an input that the schema does not allow. It never holds a value.
type Failure struct {
	Path    prop.Path
	Reason  string
	Missing bool // a required input is absent
}

func (f Failure) Error() string { return f.Path.String() + ": " + f.Reason }

// Slot is a property's place in a tree of inputs or outputs.
type Slot struct {
	Field  *mapping.Field
	Value  any      // nil if the property is absent
	Parent prop.Map // the object that holds it, as it was given
	Path   prop.Path

	object *mapping.Object // of Parent
}

// Sibling returns the property beside this one that has a Terraform name, without its secret mark. It is nil if absent.
func (s Slot) Sibling(attribute string) any {
	f := s.object.ByAttr(attribute)
	if f == nil {
		return nil
	}
	v, _ := prop.Unwrap(s.Parent[f.Name])
	return v
}

// Rewrite returns m with each property, present or not and at any depth, replaced by
// what f returns for it; nil removes it. It goes outermost first, and keeps the keys that the schema does not know.
func Rewrite(o *mapping.Object, m prop.Map, f func(Slot) any) prop.Map {
	return rewrite(o.Cursor(), m, nil, f).(prop.Map)
}

func rewrite(at mapping.Cursor, v any, path prop.Path, f func(Slot) any) any {
	switch v := v.(type) {
	case prop.Secret:
		return prop.MakeSecret(rewrite(at, v.Value, path, f))
	case []any:
		items := slices.Clone(v)
		for i, item := range v {
			items[i] = rewrite(at.Elem(), item, path.With(i), f)
		}
		return items
	case prop.Map:
		rewritten := make(prop.Map, len(v))
		maps.Copy(rewritten, v)
		if at.IsCollection() {
			for key, item := range v {
				rewritten[key] = rewrite(at.Elem(), item, path.With(key), f)
			}
			return rewritten
		}
		for _, field := range at.Object().Fields {
			fieldPath := path.With(field.Name)
			item := f(Slot{Field: field, Value: v[field.Name], Parent: v, Path: fieldPath, object: at.Object()})
			if item != nil && field.Object() != nil {
				item = rewrite(field.Cursor(), item, fieldPath, f)
			}
			prop.Put(rewritten, field.Name, item)
		}
		return rewritten
	}
	return v
}
