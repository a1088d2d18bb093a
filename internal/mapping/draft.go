package mapping

// Draft maps one object of a member as it would be under a rule, for a tool that is working that rule out.
// The object is the member's own or one inside it, and the rule's fields are keyed by that object's attributes.
// Draft also returns the attributes whose rules [Package.Check] would refuse, each with the reason.
func (p *Package) Draft(m *Member, o *Object, rule *Rule) (*Object, map[string]error, error) {
	draft := *m
	if o == m.Object {
		reshaped, err := p.shapeMember(m.Names, m.Schema, rule)
		if err != nil {
			return nil, nil, err
		}
		draft = *reshaped
		o = draft.Object
	} else {
		o = scope{pkg: p, rules: rule.Fields}.build(o.Type, nil)
	}
	var refused map[string]error
	for name := range rule.Fields {
		c := checker{Package: p, report: report{file: p.File}}
		f := o.ByAttr(name)
		c.field(&draft, o, f, nil)
		for _, given := range []string{f.Rule.Name, f.Rule.CSharpName, f.Rule.TypeName} {
			c.refuse(given != "" && !forms["name"].allows(given), nil, "name", "%q is not %s", given, forms["name"])
		}
		if err := c.err(); err != nil {
			refused = mergeTables(map[string]error{name: err}, refused, nil)
		}
	}
	return o, refused, nil
}
