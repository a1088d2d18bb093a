package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

var classNames = map[upstream.Class]string{
	upstream.Config: "config", upstream.Resource: "resource", upstream.DataSource: "data source",
	upstream.Ephemeral: "ephemeral resource", upstream.Function: "function", upstream.Action: "action",
}

// show describes, for a person, each member with this Terraform name or token.
func show(w io.Writer, p *mapping.Package, name string) error {
	members, err := membersNamed(p, name)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, m := range members {
		fmt.Fprintf(&text, "\n%s (%s)\n", m.Token, strings.TrimSpace(classNames[m.Class]+" "+m.TFName))
		if deprecation := cmp.Or(m.Rule.Deprecated, m.Schema.Deprecation); deprecation != "" {
			fmt.Fprintln(&text, "Deprecated:", spec.Prose(deprecation))
		}
		t := fieldTable{Writer: tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), listed: map[*mapping.Object]string{}}
		fmt.Fprintln(t, "\nPULUMI\tTERRAFORM\tTYPE\tUSE")
		t.object(m.Object, "", 0, true)
		if m.Returns != nil {
			t.object(m.Returns, "", 0, false)
		}
		_ = t.Flush()
	}
	_, err = io.WriteString(w, strings.TrimPrefix(text.String(), "\n"))
	return err
}

func membersNamed(p *mapping.Package, name string) (members []*mapping.Member, _ error) {
	config, err := p.Provider()
	if err != nil || name == "config" || name == config.Token {
		return []*mapping.Member{config}, err
	}
	if strings.Contains(name, ":") {
		m, err := p.Lookup(name, mapping.Classes...)
		return []*mapping.Member{m}, err
	}
	var names []string
	for _, e := range p.Entries {
		names = append(names, e.TFName)
		if e.TFName == name || e.TFName == p.Prefix+"_"+name {
			m, err := p.Member(e)
			if err != nil {
				return nil, err
			}
			members = append(members, m)
		}
	}
	if members == nil {
		return nil, fmt.Errorf("package %s has no %s%s", p.Name, name, mapping.Suggest(name, names))
	}
	return members, nil
}

type fieldTable struct {
	*tabwriter.Writer
	// listed holds the path at which each deeply nested block was listed first. A later use only points there,
	// since some schemas use one block thousands of times.
	listed map[*mapping.Object]string
}

// object writes a row for each field of o. InInput says whether a program can give o at all.
func (t fieldTable) object(o *mapping.Object, path string, depth int, inInput bool) {
	indent := strings.Repeat("  ", depth)
	for _, f := range o.Fields {
		if f.Rule.Omit {
			continue
		}
		inner := f.Object()
		notes := uses(f, inInput)
		if first := t.listed[inner]; first != "" {
			notes = append(notes, "fields as in "+first)
			inner = nil
		}
		pulumiName := indent + spec.Prose(f.Name)
		tfName := indent + spec.Prose(f.Attr.Name)
		fmt.Fprintf(t, "%s\t%s\t%s\t%s\n", pulumiName, tfName, typeText(f, f.Type()), strings.Join(notes, ", "))
		if inner == nil {
			continue
		}
		t.object(inner, path+f.Name+".", depth+1, inInput && f.IsInput())
		if depth > 0 {
			t.listed[inner] = path + f.Name
		}
	}
}

func typeText(f *mapping.Field, t *tf.Type) string {
	switch asset := f.Rule.Asset; {
	case t.Elem != nil:
		return t.Kind.String() + " of " + typeText(f, t.Elem)
	case asset != nil && asset.Archive != "":
		return "archive"
	case asset != nil:
		return "asset"
	}
	return cmp.Or(f.Rule.Type, f.Scalar, "object")
}

func uses(f *mapping.Field, input bool) []string {
	uses := []string{"optional"}
	if !input || !f.IsInput() {
		uses[0] = "output"
	} else if f.Required {
		uses[0] = "required"
	}
	for _, note := range []struct {
		text  string
		holds bool
	}{
		{"auto-named", f.AutoName != nil},
		{"has a default", f.Rule.Default != nil || f.Hint.Default != nil},
		{"a change replaces", f.Rule.ForceNew || f.Hint.ForceNew},
		{"secret", f.Secret},
		{"write-only", f.Attr.WriteOnly},
		{"deprecated", f.Rule.Deprecated != "" || f.Attr.Deprecation != ""},
	} {
		if note.holds {
			uses = append(uses, note.text)
		}
	}
	return uses
}
