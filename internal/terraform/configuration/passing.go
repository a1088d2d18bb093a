package configuration

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A label that comes out of a function as it went in proves nothing about other values: lower leaves "dev" as it is,
// but not "Dev". So this file lists the calls that pass every value on. The result of any other is computed.

// passesElements has the functions whose result holds whole elements of their arguments, whatever those are.
var passesElements = []string{
	"chunklist", "compact", "distinct", "setintersection", "setproduct", "setsubtract", "setunion", "slice", "sort",
	"zipmap",
}

// passingArguments returns the arguments with only those labels that a function may pass on. It reports false if the
// function may change any part of its text, as lower and substr do.
func (l *labels) passingArguments(name string, args []cty.Value) (_ []cty.Value, passes bool) {
	if _, from := l.plain(cty.TupleVal(args)); !from.Varies() && !from.Sensitive {
		return args, true // There are no other values.
	}
	switch name {
	case "join", "jsonencode":
		return args, true
	case "format", "formatlist":
		return l.formatArguments(name, args)
	case "yamlencode":
		return []cty.Value{mapTexts(args[0], l.encodedInYAML)}, true
	case "jsondecode", "yamldecode":
		return []cty.Value{mapTexts(args[0], l.decoded)}, true
	case "indent":
		return []cty.Value{args[0], mapTexts(args[1], l.frozen)}, !isLabelled(args[0])
	case "replace":
		return args, l.fillsPlaceholder(args[0], args[1])
	case "chomp", "trimspace", "trimprefix", "trimsuffix":
		return args, l.trimsOnlyFixedText(name, args)
	}
	return args, slices.Contains(passesElements, name)
}

func mapTexts(v cty.Value, f func(string) string) cty.Value {
	return mapScalars(v, nil, func(scalar cty.Value, _ tf.Path) cty.Value {
		if !isLabelled(scalar) {
			return scalar
		}
		return cty.StringVal(f(scalar.AsString()))
	})
}

// frozen makes a computed value of each part of a text that may hold any text in another workspace.
func (l *labels) frozen(text string) string {
	return labelPattern.ReplaceAllStringFunc(text, func(label string) string {
		part := l.parts(label)[0]
		if part.Source == nil || part.Source.Value == nil || !part.Source.MayHoldAnyText() {
			return label
		}
		return l.label(Source{Kind: Computed, Value: part.Text, Origin: part.Source.Origin}).AsString()
	})
}

// encodedInYAML prepares a string for yamlencode. That writes one line in quotes, where JSON's escapes are valid too,
// and several lines as a block, in which a value's own lines would need indenting.
func (l *labels) encodedInYAML(text string) string {
	if strings.Contains(text, "\n") {
		return l.frozen(text)
	}
	return escaped(text)
}

// decoded prepares a document for jsondecode or yamldecode, which give a value back as it was only if it was escaped.
func (l *labels) decoded(text string) string {
	return labelPattern.ReplaceAllStringFunc(text, func(label string) string {
		if start, wasEscaped := strings.CutSuffix(label, labelEscaped+labelEnd); wasEscaped {
			return start + labelEnd
		}
		return l.frozen(label)
	})
}

// formatVerb matches a verb of format: its flags, width and precision, its argument's number, and its letter.
var formatVerb = regexp.MustCompile(`%([-+# 0-9.]*)(\[\d+\])?([A-Za-z%])`)

// formatArguments reports whether format inserts each labelled value as it is. A verb such as %q or %.8s does not.
func (l *labels) formatArguments(name string, args []cty.Value) (_ []cty.Value, passes bool) {
	if !isText(args[0]) {
		return nil, false
	}
	specification, next := args[0].AsString(), 1
	for _, verb := range formatVerb.FindAllStringSubmatch(specification, -1) {
		flags, number, letter := verb[1], verb[2], verb[3]
		if letter == "%" {
			continue
		}
		if number != "" {
			next, _ = strconv.Atoi(strings.Trim(number, "[]"))
		}
		if next >= len(args) {
			return nil, false
		}
		arg := args[next]
		next++
		// %v writes a collection as JSON, but formatlist takes a list's elements one by one.
		isScalar := arg.Type().IsPrimitiveType() || name == "formatlist" && isSequence(arg) && letter != "v"
		isPlain := flags == "" && slices.Contains([]string{"s", "d", "v"}, letter) && isScalar
		if _, from := l.plain(arg); !isPlain && (from.Varies() || from.Sensitive) {
			return nil, false
		}
	}
	// A number under a label is a string, which %d refuses.
	return append([]cty.Value{cty.StringVal(strings.ReplaceAll(specification, "%d", "%v"))}, args[1:]...), true
}

// trimsOnlyFixedText reports whether a function that trims a text stops before it comes to a value that may be another.
func (l *labels) trimsOnlyFixedText(name string, args []cty.Value) bool {
	isOther := func(v cty.Value) bool { return !isText(v) || isLabelled(v) }
	if !isText(args[0]) || slices.ContainsFunc(args[1:], isOther) {
		return false
	}
	parts := l.parts(args[0].AsString())
	first, last := parts[0], parts[len(parts)-1]
	switch name {
	case "trimprefix":
		return first.Source == nil && len(first.Text) >= len(args[1].AsString())
	case "trimsuffix":
		return last.Source == nil && len(last.Text) >= len(args[1].AsString())
	}
	parts = slices.DeleteFunc(parts, func(p Part) bool { return p.Source == nil && strings.TrimSpace(p.Text) == "" })
	stops := func(p Part) bool { return p.Source == nil || p.Source.isSimpleWord() }
	return stops(parts[len(parts)-1]) && (name == "chomp" || stops(parts[0]))
}

// placeholder matches a name between marks, such as _BUCKET_ARN_ or {{region}}, which no value holds by chance.
var placeholder = regexp.MustCompile(`^[_@%#$<{]+[A-Za-z]\w{3,}[_@%#>}]+$`)

// fillsPlaceholder reports whether replace looks for a placeholder that only the fixed parts of a text have.
func (l *labels) fillsPlaceholder(text, sought cty.Value) bool {
	if !isText(text) || !isText(sought) || !placeholder.MatchString(sought.AsString()) {
		return false
	}
	mayHoldIt := func(p Part) bool {
		return p.isOpaque() || p.Source != nil && strings.Contains(p.Text, sought.AsString())
	}
	return !slices.ContainsFunc(l.parts(text.AsString()), mayHoldIt)
}
