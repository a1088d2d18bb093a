package pkgschema

import (
	"cmp"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func (g *generator) addProvider(m *mapping.Member) {
	config := g.newTypeWriter(m, "config", requiresOutputs).write(m.Object, configName)
	g.Config = spec.Config{Variables: config.state, Required: config.requiredOutputs}

	p := g.newTypeWriter(m, "index", requiresInputs).write(m.Object, "Provider")
	method := m.Token + "/" + TerraformConfig
	g.Provider = &spec.Resource{
		Object:          *objectOf(p.inputs, p.requiredInputs),
		InputProperties: p.inputs,
		RequiredInputs:  p.requiredInputs,
		Methods:         map[string]string{TerraformConfig: method},
	}
	g.Provider.Description = "The provider type for the " + g.Name + " package. " +
		"Resources use the package's stack config unless they are given one."

	self := &spec.Property{Type: spec.Type{Type: "ref", Ref: "#/provider"}}
	result := &spec.Property{Type: spec.Type{Type: "object", AdditionalProperties: anyType}}
	g.Functions[method] = &spec.Function{
		Description: "Returns the provider's config in Terraform's names and shapes.",
		Inputs: &spec.Object{
			Type:       method,
			Properties: map[string]*spec.Property{"__self__": self},
			Required:   []string{"__self__"},
		},
		Outputs: objectOf(map[string]*spec.Property{mapping.Result: result}, []string{mapping.Result}),
	}
}

func objectOf(properties map[string]*spec.Property, required []string) *spec.Object {
	return &spec.Object{Type: "object", Properties: properties, Required: required}
}

// addResource adds a resource or an action under each token that is served.
func (g *generator) addResource(m *mapping.Member) {
	for _, token := range append([]string{m.Token}, m.LegacyTokens...) {
		parts := spec.ParseToken(token)
		w := g.newTypeWriter(m, parts.Module, requiresInputs)
		p := w.write(m.Object, parts.Name)
		r := &spec.Resource{
			Object:             *objectOf(p.outputs, p.requiredOutputs),
			InputProperties:    p.inputs,
			RequiredInputs:     p.requiredInputs,
			DeprecationMessage: deprecation(m, token),
		}
		r.Description = description(m)
		if m.Class == upstream.Resource {
			r.StateInputs = objectOf(p.state, nil)
		}
		if m.Query != nil {
			query := w.write(m.Query, parts.Name+"Query")
			r.ListInputs = objectOf(query.inputs, query.requiredInputs)
		}
		for _, alias := range m.Aliases {
			if alias != token {
				r.Aliases = append(r.Aliases, spec.Alias{Type: alias})
			}
		}
		g.Resources[token] = r
	}
}

func description(m *mapping.Member) string {
	return spec.Prose(cmp.Or(m.Rule.Description, m.Schema.Description))
}

func deprecation(m *mapping.Member, token string) string {
	if token != m.Token {
		return token + " is now " + m.Token + "."
	}
	return spec.Deprecation(cmp.Or(m.Rule.Deprecated, m.Schema.Deprecation))
}

// addFunction adds a data source, an ephemeral resource or a provider function under each token that is served.
func (g *generator) addFunction(m *mapping.Member) {
	for _, token := range append([]string{m.Token}, m.LegacyTokens...) {
		parts := spec.ParseToken(token)
		w := g.newTypeWriter(m, parts.Module, requiresOutputs)
		p := w.write(m.Object, parts.Name)
		f := &spec.Function{Description: description(m), DeprecationMessage: deprecation(m, token)}
		if len(p.inputs) > 0 {
			f.Inputs = objectOf(p.inputs, p.requiredInputs)
		}
		if m.Class == upstream.Function {
			for _, argument := range m.Arguments {
				f.MultiArgumentInputs = append(f.MultiArgumentInputs, argument.Name)
			}
			f.Outputs = w.functionResult(m, parts.Name)
		} else {
			f.Outputs = readResult(m, p)
		}
		g.Functions[token] = f
	}
}

// readResult returns the outputs of a data source or an ephemeral resource.
func readResult(m *mapping.Member, p properties) *spec.Object {
	if m.HasPlaceholderID() {
		const description = "A placeholder: this data source has no id."
		p.outputs["id"] = &spec.Property{Type: spec.Type{Type: "string"}, Description: description}
		p.requiredOutputs = append(p.requiredOutputs, "id")
	}
	if m.Class == upstream.Ephemeral {
		for name, property := range p.outputs {
			secret := *property // The inputs share the original, and are not all secret.
			secret.Secret = true
			p.outputs[name] = &secret
		}
	}
	return objectOf(p.outputs, p.requiredOutputs)
}

// functionResult returns the type of what a provider function returns, which need not be an object.
func (w *typeWriter) functionResult(m *mapping.Member, name string) *spec.Object {
	if m.Schema.Returns.Kind == tf.KindObject {
		result := w.write(m.Returns, name+"Result")
		return objectOf(result.outputs, result.requiredOutputs)
	}
	// The mapping wraps any other result in an object with one field.
	t := w.write(m.Returns, name).outputs[m.Returns.Fields[0].Name]
	if t == nil { // The mapping omits it.
		return nil
	}
	return &spec.Object{Type: t.Type.Type, Ref: t.Ref, AdditionalProperties: t.AdditionalProperties, Items: t.Items}
}
