package configuration

import (
	"path/filepath"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/hclfile"
)

// maxValueSize bounds the bytes and parts of a named value. Forty locals that each repeat the last twice would
// otherwise fill the memory.
const maxValueSize = 16 << 20

// scope is one instance of a module. It gives HCL the value of each name when an expression first asks for it.
type scope struct {
	*call
	config  *Configuration
	labels  *labels
	address string // such as module.net["eu"]; empty for the root module
	context *hcl.EvalContext

	// The arguments of the module block are evaluated in the caller's scope, with its count or each.
	caller        *scope
	callerContext *hcl.EvalContext

	named       map[string]result // by names such as local.tags
	results     map[hclsyntax.Expression]result
	repetitions map[*hclsyntax.Block]*repetition
	inTemplate  bool // A template file is being evaluated, and must not call for itself.
}

type result struct {
	value   cty.Value
	diags   hcl.Diagnostics
	decided Origin // what has decided anything in it, which counts again for each use
}

// scopeVariable is the name under which a context holds its scope. No expression can spell it.
const scopeVariable = "the scope"

var scopeType = cty.Capsule("scope", reflect.TypeFor[scope]())

func newScope(c *Configuration, of *call, address string) *scope {
	s := &scope{
		call:        of,
		config:      c,
		labels:      c.labels,
		address:     address,
		named:       map[string]result{},
		results:     map[hclsyntax.Expression]result{},
		repetitions: map[*hclsyntax.Block]*repetition{},
	}
	s.context = &hcl.EvalContext{
		Functions: functions,
		Variables: map[string]cty.Value{scopeVariable: cty.CapsuleVal(scopeType, s)},
	}
	return s
}

func scopeOf(ctx *hcl.EvalContext) *scope {
	v, found := bound(ctx, scopeVariable)
	if !found {
		return nil
	}
	return v.EncapsulatedValue().(*scope)
}

// bound looks up a name that holds only for a part of a module: count, each, or the variable of a loop.
func bound(ctx *hcl.EvalContext, name string) (cty.Value, bool) {
	for ; ctx != nil; ctx = ctx.Parent() {
		if v, found := ctx.Variables[name]; found {
			return v, true
		}
	}
	return cty.NilVal, false
}

func (s *scope) with(parent *hcl.EvalContext, names map[string]cty.Value) *hcl.EvalContext {
	ctx := parent.NewChild()
	ctx.Variables = names
	return ctx
}

// qualified returns the full address of something in the module.
func (s *scope) qualified(name string) string {
	if s.address == "" {
		return name
	}
	return s.address + "." + name
}

// evaluate returns an expression's value. Terraform has accepted the expression, so a mistake here means that
// something which it needs is not known.
func (s *scope) evaluate(ctx *hcl.EvalContext, node hclsyntax.Expression) cty.Value {
	v, diags := node.Value(ctx)
	if diags.HasErrors() || !v.IsKnown() {
		return s.labels.opaque(Origin{})
	}
	return v
}

// once returns a named value, which it works out the first time. A value that needs itself is opaque.
func (s *scope) once(name string, compute func() cty.Value) cty.Value {
	known, found := s.named[name]
	if !found {
		known.value = s.labels.opaque(Origin{})
		s.named[name] = known
		if s.config.depth < disk.MaxDepth {
			s.config.depth++
			known.decided = s.labels.decisionsIn(func() { known.value = compute() })
			s.named[name] = known
			s.config.depth--
		}
	}
	s.labels.decide(known.decided)
	return known.value
}

// bounded returns v, or an opaque value if v is too large to work with.
func (s *scope) bounded(v cty.Value) cty.Value {
	room := maxValueSize
	var fits func(v cty.Value) bool
	fits = func(v cty.Value) bool {
		const partSize = 16
		room -= partSize
		switch {
		case isText(v):
			room -= len(v.AsString())
		case v.IsKnown() && !v.IsNull() && v.CanIterateElements():
			for _, part := range v.Elements() {
				if !fits(part) {
					return false
				}
			}
		}
		return room >= 0
	}
	if !fits(v) {
		return s.labels.opaque(Origin{})
	}
	return v
}

// resolve returns the value of a reference such as var.tags.owner.
func (s *scope) resolve(ctx *hcl.EvalContext, traversal hcl.Traversal) (cty.Value, hcl.Diagnostics) {
	root := traversal.RootName()
	if v, isBound := bound(ctx, root); isBound {
		return s.traverse(v, traversal[1:])
	}
	name, rest := stepName(traversal, 1), traversal[min(2, len(traversal)):]
	var v cty.Value
	switch root {
	case "var":
		v = s.variable(name)
	case "local":
		v = s.local(name)
	case "module":
		v, rest = s.moduleValue(name, rest)
	case "path":
		v = s.path(name)
	case "terraform", "tofu":
		v = s.config.rootScope.input(Workspace)
	case "data":
		v, rest = s.resourceValue("data."+name+"."+stepName(traversal, 2)), traversal[min(3, len(traversal)):]
	default:
		v = s.resourceValue(root + "." + name)
	}
	v, diags := s.traverse(v, rest)
	if root == "var" && s.caller == nil {
		s.labels.used["var."+name] = true
		s.labels.decideByGaps(traversal, v, diags)
	}
	return v, diags
}

// stepName returns the name in step i of a traversal, which may be written .name or ["name"].
func stepName(traversal hcl.Traversal, i int) string {
	if i >= len(traversal) {
		return ""
	}
	switch step := traversal[i].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if isText(step.Key) {
			return step.Key.AsString()
		}
	}
	return ""
}

// traverse steps into a value. Any part of an opaque value is opaque.
func (s *scope) traverse(v cty.Value, steps hcl.Traversal) (cty.Value, hcl.Diagnostics) {
	s.labels.noteSpelled(steps)
	for _, step := range steps {
		if s.labels.isOpaque(v) {
			_, from := s.labels.plain(v)
			return s.labels.opaque(from), nil
		}
		var diags hcl.Diagnostics
		v, diags = step.TraversalStep(v)
		if diags.HasErrors() {
			return cty.DynamicVal, diags
		}
	}
	return v, nil
}

func (s *scope) local(name string) cty.Value {
	return s.once("local."+name, func() cty.Value {
		attribute := s.module.locals[name]
		if attribute == nil {
			return s.labels.opaque(Origin{})
		}
		return s.bounded(s.evaluate(s.context, attribute.Expr))
	})
}

func (s *scope) variable(name string) cty.Value {
	if s.caller == nil {
		return s.input("var." + name)
	}
	return s.once("var."+name, func() cty.Value {
		block := s.module.variables[name]
		if block == nil {
			return s.labels.opaque(Origin{})
		}
		v := s.labels.plainKeys(constant(block.Body, "default"))
		if argument := s.block.Body.Attributes[name]; argument != nil {
			passed := s.bounded(s.caller.evaluate(s.callerContext, argument.Expr))
			if accepts(block, passed) {
				v = passed
			}
		}
		if isDeclaredSensitive(block) {
			return s.asSensitive(declared(block, v))
		}
		return declared(block, v)
	})
}

// input returns a variable of the root module, or the workspace's name.
func (s *scope) input(name string) cty.Value {
	return s.once(name, func() cty.Value {
		variable := s.config.variables[name]
		if variable == nil {
			return s.labels.opaque(Origin{})
		}
		origin := Origin{Variables: []string{name}, Sensitive: variable.Sensitive}
		value := s.labels.plainKeys(variable.value)
		if !variable.Sensitive {
			s.config.structure.addKeys(value)
		}
		return s.labels.labelAll(value, Source{Kind: Input, Variable: variable, Origin: origin})
	})
}

func (s *scope) output(name string) cty.Value {
	return s.once("output."+name, func() cty.Value {
		block := s.module.outputs[name]
		if block == nil || block.Body.Attributes["value"] == nil {
			return s.labels.opaque(Origin{})
		}
		v := s.bounded(s.evaluate(s.context, block.Body.Attributes["value"].Expr))
		if s.caller != nil && isDeclaredSensitive(block) {
			return s.asSensitive(v)
		}
		return v
	})
}

func (s *scope) path(name string) cty.Value {
	dir := "." // Files are looked for from the root module's folder.
	if name == "module" {
		dir = filepath.ToSlash(s.dir)
	}
	return s.labels.label(Source{Kind: Computed, Value: dir, IsFolder: true})
}

// template returns the parsed text of a template file, or nil if it cannot be read.
func (c *Configuration) template(path string) hclsyntax.Expression {
	if _, isRead := c.templates[path]; !isRead {
		c.templates[path] = nil
		if parsed, err := hclfile.ReadTemplate(path, maxFileSize); err == nil {
			c.structure.gather(parsed)
			c.templates[path] = instrument(parsed)
		}
	}
	return c.templates[path]
}

// body returns what a block sets, as an object in which each nested block is a list. It leaves out the names in skip.
func (s *scope) body(ctx *hcl.EvalContext, body *hclsyntax.Body, skip ...string) cty.Value {
	v, _ := s.decidedBody(ctx, body, skip)
	return v
}

// decidedBody is [scope.body], and also returns what has decided anything under each name.
func (s *scope) decidedBody(ctx *hcl.EvalContext, body *hclsyntax.Body, skip []string) (cty.Value, map[string]Origin) {
	decided := map[string]Origin{}
	under := func(name string, evaluate func()) {
		if by := s.labels.decisionsIn(evaluate); by.Varies() {
			decided[name] = joinOrigins(decided[name], by)
			s.labels.decide(by)
		}
	}
	entries := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		if !slices.Contains(skip, name) {
			under(name, func() { entries[name] = s.evaluate(ctx, attribute.Expr) })
		}
	}
	blocks := map[string][]cty.Value{}
	for _, block := range body.Blocks {
		switch name := blockName(block); {
		case slices.Contains(skip, name):
		case isDynamic(block):
			under(name, func() { blocks[name] = append(blocks[name], s.expand(ctx, block)...) })
		default:
			under(name, func() { blocks[name] = append(blocks[name], s.body(ctx, block.Body)) })
		}
	}
	for name, items := range blocks {
		if len(items) > 0 {
			entries[name] = cty.TupleVal(items)
		}
	}
	return cty.ObjectVal(entries), decided
}

// expand returns the blocks that a dynamic block makes. If its collection is opaque, one block stands for all.
func (s *scope) expand(ctx *hcl.EvalContext, dynamic *hclsyntax.Block) (blocks []cty.Value) {
	forEach, contents := dynamic.Body.Attributes["for_each"], blocksOfType(dynamic.Body, "content")
	if forEach == nil || len(contents) == 0 {
		return nil
	}
	iterator := dynamic.Labels[0]
	if attribute := dynamic.Body.Attributes["iterator"]; attribute != nil {
		iterator = hcl.ExprAsKeyword(attribute.Expr)
	}
	add := func(key, value cty.Value) {
		names := map[string]cty.Value{iterator: cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})}
		blocks = append(blocks, s.body(s.with(ctx, names), contents[0].Body))
	}
	switch collection := s.evaluate(ctx, forEach.Expr); {
	case collection.IsNull():
	case collection.CanIterateElements():
		s.labels.decideByLength(collection)
		for key, value := range collection.Elements() {
			if isMapping(collection) {
				key = s.labels.labelledKey(key)
			}
			add(key, value)
		}
	default:
		_, by := s.labels.plain(collection)
		s.labels.decide(by)
		add(collection, collection)
	}
	return blocks
}
