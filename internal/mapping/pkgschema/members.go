package pkgschema

import (
	"cmp"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func (g *generator) provider(m *mapping.Member) {
	config := g.family(m, "config", requiresOutputs).root(m.Object, "")
	g.Config = spec.Config{Variables: config.state, Required: config.requiredOutputs}

	p := g.family(m, "index", requiresInputs).root(m.Object, "Provider")
	method := m.Token + "/" + TerraformConfig
	g.Provider = &spec.Resource{
		Object: spec.Object{
			Description: "The provider type for the " + g.Name + " package. Resources use the package's stack config unless they are given one.",
			Properties:  p.inputs, Required: p.requiredInputs, Type: "object",
		},
		InputProperties: p.inputs, RequiredInputs: p.requiredInputs, Methods: map[string]string{TerraformConfig: method},
	}
	g.Functions[method] = &spec.Function{
		Description: "Returns the provider's config in Terraform's names and shapes.",
		Inputs: &spec.Object{
			Type: method, Required: []string{"__self__"},
			Properties: map[string]*spec.Property{"__self__": {Type: spec.Type{Type: "ref", Ref: "#/provider"}}},
		},
		Outputs: &spec.Object{
			Type: "object", Required: []string{mapping.Result},
			Properties: map[string]*spec.Property{mapping.Result: {Type: spec.Type{Type: "object", AdditionalProperties: anyType}}},
		},
	}
}

// splitToken takes pkg:module/file:Name apart.
func splitToken(token string) (module, name string) {
	_, rest, _ := strings.Cut(token, ":")
	module, name, _ = strings.Cut(rest, ":")
	if i := strings.LastIndexByte(module, '/'); i >= 0 {
		module = module[:i]
	}
	return module, name
}

func (g *generator) addResource(m *mapping.Member) {
	for _, token := range append([]string{m.Token}, m.LegacyTokens...) {
		module, name := splitToken(token)
		family := g.family(m, module, requiresInputs)
		p := family.root(m.Object, name)
		r := &spec.Resource{
			Object:          spec.Object{Description: spec.Prose(cmp.Or(m.Rule.Description, m.Schema.Description)), Properties: p.outputs, Required: p.requiredOutputs, Type: "object"},
			InputProperties: p.inputs, RequiredInputs: p.requiredInputs, DeprecationMessage: deprecation(m, token), Origin: g.origin(m, token),
		}
		if m.Class == upstream.Resource {
			r.StateInputs = &spec.Object{Properties: p.state, Type: "object"}
		}
		if m.Query != nil {
			query := family.root(m.Query, name+"Query")
			r.ListInputs = &spec.Object{Properties: query.inputs, Required: query.requiredInputs, Type: "object"}
		}
		for _, alias := range m.Aliases {
			if alias != token {
				r.Aliases = append(r.Aliases, spec.Alias{Type: alias})
			}
		}
		g.Resources[token] = r
	}
}

func deprecation(m *mapping.Member, token string) string {
	if token != m.Token {
		return token + " is now " + m.Token + "."
	}
	return spec.Deprecation(cmp.Or(m.Rule.Deprecated, m.Schema.Deprecation))
}

func (g *generator) addFunction(m *mapping.Member) {
	for _, token := range append([]string{m.Token}, m.LegacyTokens...) {
		module, name := splitToken(token)
		family := g.family(m, module, requiresOutputs)
		p := family.root(m.Object, name)
		f := &spec.Function{Description: spec.Prose(cmp.Or(m.Rule.Description, m.Schema.Description)), DeprecationMessage: deprecation(m, token), Origin: g.origin(m, token)}
		if len(p.inputs) > 0 {
			f.Inputs = &spec.Object{Properties: p.inputs, Required: p.requiredInputs, Type: "object"}
		}
		g.Functions[token] = f
		if m.Class == upstream.Function {
			family.signature(f, m, name)
			continue
		}
		if m.Class == upstream.DataSource && m.Object.ByName("id") == nil {
			p.outputs["id"] = &spec.Property{Type: *stringType, Description: "A placeholder: this data source has no id."}
			p.requiredOutputs = append(p.requiredOutputs, "id")
		}
		if m.Class == upstream.Ephemeral {
			for name, property := range p.outputs {
				secret := *property
				secret.Secret, p.outputs[name] = true, &secret
			}
		}
		f.Outputs = &spec.Object{Properties: p.outputs, Required: p.requiredOutputs, Type: "object"}
	}
}

// signature gives a provider function positional arguments and a plain result.
func (fam *family) signature(f *spec.Function, m *mapping.Member, name string) {
	for _, argument := range m.Arguments {
		f.MultiArgumentInputs = append(f.MultiArgumentInputs, argument.Name)
	}
	if m.Schema.Returns.Kind == tf.KindObject {
		result := fam.root(m.Returns, name+"Result")
		f.Outputs = &spec.Object{Properties: result.outputs, Required: result.requiredOutputs, Type: "object"}
		return
	}
	for _, result := range fam.root(m.Returns, name).outputs { // There is one.
		f.Outputs = &spec.Object{Type: result.Type.Type, Ref: result.Ref, AdditionalProperties: result.AdditionalProperties, Items: result.Items}
	}
}
