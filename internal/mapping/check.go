package mapping

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Check refuses a mapping that does not fit the provider: an entry that matches nothing, or a rule that cannot apply.
// It reads the schemas of only those members that the mapping names.
func (p *Package) Check() error {
	c := checker{Package: p, report: report{file: p.File}}
	var names []string
	for _, class := range Classes {
		names = append(names, p.catalog.Names(class)...)
	}
	slices.Sort(names)
	if p.Lock != nil {
		c.add(p.Lock.checkShapes())
	}
	c.filter(names)
	c.modules(names)
	c.types()
	config, err := p.Provider()
	if err != nil {
		return err
	}
	c.configFields(config)
	for _, class := range Classes {
		for _, name := range sortedKeys(p.Rules(class)) {
			c.member(class, name)
		}
	}
	c.groups()
	return c.err()
}

type checker struct {
	*Package
	report
	config *Object
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// refuse reports a mistake at a key of the table at path, if mistaken is true.
func (c *checker) refuse(mistaken bool, path []string, key, format string, args ...any) {
	if mistaken {
		c.fail(with(path, key), format, args...)
	}
}

// filter checks include and exclude. Its errors name no key of the file, because flags can give the filter too.
func (c *checker) filter(names []string) {
	for _, key := range []string{"include", "exclude"} {
		for _, name := range map[string][]string{"include": c.Include, "exclude": c.Exclude}[key] {
			if c.isDerived([]string{key, name}) {
				continue
			}
			at := c.position([]string{key, name})
			if _, found := slices.BinarySearch(names, name); !found {
				hint := c.suggest(name, names)
				c.add(fmt.Errorf("%sthe filter names %q, which the provider does not have%s", at, name, hint))
			} else if key == "exclude" && slices.Contains(c.Include, name) {
				c.add(fmt.Errorf("%s%q is both included and excluded: name it once", at, name))
			}
		}
	}
}

// modules checks that the prefix and each key of modules starts some name of the provider's.
func (c *checker) modules(names []string) {
	starts, firstWords := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		first, _, _ := strings.Cut(name, "_")
		firstWords[first] = true
		// shop_cart_item starts with cart_item and with cart.
		for start := c.unprefixed(name); start != ""; start = start[:max(strings.LastIndexByte(start, '_'), 0)] {
			starts[start] = true
		}
	}
	hasPrefix := func(name string) bool { return name != c.unprefixed(name) }
	if c.File.Prefix != "" && !slices.ContainsFunc(names, hasPrefix) {
		hint := c.suggest(c.Prefix, sortedKeys(firstWords))
		c.fail([]string{"prefix"}, "starts none of the provider's names%s", hint)
	}
	single := c.Modules.Single
	resemblesInferred := strings.HasPrefix(single, "infer") || Suggest(single, []string{inferred}) != ""
	c.refuse(single != inferred && resemblesInferred,
		nil, "modules", "would put everything in a module named %q; did you mean %q?", single, inferred)
	candidates := sortedKeys(starts)
	for _, start := range sortedKeys(c.Modules.Table) {
		if !starts[strings.Trim(start, "_")] {
			c.fail([]string{"modules", start}, "starts none of the provider's names, once %s_ is cut from them%s",
				c.Prefix, c.suggest(c.unprefixed(start), candidates))
		}
	}
}

// ownToken checks that a token, if there is one, starts with the package's name.
func (c *checker) ownToken(token string, path []string) {
	if _, rest, _ := strings.Cut(token, ":"); token != "" && !strings.HasPrefix(token, c.Name+":") {
		c.fail(path, "belongs to another package than %s; did you mean %q?", c.Name, c.Name+":"+rest)
	}
}

// types checks the extra types as far as Trestle relies on them. Pulumi checks the rest when it reads the schema.
func (c *checker) types() {
	for _, token := range sortedKeys(c.Types) {
		at, spec := []string{"types", token}, c.Types[token]
		c.ownToken(token, at)
		kind, values := prop.As[string](spec["type"]), prop.As[[]any](spec["enum"])
		if primitives[kind] != nil && len(values) > 0 {
			c.enum(values, kind, with(at, "enum"))
		} else if kind != "object" {
			c.fail(at, "must have type: object, or an enum with a type of string, number, integer or boolean")
		}
		for node := range prop.Nodes(spec) {
			ref := prop.As[string](prop.Get(node, "$ref"))
			if other, isLocal := strings.CutPrefix(ref, "#/types/"); isLocal {
				c.declared(other, at)
			}
		}
	}
}

// declared reports whether name is a primitive or one of the mapping's types, and complains if not.
func (c *checker) declared(name string, path []string) bool {
	missing := strings.Contains(name, ":") && c.Type(name) == nil
	if missing && !c.full() {
		c.fail(path, "refers to %s, which is not under types%s", name, Suggest(name, sortedKeys(c.AllTypes())))
	}
	return !missing
}

func (c *checker) configFields(m *Member) {
	c.config = m.Object
	for _, name := range sortedKeys(c.ExtraConfig) {
		c.refuse(m.Schema.Type.Attr(name) != nil, []string{"extraConfig"}, name,
			"is the provider's own: shape it under config")
		c.refuse(c.Config[name] != nil, []string{"config"}, name, "is also under extraConfig: shape it there")
	}
	c.fields(m, c.Config, []string{"config"})
	c.fields(m, c.ExtraConfig, []string{"extraConfig"})
}

func (c *checker) member(class upstream.Class, name string) {
	at := []string{sections[class], name}
	if !c.secondShape(class, name) {
		return
	}
	member := c.identify(class, name)
	switch schema, err := c.catalog.Schema(class, member.TFName); {
	case err != nil || c.full():
		c.add(err)
		return
	case schema == nil:
		hint := Suggest(name, c.catalog.Names(class))
		for _, other := range Classes {
			if names := c.catalog.Names(other); slices.Contains(names, name) {
				hint = "; did you mean it under " + sections[other] + "?"
			} else if other == class && slices.Contains(names, c.Prefix+"_"+name) {
				hint = fmt.Sprintf("; did you mean %q?", c.Prefix+"_"+name)
			}
		}
		c.fail(at, "is not among the provider's %s%s", sections[class], hint)
		return
	}
	// A member that the filter leaves out has no entry, so one is made here to check its rule too.
	m, err := c.newMember(&Entry{Names: member})
	if err != nil {
		c.add(err)
		return
	}
	c.tokens(m, at)
	rule, notResource := m.Rule, class != upstream.Resource
	c.refuse(notResource && class != upstream.Action && rule.Aliases != nil, at, "aliases",
		"applies only to what has state; to keep an old token, use legacyTokens")
	c.refuse(notResource && rule.ID != nil, at, "id", onlyResources)
	c.refuse(notResource && rule.Replace != "", at, "replace", onlyResources)
	c.refuse(notResource && rule.UniqueNames != nil, at, "uniqueNames", onlyResources)
	c.refuse(notResource && rule.Refresh != nil, at, "refresh", onlyResources)
	c.refuse(notResource && rule.Import != nil, at, "import", onlyResources)
	own := c.ownRule(class, name) // A group may give a separator to resources that have no use for it.
	c.refuse(own.IDSeparator != "" && rule.ID == nil, at, "idSeparator", "has nothing to separate without id")
	c.refuse(notResource && rule.IDSkipsEmpty, at, "idSkipsEmpty", onlyResources)
	c.refuse(notResource && rule.ExtraInputs != nil, at, "extraInputs", onlyResources)
	c.refuse(slices.Contains(rule.DropWarnings, ""), at, "dropWarnings", matchesAll)
	c.refuse(slices.Contains(rule.DropErrors, ""), at, "dropErrors", matchesAll)
	for name := range rule.ExtraInputs {
		c.refuse(m.Schema.Type.Attr(name) != nil, with(at, "extraInputs"), name, "is the provider's own: use storeOnly")
	}
	for _, attribute := range rule.ID {
		if f := c.find(m.Object, attribute, with(at, "id", attribute)); f != nil {
			c.refuse(f.Secret, with(at, "id"), attribute, "is secret, and Pulumi cannot encrypt ids")
			c.refuse(!isPrimitive(f.Attr.Type), with(at, "id"), attribute,
				"is %s, but an id is made of strings, numbers and booleans", kindOf(f.Attr.Type))
		}
	}
	for _, dotted := range slices.Concat(rule.UniqueNames...) {
		c.inputPath(m.Object, dotted, with(at, "uniqueNames", dotted))
	}
	c.importRule(m, at)
	// The rules for the other fields were checked when they were derived.
	c.fields(m, c.WrittenRule(class, name, m.Schema.Type).Fields, with(at, "fields"))
}

// inputPath checks that a dotted path leads to an input. The schema does not name the
// keys inside a dynamic value or a map of plain values, so any path into one is accepted.
func (c *checker) inputPath(o *Object, dotted string, at []string) {
	name, rest, goesOn := strings.Cut(dotted, ".")
	f := c.find(o, name, at)
	switch {
	case f == nil:
	case !f.Attr.IsInput():
		c.fail(at, notInput)
	case !goesOn:
	case f.Object() != nil:
		c.inputPath(f.Object(), rest, at)
	case f.Attr.Type.Kind != tf.KindDynamic && f.Attr.Type.Kind != tf.KindMap:
		c.fail(at, "%s is %s, which has no attributes", name, kindOf(f.Attr.Type))
	}
}

const (
	matchesAll    = "has an empty text, which every message contains"
	onlyResources = "applies only to resources"
	notInput      = "applies only to inputs, and the provider sets this attribute"
)

func (c *checker) tokens(m *Member, at []string) {
	c.ownToken(m.Rule.Token, with(at, "token"))
	isProviderToken := strings.HasPrefix(m.Rule.Token, c.Name+":index/") && strings.HasSuffix(m.Rule.Token, ":Provider")
	c.refuse(isProviderToken, at, "token", "would hide the SDKs' Provider class")
	for _, token := range m.Rule.LegacyTokens {
		c.ownToken(token, with(at, "legacyTokens", token))
	}
	for _, token := range m.Rule.Aliases {
		e := c.byToken[strings.ToLower(token)]
		if e != nil && e.TFName != m.TFName && e.Token == token {
			c.fail(with(at, "aliases", token), "is the token of %s, whose state would move here too", e.TFName)
		}
	}
}

// find returns the field of o with this Terraform name, and complains if there is none.
func (c *checker) find(o *Object, name string, path []string) *Field {
	f := o.ByAttr(name)
	if f == nil {
		var names []string
		for _, a := range o.Type.Attrs {
			names = append(names, a.Name)
		}
		hint := c.suggest(name, names)
		if property := o.ByName(name); property != nil {
			hint = fmt.Sprintf("; a mapping goes by Terraform's names: did you mean %q?", property.Attr.Name)
		}
		c.fail(path, "there is no attribute %q%s", name, hint)
	}
	return f
}

func isPrimitive(t *tf.Type) bool { return t == tf.String || t == tf.Number || t == tf.Bool }

func kindOf(t *tf.Type) string {
	return map[tf.Kind]string{
		tf.KindString: "a string", tf.KindNumber: "a number", tf.KindBool: "a boolean",
		tf.KindList: "a list", tf.KindSet: "a set", tf.KindMap: "a map",
		tf.KindDynamic: "of any type", tf.KindTuple: "a tuple", tf.KindObject: "an object",
	}[t.Kind]
}
