package configuration

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// onlyRearranges has the functions that never look at a string, a number or a bool in their arguments.
var onlyRearranges = []string{"coalescelist", "concat", "flatten", "keys", "merge", "reverse", "values"}

// makesKeys has the functions whose result may have keys that no map among their arguments has.
var makesKeys = []string{"csvdecode", "jsondecode", "regex", "regexall", "yamldecode", "zipmap"}

// fileHashes has the functions by which a configuration has a resource updated whenever a file changes.
var fileHashes = []string{"filemd5", "filesha1", "filesha256", "filesha512", "filebase64sha256", "filebase64sha512"}

// textHashes has the functions that do the same if they are given a file's text, as in md5(file("a.zip")).
var textHashes = []string{"md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"}

// unrepeatable has the functions that give another result in each run, and so in each workspace.
var unrepeatable = []string{"bcrypt", "plantimestamp", "timestamp", "uuid"}

// conversions has the type that each of the functions tostring, tolist and so on converts to.
var conversions = map[string]cty.Type{
	"tostring": cty.String, "tonumber": cty.Number, "tobool": cty.Bool,
	"tolist": cty.List(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType),
	"tomap": cty.DynamicPseudoType, "nonsensitive": cty.DynamicPseudoType,
}

// failed is for a mistake that only try and can ever see.
var failed = hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "the function has no result"}}

func (s *scope) callFunction(ctx *hcl.EvalContext, e *hclsyntax.FunctionCallExpr) (cty.Value, hcl.Diagnostics) {
	name := strings.TrimPrefix(e.Name, "core::")
	switch {
	case name == "try":
		return s.try(ctx, e.Args)
	case name == "can" && len(e.Args) == 1:
		return s.can(ctx, e.Args[0]), nil
	}
	var args []cty.Value
	for _, node := range e.Args {
		arg, diags := node.Value(ctx)
		if diags.HasErrors() {
			return arg, diags
		}
		args = append(args, arg)
	}
	if last := len(args) - 1; e.ExpandFinal && args[last].IsKnown() && isSequence(args[last]) {
		args = append(args[:last], args[last].AsValueSlice()...)
	}
	if v, diags, isHandled := s.pick(name, args); isHandled {
		return v, diags
	}
	return s.apply(ctx, e, name, args)
}

func isSequence(v cty.Value) bool {
	return !v.IsNull() && v.IsKnown() && v.CanIterateElements() && !isMapping(v)
}

// pick has the functions that pick a part of their arguments. Each takes a time that does not grow with the rest.
func (s *scope) pick(name string, args []cty.Value) (_ cty.Value, _ hcl.Diagnostics, isHandled bool) {
	if len(args) == 0 {
		return cty.DynamicVal, nil, false
	}
	first := args[0]
	if target, isConversion := conversions[name]; isConversion {
		if target.IsPrimitiveType() {
			plain, from := s.labels.plain(first)
			if plain.IsKnown() && !plain.IsNull() && conform(plain, target).Type() != target {
				return cty.DynamicVal, failedBy(from), true
			}
		}
		return conform(first, target), nil, true
	}
	switch {
	case name == "length" && first.IsKnown() && !first.IsNull() && first.CanIterateElements():
		s.labels.decideByLength(first)
		return cty.NumberIntVal(int64(first.LengthInt())), nil, true
	case name == "lookup" && len(args) > 1:
		v, diags := s.index(first, args[1])
		if diags.HasErrors() && len(args) > 2 && !first.IsNull() {
			s.labels.decideByLength(first) // A variable's map may have the key in another stack.
			_, by := s.labels.plain(args[1])
			return s.labels.chosen(args[2], by), nil, true
		}
		return v, diags, true
	case name == "element" && len(args) == 2 && isSequence(first):
		v, diags := s.element(first, args[1])
		return v, diags, true
	case name == "one" && isSequence(first) && first.LengthInt() <= 1:
		return append(first.AsValueSlice(), null)[0], nil, true
	case (name == "max" || name == "min") && s.labels.areOneAttribute(args):
		return first, nil, true
	case name == "coalesce":
		for i, arg := range args {
			isTaken := !arg.IsNull() && !s.labels.isEmptyText(arg)
			if !isTaken || i < len(args)-1 {
				s.labels.decideByEmptiness(arg)
			}
			if isTaken {
				return arg, nil, true
			}
		}
		return cty.DynamicVal, failed, true
	}
	return cty.DynamicVal, nil, false
}

// areOneAttribute reports whether some values are all the same attribute of one resource, and so are always equal.
func (l *labels) areOneAttribute(values []cty.Value) bool {
	attributes := map[string]bool{}
	for _, v := range values {
		parts := l.export(v).allParts()
		if len(parts) != 1 || parts[0].Source == nil || parts[0].Source.Kind != Attribute {
			return false
		}
		attributes[fmt.Sprint(parts[0].Source.Address, parts[0].Source.Path)] = true
	}
	return len(attributes) == 1
}

// element indexes a list, and starts again from its head when the index is past its end.
func (s *scope) element(list, position cty.Value) (cty.Value, hcl.Diagnostics) {
	position, by := s.labels.plain(position)
	position, err := convert.Convert(position, cty.Number)
	length := int64(list.LengthInt())
	switch {
	case err != nil || length == 0 || position.IsNull():
		return cty.DynamicVal, failed
	case !position.IsKnown():
		return s.labels.opaque(by), nil
	}
	i, _ := position.AsBigFloat().Int64()
	v, diags := hcl.Index(list, cty.NumberIntVal((i%length+length)%length), nil)
	return s.labels.chosen(v, by), diags
}

// apply calls a function with the plain arguments, and then finds the labels for its result.
func (s *scope) apply(
	ctx *hcl.EvalContext, e *hclsyntax.FunctionCallExpr, name string, args []cty.Value,
) (cty.Value, hcl.Diagnostics) {
	run := func(args []cty.Value) (cty.Value, hcl.Diagnostics) {
		node := &hclsyntax.FunctionCallExpr{Name: name}
		for _, arg := range args {
			node.Args = append(node.Args, given(e, arg, nil))
		}
		return node.Value(ctx)
	}
	if slices.Contains(onlyRearranges, name) && !slices.ContainsFunc(args, s.labels.isOpaque) {
		v, diags := run(args)
		if name == "keys" && isSequence(v) {
			s.labels.decideByLength(args[0])
			v = mapScalars(v, nil, func(key cty.Value, _ tf.Path) cty.Value { return s.labels.labelledKey(key) })
		}
		return v, diags
	}
	all, from := s.labels.plain(cty.TupleVal(args))
	plainArgs := all.AsValueSlice()
	_, isStandard := functions[name]
	switch {
	case name == "sensitive" && len(args) == 1:
		return s.asSensitive(args[0]), nil
	case name == "length" && len(args) == 1 && isText(plainArgs[0]):
		length, _ := stdlib.Strlen(plainArgs[0])
		return s.labels.computed(length, from), nil
	case (name == "file" || name == "templatefile") && len(args) > 0 && isText(plainArgs[0]):
		text := s.readFile(plainArgs[0].AsString(), args[1:], from)
		if name == "templatefile" { // A template's text has only the labels of its values.
			_, byPath := s.labels.plain(args[0])
			text = s.labels.chosen(text, byPath)
		}
		return text, nil
	case name == "filebase64":
		from.readsFile = true
		return s.labels.opaque(from), nil
	case slices.Contains(fileHashes, name) || slices.Contains(textHashes, name) && from.readsFile:
		from.HashesFile = true
		return s.labels.opaque(from), nil
	case slices.Contains(unrepeatable, name):
		return s.labels.opaque(joinOrigins(from, Origin{DataSources: []string{name + "()"}})), nil
	case name == "base64encode" && len(args) == 1 && isText(args[0]):
		return s.labels.label(Source{Kind: Computed, Origin: from, Base64Of: s.labels.export(args[0])}), nil
	case name == "merge":
		// What the opaque maps hold is not known, but the others still tell where their values are from.
		s.labels.decide(s.labels.export(cty.TupleVal(slices.DeleteFunc(slices.Clone(args), isMapping))).Origin())
		return run(slices.DeleteFunc(slices.Clone(args), s.labels.isOpaque))
	case !isStandard && slices.ContainsFunc(args, cty.Value.IsNull): // Hardly any function takes a null.
		return cty.DynamicVal, failed
	case name == "yamldecode" && len(args) == 1 && isText(plainArgs[0]) && !isModestYAML(plainArgs[0].AsString()):
		return s.labels.opaque(from), nil
	case !isStandard || slices.ContainsFunc(args, s.labels.isOpaque):
		return s.labels.opaque(from), nil
	}
	if name == "compact" {
		mapScalars(cty.TupleVal(args), nil, func(element cty.Value, _ tf.Path) cty.Value {
			s.labels.decideByEmptiness(element)
			return element
		})
	}
	want, diags := run(plainArgs)
	hasKeys := slices.Contains(makesKeys, name) || strings.HasSuffix(name, "encode")
	switch {
	case diags.HasErrors():
		return want, failedBy(from)
	case !hasKeys && all.RawEquals(cty.TupleVal(args)):
		return want, diags
	}
	s.labels.decideByResult(name, args, want)
	return s.labels.labelResult(name, args, want, from, run), nil
}

// labelResult labels what a function has made of the plain arguments. If the function passes values on, as format and
// join do, it runs the function again with the labels, and compares the results.
func (l *labels) labelResult(
	name string, args []cty.Value, want cty.Value, from Origin, run func([]cty.Value) (cty.Value, hcl.Diagnostics),
) cty.Value {
	if given, passes := l.passingArguments(name, args); passes {
		labelled, diags := run(given)
		if !diags.HasErrors() {
			if labelled = l.repaired(name, labelled); l.isLabelledFormOf(labelled, want) {
				return labelled
			}
		}
	}
	if slices.Contains(makesKeys, name) {
		want = l.plainKeys(want)
	}
	if slices.Contains(passesElements, name) {
		return l.relabel(want, args, from)
	}
	return l.computed(want, from)
}

// repaired corrects what a function has made of labels in keys, and of those around numbers.
func (l *labels) repaired(name string, result cty.Value) cty.Value {
	switch {
	case name == "jsonencode" && isText(result):
		return l.labelKeysInJSON(mapTexts(l.unquoteNumbers(result), escaped))
	case name == "yamlencode" && isText(result): // It quotes every key and string, as JSON does.
		return l.labelKeysInJSON(l.unquoteNumbers(result))
	case slices.Contains(makesKeys, name):
		return l.plainKeys(result)
	}
	return result
}

// isLabelledFormOf reports whether a function's result with labels is the same as its result without them.
func (l *labels) isLabelledFormOf(labelled, want cty.Value) bool {
	if !labelled.IsWhollyKnown() || !isLabelled(labelled) && labelled.Type().IsPrimitiveType() {
		return false
	}
	got, _ := l.plain(labelled)
	want, _ = l.plain(want) // Both now have tuples for lists.
	return !want.IsWhollyKnown() || got.RawEquals(want)
}

var quotedLabel = regexp.MustCompile(`"` + labelPattern.String() + `"`)

// unquoteNumbers repairs JSON text in which a number or a bool was taken for a string, because of its label.
func (l *labels) unquoteNumbers(text cty.Value) cty.Value {
	return cty.StringVal(quotedLabel.ReplaceAllStringFunc(text.AsString(), func(quoted string) string {
		label := quoted[1 : len(quoted)-1]
		source := l.parts(label)[0].Source
		if source == nil || source.Value == nil {
			return quoted
		}
		if _, isString := source.Value.(string); isString {
			return quoted
		}
		return label
	}))
}

// relabel labels the plain result of a function that passes elements on, as sort does. Each gets back the label that it
// had in the arguments. If two sources have one value today, the result shows only the first, so both have decided.
func (l *labels) relabel(result cty.Value, args []cty.Value, from Origin) cty.Value {
	inArguments := map[tf.JSON]cty.Value{}
	mapScalars(cty.TupleVal(args), nil, func(scalar cty.Value, _ tf.Path) cty.Value {
		plain, _ := l.plain(scalar)
		earlier, found := inArguments[toJSON(plain)]
		if found && !earlier.RawEquals(scalar) {
			_, both := l.plain(cty.TupleVal([]cty.Value{earlier, scalar}))
			l.decide(both)
		}
		if !found || !isLabelled(earlier) {
			inArguments[toJSON(plain)] = scalar
		}
		return scalar
	})
	return mapScalars(result, nil, func(scalar cty.Value, _ tf.Path) cty.Value {
		if original, found := inArguments[toJSON(scalar)]; found && scalar.IsKnown() {
			return original
		}
		return l.computed(scalar, from)
	})
}

// readFile is the function file, or templatefile if there are arguments after the path.
func (s *scope) readFile(path string, rest []cty.Value, from Origin) cty.Value {
	path = inDir(s.config.dir, path)
	from.readsFile = true
	if checkRegular(path) != nil {
		return s.labels.opaque(from)
	}
	if len(rest) == 0 {
		text, err := disk.ReadText(path, maxFileSize)
		if err != nil {
			return s.labels.opaque(from)
		}
		return s.labels.computed(cty.StringVal(string(text)), from)
	}
	template := s.config.template(path)
	values := rest[0]
	if template == nil || values.IsNull() || !values.IsKnown() || !isMapping(values) || s.inTemplate {
		return s.labels.opaque(from)
	}
	s.inTemplate = true
	v, diags := template.Value(s.with(s.context, values.AsValueMap()))
	s.inTemplate = false
	if diags.HasErrors() || !v.IsKnown() {
		return s.labels.opaque(from)
	}
	return v
}
