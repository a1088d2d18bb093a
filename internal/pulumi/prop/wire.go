package prop

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"google.golang.org/protobuf/types/known/structpb"
)

// MaxDepth is the deepest nesting that a value may have.
const MaxDepth = 200

var errTooDeep = fmt.Errorf("a value is nested more than %d levels deep", MaxDepth)

// Decode reads an object from the wire. An absent one is empty.
func Decode(s *structpb.Struct) (Map, error) {
	return decodeFields(s, 0)
}

// DecodeValue reads one value from the wire.
func DecodeValue(v *structpb.Value) (any, error) {
	return decode(v, 0)
}

func decodeFields(s *structpb.Struct, depth int) (Map, error) {
	m := make(Map, len(s.GetFields()))
	for k, field := range s.GetFields() {
		v, err := decode(field, depth+1)
		if err != nil {
			return nil, err
		}
		m[k] = v
	}
	return m, nil
}

func decode(v *structpb.Value, depth int) (_ any, err error) {
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	switch kind := v.GetKind().(type) {
	case *structpb.Value_BoolValue:
		return kind.BoolValue, nil
	case *structpb.Value_NumberValue:
		return kind.NumberValue, nil
	case *structpb.Value_StringValue:
		if sig.IsUnknown(kind.StringValue) {
			return Unknown{}, nil
		}
		return kind.StringValue, nil
	case *structpb.Value_ListValue:
		items := make([]any, len(kind.ListValue.GetValues()))
		for i, item := range kind.ListValue.GetValues() {
			items[i], err = decode(item, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return items, nil
	case *structpb.Value_StructValue:
		return decodeObject(kind.StructValue, depth)
	}
	return nil, nil
}

// decodeObject also reads the objects that stand for something else, which a signature key marks.
func decodeObject(s *structpb.Struct, depth int) (any, error) {
	m, err := decodeFields(s, depth)
	if err != nil {
		return nil, err
	}
	switch m[sig.Key] {
	case sig.Secret:
		return MakeSecret(m["value"]), nil
	case sig.AssetSig, sig.ArchiveSig:
		return Asset(s.AsMap()), nil
	case sig.ResourceReference:
		if IsZero(m["id"]) {
			return Unknown{}, nil
		}
		return m["id"], nil
	case sig.OutputValue:
		value, known := m["value"]
		if !known {
			value = Unknown{}
		}
		if m["secret"] == true {
			value = MakeSecret(value)
		}
		return value, nil
	}
	return m, nil
}

// HasReservedText reports whether v holds a string or a key that Pulumi uses on the wire to mark an unknown,
// a secret or an asset. The engine would take such a value for what it marks.
func HasReservedText(v any) bool {
	for node := range Nodes(v) {
		text, _ := node.(string)
		m, _ := node.(Map)
		if _, signed := m[sig.Key]; signed || sig.IsUnknown(text) {
			return true
		}
	}
	return false
}

// Encode writes an object for the wire. A nil one stays absent.
func Encode(m Map) *structpb.Struct {
	if m == nil {
		return nil
	}
	fields := make(map[string]*structpb.Value, len(m))
	for k, v := range m {
		fields[k] = encode(v)
	}
	return &structpb.Struct{Fields: fields}
}

func encode(v any) *structpb.Value {
	switch v := v.(type) {
	case nil:
		return structpb.NewNullValue()
	case bool:
		return structpb.NewBoolValue(v)
	case float64:
		return structpb.NewNumberValue(v)
	case int:
		return structpb.NewNumberValue(float64(v))
	case string:
		return structpb.NewStringValue(v)
	case []any:
		items := make([]*structpb.Value, len(v))
		for i, item := range v {
			items[i] = encode(item)
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case Map:
		return structpb.NewStructValue(Encode(v))
	case Asset:
		return encode(Map(v))
	case Secret:
		return encode(Map{sig.Key: sig.Secret, "value": v.Value})
	case Unknown:
		return structpb.NewStringValue(sig.UnknownStringValue)
	}
	panic(fmt.Sprintf("%T is not a property value", v))
}
