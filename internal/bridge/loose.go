package bridge

import (
	"errors"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// loosen accepts the loosely typed inputs that the incumbent's SDKv2 packages accept, if the mapping asks for that.
// Where the schema has a list, "a" becomes ["a"], and so does ["a", null].
func (c *call) loosen(f *mapping.Field, v any) (any, error) {
	if !c.listsDefaults() {
		return v, nil
	}
	loose, isSecret := prop.Unwrap(v)
	isNull := func(item any) bool { return item == nil }
	switch given := loose.(type) {
	case nil, prop.Unknown:
		return v, nil
	case prop.Asset:
		_, isSingleFile, _ := asset.Deserialize(given)
		if isSingleFile && f.Rule.Asset != nil && f.Rule.Asset.Archive != "" {
			return v, errors.New("must be an archive, but is an asset")
		}
	case []any:
		loose = slices.DeleteFunc(slices.Clone(given), isNull)
	case prop.Map:
		if f.Type().Kind == tf.KindMap {
			members := maps.Clone(given)
			maps.DeleteFunc(members, func(_ string, item any) bool { return isNull(item) })
			loose = members
		}
	}
	if _, isList := loose.([]any); f.Type().IsSequence() && !isList {
		loose = []any{loose}
	}
	if isSecret {
		return prop.MakeSecret(loose), nil
	}
	return loose, nil
}

// asConfigText returns a provider's setting as the incumbent's packages store it.
// Whatever is not a string becomes JSON text: true is stored as "true".
func asConfigText(v any) any {
	plain, _ := prop.Unwrap(v)
	if _, isText := plain.(string); isText {
		return v
	}
	text, err := encodeJSON(v)
	if err != nil {
		return v // The conversion refuses it, with the property's path.
	}
	return text
}
