package derive

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// minSaving is the number of rules that stating one of them once must save. A few repeats read better as they are.
const minSaving = 10

// uses holds the rule of each use of one attribute's name, by a key that tells the uses apart. A rule may be nil.
type uses map[string]*mapping.FieldRule

// share returns the commonest rule, and removes its uses. Those that have no rule get an empty one, which keeps the
// shared rule from them. If that would save too little, share returns nil and changes nothing.
func (u uses) share(mayShare func(*mapping.FieldRule) bool) *mapping.FieldRule {
	if len(u) < minSaving {
		return nil
	}
	texts, counts, withoutRule := map[*mapping.FieldRule]string{}, map[string]int{}, 0
	for _, rule := range u {
		if rule == nil {
			withoutRule++
			continue
		}
		if texts[rule] == "" {
			text, _ := json.Marshal(rule) // A derived rule holds only what a file can.
			texts[rule] = string(text)
		}
		if mayShare(rule) {
			counts[texts[rule]]++
		}
	}
	if len(counts) == 0 || counts[commonest(counts)]-withoutRule < minSaving {
		return nil
	}
	var shared *mapping.FieldRule
	best := commonest(counts)
	for key, rule := range u {
		if rule == nil {
			u[key] = &mapping.FieldRule{}
		} else if texts[rule] == best {
			shared = rule
			u[key] = nil
		}
	}
	return shared
}

// byPath returns the rules for a member of the type t by their dotted paths, or nil if there are none.
// A rule that a nested attribute has at many paths is stated once, for any depth.
func (tree *ruleTree) byPath(t *tf.Type) fieldRules {
	nested := map[string]uses{}
	tree.findRuledNames(nested, map[*ruleTree]bool{})
	for _, a := range t.Attrs {
		tree.inner[a.Name].findUses(a.Type.Innermost(), a.Name+".", nested)
	}
	rules := maps.Clone(tree.rules)
	for name, u := range nested {
		if shared := u.share(func(*mapping.FieldRule) bool { return true }); shared != nil {
			rules[mapping.AnyDepth+name] = shared
		}
		maps.Copy(rules, u)
	}
	maps.DeleteFunc(rules, func(_ string, rule *mapping.FieldRule) bool { return rule == nil })
	if len(rules) == 0 {
		return nil
	}
	return rules
}

// findRuledNames adds an entry for each attribute that has a rule in one of the objects inside the tree's.
func (tree *ruleTree) findRuledNames(names map[string]uses, seen map[*ruleTree]bool) {
	for _, inner := range tree.inner {
		if !seen[inner] {
			seen[inner] = true
			for name := range inner.rules {
				names[name] = uses{}
			}
			inner.findRuledNames(names, seen)
		}
	}
}

// findUses records the uses of those names in an object of the type t and below it. The tree may be nil.
func (tree *ruleTree) findUses(t *tf.Type, path string, names map[string]uses) {
	if len(names) == 0 {
		return
	}
	if tree == nil {
		tree = &ruleTree{}
	}
	for _, a := range t.Attrs {
		if u := names[a.Name]; u != nil {
			u[path+a.Name] = tree.rules[a.Name]
		}
		if inner := a.Type.Innermost(); len(inner.Attrs) > 0 {
			tree.inner[a.Name].findUses(inner, path+a.Name+".", names)
		}
	}
}

// Derived returns the mapping as the text of a derived file. That has none of the package's prose, and states once
// the rule that most members have for an attribute.
func (r *Result) Derived() ([]byte, error) {
	file := recast[mapping.File](r.File) // a deep copy
	file.Name, file.Version, file.Description, file.Upstream = "", "", "", nil
	removeProse(&file)
	for _, class := range mapping.Classes {
		byAttribute := map[string]uses{}
		rules := file.Rules(class)
		for _, m := range r.members {
			if m.Class == class && class != upstream.Function {
				addUses(byAttribute, m, rules[m.Key()])
			}
		}
		shareAmongMembers(rules, byAttribute)
	}
	return file.DerivedText()
}

// addUses records a member's use of each of its attributes. Its rule may be nil.
func addUses(byAttribute map[string]uses, m *mapping.Member, rule *mapping.Rule) {
	for _, a := range m.Object.Type.Attrs {
		if byAttribute[a.Name] == nil {
			byAttribute[a.Name] = uses{}
		}
		byAttribute[a.Name][m.Key()] = nil
		if rule != nil {
			byAttribute[a.Name][m.Key()] = rule.Fields[a.Name]
		}
	}
}

func shareAmongMembers(rules map[string]*mapping.Rule, byAttribute map[string]uses) {
	set := func(member, attribute string, rule *mapping.FieldRule) {
		if rules[member] == nil {
			rules[member] = &mapping.Rule{}
		}
		if rules[member].Fields == nil {
			rules[member].Fields = fieldRules{}
		}
		rules[member].Fields[attribute] = rule
		if rule == nil {
			delete(rules[member].Fields, attribute)
		}
	}
	for attribute, u := range byAttribute {
		if shared := u.share(fitsAnyType); shared != nil {
			set(mapping.EveryMember, attribute, shared)
			for member, rule := range u {
				set(member, attribute, rule)
			}
		}
	}
	maps.DeleteFunc(rules, func(_ string, rule *mapping.Rule) bool {
		if len(rule.Fields) == 0 {
			rule.Fields = nil
		}
		return isEmpty(rule)
	})
}

// fitsAnyType reports whether a rule is safe for a member that is new upstream, whose attribute may have another type.
func fitsAnyType(rule *mapping.FieldRule) bool {
	rest := *rule
	rest.Name, rest.Secret, rest.AlwaysSet, rest.Omit, rest.OutputOnly = "", nil, nil, false, false
	return isEmpty(&rest)
}

// removeProse takes the package's own words out of a mapping, and leaves the facts.
func removeProse(file *mapping.File) {
	plain := func(message *string) {
		if *message != "" {
			*message = "It is deprecated."
		}
	}
	tables := []fieldRules{file.Config, file.ExtraConfig}
	for _, class := range mapping.Classes {
		for _, rule := range file.Rules(class) {
			plain(&rule.Deprecated)
			tables = append(tables, rule.Fields)
		}
	}
	for _, table := range tables {
		for _, rule := range table {
			plain(&rule.Deprecated)
		}
	}
	for _, declaration := range file.Types {
		parts := append([]any{declaration}, prop.As[[]any](declaration["enum"])...)
		for _, part := range slices.AppendSeq(parts, maps.Values(prop.As[prop.Map](declaration["properties"]))) {
			table := prop.As[prop.Map](part)
			delete(table, "description")
			if message := prop.As[string](table["deprecationMessage"]); message != "" {
				plain(&message)
				table["deprecationMessage"] = message
			}
		}
	}
}
