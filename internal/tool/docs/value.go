package docs

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// value converts an expression to a value of type t.
func (c *converter) value(t *spec.Type, e hcl.Expression) (program.Value, error) {
	o := c.types[t.Ref]
	switch e := e.(type) {
	case *hclsyntax.TemplateWrapExpr: // "${shop_cart.a.id}" is shop_cart.a.id.
		return c.value(t, e.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return c.reference(t, e)
	case *hclsyntax.TupleConsExpr:
		return c.list(t, e.Exprs)
	case blockExpr:
		if o == nil {
			return nil, errUnsupported
		}
		return c.body(o, e.body)
	case *hclsyntax.ObjectConsExpr:
		pairs, err := pairsOf(e)
		if err != nil {
			return nil, err
		}
		if o != nil {
			return c.arguments(o, pairs)
		}
		return c.entries(t, pairs)
	}
	if t.OneOf != nil {
		return nil, errUnsupported
	}
	return constant(e, t.Type)
}

func (c *converter) list(t *spec.Type, items []hclsyntax.Expression) (program.Value, error) {
	if t.Items == nil {
		if len(items) != 1 {
			return nil, errUnsupported
		}
		return c.value(t, items[0]) // The mapping flattens this list to its one item.
	}
	var list program.List
	for _, item := range items {
		v, err := c.value(t.Items, item)
		if err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	return list, nil
}

// entries converts the entries of a map of type t.
func (c *converter) entries(t *spec.Type, pairs []argument) (program.Map, error) {
	if t.AdditionalProperties == nil {
		return nil, errUnsupported
	}
	var entries program.Map
	for _, pair := range pairs {
		v, err := c.value(t.AdditionalProperties, pair.value)
		if err != nil {
			return nil, err
		}
		entries = append(entries, program.Entry{Key: pair.name, Value: v})
	}
	return entries, nil
}

// pairsOf returns the keys and values of an expression such as { a = 1, "b" = 2 }.
func pairsOf(e *hclsyntax.ObjectConsExpr) ([]argument, error) {
	var pairs []argument
	seen := map[string]bool{}
	for _, item := range e.Items {
		key, err := constant(item.KeyExpr, "string")
		name, _ := key.(string)
		if err != nil || seen[name] {
			return nil, errUnsupported
		}
		seen[name] = true
		pairs = append(pairs, argument{name, item.ValueExpr})
	}
	return pairs, nil
}

var primitives = map[string]cty.Type{
	"string": cty.String, "number": cty.Number, "integer": cty.Number, "boolean": cty.Bool,
}

// constant evaluates a literal and converts it to one of Pulumi's primitive types as Terraform would: "3" becomes 3.
func constant(e hcl.Expression, typeName string) (program.Value, error) {
	want, isPrimitive := primitives[typeName]
	if !isPrimitive || !isLiteral(e) {
		return nil, errUnsupported
	}
	written, diags := e.Value(nil)
	if diags.HasErrors() || written.IsNull() || !fitsSDKs(written) {
		return nil, errUnsupported
	}
	v, err := convert.Convert(written, want)
	if err != nil || !fitsSDKs(v) {
		return nil, errUnsupported
	}
	switch want {
	case cty.String:
		return v.AsString(), nil
	case cty.Bool:
		return v.True(), nil
	}
	if typeName == "integer" && !v.AsBigFloat().IsInt() {
		return nil, errUnsupported
	}
	number, _ := v.AsBigFloat().Float64()
	return number, nil
}

func isLiteral(e hcl.Expression) bool {
	switch e := e.(type) {
	case *hclsyntax.TemplateExpr:
		return !slices.ContainsFunc(e.Parts, func(part hclsyntax.Expression) bool { return !isLiteral(part) })
	case *hclsyntax.UnaryOpExpr:
		return isLiteral(e.Val)
	case *hclsyntax.ObjectConsKeyExpr:
		return hcl.ExprAsKeyword(e.Wrapped) != "" || isLiteral(e.Wrapped)
	}
	_, ok := e.(*hclsyntax.LiteralValueExpr)
	return ok
}

// fitsSDKs reports whether every language can show a value as the page does. They would round 9007199254740993, and
// Python could show some texts of several lines only as one long line of escapes.
func fitsSDKs(v cty.Value) bool {
	switch v.Type() {
	case cty.Number:
		number, _ := v.AsBigFloat().Float64()
		roundsToZero := number == 0 && v.AsBigFloat().Sign() != 0
		return math.Abs(number) < 1<<53 && !roundsToZero
	case cty.String:
		return !strings.Contains(v.AsString(), "\n") || !program.BreaksTripleQuotes(v.AsString())
	}
	return true
}

// reference converts an attribute of another block, such as shop_cart.a.id. That must have the very type that is
// wanted and always be set, or the typed languages would need a conversion that distracts from the example.
func (c *converter) reference(want *spec.Type, e hcl.Expression) (program.Value, error) {
	d, attributes := c.resolve(e)
	if !c.allowsReferences || len(attributes) != 1 {
		return nil, errUnsupported
	}
	if attributes[0] == "id" && d.SameID && d.isResource() && want.Type == "string" {
		return program.Reference{Variable: d.variable, Path: prop.Path{"id"}}, nil
	}
	f := d.root.fields[attributes[0]]
	if f == nil || !f.alwaysOutput || !reflect.DeepEqual(f.output, want) {
		return nil, errUnsupported
	}
	return program.Reference{Variable: d.variable, Path: prop.Path{f.name}}, nil
}

// resolve splits a reference such as data.shop_cart.mine.id into a block of the example and the attributes after it.
// Both are zero if the expression is anything else.
func (c *converter) resolve(e hcl.Expression) (declaration, []string) {
	traversal, diags := hcl.AbsTraversalForExpr(e)
	if diags.HasErrors() {
		return declaration{}, nil
	}
	steps := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		attribute, _ := step.(hcl.TraverseAttr) // An index such as [0] gives the empty name, which matches nothing.
		steps = append(steps, attribute.Name)
	}
	// The address of a resource has two steps, and that of a data source three.
	for n := 2; n <= min(3, len(steps)); n++ {
		if d, ok := c.declared[strings.Join(steps[:n], ".")]; ok {
			return d, steps[n:]
		}
	}
	return declaration{}, nil
}
