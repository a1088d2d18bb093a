package derive

import (
	"maps"
	"reflect"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// deriveMember adds the rules by which m becomes the published member.
func (a *attempt) deriveMember(m *mapping.Member, published *publishedMember) {
	table, section := a.File.Section(m.Class)
	place := section + "." + m.TFName
	rule := *m.Rule
	if m.Token != published.token {
		rule.Token = published.token
	}
	rule.Aliases = nilIfEmpty(published.aliases)
	rule.LegacyTokens = published.legacyTokens
	if m.Schema.Deprecation == "" {
		rule.Deprecated = published.deprecation
	}
	if m.Class == upstream.Resource {
		rule.SDKv2 = rule.SDKv2 || a.isSDKv2(m, published)
		if id := m.Object.ByAttr("id"); id == nil || id.Attr.Type != tf.String {
			a.note(place, "has no id of its own. If the package gives it one, say how with id or an ID hook.")
		}
	}
	if !reflect.DeepEqual(rule, *m.Rule) {
		a.changed = true // The fields wait for the next round, since this rule may change their defaults.
	} else if m.Class != upstream.Function {
		w := walk{attempt: a, class: m.Class, place: place + ".fields.", rules: map[string]*mapping.FieldRule{}}
		maps.Copy(w.rules, rule.Fields)
		w.object(m.Object, published.object, "", spec.ParseToken(published.token).Name)
		if len(w.rules) > 0 {
			rule.Fields = w.rules
		}
	}
	if !reflect.ValueOf(rule).IsZero() {
		(*table)[m.TFName] = &rule
	}
}

func nilIfEmpty(list []string) []string { return append([]string(nil), list...) }

// isSDKv2 reports whether the package served a resource as one of SDKv2, which decides the layout of its state.
// Without metadata, two signs show it: the schema says which inputs force a replacement, or it hides the optional id
// that SDKv2 adds to every resource.
func (a *attempt) isSDKv2(m *mapping.Member, published *publishedMember) bool {
	if server, muxed := a.metadata.servers[published.token]; muxed {
		return server == 0
	}
	id := m.Object.ByAttr("id")
	hasOptionalID := id != nil && id.Attr.Optional && id.Attr.Computed
	if hasOptionalID && published.nameOf(id, a.metadata.attributes[published.token]) == "" {
		return true
	}
	for _, input := range published.inputs.properties {
		if input.WillReplaceOnChanges {
			return true
		}
	}
	return false
}

// deriveConfig adds the rules for the provider's config, and declares the published keys that upstream lacks.
func (a *attempt) deriveConfig(p *mapping.Package) error {
	m, err := p.Provider()
	if err != nil {
		return err
	}
	provider, config := schemafile.Provider(a.published), a.published.Config
	published := object{
		inputs:  propertyList{m.Token, provider.InputProperties, provider.RequiredInputs},
		outputs: propertyList{m.Token, config.Variables, config.Required},
	}
	w := walk{attempt: a, class: upstream.Config, place: "config.", rules: a.File.Config}
	for _, name := range w.object(m.Object, published, "", "") {
		variable := config.Variables[name]
		rule := &mapping.FieldRule{}
		if variable.Type != "string" {
			rule.Type = a.typeOf(variable.TypeSpec)
		}
		a.File.ExtraConfig[mapping.Snake(name)] = rule
		a.changed = a.changed || m.Object.ByAttr(mapping.Snake(name)) == nil
	}
	for _, name := range slices.Sorted(maps.Keys(a.File.ExtraConfig)) {
		a.note("extraConfig."+name, "is not upstream, so it does nothing until a default or a hook reads it.")
	}
	return nil
}
