package mapping

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// LayOver puts derived rules under the file's own, which win key by key and field by field.
// The settings of the whole package are merged now, and a member's rules when it is first used.
func (f *File) LayOver(derived *Derived) {
	if derived == nil {
		return
	}
	own := *f
	*f = *overlay(&own, nil, &own, &derived.File)
	f.derived = derived
	f.Config = own.overlayFields([]string{"config"}, own.Config, derived.Config)
	f.ExtraConfig = own.overlayFields([]string{"extraConfig"}, own.ExtraConfig, derived.ExtraConfig)
	f.Language = mergeTables(own.Language, derived.Language, func(_ string, own, under map[string]any) map[string]any {
		return mergeTables(own, under, func(_ string, own, _ any) any { return own })
	})
	if own.Modules.Table != nil {
		f.Modules.Table = mergeTables(own.Modules.Table, derived.Modules.Table, func(_, own, _ string) string {
			return own
		})
	}
	if own.Exclude == nil {
		f.Exclude = slices.DeleteFunc(slices.Clone(f.Exclude), func(name string) bool {
			return slices.Contains(own.Include, name)
		})
	}

	f.derivedEntries = map[string]bool{}
	f.markDerived("config", sortedKeys(derived.Config), sortedKeys(own.Config))
	f.markDerived("extraConfig", sortedKeys(derived.ExtraConfig), sortedKeys(own.ExtraConfig))
	f.markDerived("modules", sortedKeys(derived.Modules.Table), sortedKeys(own.Modules.Table))
	f.markDerived("exclude", derived.Exclude, own.Exclude)
}

// markDerived records the entries of a table or list that only the derived file has.
func (f *File) markDerived(key string, derived, own []string) {
	for _, name := range derived {
		f.derivedEntries[lineKey([]string{key, name})] = !slices.Contains(own, name)
	}
}

// isDerived reports whether a path leads into an entry that only the derived file has. Such an entry was checked when
// it was derived. If it does not fit now, the provider is a newer one, and that must not stop the package.
func (f *File) isDerived(path []string) bool {
	return len(path) >= 2 && f.derivedEntries[lineKey(path[:2])]
}

// overlay returns a copy of own, which is at path in the file, with each key that it lacks taken from under.
// A key that the file sets to false is not lacking.
func overlay[T any](file *File, path []string, own, under *T) *T {
	if own == nil || under == nil {
		return cmp.Or(own, under)
	}
	merged := *own
	to, from := reflect.ValueOf(&merged).Elem(), reflect.ValueOf(under).Elem()
	for key, field := range keysOf(to.Type()) {
		value := to.FieldByIndex(field.Index)
		if value.IsZero() && !file.zeros[lineKey(with(path, key))] {
			value.Set(from.FieldByIndex(field.Index))
		}
	}
	return &merged
}

// mergeTables returns the entries of both tables, and calls merge for a key that is in both.
func mergeTables[V any](own, under map[string]V, merge func(key string, own, under V) V) map[string]V {
	if len(under) == 0 {
		return own
	}
	merged := maps.Clone(under)
	for key, value := range own {
		if other, inBoth := under[key]; inBoth {
			value = merge(key, value, other)
		}
		merged[key] = value
	}
	return merged
}

// overlayFields merges two tables of field rules, of which the file has its own at path.
func (f *File) overlayFields(path []string, own, under map[string]*FieldRule) map[string]*FieldRule {
	if len(own) == 0 || len(under) == 0 {
		return mergeTables(own, under, nil)
	}
	merged := maps.Clone(under)
	for dotted, rule := range under {
		if pattern := PatternFor(dotted); own[pattern] != nil {
			merged[dotted] = f.overlayField(with(path, pattern), own[pattern], rule)
		}
	}
	for dotted, rule := range own {
		derived := cmp.Or(under[dotted], under[PatternFor(dotted)])
		merged[dotted] = f.overlayField(with(path, dotted), rule, derived)
	}
	return merged
}

// overlayField is [overlay], but drops the derived keys that the file's own would contradict.
func (f *File) overlayField(path []string, own, derived *FieldRule) *FieldRule {
	if own == nil || derived == nil {
		return cmp.Or(own, derived)
	}
	under := *derived
	if own.Default != nil || own.AutoName != nil && !own.AutoName.Off {
		under.Default, under.AutoName, under.OutputOnly = nil, nil, false
	}
	if own.Asset != nil || own.Type != "" || own.Enum != nil {
		under.Asset = nil
	}
	if own.Asset != nil {
		under.Type, under.Enum = "", nil
	}
	return overlay(f, path, own, &under)
}

// tokensOf returns the tokens that the mapping gives a member, without decoding the rest of its rule.
func (f *File) tokensOf(class upstream.Class, key string) (tokens ruleTokens) {
	if derived := f.derived.rules(class)[key]; derived != nil {
		tokens = derived.tokens
	}
	own := f.Rules(class)[key]
	if own == nil {
		return tokens
	}
	tokens.ShapeOf = cmp.Or(own.ShapeOf, tokens.ShapeOf)
	tokens.Token = cmp.Or(own.Token, tokens.Token)
	if own.Aliases != nil {
		tokens.Aliases = own.Aliases
	}
	if own.LegacyTokens != nil {
		tokens.LegacyTokens = own.LegacyTokens
	}
	return tokens
}

// WrittenRule returns what the file itself says of a member of the type t, its groups included. It is never nil.
func (f *File) WrittenRule(class upstream.Class, key string, t *tf.Type) *Rule {
	own := f.ownRule(class, key)
	if class != upstream.Resource {
		return own
	}
	return f.withGroups(key, t, own)
}

// ruleOf returns the whole rule for a member of the type t: its own, over its groups', over the derived one.
func (f *File) ruleOf(class upstream.Class, key string, t *tf.Type) (*Rule, error) {
	derived, err := f.derived.Rule(class, key)
	if err != nil {
		return nil, err
	}
	if f.isEmbedded { // Its layers and groups were merged when it was embedded.
		return derived, nil
	}
	own := f.WrittenRule(class, key, t)
	if f.derived == nil {
		return own, nil
	}
	shared, err := f.derived.Rule(class, EveryMember)
	if err != nil {
		return nil, err
	}
	path := []string{sections[class], key}
	rule := overlay(f, path, own, derived)
	rule.Fields = f.overlayFields(with(path, "fields"), own.Fields, derivedFields(t, derived.Fields, shared.Fields))
	return rule, nil
}

// derivedFields returns the derived rules for the fields of a member of the type t: its own, and for each other
// attribute the shared one. It lets in an input that was hidden, if a newer provider requires it.
func derivedFields(t *tf.Type, own, shared map[string]*FieldRule) map[string]*FieldRule {
	if t == nil { // A function has parameters, and no type.
		return own
	}
	rules := maps.Collect(maps.All(own))
	for name, rule := range shared {
		if rules[name] == nil && t.Attr(name) != nil {
			rules[name] = rule
		}
	}
	maps.DeleteFunc(rules, func(dotted string, rule *FieldRule) bool {
		return rule == nil || (rule.Omit || rule.OutputOnly) && rule.Default == nil && isRequired(t, dotted)
	})
	return rules
}

func isRequired(t *tf.Type, dotted string) bool {
	name, rest, goesOn := strings.Cut(dotted, ".")
	a := t.Attr(name)
	if a != nil && goesOn {
		return isRequired(a.Type.Innermost(), rest)
	}
	return a != nil && a.Required
}

// Type returns the declaration of one of the mapping's types, or nil.
func (f *File) Type(token string) map[string]any {
	if own := f.Types[token]; own != nil || f.derived == nil || f.derived.Types[token] == nil {
		return own
	}
	return f.derived.Types[token].decode()
}

// AllTypes returns the declarations of the mapping's types, the derived ones too.
func (f *File) AllTypes() map[string]map[string]any {
	all := maps.Collect(maps.All(f.Types))
	if f.derived != nil {
		for token := range f.derived.Types {
			all[token] = f.Type(token)
		}
	}
	return all
}

// Merged returns the mapping as one file in which each member has its whole rule, with what its groups and the derived
// file give it. JSON does not keep a key that is set to false, so the layers could not be merged later.
func (p *Package) Merged(file *File) (*File, error) {
	if p.derived == nil && p.Groups == nil {
		return file, nil
	}
	merged := *file
	merged.derived, merged.Groups, merged.Types = nil, nil, p.AllTypes()
	for _, class := range Classes {
		table, _ := merged.Section(class)
		*table = map[string]*Rule{}
	}
	for _, e := range p.Entries {
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		if !reflect.ValueOf(*m.Rule).IsZero() {
			merged.Rules(e.Class)[e.Key()] = m.Rule
		}
	}
	return &merged, nil
}
