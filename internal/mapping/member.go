package mapping

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

const (
	// Triggers is the input of an action whose only effect is to run it again when it changes.
	Triggers = "triggers"
	// Result holds the value of a function that returns no object.
	Result = "result"
)

// Member is a resource, a function of any kind, an action, or the provider's config.
type Member struct {
	Names
	Rule   *Rule // never nil
	Schema *upstream.Schema

	// Object holds the properties. For a function they are the arguments.
	Object *Object
	// Arguments are a function's, in order.
	Arguments []*Field
	// Returns is a function's result. One that is no object is wrapped in an object, under the name [Result].
	Returns *Object
	// Query holds the inputs for listing a resource, if the provider can.
	Query *Object

	SDKv2 bool
	Habits

	placeholderIDs bool // the package's setting
}

// HasPlaceholderID reports whether the member is a data source whose result gets an id that the provider lacks.
func (m *Member) HasPlaceholderID() bool { return m.placeholderIDs && m.IsDataSourceWithoutID() }

// IsDataSourceWithoutID reports whether the member is one that [File.PlaceholderIDs] applies to.
func (m *Member) IsDataSourceWithoutID() bool {
	return m.Class == upstream.DataSource && m.Object.ByName("id") == nil
}

func (p *Package) newMember(e *Entry) (*Member, error) {
	schema, err := p.catalog.Schema(e.Class, e.TFName)
	if err != nil {
		return nil, err
	}
	rule, err := p.ruleOf(e.Class, e.Key(), schema.Type)
	if err != nil {
		return nil, err
	}
	if e.Class == upstream.Config {
		rule = &Rule{Fields: maps.Collect(maps.All(p.Config))}
		maps.Copy(rule.Fields, p.ExtraConfig)
	}
	return p.shapeMember(e.Names, schema, rule)
}

func (p *Package) shapeMember(e Names, schema *upstream.Schema, rule *Rule) (*Member, error) {
	m := &Member{Names: e, Schema: schema, Rule: rule, placeholderIDs: p.PlaceholderIDs}
	var hint upstream.Hint
	if p.Hints != nil {
		hint = p.Hints(e.Class, e.TFName)
	}
	m.SDKv2 = m.Rule.SDKv2 || hint.SDKv2
	preset := presetRule(e.TFName)
	m.Habits = p.habits(preset, m.Rule)

	locked := p.locked(lockKey(e.Class, e.Key()))
	root := scope{pkg: p, rules: m.Rule.Fields, hints: hint.Inner, shape: locked.Shape}
	root.patterns = patternsIn(root.rules)
	switch e.Class {
	case upstream.Config:
		m.Object = root.build(p.withExtraConfig(schema.Type), p.adjustConfig)
	case upstream.Resource:
		t := root.addExtraInputs(schema.Type, m.Rule.ExtraInputs)
		m.Object = root.build(t, func(f *Field) {
			markPresetSecret(preset, f)
			p.adjustResource(m, f)
		})
		query, err := p.catalog.Schema(upstream.List, e.TFName)
		if query != nil {
			m.Query = scope{pkg: p}.object(query.Type)
		}
		return m, err
	case upstream.Action:
		t := schema.Type
		if t.Attr(Triggers) == nil {
			t = extend(t, &tf.Attr{
				Name:        Triggers,
				Type:        tf.Any,
				Form:        tf.Plain,
				Optional:    true,
				Description: "Any value. The action runs again when it changes.",
			})
		}
		m.Object = root.build(t, func(f *Field) { p.renameReserved(m, f) })
	case upstream.Function:
		root.function(m)
	default:
		m.Object = root.object(schema.Type)
	}
	return m, nil
}

func extend(t *tf.Type, attrs ...*tf.Attr) *tf.Type {
	return tf.NewObject(slices.Concat(t.Attrs, attrs))
}

// primitives gives the Terraform type for each of Pulumi's primitive types. A rule without a type means a string.
var primitives = map[string]*tf.Type{
	"":        tf.String,
	"string":  tf.String,
	"number":  tf.Number,
	"integer": tf.Number,
	"boolean": tf.Bool,
}

// withExtraConfig adds the mapping's own config keys to the type.
// The provider never gets them, because its config is encoded by its own schema.
func (p *Package) withExtraConfig(t *tf.Type) *tf.Type {
	for name, rule := range p.ExtraConfig {
		if t.Attr(name) == nil {
			kind := p.kind(cmp.Or(rule, noRule).Type)
			t = extend(t, &tf.Attr{Name: name, Type: cmp.Or(primitives[kind], tf.Any), Form: tf.Plain, Optional: true})
		}
	}
	return t
}

// adjustConfig renames a setting whose name the engine uses: in the package shop, version becomes shopVersion.
func (p *Package) adjustConfig(f *Field) {
	if f.Rule.Name == "" && slices.Contains(reserved[upstream.Config], f.Name) {
		f.Name = Camel(p.snakeName() + "_" + f.Attr.Name)
	}
}

func (p *Package) snakeName() string { return strings.ReplaceAll(p.Name, "-", "_") }

// adjustResource applies the rules that hold only for a resource's top-level attributes.
func (p *Package) adjustResource(m *Member, f *Field) {
	if isResourceID(m, f) {
		f.IsID = true
		return
	}
	p.renameReserved(m, f)
	if p.getsGeneratedName(f) {
		f.AutoName = cmp.Or(p.AutoName, &AutoName{}).withDefaults(nil)
	}
}

// isResourceID reports whether a field is an id that only the provider sets.
// SDKv2 declares every id optional, though no config may set it.
func isResourceID(m *Member, f *Field) bool {
	a := f.Attr
	isAssigned := a.Computed && (m.SDKv2 || !a.Optional)
	return a.Name == "id" && a.Type == tf.String && isAssigned && f.Rule.Name == "" && !f.Secret
}

// getsGeneratedName reports whether a field is a name that is generated without a rule asking for it.
// A name that is optional and not computed is left alone by default, because its absence may mean something.
func (p *Package) getsGeneratedName(f *Field) bool {
	a := f.Attr
	isNeeded := a.Required || a.Computed || p.AutoName != nil && p.AutoName.OptionalOnly
	hasOwnRule := f.Rule.Default != nil || f.Rule.AutoName != nil
	return a.Name == "name" && a.Type == tf.String && isNeeded && !hasOwnRule && !a.WriteOnly && f.IsInput()
}

// renameReserved renames an attribute called id or urn, since Pulumi gives every resource those.
// The id of shop_cart becomes cartId, or shopCartId if the resource has a cart_id too.
func (p *Package) renameReserved(m *Member, f *Field) {
	pkg, resource := p.snakeName(), p.unprefixed(m.TFName)
	candidates := map[string][]string{
		"id":  {resource + "_id", pkg + "_" + resource + "_id", "resource_id", pkg + "_id"},
		"urn": {pkg + "_urn", pkg + "_" + resource + "_urn"},
	}[f.Attr.Name]
	if f.Rule.Name != "" || candidates == nil {
		return
	}
	free := slices.IndexFunc(candidates, func(name string) bool { return m.Schema.Type.Attr(name) == nil })
	f.Name = Camel(candidates[max(free, 0)])
}

// function maps a function's parameters to one object and its result to another, as Pulumi's functions have them.
func (s scope) function(m *Member) {
	var attrs []*tf.Attr
	for i, p := range m.Schema.Parameters {
		name := cmp.Or(p.Name, "arg"+strconv.Itoa(i+1))
		if slices.ContainsFunc(attrs, func(a *tf.Attr) bool { return Camel(a.Name) == Camel(name) }) {
			name += strconv.Itoa(i + 1)
		}
		a := &tf.Attr{Name: name, Type: p.Type, Form: tf.Plain, Optional: true, Description: p.Description}
		if p.Variadic {
			a.Type = &tf.Type{Kind: tf.KindList, Elem: p.Type}
		}
		attrs = append(attrs, a)
	}
	ordered := slices.Clone(attrs)
	// Unlike other lists, a function's keep their names in the singular.
	keepName := func(f *Field) { f.Name = cmp.Or(f.Rule.Name, Camel(f.Attr.Name)) }
	m.Object = s.build(tf.NewObject(attrs), keepName)
	m.Arguments = make([]*Field, len(ordered))
	required := false
	for i, p := range slices.Backward(m.Schema.Parameters) {
		// An argument that may be null is optional, unless one that may not follows it.
		required = required || !p.AllowNull && !p.Variadic
		m.Arguments[i] = m.Object.ByAttr(ordered[i].Name)
		m.Arguments[i].Required = required
	}
	returns := m.Schema.Returns
	if returns.Kind == tf.KindObject {
		m.Returns = s.object(returns)
		return
	}
	result := &tf.Attr{Name: Result, Type: returns, Form: tf.Plain, Computed: true}
	m.Returns = s.build(tf.NewObject([]*tf.Attr{result}), keepName)
}
