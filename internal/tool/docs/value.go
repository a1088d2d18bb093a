package docs

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// value writes an expression as a value of type t. References says whether it may refer to other blocks.
func (c *converter) value(t *spec.Type, e hcl.Expression, references bool) string {
	o := c.types[t.Ref]
	switch e := e.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return c.value(t, e.Wrapped, references)
	case *hclsyntax.ScopeTraversalExpr:
		if references {
			return c.reference(t, e)
		}
	case blockExpr:
		if o != nil {
			return "{\n" + c.body(o, e.body, references) + "}"
		}
	case *hclsyntax.TupleConsExpr:
		if t.Items == nil && len(e.Exprs) == 1 { // The list is flattened.
			return c.value(t, e.Exprs[0], references)
		}
		if t.Items != nil {
			var items []string
			for _, item := range e.Exprs {
				items = append(items, c.value(t.Items, item, references))
			}
			return "[" + strings.Join(items, ", ") + "]"
		}
	case *hclsyntax.ObjectConsExpr:
		if o != nil {
			return "{\n" + c.arguments(o, c.pairs(e), references) + "}"
		}
		if t.AdditionalProperties != nil {
			var lines string
			for _, pair := range c.pairs(e) {
				lines += spell(cty.StringVal(pair.name)) + " = " + c.value(t.AdditionalProperties, pair.value, references) + "\n"
			}
			return "{\n" + lines + "}"
		}
	default:
		if v, ok := constant(e, t.Type); ok && t.OneOf == nil {
			return spell(v)
		}
	}
	return c.giveUp()
}

func (c *converter) pairs(e *hclsyntax.ObjectConsExpr) (pairs []argument) {
	seen := map[string]bool{}
	for _, item := range e.Items {
		key, ok := constant(item.KeyExpr, "string")
		if !ok || seen[key.AsString()] {
			c.giveUp()
			return nil
		}
		pairs, seen[key.AsString()] = append(pairs, argument{key.AsString(), item.ValueExpr}), true
	}
	return pairs
}

var primitives = map[string]cty.Type{"string": cty.String, "number": cty.Number, "integer": cty.Number, "boolean": cty.Bool}

// constant evaluates a literal and converts it to a primitive type of Pulumi's, as Terraform would.
func constant(e hcl.Expression, typeName string) (cty.Value, bool) {
	want, isPrimitive := primitives[typeName]
	if !isPrimitive || !isLiteral(e) {
		return cty.NilVal, false
	}
	v, diags := e.Value(nil)
	if diags.HasErrors() || v.IsNull() || !fitsSDKs(v) {
		return cty.NilVal, false
	}
	v, err := convert.Convert(v, want)
	return v, err == nil && fitsSDKs(v) && (typeName != "integer" || v.AsBigFloat().IsInt())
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

// fitsSDKs is false of a number that they would round, and of lines that the Python generator would not escape.
func fitsSDKs(v cty.Value) bool {
	switch v.Type() {
	case cty.Number:
		n, _ := v.AsBigFloat().Float64()
		return math.Abs(n) < 1<<53 && (n != 0 || v.AsBigFloat().Sign() == 0)
	case cty.String:
		s := v.AsString()
		return !strings.Contains(s, "\n") || !strings.Contains(s, `\`) && !strings.Contains(s+`""`, `"""`)
	}
	return true
}

func spell(v cty.Value) string { return string(hclwrite.TokensForValue(v).Bytes()) }

// reference writes an attribute of another block. It must have the very type that is wanted and always be set,
// or typed languages would need a conversion.
func (c *converter) reference(want *spec.Type, e hcl.Expression) string {
	d, rest := c.resolve(e)
	if len(rest) != 1 {
		return c.giveUp()
	}
	if rest[0] == "id" && d.SameID && d.isResource() && want.Type == "string" {
		return d.variable + ".id"
	}
	f := d.root.fields[rest[0]]
	if f == nil || !f.alwaysOutput || !reflect.DeepEqual(f.output, want) {
		return c.giveUp()
	}
	// A function's results are plain values, and the Go generator can make inputs of only these.
	if _, isPrimitive := primitives[want.Type]; !d.isResource() && !isPrimitive && (want.Items == nil || want.Items.Type != "string") {
		return c.giveUp()
	}
	return d.variable + "." + f.name
}

// resolve splits a reference into a block of the example and the attributes after it. Both are zero if it is no such thing.
func (c *converter) resolve(e hcl.Expression) (declaration, []string) {
	traversal, diags := hcl.AbsTraversalForExpr(e)
	if diags.HasErrors() {
		return declaration{}, nil
	}
	steps := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		attribute, _ := step.(hcl.TraverseAttr) // An index leaves a name that nothing has.
		steps = append(steps, attribute.Name)
	}
	for n := 2; n <= min(3, len(steps)); n++ {
		if d, ok := c.declared[strings.Join(steps[:n], ".")]; ok {
			return d, steps[n:]
		}
	}
	return declaration{}, nil
}
