package docs

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// errUnsupported is the error for an example that is wrong, or that uses more than literals and references to this
// package's resources and data sources. It is left out of the docs, since no example is better than a wrong one.
var errUnsupported = errors.New("the example cannot be converted")

// converter turns one example from HCL into a Pulumi program.
type converter struct {
	*schema
	declared map[string]declaration // by address, such as data.shop_cart.mine
	taken    map[string]bool        // the names that no new variable may have, in lower case
	// allowsReferences is false within a data source, since the arguments of a [program.Invoke] are literals.
	allowsReferences bool
}

// declaration is a resource or data block of the example.
type declaration struct {
	*member
	block    *hclsyntax.Block
	variable string
}

var blockClasses = map[string]upstream.Class{"resource": upstream.Resource, "data": upstream.DataSource}

func convertExample(s *schema, source string) (*program.Program, error) {
	if len(source) > maxExample {
		return nil, errUnsupported
	}
	file, diags := hclsyntax.ParseConfig([]byte(source), "", hcl.InitialPos)
	body, _ := file.Body.(*hclsyntax.Body)
	if diags.HasErrors() || len(body.Attributes) > 0 {
		return nil, errUnsupported
	}
	blocks := slices.DeleteFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "terraform" })
	if len(blocks) == 0 {
		return nil, errUnsupported
	}

	c := &converter{schema: s, declared: map[string]declaration{}, taken: map[string]bool{}}
	// The generated code uses these names, and a variable would hide them.
	for _, name := range []string{"pulumi", "ctx", "err", "main", "string", "float", "int"} {
		c.taken[name] = true
	}
	// Every block gets its variable first, because a block may refer to a later one.
	var declarations []declaration
	for _, b := range blocks {
		d, err := c.declare(b)
		if err != nil {
			return nil, err
		}
		declarations = append(declarations, d)
	}
	var converted program.Program
	for _, d := range declarations {
		convertBlock := c.resource
		if !d.isResource() {
			convertBlock = c.invoke
		}
		statement, err := convertBlock(d)
		if err != nil {
			return nil, err
		}
		converted.Declarations = append(converted.Declarations, statement)
	}
	return &converted, nil
}

// declare finds the member that a block is of, and gives the block a variable.
func (c *converter) declare(b *hclsyntax.Block) (declaration, error) {
	class, known := blockClasses[b.Type]
	if !known || len(b.Labels) != 2 {
		return declaration{}, errUnsupported
	}
	typeName, label := b.Labels[0], b.Labels[1]
	address := typeName + "." + label
	if class == upstream.DataSource {
		address = "data." + address
	}
	m := c.bySubject[subject{class, typeName}]
	_, isRepeated := c.declared[address]
	if m == nil || isRepeated || !hclsyntax.ValidIdentifier(label) {
		return declaration{}, errUnsupported
	}
	c.declared[address] = declaration{member: m, block: b, variable: c.newVariable(m, label)}
	return c.declared[address], nil
}

// newVariable names a variable after a block's label: myOwn for "my-own", or myOwnCart if that is taken.
func (c *converter) newVariable(m *member, label string) string {
	isTaken := func(name string) bool { return c.taken[strings.ToLower(name)] }
	// The code for aws.s3.Bucket needs the names aws, s3 and Bucket.
	words := strings.Split(m.sdkName(), ".")
	for _, word := range words {
		c.taken[strings.ToLower(word)] = true
	}
	name := mapping.Camel(strings.ReplaceAll(label, "-", "_"))
	if isTaken(name) {
		name += mapping.Title(words[len(words)-1])
	}
	name = mapping.Unused(name, isTaken)
	c.taken[strings.ToLower(name)] = true
	return name
}

func (c *converter) invoke(d declaration) (program.Declaration, error) {
	// In Go a function without arguments has no type for them, which the program writer needs.
	if !d.root.hasInputs() {
		return nil, errUnsupported
	}
	c.allowsReferences = false
	arguments, err := c.body(d.root, d.block.Body)
	return program.Invoke{Variable: d.variable, Token: d.Token, Arguments: arguments}, err
}

func (c *converter) resource(d declaration) (_ program.Declaration, err error) {
	r := program.Resource{Variable: d.variable, Token: d.Token, Name: d.block.Labels[1]}
	body := d.block.Body
	if dependsOn := body.Attributes["depends_on"]; dependsOn != nil {
		delete(body.Attributes, "depends_on")
		r.DependsOn, err = c.dependencies(dependsOn.Expr)
		if err != nil {
			return nil, err
		}
	}
	c.allowsReferences = true
	r.Inputs, err = c.body(d.root, body)
	return r, err
}

// dependencies returns the variables of the resources in a depends_on list.
func (c *converter) dependencies(list hcl.Expression) ([]string, error) {
	items, diags := hcl.ExprList(list)
	if diags.HasErrors() || len(items) == 0 {
		return nil, errUnsupported
	}
	var variables []string
	for _, item := range items {
		d, attributes := c.resolve(item)
		if d.member == nil || !d.isResource() || len(attributes) > 0 {
			return nil, errUnsupported
		}
		variables = append(variables, d.variable)
	}
	return variables, nil
}

type argument struct {
	name  string
	value hcl.Expression
}

// blockExpr lets a nested block stand among expressions, since Pulumi sees repeated blocks as a list of objects.
type blockExpr struct {
	hclsyntax.Expression
	body *hclsyntax.Body
}

// body converts the arguments and nested blocks of a block, in the order in which the page has them.
func (c *converter) body(o *object, body *hclsyntax.Body) (program.Object, error) {
	byOffset := map[int]argument{}
	for name, a := range body.Attributes {
		byOffset[a.SrcRange.Start.Byte] = argument{name, a.Expr}
	}
	lists := map[string]*hclsyntax.TupleConsExpr{} // of the nested blocks, by their type
	for _, b := range body.Blocks {
		if len(b.Labels) > 0 {
			return nil, errUnsupported
		}
		if lists[b.Type] == nil {
			lists[b.Type] = &hclsyntax.TupleConsExpr{}
			byOffset[b.TypeRange.Start.Byte] = argument{b.Type, lists[b.Type]}
		}
		lists[b.Type].Exprs = append(lists[b.Type].Exprs, blockExpr{body: b.Body})
	}
	var arguments []argument
	for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
		arguments = append(arguments, byOffset[offset])
	}
	return c.arguments(o, arguments)
}

// arguments converts the values for an object's fields. Each must be an input, and no required one may be missing.
func (c *converter) arguments(o *object, arguments []argument) (program.Object, error) {
	var converted program.Object
	given := map[*field]bool{}
	for _, a := range arguments {
		f := o.fields[a.name]
		if f == nil || f.input == nil || given[f] {
			return nil, errUnsupported
		}
		given[f] = true
		v, err := c.value(f.input, a.value)
		if err != nil {
			return nil, err
		}
		converted = append(converted, program.Entry{Key: f.name, Value: v})
	}
	for _, f := range o.fields {
		if f.required && !given[f] {
			return nil, errUnsupported
		}
	}
	return converted, nil
}
