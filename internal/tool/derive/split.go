package derive

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// maxWrittenRules is about as many as a person can keep up by hand.
const maxWrittenRules = 1000

// Split returns what goes in trestle.yaml, and the text of a derived file. A small mapping needs none.
// For a large one, trestle.yaml keeps only what describes the package and its provider.
func (r *Result) Split() (written *mapping.File, derived []byte, err error) {
	count := 0
	for _, class := range mapping.Classes {
		for _, rule := range r.File.Rules(class) {
			count += 1 + len(rule.Fields)
		}
	}
	if count <= maxWrittenRules {
		return r.File, nil, nil
	}
	f := r.File
	written = &mapping.File{
		Name: f.Name, Version: f.Version, Upstream: f.Upstream,
		Description: f.Description, Repository: f.Repository, PluginDownloadURL: f.PluginDownloadURL,
	}
	derived, err = r.Derived()
	return written, derived, err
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
