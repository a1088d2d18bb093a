package configuration

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file turns a .tf.json file into the tree that a .tf file has, so that the other files know one syntax.
// Without a provider's schema, a nested block cannot be told from an attribute that holds an object. It is taken for
// the attribute, since the two have the same value, unless it is one of Terraform's own or holds a dynamic block.

// ownBlocks has the nested blocks that Terraform itself reads, with the number of labels that each takes.
var ownBlocks = map[string]int{"lifecycle": 0, "provisioner": 1, "connection": 0, "dynamic": 1, "required_providers": 0}

// isCode has the attributes, after their block's type, whose strings are expressions and not templates.
var isCode = map[string]bool{
	"variable.type": true, "resource.depends_on": true, "data.depends_on": true, "module.depends_on": true,
	"lifecycle.ignore_changes": true, "dynamic.iterator": true,
}

func nativeFile(body hcl.Body) (*hclsyntax.Body, error) {
	var schema hcl.BodySchema
	for _, blockType := range slices.Sorted(maps.Keys(labelCounts)) {
		labelNames := slices.Repeat([]string{"name"}, labelCounts[blockType])
		schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: blockType, LabelNames: labelNames})
	}
	content, _, diags := body.PartialContent(&schema)
	t := &translator{diags: diags}
	native := &hclsyntax.Body{}
	for _, block := range content.Blocks {
		attributes, diags := block.Body.JustAttributes()
		t.diags = append(t.diags, diags...)
		entries := map[string]hcl.Expression{}
		for name, attribute := range attributes {
			entries[name] = attribute.Expr
		}
		native.Blocks = append(native.Blocks, t.block(block.Type, block.Labels, block.DefRange, entries))
	}
	if t.diags.HasErrors() {
		return nil, t.diags
	}
	return native, nil
}

// translator gathers the mistakes that it meets.
type translator struct{ diags hcl.Diagnostics }

func (t *translator) block(
	blockType string, labels []string, at hcl.Range, entries map[string]hcl.Expression,
) *hclsyntax.Block {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	// In these, any name may be that of a value.
	hasBlocks := !slices.Contains([]string{"locals", "module", "variable", "output", "required_providers"}, blockType)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		value := entries[name]
		labelCount, isOwn := ownBlocks[name]
		isContent := blockType == "dynamic" && name == "content"
		var native hclsyntax.Expression
		switch {
		case name == "//": // a comment
			continue
		case hasBlocks && (isOwn || isContent || holdsDynamic(value)):
			body.Blocks = append(body.Blocks, t.blocks(name, nil, labelCount, value)...)
			continue
		case isCode[blockType+"."+name]:
			native = t.expression(value, hclsyntax.ParseExpression)
		case blockType == "variable":
			literal, _ := value.Value(nil)
			native = &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: value.Range()}
		default:
			native = t.expression(value, hclsyntax.ParseTemplate)
		}
		body.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: native, SrcRange: value.Range()}
	}
	return &hclsyntax.Block{Type: blockType, Labels: labels, Body: body, TypeRange: at}
}

// blocks returns the blocks in a value. Each label is one level of objects, and a list at any level repeats the block.
func (t *translator) blocks(blockType string, labels []string, count int, v hcl.Expression) (found hclsyntax.Blocks) {
	if items, diags := hcl.ExprList(v); !diags.HasErrors() {
		for _, item := range items {
			found = append(found, t.blocks(blockType, labels, count, item)...)
		}
		return found
	}
	entries := entriesOf(v)
	if len(labels) == count {
		return hclsyntax.Blocks{t.block(blockType, labels, v.Range(), entries)}
	}
	for _, label := range slices.Sorted(maps.Keys(entries)) {
		found = append(found, t.blocks(blockType, append(slices.Clip(labels), label), count, entries[label])...)
	}
	return found
}

// entriesOf returns the entries of a JSON object, and none for any other value.
func entriesOf(v hcl.Expression) map[string]hcl.Expression {
	pairs, _ := hcl.ExprMap(v)
	entries := map[string]hcl.Expression{}
	for _, pair := range pairs {
		key, _ := pair.Key.Value(nil)
		entries[key.AsString()] = pair.Value
	}
	return entries
}

func holdsDynamic(v hcl.Expression) bool {
	items, _ := hcl.ExprList(v)
	entries := entriesOf(v)
	if entries["dynamic"] != nil && len(entriesOf(entries["dynamic"])) > 0 {
		return true
	}
	return slices.ContainsFunc(slices.AppendSeq(items, maps.Values(entries)), holdsDynamic)
}

// parser is [hclsyntax.ParseTemplate] or [hclsyntax.ParseExpression].
type parser func(text []byte, filename string, start hcl.Pos) (hclsyntax.Expression, hcl.Diagnostics)

func (t *translator) expression(v hcl.Expression, parse parser) hclsyntax.Expression {
	at := v.Range()
	if items, diags := hcl.ExprList(v); !diags.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, t.expression(item, parse))
		}
		return tuple
	}
	if pairs, diags := hcl.ExprMap(v); !diags.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		for _, pair := range pairs {
			key, value := t.expression(pair.Key, parse), t.expression(pair.Value, parse)
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
		}
		return object
	}
	literal, _ := v.Value(nil)
	if !isText(literal) {
		return &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: at}
	}
	parsed, diags := parse([]byte(literal.AsString()), at.Filename, at.Start)
	t.diags = append(t.diags, diags...)
	return parsed
}
