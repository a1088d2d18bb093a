package bridge

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Stack config, environment variables and flags are text. So is the provider config that
// some SDKs send: they write whatever is not a string as JSON.

var zeroValues = map[tf.Kind]any{tf.KindBool: false, tf.KindNumber: 0.0, tf.KindDynamic: ""}

// parseText returns the value of type t that text stands for, such as a list for `["a"]`. Text that
// does not parse is returned as it is, so that the conversion refuses it and names the property.
func parseText(t *tf.Type, text string) any {
	switch {
	case t == tf.String:
		return text
	case text == "":
		return zeroValues[t.Kind]
	case t == tf.Number:
		return text // As text it keeps all its digits.
	}
	var parsed structpb.Value
	if parsed.UnmarshalJSON([]byte(text)) != nil {
		return text
	}
	v, err := prop.DecodeValue(&parsed)
	if err != nil {
		return text
	}
	return v
}

// parseTexts applies parseText to each top-level property that is given as text.
func parseTexts(o *mapping.Object, properties prop.Map) prop.Map {
	parsed := maps.Clone(properties)
	for name, v := range properties {
		plain, secret := prop.Unwrap(v)
		text, isText := plain.(string)
		f := o.ByName(name)
		if f == nil || !isText {
			continue
		}
		parsed[name] = parseText(f.Type(), text)
		if secret {
			parsed[name] = prop.MakeSecret(parsed[name])
		}
	}
	return parsed
}
