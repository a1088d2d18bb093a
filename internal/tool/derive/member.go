package derive

import (
	"maps"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func (a *attempt) member(m *mapping.Member, published *member) {
	table, section := a.File.Section(m.Class)
	place, rule := section+"."+m.TFName, *m.Rule
	if m.Token != published.token {
		rule.Token = published.token
	}
	rule.Aliases, rule.LegacyTokens = nilIfEmpty(published.aliases), published.legacy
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
		a.changed = true
	} else if m.Class != upstream.Function {
		w := walk{attempt: a, class: m.Class, place: place + ".fields.", rules: &rule.Fields}
		w.object(m.Object, published.object, "", typeNameIn(published.token))
	}
	if !reflect.ValueOf(rule).IsZero() {
		put(table, m.TFName, &rule)
	}
}

func nilIfEmpty(list []string) []string { return append([]string(nil), list...) }

// isSDKv2 reports whether the package served a resource as one of SDKv2, which decides the layout of its state.
// Only then does a schema say what forces a replacement, or lack the id that SDKv2 adds to the inputs.
func (a *attempt) isSDKv2(m *mapping.Member, published *member) bool {
	if server, muxed := a.metadata.servers[published.token]; muxed {
		return server == 0
	}
	id := m.Object.ByAttr("id")
	return id != nil && id.Attr.Optional && id.Attr.Computed && published.nameOf(id, a.metadata.attributes[published.token]) == "" ||
		slices.ContainsFunc(slices.Collect(maps.Values(published.inputs.properties)), func(p schema.PropertySpec) bool { return p.WillReplaceOnChanges })
}

func (a *attempt) config(p *mapping.Package) error {
	m, err := p.Provider()
	if err != nil {
		return err
	}
	provider, config := orZero(a.published.Provider), a.published.Config
	published := object{
		inputs:  side{m.Token, provider.InputProperties, provider.RequiredInputs},
		outputs: side{m.Token, config.Variables, config.Required},
	}
	w := walk{attempt: a, class: upstream.Config, place: "config.", rules: &a.File.Config}
	for _, name := range w.object(m.Object, published, "", "") {
		variable, rule := config.Variables[name], &mapping.FieldRule{}
		if variable.Type != "string" {
			rule.Type = a.typeOf(variable.TypeSpec)
		}
		put(&a.File.ExtraConfig, mapping.Snake(name), rule)
		a.changed = a.changed || m.Object.ByAttr(mapping.Snake(name)) == nil
	}
	for _, name := range slices.Sorted(maps.Keys(a.File.ExtraConfig)) {
		a.note("extraConfig."+name, "is not upstream, so it does nothing until a default or a hook reads it.")
	}
	return nil
}
