package mapping

import (
	"strings"
)

// AnyDepth starts the path of a rule for an attribute wherever it is nested: **.port is both rule.port and
// rule.match.port. Some schemas repeat a block at thousands of paths. A rule for one path takes the place of this one.
const AnyDepth = "**."

// PatternFor returns the path that stands for a nested attribute at any depth, or "" if the attribute is not nested.
func PatternFor(dotted string) string {
	dot := strings.LastIndexByte(dotted, '.')
	if dot < 0 {
		return ""
	}
	return AnyDepth + dotted[dot+1:]
}

// patterns holds one member's rules for any depth, by attribute.
type patterns struct{ byAttr map[string]*FieldRule }

// patternsIn returns the rules for any depth among a member's, or nil if there are none.
func patternsIn(rules map[string]*FieldRule) *patterns {
	byAttr := map[string]*FieldRule{}
	for dotted, rule := range rules {
		if name, isPattern := strings.CutPrefix(dotted, AnyDepth); isPattern {
			byAttr[name] = rule
		}
	}
	if len(byAttr) == 0 {
		return nil
	}
	return &patterns{byAttr}
}

// rule returns the rule for an attribute of the scope's object. It is never nil.
func (s scope) rule(attribute string) *FieldRule {
	if rule := s.rules[attribute]; rule != nil {
		return rule
	}
	if s.isNested && s.patterns != nil && s.patterns.byAttr[attribute] != nil {
		return s.patterns.byAttr[attribute]
	}
	return noRule
}

// pattern checks a rule for any depth against each field that it reaches, and stops at the first that it does not fit.
func (c *checker) pattern(m *Member, name string, at []string) {
	rule, errorsBefore, found := m.Rule.Fields[AnyDepth+name], len(c.errs), false
	c.refuse(rule.ForceNew, at, "forceNew", "needs the attribute's whole path")
	seen := map[*Object]bool{}
	var visit func(o *Object)
	visit = func(o *Object) {
		if o == nil || seen[o] {
			return
		}
		seen[o] = true
		for _, f := range o.Fields {
			if f.Attr.Name == name && o != m.Object {
				found = true
			}
			if f.Attr.Name == name && f.Rule == rule && len(c.errs) == errorsBefore {
				c.field(m, o, f, at)
			}
			visit(f.Object())
		}
	}
	visit(m.Object)
	if !found {
		c.fail(at, "there is no nested attribute %q", name)
	}
}
