package configuration

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// try returns the first argument that has a value. Whatever made those before it fail has chosen that one.
func (s *scope) try(ctx *hcl.EvalContext, args []hclsyntax.Expression) (cty.Value, hcl.Diagnostics) {
	var by Origin
	for _, node := range args {
		v, diags := node.Value(ctx)
		if !diags.HasErrors() {
			return s.labels.chosen(v, by), diags
		}
		by = joinOrigins(by, causeOf(diags))
	}
	return cty.DynamicVal, failedBy(by)
}

// can tells whether an expression has a value. A reference has one whatever it holds, but a computed value may not.
func (s *scope) can(ctx *hcl.EvalContext, node hclsyntax.Expression) cty.Value {
	v, diags := node.Value(ctx)
	if diags.HasErrors() {
		return s.labels.computed(cty.False, causeOf(diags))
	}
	isReference := func(p Part) bool { return p.Source == nil || p.Source.Kind != Computed && !p.isOpaque() }
	from := OriginOf(slices.DeleteFunc(s.labels.export(v).allParts(), isReference))
	if s.labels.isOpaque(v) {
		return s.labels.opaque(from)
	}
	return s.labels.computed(cty.True, from)
}
