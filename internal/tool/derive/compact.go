package derive

import (
	"encoding/json"
	"maps"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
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
