package configuration

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// HCL evaluates the expressions. This file hooks the few nodes that must know of labels: those that look a name up,
// and those that compare, count or index, and so need the plain value.

// hook is a node of an expression with another way to get its value.
type hook struct {
	hclsyntax.Expression
	value func(*scope, *hcl.EvalContext) (cty.Value, hcl.Diagnostics)
}

func (h *hook) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	s := scopeOf(ctx)
	if s == nil { // The caller wants a constant.
		return cty.DynamicVal, nil
	}
	return h.value(s, ctx)
}

// UnwrapExpression lets HCL read the node as it was written, as for the names in ignore_changes.
func (h *hook) UnwrapExpression() hcl.Expression { return h.Expression }

// given is a node whose value has been worked out already.
func given(node hclsyntax.Expression, v cty.Value, diags hcl.Diagnostics) hclsyntax.Expression {
	return &hook{node, func(*scope, *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return v, diags }}
}

// staticAttributes hold names, and are never evaluated.
var staticAttributes = []string{"depends_on", "ignore_changes"}

func instrumentBody(body *hclsyntax.Body) {
	for name, attribute := range body.Attributes {
		if !slices.Contains(staticAttributes, name) {
			attribute.Expr = instrument(attribute.Expr)
		}
	}
	for _, block := range body.Blocks {
		instrumentBody(block.Body)
	}
}

// instrument returns an expression with its hooks. It changes the nodes in place.
func instrument(node hclsyntax.Expression) hclsyntax.Expression {
	switch e := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			return s.resolve(ctx, e.Traversal)
		}}
	case *hclsyntax.ParenthesesExpr:
		return instrument(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return instrument(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		instrumentAll(e.Parts)
	case *hclsyntax.TemplateJoinExpr:
		return over(e, &e.Tuple, func(_ *labels, tuple cty.Value) hclsyntax.Expression {
			return &hclsyntax.TemplateJoinExpr{Tuple: given(e.Tuple, tuple, nil)}
		})
	case *hclsyntax.TupleConsExpr:
		instrumentAll(e.Exprs)
	case *hclsyntax.ObjectConsExpr:
		for i, item := range e.Items {
			e.Items[i].KeyExpr = objectKey(item.KeyExpr)
			e.Items[i].ValueExpr = instrument(item.ValueExpr)
		}
	case *hclsyntax.RelativeTraversalExpr:
		e.Source = instrument(e.Source)
		return &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			source, diags := e.Source.Value(ctx)
			if diags.HasErrors() {
				return source, diags
			}
			return s.traverse(source, e.Traversal)
		}}
	case *hclsyntax.IndexExpr:
		return index(e)
	case *hclsyntax.ConditionalExpr:
		return conditional(e)
	case *hclsyntax.BinaryOpExpr:
		return binary(e)
	case *hclsyntax.UnaryOpExpr:
		return unary(e)
	case *hclsyntax.SplatExpr:
		return splat(e)
	case *hclsyntax.ForExpr:
		return loop(e)
	case *hclsyntax.FunctionCallExpr:
		names := rootNames(e)
		instrumentAll(e.Args)
		return shared(names, &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			return s.callFunction(ctx, e)
		}})
	}
	return node
}

func instrumentAll(nodes []hclsyntax.Expression) {
	for i, node := range nodes {
		nodes[i] = instrument(node)
	}
}

func rootNames(node hclsyntax.Expression) (names []string) {
	for _, traversal := range node.Variables() {
		names = append(names, traversal.RootName())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// shared evaluates a node once for each instance of its module, unless it uses a name such as count or each.
// Without that, element(aws_subnet.a[*].id, count.index) would take quadratic time.
func shared(names []string, node hclsyntax.Expression) hclsyntax.Expression {
	return &hook{node, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		for _, name := range names {
			if _, isBound := bound(ctx, name); isBound {
				return node.Value(ctx)
			}
		}
		known, found := s.results[node]
		if !found {
			known.decided = s.labels.decisionsIn(func() { known.value, known.diags = node.Value(ctx) })
			s.results[node] = known
		}
		s.labels.decide(known.decided)
		return known.value, slices.Clip(known.diags)
	}}
}

// unlabelled hooks a node whose value HCL needs plain. The function takes the labels off.
func unlabelled(node hclsyntax.Expression, plain func(*labels, cty.Value) cty.Value) hclsyntax.Expression {
	if node == nil {
		return nil
	}
	node = instrument(node)
	return &hook{node, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		v, diags := node.Value(ctx)
		return plain(s.labels, v), diags
	}}
}

func objectKey(node hclsyntax.Expression) hclsyntax.Expression {
	key, isNative := node.(*hclsyntax.ObjectConsKeyExpr)
	if isNative && (key.ForceNonLiteral || hcl.ExprAsKeyword(key.Wrapped) == "") {
		node = key.Wrapped
	}
	return unlabelled(node, (*labels).plainKey)
}

// over hooks a node that goes through a collection. If that is opaque, so is the result.
// The function returns a copy of the node that goes through a value.
func over(
	node hclsyntax.Expression, collection *hclsyntax.Expression, with func(*labels, cty.Value) hclsyntax.Expression,
) hclsyntax.Expression {
	*collection = instrument(*collection)
	return &hook{node, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		v, diags := (*collection).Value(ctx)
		if diags.HasErrors() || s.labels.isOpaque(v) {
			return v, diags
		}
		return with(s.labels, v).Value(ctx)
	}}
}

func splat(e *hclsyntax.SplatExpr) hclsyntax.Expression {
	names := rootNames(e)
	isInner := false // The second splat in a[*].b[*].c has another value for each element of a.
	_ = hclsyntax.VisitAll(e.Source, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isElement := node.(*hclsyntax.AnonSymbolExpr)
		isInner = isInner || isElement
		return nil
	})
	e.Each = instrument(e.Each)
	hooked := over(e, &e.Source, func(_ *labels, source cty.Value) hclsyntax.Expression {
		copied := *e
		copied.Source = given(e.Source, source, nil)
		return &copied
	})
	if isInner {
		return hooked
	}
	return shared(names, hooked)
}

func loop(e *hclsyntax.ForExpr) hclsyntax.Expression {
	names := rootNames(e)
	e.KeyExpr, e.ValExpr = unlabelled(e.KeyExpr, (*labels).plainKey), instrument(e.ValExpr)
	e.CondExpr = unlabelled(e.CondExpr, (*labels).plainCondition)
	return shared(names, over(e, &e.CollExpr, func(l *labels, collection cty.Value) hclsyntax.Expression {
		l.decideByLength(collection)
		copied := *e
		copied.CollExpr = given(e.CollExpr, collection, nil)
		if e.KeyVar != "" && isMapping(collection) {
			copied.KeyExpr, copied.ValExpr = withLabelledKey(e.KeyExpr, e.KeyVar), withLabelledKey(e.ValExpr, e.KeyVar)
		}
		return &copied
	}))
}

// plainCondition returns the value of a loop's `if`, whose variables decide which elements there are.
func (l *labels) plainCondition(condition cty.Value) cty.Value {
	condition, by := l.plain(condition)
	l.decide(by)
	return condition
}

// withLabelledKey hooks a part of a loop over a map, so that the name of the key stands for it with its labels.
func withLabelledKey(node hclsyntax.Expression, name string) hclsyntax.Expression {
	if node == nil {
		return nil
	}
	return &hook{node, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		key, _ := bound(ctx, name)
		if !isText(key) {
			return node.Value(ctx)
		}
		return node.Value(s.with(ctx, map[string]cty.Value{name: s.labels.labelledKey(key)}))
	}}
}

func index(e *hclsyntax.IndexExpr) hclsyntax.Expression {
	e.Collection, e.Key = instrument(e.Collection), instrument(e.Key)
	return &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		collection, diags := e.Collection.Value(ctx)
		key, keyDiags := e.Key.Value(ctx)
		if diags.HasErrors() || keyDiags.HasErrors() {
			return cty.DynamicVal, append(diags, keyDiags...)
		}
		return s.index(collection, key)
	}}
}

func (s *scope) index(collection, key cty.Value) (cty.Value, hcl.Diagnostics) {
	isOwnKey := isMapping(collection) && s.labels.isOwnKey(key)
	key, by := s.labels.plain(key)
	switch {
	case s.labels.isOpaque(collection):
		_, from := s.labels.plain(collection)
		return s.labels.opaque(joinOrigins(from, by)), nil
	case !key.IsKnown():
		return s.labels.opaque(by), nil
	}
	v, diags := hcl.Index(collection, key, nil)
	switch {
	case diags.HasErrors():
		return v, failedBy(by)
	case isOwnKey:
		return v, diags
	}
	return s.labels.chosen(v, by), nil
}

// conditional evaluates only the branch that is taken. HCL would also give the two branches one type, which a number
// under a label and a bare one do not have.
func conditional(e *hclsyntax.ConditionalExpr) hclsyntax.Expression {
	// A choice between something and nothing does not decide what that something is.
	choosesValue := !isNothing(e.TrueResult) && !isNothing(e.FalseResult)
	e.Condition = instrument(e.Condition)
	e.TrueResult, e.FalseResult = instrument(e.TrueResult), instrument(e.FalseResult)
	return &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		condition, diags := e.Condition.Value(ctx)
		if diags.HasErrors() {
			return cty.DynamicVal, diags
		}
		condition, by := s.labels.plain(condition)
		isTrue, isBool := toJSON(conform(condition, cty.Bool)).(bool)
		switch {
		case !condition.IsKnown():
			s.labels.decide(Origin{Resources: by.Resources})
			either := joinOrigins(s.originOf(ctx, e.TrueResult), s.originOf(ctx, e.FalseResult))
			return s.labels.opaque(joinOrigins(either, by.onlySettings())), nil
		case !isBool:
			return cty.DynamicVal, failed
		}
		branch := e.FalseResult
		if isTrue {
			branch = e.TrueResult
		}
		v, diags := branch.Value(ctx)
		if !choosesValue || diags.HasErrors() {
			s.labels.decide(by)
			return v, diags
		}
		return s.labels.chosen(v, by), diags
	}}
}

// originOf returns what a branch depends on. One that has no value cannot be the branch that Terraform took.
func (s *scope) originOf(ctx *hcl.EvalContext, branch hclsyntax.Expression) Origin {
	v, diags := branch.Value(ctx)
	if diags.HasErrors() {
		return Origin{}
	}
	_, origin := s.labels.plain(v)
	return origin
}

// isNothing reports whether a node is written as null, "", [] or {}.
func isNothing(node hclsyntax.Expression) bool {
	switch e := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.Val.IsNull()
	case *hclsyntax.TemplateExpr:
		text, _ := e.Value(nil)
		return text.RawEquals(cty.StringVal(""))
	case *hclsyntax.TupleConsExpr:
		return len(e.Exprs) == 0
	case *hclsyntax.ObjectConsExpr:
		return len(e.Items) == 0
	}
	return false
}

func binary(e *hclsyntax.BinaryOpExpr) hclsyntax.Expression {
	e.LHS, e.RHS = instrument(e.LHS), instrument(e.RHS)
	return &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		left, leftDiags := e.LHS.Value(ctx)
		right, rightDiags := e.RHS.Value(ctx)
		// In var.name != "" ? var.name : "none", the result should be the variable, and not something that it chose.
		isOther := e.Op == hclsyntax.OpNotEqual
		if (isOther || e.Op == hclsyntax.OpEqual) && left.IsKnown() && !s.labels.isOpaque(left) {
			switch {
			case right.IsNull():
				return cty.BoolVal(left.IsNull() != isOther), leftDiags
			case right.RawEquals(cty.StringVal("")):
				s.labels.decideByEmptiness(left)
				return cty.BoolVal(s.labels.isEmptyText(left) != isOther), leftDiags
			}
		}
		left, fromLeft := s.labels.plain(left)
		right, fromRight := s.labels.plain(right)
		copied := *e
		copied.LHS, copied.RHS = given(e.LHS, left, leftDiags), given(e.RHS, right, rightDiags)
		v, diags := copied.Value(ctx)
		return s.labels.computed(v, joinOrigins(fromLeft, fromRight)), diags
	}}
}

func unary(e *hclsyntax.UnaryOpExpr) hclsyntax.Expression {
	e.Val = instrument(e.Val)
	return &hook{e, func(s *scope, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		operand, diags := e.Val.Value(ctx)
		operand, from := s.labels.plain(operand)
		copied := *e
		copied.Val = given(e.Val, operand, diags)
		v, diags := copied.Value(ctx)
		return s.labels.computed(v, from), diags
	}}
}
