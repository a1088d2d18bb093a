package docs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// converter rewrites one example from HCL to PCL, the language that Pulumi's program generators read.
// It knows only what it can check against the schema. Meeting anything else it gives up, and carries on to no effect.
type converter struct {
	*schema
	declared map[string]declaration // by address, as in data.shop_cart.mine
	gaveUp   bool
}

type declaration struct {
	*member
	variable string
}

func (c *converter) giveUp() string {
	c.gaveUp = true
	return ""
}

var blockClasses = map[string]upstream.Class{"resource": upstream.Resource, "data": upstream.DataSource}

func toPCL(s *schema, source string) (program string, ok bool) {
	if len(source) > maxExample {
		return "", false
	}
	file, diags := hclsyntax.ParseConfig([]byte(source), "", hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || len(body.Attributes) > 0 {
		return "", false
	}
	blocks := slices.DeleteFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "terraform" })
	c := &converter{schema: s, declared: map[string]declaration{}}
	// A variable must not hide a name that the generated code uses.
	taken := map[string]bool{"pulumi": true, "ctx": true, "err": true, "main": true, "string": true, "float": true, "int": true}
	var declarations []declaration
	for _, b := range blocks {
		class, known := blockClasses[b.Type]
		if !known || len(b.Labels) != 2 {
			return "", false
		}
		m, address := s.bySubject[subject{class, b.Labels[0]}], strings.TrimPrefix(b.Type+"."+strings.Join(b.Labels, "."), "resource.")
		if _, twice := c.declared[address]; m == nil || twice || !hclsyntax.ValidIdentifier(b.Labels[1]) {
			return "", false
		}
		words := strings.Split(m.sdkName(), ".")
		for _, word := range words {
			taken[strings.ToLower(word)] = true
		}
		name := mapping.Camel(strings.ReplaceAll(b.Labels[1], "-", "_"))
		if taken[strings.ToLower(name)] {
			name += mapping.Title(words[len(words)-1])
		}
		name = mapping.Unused(name, func(name string) bool { return taken[strings.ToLower(name)] })
		taken[strings.ToLower(name)], c.declared[address] = true, declaration{m, name}
		declarations = append(declarations, c.declared[address])
	}
	for i, b := range blocks {
		program += c.declaration(declarations[i], b)
	}
	return program, program != "" && !c.gaveUp
}

func (c *converter) declaration(d declaration, b *hclsyntax.Block) string {
	if d.Class == upstream.DataSource {
		// The generators pass arguments even to a function that takes none.
		if !slices.ContainsFunc(slices.Collect(maps.Values(d.root.fields)), func(f *field) bool { return f.input != nil }) {
			return c.giveUp()
		}
		return fmt.Sprintf("%s = invoke(%q, {\n%s})\n", d.variable, d.token, c.body(d.root, b.Body, false))
	}
	var options string
	if dependsOn := b.Body.Attributes["depends_on"]; dependsOn != nil {
		delete(b.Body.Attributes, "depends_on")
		options = "options {\ndependsOn = [" + c.dependencies(dependsOn.Expr) + "]\n}\n"
	}
	return fmt.Sprintf("resource %q %q {\n__logicalName = %q\n%s%s}\n", d.variable, d.token, b.Labels[1], c.body(d.root, b.Body, true), options)
}

func (c *converter) dependencies(list hcl.Expression) string {
	items, diags := hcl.ExprList(list)
	var variables []string
	for _, item := range items {
		d, rest := c.resolve(item)
		if d.member == nil || !d.isResource() || len(rest) > 0 {
			return c.giveUp()
		}
		variables = append(variables, d.variable)
	}
	if diags.HasErrors() || len(items) == 0 {
		return c.giveUp()
	}
	return strings.Join(variables, ", ")
}

// body writes the arguments and nested blocks of a block, a line each, in the order that they were written.
func (c *converter) body(o *object, body *hclsyntax.Body, references bool) string {
	byOffset := map[int]argument{}
	for name, a := range body.Attributes {
		byOffset[a.SrcRange.Start.Byte] = argument{name, a.Expr}
	}
	repeats := map[string]*hclsyntax.TupleConsExpr{}
	for _, b := range body.Blocks {
		if len(b.Labels) > 0 {
			return c.giveUp()
		}
		if repeats[b.Type] == nil {
			repeats[b.Type] = &hclsyntax.TupleConsExpr{}
			byOffset[b.TypeRange.Start.Byte] = argument{b.Type, repeats[b.Type]}
		}
		repeats[b.Type].Exprs = append(repeats[b.Type].Exprs, blockExpr{body: b.Body})
	}
	var arguments []argument
	for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
		arguments = append(arguments, byOffset[offset])
	}
	return c.arguments(o, arguments, references)
}

type argument struct {
	name  string
	value hcl.Expression
}

// blockExpr lets a nested block stand among expressions, since to Pulumi blocks are a list of objects.
type blockExpr struct {
	hclsyntax.Expression
	body *hclsyntax.Body
}

func (c *converter) arguments(o *object, arguments []argument, references bool) (lines string) {
	given := map[*field]bool{}
	for _, a := range arguments {
		f := o.fields[a.name]
		if f == nil || f.input == nil || given[f] {
			return c.giveUp()
		}
		given[f] = true
		lines += f.name + " = " + c.value(f.input, a.value, references) + "\n"
	}
	for _, f := range o.fields {
		if f.required && !given[f] {
			return c.giveUp()
		}
	}
	return lines
}
