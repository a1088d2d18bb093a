package program

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// input returns the code for a value as a pulumi.Input of type t.
func (f *goFile) input(v Value, t schema.Type) string {
	v = f.simplify(v)
	if entries, hasEntries := entriesOf(v); hasEntries {
		return f.inputEntries(entries, t)
	}
	switch v := v.(type) {
	case nil:
		if narrow(t) == schema.AnyType {
			return "pulumi.Any(nil)"
		}
		return "nil"
	case bool, float64, string, StackName:
		return f.scalarInput(v, t)
	case Reference:
		return f.reference(f.resolve(v), t)
	case Template:
		return f.template(v)
	case Base64:
		f.imports[`"encoding/base64"`] = standardImport
		return f.input(v.Text, schema.StringType) + ".ToStringOutput().ApplyT(func(value string) string {\n" +
			"return base64.StdEncoding.EncodeToString([]byte(value))\n}).(pulumi.StringOutput)"
	case JSON:
		if reference, isReference := v.Value.(Reference); isReference {
			return "pulumi.JSONMarshal(" + f.argument(f.resolve(reference)) + ")"
		}
		return "pulumi.JSONMarshal(" + f.input(v.Value, schema.AnyType) + ")"
	case List:
		var items []string
		for i, item := range v {
			items = append(items, f.input(item, partType(t, i)))
		}
		return row(f.inputStem(&schema.ArrayType{ElementType: partType(t, 0)})+"{", items, "}", "")
	}
	return f.fail(v)
}

func (f *goFile) scalarInput(v Value, t schema.Type) string {
	code := f.plain(v, schema.IntType) // As an argument, a number needs no type of its own.
	if _, isEnum := unwrap(t).(*schema.EnumType); isEnum {
		return f.inputStem(t) + "(" + code + ")"
	}
	switch v.(type) {
	case bool:
		return "pulumi.Bool(" + code + ")"
	case float64:
		if f.inputStem(t) == "pulumi.Int" {
			return "pulumi.Int(" + code + ")"
		}
		return "pulumi.Float64(" + code + ")"
	}
	return "pulumi.String(" + code + ")"
}

func (f *goFile) inputEntries(entries []Entry, t schema.Type) string {
	if isObject(t) {
		return f.fields(f.inputStem(narrow(t))+"Args", entries, t)
	}
	var items []string
	for _, e := range entries {
		items = append(items, strconv.Quote(e.Key)+": "+f.input(e.Value, partType(t, e.Key)))
	}
	return block(f.inputStem(&schema.MapType{ElementType: partType(t, "")})+"{", items, "}", "")
}

// fields returns a struct of inputs.
func (f *goFile) fields(structType string, entries []Entry, t schema.Type) string {
	var items []string
	for _, e := range setProperties(entries) {
		items = append(items, goField(e.Key)+": "+f.input(e.Value, partType(t, e.Key)))
	}
	return block(structType+"{", items, "}", "")
}

// plain returns the code for a value as a plain Go value of type t. A reference may be an output all the same.
func (f *goFile) plain(v Value, t schema.Type) string {
	v = f.simplify(v)
	if entries, hasEntries := entriesOf(v); hasEntries {
		return f.plainEntries(entries, t)
	}
	switch v := v.(type) {
	case nil:
		return goZero(t, f.plainType(t))
	case bool:
		return strconv.FormatBool(v)
	case float64:
		code := formatNumber(v)
		if t == schema.NumberType && v == math.Trunc(v) && !strings.Contains(code, "e") {
			return code + ".0"
		}
		return code
	case string:
		return goQuote(v)
	case StackName:
		return "ctx.Stack()"
	case Reference:
		return f.argument(f.resolve(v))
	case List:
		var items []string
		for i, item := range v {
			items = append(items, f.plain(item, partType(t, i)))
		}
		return row("[]"+f.plainType(partType(t, 0))+"{", items, "}", "")
	}
	return f.input(v, schema.StringType)
}

func goZero(t schema.Type, typeName string) string {
	zeros := map[schema.Type]string{schema.StringType: `""`, schema.NumberType: "0", schema.BoolType: "false"}
	switch {
	case isScalar(t):
		return zeros[t]
	case isObject(t):
		return typeName + "{}"
	}
	return "nil"
}

func (f *goFile) plainEntries(entries []Entry, t schema.Type) string {
	var items []string
	object, isObject := t.(*schema.ObjectType)
	if !isObject {
		for _, e := range entries {
			items = append(items, strconv.Quote(e.Key)+": "+f.plain(e.Value, partType(t, e.Key)))
		}
		return block("map[string]"+f.plainType(partType(t, ""))+"{", items, "}", "")
	}
	for _, e := range setProperties(entries) {
		if field := f.structs[object].fields[e.Key]; field != "" {
			items = append(items, field+": "+f.plain(e.Value, partType(t, e.Key)))
		}
	}
	return block(f.plainType(t)+"{", items, "}", "")
}

func (f *goFile) template(t Template) string {
	if len(t) == 1 {
		return f.input(JSON{t[0]}, schema.StringType)
	}
	var format strings.Builder
	arguments := []string{""}
	for _, part := range t {
		switch text, isText := part.(string); {
		case isText:
			format.WriteString(strings.ReplaceAll(text, "%", "%%"))
			continue
		case f.needsFormat(part): // %v would write 1000000 as 1e+06.
			part = JSON{part}
		}
		format.WriteString("%v")
		arguments = append(arguments, f.plain(part, schema.AnyType))
	}
	arguments[0] = goQuote(format.String())
	return "pulumi.Sprintf(" + strings.Join(arguments, ", ") + ")"
}

// goValue is the code for what a reference stands for, in the form in which the program has it.
type goValue struct {
	code      string
	isOutput  bool
	isPointer bool // It is the output of a pointer, such as a pulumi.StringPtrOutput.
}

// argument returns a reference for a function that takes plain values and outputs alike, such as pulumi.Sprintf.
func (f *goFile) argument(a access) string {
	v := f.follow(a)
	switch {
	case v.isPointer:
		return v.code + ".Elem()"
	case a.secret && !v.isOutput:
		return "pulumi.ToSecret(" + v.code + ")"
	}
	return v.code
}

// reference returns a reference as an input of the wanted type.
func (f *goFile) reference(a access, want schema.Type) string {
	if union, isUnion := unwrap(want).(*schema.UnionType); isUnion {
		want = unionInput(union)
	}
	v := f.follow(a)
	takesAny := narrow(want) == schema.AnyType
	switch {
	case v.isOutput && fits(a.result, want) && (takesAny || isOptional(want)):
		return v.code
	case takesAny && !a.secret && !isScalar(a.result):
		return "pulumi.Any(" + v.code + ")"
	case takesAny && a.secret, v.isOutput && fits(a.result, want):
		return f.argument(a)
	case a.secret && fits(a.result, want) && hasConstructor(a.result):
		return f.argument(a) + ".(" + f.outputType(a.result) + ")"
	case isScalar(a.result) && fits(a.result, want):
		return f.inputStem(a.result) + "(" + v.code + ")"
	case fits(a.result, want) && hasConstructor(a.result):
		return strings.Replace(f.inputStem(a.result), ".", ".To", 1) + "(" + v.code + ")"
	case !v.isOutput && !a.secret && a.result == schema.NumberType && narrow(want) == schema.IntType:
		return "pulumi.Int(int(" + v.code + "))"
	}
	output := f.argument(a)
	if !v.isOutput && !a.secret {
		output = "pulumi.Any(" + output + ")"
	}
	f.needsHelper = true
	return output + ".ApplyT(convert[" + f.plainType(want) + "]).(" + f.outputType(want) + ")"
}

// hasConstructor reports whether Pulumi's SDK has inputs for a type, with a function such as pulumi.ToStringArrayMap.
func hasConstructor(t schema.Type) bool {
	const maxDepth = 2
	for range maxDepth {
		if item := itemType(t); item != nil {
			t = item
		}
	}
	return isScalar(t)
}

// follow returns the code that follows a reference's path.
func (f *goFile) follow(a access) goValue {
	v := goValue{code: f.code[a.symbol], isOutput: a.config == nil || a.secret && isScalar(a.outputs)}
	if !v.isOutput {
		v.code += f.plainPath(a.steps)
		return v
	}
	for i, step := range a.steps {
		name, _ := step.key.(string)
		next := partType(step.of, step.key)
		switch step.of.(type) {
		case *schema.ArrayType:
			v.code += fmt.Sprintf(".Index(pulumi.Int(%d))", step.key)
		case *schema.MapType:
			v.code += ".MapIndex(pulumi.String(" + strconv.Quote(name) + "))"
		case *schema.ObjectType:
			v.code += goProperty(name, i == 0 && a.resource != nil)
		default:
			v.code += ".ApplyT(func(value any) any { return value" + f.plainPath(a.steps[i:]) + " })"
			return v
		}
		// A property of a pointer is a pointer too, unless it is a list or a map, which can be nil by itself.
		canBeNil := itemType(narrow(next)) != nil || narrow(next) == schema.AnyType
		v.isPointer = (v.isPointer || isOptional(next)) && !canBeNil
	}
	return v
}

// goProperty returns the code that takes a property: a field of a resource, or a method of an object's output.
func goProperty(name string, ofResource bool) string {
	switch {
	case ofResource && name == "id":
		return ".ID()"
	case ofResource:
		return "." + goField(name)
	case slices.Contains([]string{"isSecret", "elementType"}, name):
		return "." + title(name) + "Prop()"
	}
	return "." + goField(name) + "()"
}

// plainPath returns the code that follows steps into a plain value.
func (f *goFile) plainPath(steps []step) string {
	var code strings.Builder
	for _, step := range steps {
		name, isName := step.key.(string)
		object, isObject := step.of.(*schema.ObjectType)
		switch {
		case isObject:
			code.WriteString("." + f.structs[object].fields[name])
			continue
		case step.of == schema.AnyType && isName:
			code.WriteString(".(map[string]any)")
		case step.of == schema.AnyType:
			code.WriteString(".([]any)")
		}
		fmt.Fprintf(&code, "[%#v]", step.key)
	}
	return code.String()
}

func goQuote(text string) string {
	if readsAsLines(text) && !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	if strings.Contains(text, `"`) {
		return goQuoteRaw(text)
	}
	return strconv.Quote(text)
}

// goQuoteRaw puts a line in backquotes if it can.
func goQuoteRaw(line string) string {
	if strconv.CanBackquote(line) && !strings.ContainsFunc(line, func(c rune) bool { return !strconv.IsPrint(c) }) {
		return "`" + line + "`"
	}
	return strconv.Quote(line)
}
