package engine

import (
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func urn(token, name string) string { return "urn:pulumi:test::test::" + token + "::" + name }

func (p *Provider) encode(m prop.Map) *structpb.Struct {
	if !p.acceptsSecrets || m == nil {
		m = revealed(m)
	}
	return prop.Encode(m)
}

// elided encodes m with nothing but the hash of each asset, as the engine does wherever it expects no upload.
func (p *Provider) elided(m prop.Map) *structpb.Struct {
	encoded := p.encode(m)
	elide(structpb.NewStructValue(encoded))
	return encoded
}

func elide(v *structpb.Value) {
	fields := v.GetStructValue().GetFields()
	if kind := fields[sig.Key].GetStringValue(); kind == sig.AssetSig || kind == sig.ArchiveSig {
		maps.DeleteFunc(fields, func(key string, _ *structpb.Value) bool { return key != sig.Key && key != "hash" })
	}
	for _, field := range fields {
		elide(field)
	}
	for _, element := range v.GetListValue().GetValues() {
		elide(element)
	}
}

// decode reads what the provider made of inputs.
func (p *Provider) decode(reply *structpb.Struct, inputs prop.Map) (prop.Map, error) {
	m, err := prop.Decode(reply)
	if !p.acceptsSecrets {
		restoreSecrets(m, inputs)
	}
	return m, err
}

// outputs is decode for a resource's outputs, which the engine makes secret where the input of that name wholly is.
func (p *Provider) outputs(reply *structpb.Struct, inputs prop.Map) (prop.Map, error) {
	m, err := p.decode(reply, inputs)
	for key, value := range m {
		if _, secret := prop.Unwrap(inputs[key]); secret {
			m[key] = prop.Hide(value)
		}
	}
	return m, err
}

// restoreSecrets puts back, coarsely, the secrets that a provider was not shown.
func restoreSecrets(results, inputs prop.Map) {
	for key, result := range results {
		inner, resultIsMap := result.(prop.Map)
		if input, ok := inputs[key].(prop.Map); ok && resultIsMap {
			restoreSecrets(inner, input)
		} else if prop.HasSecret(inputs[key]) {
			results[key] = prop.Hide(result)
		}
	}
}

func revealed(m prop.Map) prop.Map { return prop.As[prop.Map](prop.Plain(m)) }

// ignoreChanges resets paths in news to what olds has there, with the engine's own code for it.
func ignoreChanges(paths []string, olds, news prop.Map) (prop.Map, error) {
	if len(paths) == 0 {
		return news, nil
	}
	var sides [2]resource.PropertyMap
	for i, side := range []prop.Map{olds, news} {
		m, err := propertyrpc.Unmarshal(prop.Encode(side))
		if err != nil {
			return nil, err
		}
		sides[i] = resource.ToResourcePropertyMap(m)
	}
	for _, text := range paths {
		if path, err := resource.ParsePropertyPath(text); err == nil {
			path.Reset(sides[0], sides[1])
		}
	}
	return prop.Decode(propertyrpc.Marshal(resource.FromResourcePropertyMap(sides[1])))
}
