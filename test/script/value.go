package script

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Object is a Terraform object or map. The values in it are nil, string, bool, float64 (or int, when you write one),
// json.Number for what a float64 cannot hold, []any, Object, Unknown and Typed. An object that the provider received
// leaves out its null attributes, and its sets are sorted.
type Object = map[string]any

// Unknown is a value that is not known yet.
type Unknown struct{}

// Typed is the value of a dynamic attribute, with its type in the protocol's JSON, such as `["set","string"]`.
type Typed struct {
	Type  string
	Value any
}

// Path leads to a value by attribute names, list indexes and Keys.
type Path []any

// Key is a map key in a Path.
type Key string

func (p Path) wire() *tftypes.AttributePath {
	var path *tftypes.AttributePath
	for _, step := range p {
		switch step := step.(type) {
		case string:
			path = path.WithAttributeName(step)
		case int:
			path = path.WithElementKeyInt(step)
		case Key:
			path = path.WithElementKeyString(string(step))
		}
	}
	return path
}

// must panics, as a provider does that trusts its caller to keep to the protocol.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (b Block) decode(wire *tfprotov6.DynamicValue) Object {
	object, _ := decode(b.objectType(), wire).(Object)
	return object
}

func decode(typ tftypes.Type, wire *tfprotov6.DynamicValue) any {
	return fromValue(typ, must(wire.Unmarshal(typ)))
}

// encode takes a missing block for an absent one. An explicit nil stays null.
func (b Block) encode(object Object) *tfprotov6.DynamicValue {
	if object == nil {
		return encode(b.objectType(), nil)
	}
	object = clone(object)
	b.walk(object, nil, nil, func(f Field, name string, object, _ Object, _ Path) {
		if _, present := object[name]; !present && f.isBlock {
			object[name] = map[Nesting]any{InList: []any{}, InSet: []any{}, InMap: Object{}, Group: Object{}}[f.nesting]
		}
	})
	return encode(b.objectType(), object)
}

func encode(typ tftypes.Type, value any) *tfprotov6.DynamicValue {
	return new(must(tfprotov6.NewDynamicValue(typ, toValue(typ, value))))
}

// Plain reads an object that a provider on the Framework was given.
func Plain(v tftypes.Value) Object {
	object, _ := fromValue(v.Type(), v).(Object)
	return object
}

// Native makes an object for a provider on the Framework to return.
func Native(typ tftypes.Type, object Object) tftypes.Value { return toValue(typ, object) }

func fromValue(typ tftypes.Type, v tftypes.Value) any {
	switch {
	case !v.IsKnown():
		return Unknown{}
	case v.IsNull():
		return nil
	case typ.Is(tftypes.DynamicPseudoType):
		return Typed{Type: string(must(json.Marshal(v.Type()))), Value: fromValue(v.Type(), v)}
	case typ.Is(tftypes.String):
		return as[string](v)
	case typ.Is(tftypes.Bool):
		return as[bool](v)
	case typ.Is(tftypes.Number):
		number := new(as[big.Float](v))
		if small, accuracy := number.Float64(); accuracy == big.Exact && math.Abs(small) < 1<<53 {
			return small
		}
		return json.Number(number.Text('f', -1))
	case typ.Is(tftypes.Object{}), typ.Is(tftypes.Map{}):
		object := Object{}
		for key, element := range as[map[string]tftypes.Value](v) {
			if !element.IsNull() || typ.Is(tftypes.Map{}) {
				object[key] = fromValue(elementType(typ, key, 0), element)
			}
		}
		return object
	}
	list := []any{}
	for i, element := range as[[]tftypes.Value](v) {
		list = append(list, fromValue(elementType(typ, "", i), element))
	}
	if typ.Is(tftypes.Set{}) {
		slices.SortFunc(list, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return list
}

func as[T any](v tftypes.Value) (native T) { return *must(&native, v.As(&native)) }

func toValue(typ tftypes.Type, value any) tftypes.Value {
	switch v := value.(type) {
	case Unknown:
		value = tftypes.UnknownValue
	case Typed:
		//nolint:staticcheck // Deprecated as internal, but it is the only parser of the protocol's types.
		return toValue(must(tftypes.ParseJSONType([]byte(v.Type))), v.Value)
	case json.Number:
		number, _, err := big.ParseFloat(string(v), 10, 512, big.ToNearestEven)
		value = must(number, err)
	case []any:
		elements := make([]tftypes.Value, len(v))
		for i, element := range v {
			elements[i] = toValue(elementType(typ, "", i), element)
		}
		value = elements
	case Object:
		elements := map[string]tftypes.Value{}
		if object, ok := typ.(tftypes.Object); ok {
			for name, attribute := range object.AttributeTypes {
				elements[name] = tftypes.NewValue(attribute, nil)
			}
		}
		for key, element := range v {
			elements[key] = toValue(elementType(typ, key, 0), element)
		}
		value = elements
	}
	return tftypes.NewValue(typ, value)
}

func elementType(typ tftypes.Type, key string, index int) tftypes.Type {
	switch typ := typ.(type) {
	case tftypes.List:
		return typ.ElementType
	case tftypes.Set:
		return typ.ElementType
	case tftypes.Map:
		return typ.ElementType
	case tftypes.Tuple:
		return typ.ElementTypes[index]
	}
	return typ.(tftypes.Object).AttributeTypes[key]
}

func clone(object Object) Object {
	if object == nil {
		return nil
	}
	return cloneValue(object).(Object)
}

func cloneValue(value any) any {
	switch value := value.(type) {
	case Object:
		copied := make(Object, len(value))
		for key, element := range value {
			copied[key] = cloneValue(element)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = cloneValue(element)
		}
		return copied
	}
	return value
}
