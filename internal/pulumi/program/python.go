package program

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// pyReserved leaves out Python's keywords, which python.PyName changes.
const pyReserved = `pulumi config base64 to_json value dataclass str float bool list dict object`

const pyHelpers = `import json

import pulumi


def to_json(value: pulumi.Input[object]) -> pulumi.Output[str]:
    """Returns the same JSON text as Terraform's jsonencode, so that the text does not change."""
    return pulumi.Output.from_input(value).apply(_encode)


def _encode(value: object) -> str:
    # Pulumi gives whole numbers as floats, which Python would write as 1.0.
    value = json.loads(json.dumps(value), parse_float=_parse_number)
    text = json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return text.translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&\u2028\u2029"})


def _parse_number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
`

// pyWriter writes a program in Python: __main__.py, and a file under modules for each module.
type pyWriter struct {
	*layout
	reserved    map[string]bool
	aliases     map[*schema.Package]string
	needsHelper bool
}

// pyFile is a file that is being written.
type pyFile struct {
	*pyWriter
	*scope
	imports map[string]importGroup
}

// importGroup says where an import comes from. Python's style guide has a paragraph for each, in this order.
type importGroup int

const (
	standardImport importGroup = iota
	packageImport
	ownImport
)

func writePython(l *layout) []File {
	w := &pyWriter{layout: l, reserved: wordSet(pyReserved)}
	w.aliases = l.packageAliases(w.reserved, python.PyName)
	main := w.newFile()

	var files []File
	functions := map[*part]function{}
	for _, m := range l.modules {
		f := w.newFile()
		name := python.EnsureKeywordSafe(strings.Join(m.words, "_"))
		var names, definitions []string
		for _, p := range m.parts {
			f.scope = newScope(w.reserved, python.PyName)
			functions[p] = function{main.take(python.PyName("create" + title(p.name()))), f.scope}
			names = append(names, functions[p].name)
			definitions = append(definitions, f.function(p, functions[p].name))
		}
		main.imports["from "+ModulesDir+"."+name+" import "+strings.Join(names, ", ")] = ownImport
		files = append(files, File{ModulesDir + "/" + name + ".py", f.finish(definitions)})
	}
	files = slices.Insert(files, 0, File{Python.MainFile(), main.finish(main.mainProgram(functions))})
	if w.needsHelper {
		files = append(files, File{"helpers.py", pyHelpers})
	}
	return files
}

func (w *pyWriter) newFile() *pyFile {
	return &pyFile{pyWriter: w, scope: newScope(w.reserved, python.PyName), imports: map[string]importGroup{}}
}

// finish returns the file's code, given its paragraphs.
func (f *pyFile) finish(paragraphs []string) string {
	return joinParagraphs(append(importParagraphs(f.imports), paragraphs...))
}

// importParagraphs returns the lines of each group of imports.
func importParagraphs(imports map[string]importGroup) []string {
	paragraphs := make([]string, ownImport+1)
	for _, line := range slices.Sorted(maps.Keys(imports)) {
		paragraphs[imports[line]] += line + "\n"
	}
	return paragraphs
}

// sdk returns the code for a name in Pulumi's own SDK.
func (f *pyFile) sdk(name string) string {
	f.imports["import pulumi"] = packageImport
	return "pulumi." + name
}

// member returns the code for the class of a resource, or for a function.
func (f *pyFile) member(s *symbol) string {
	info, _ := s.pkg.Language["python"].(python.PackageInfo)
	name := cmp.Or(info.PackageName, python.PyPack(s.pkg.Namespace, s.pkg.Name))
	f.imports["import "+name+" as "+f.aliases[s.pkg]] = packageImport
	return f.aliases[s.pkg] + "." + s.memberPath(python.DocLanguageHelper{})
}

func (f *pyFile) mainProgram(functions map[*part]function) (paragraphs []string) {
	if len(f.config) > 0 {
		paragraphs = append(paragraphs, "config = "+f.sdk("Config")+"()\n"+f.configLines("#", f.readConfig))
	}
	call := func(p *part) string { return f.call(p, functions[p]) }
	declare := func(s *symbol) string { return f.declare(s, "") }
	paragraphs = append(paragraphs, f.statements(f.main, declare, call)...)
	var outputs strings.Builder
	for _, output := range f.outputs {
		value := f.value(output.Value, schema.AnyType, "")
		if output.Secret {
			value = f.sdk("Output.secret") + "(" + value + ")"
		}
		outputs.WriteString(comment("#", output.Comment))
		outputs.WriteString(f.sdk("export") + "(" + strconv.Quote(output.Name) + ", " + value + ")\n")
	}
	return append(paragraphs, outputs.String())
}

func (f *pyFile) readConfig(s *symbol) string {
	c := s.config
	kind := map[schema.Type]string{schema.NumberType: "_float", schema.BoolType: "_bool"}[s.outputs]
	if !isScalar(s.outputs) {
		kind = "_object"
	}
	call := kind + "(" + strconv.Quote(c.Key)
	switch {
	case c.Secret:
		call = "require_secret" + call
	case c.Default == nil:
		call = "require" + call
	default:
		call = "get" + call + ", " + f.value(c.Default, schema.AnyType, "")
	}
	return f.add(s) + " = config." + call + ")\n"
}

func (f *pyFile) typeOf(s *symbol) string {
	switch {
	case s.group != nil:
		return "list[" + f.sdk("Resource") + "]"
	case s.resource != nil:
		return f.member(s)
	case s.invoke != nil:
		return f.sdk("Output")
	case s.config.Secret:
		return f.sdk("Output") + "[" + pyType(s.outputs) + "]"
	}
	return pyType(s.outputs)
}

// pyType returns the code for the type of a config value.
func pyType(t schema.Type) string {
	switch t := t.(type) {
	case *schema.ArrayType:
		return "list[" + pyType(t.ElementType) + "]"
	case *schema.MapType:
		return "dict[str, " + pyType(t.ElementType) + "]"
	case *schema.ObjectType:
		return "dict"
	}
	scalars := map[schema.Type]string{schema.StringType: "str", schema.NumberType: "float", schema.BoolType: "bool"}
	return cmp.Or(scalars[t], "object")
}

// function returns the function for a part, with the class of its results.
func (f *pyFile) function(p *part, name string) string {
	f.addPart(p)
	var code strings.Builder
	var body, parameters, fields []string
	for _, s := range p.declared {
		body = append(body, f.declare(s, fourSpaces))
	}
	resultType := "None"
	if results := p.results(); len(results) > 0 {
		resultType = title(p.name()) + "Resources"
		f.imports["from dataclasses import dataclass"] = standardImport
		code.WriteString("\n@dataclass\nclass " + resultType + ":\n")
		for _, s := range results {
			code.WriteString(fourSpaces + f.code[s] + ": " + f.typeOf(s) + "\n")
			fields = append(fields, f.code[s]+"="+f.code[s])
		}
		code.WriteString("\n")
		body = append(body, fourSpaces+"return "+row(resultType+"(", fields, ")", fourSpaces)+"\n")
	}
	for _, s := range p.arguments {
		parameters = append(parameters, f.code[s]+": "+f.typeOf(s))
	}
	code.WriteString("\n" + comment("#", p.comment()))
	code.WriteString(row("def "+name+"(", parameters, ") -> "+resultType+":\n", "") + joinParagraphs(body))
	return code.String()
}

func (f *pyFile) call(p *part, callee function) string {
	var arguments []string
	for _, s := range p.arguments {
		arguments = append(arguments, callee.code[s]+"="+f.code[s])
	}
	call := row(callee.name+"(", arguments, ")\n", "")
	if len(p.results()) > 0 {
		call = f.addResults(p, callee.scope) + " = " + call
	}
	return comment("#", p.comment()) + call
}

func (f *pyFile) declare(s *symbol, indent string) string {
	start := indent + f.code[s] + " = "
	inner := indent + fourSpaces
	switch {
	case s.group != nil:
		return start + row("[", f.list(s.group), "]\n", indent)
	case s.invoke != nil:
		return start + row(f.member(s)+"_output(", f.arguments(s.invoke.Arguments, s.inputs, inner), ")\n", indent)
	}
	r := s.resource
	arguments := append([]string{strconv.Quote(r.Name)}, f.arguments(r.Inputs, s.inputs, inner)...)
	if options := f.options(s, inner+fourSpaces); len(options) > 0 {
		arguments = append(arguments, row("opts="+f.sdk("ResourceOptions")+"(", options, ")", inner))
	}
	if len(arguments) == 1 {
		return comment(indent+"#", r.Comment) + start + f.member(s) + "(" + arguments[0] + ")\n"
	}
	return comment(indent+"#", r.Comment) + start + block(f.member(s)+"(", arguments, ")\n", indent)
}

func (f *pyFile) arguments(inputs Object, t schema.Type, indent string) (arguments []string) {
	for _, e := range setProperties(inputs) {
		arguments = append(arguments, python.InitParamName(e.Key)+"="+f.value(e.Value, partType(t, e.Key), indent))
	}
	return arguments
}

func (f *pyFile) options(s *symbol, indent string) (options []string) {
	if s.provider != nil {
		options = append(options, "provider="+f.code[s.provider])
	}
	if len(s.dependsOn) > 0 {
		options = append(options, "depends_on="+f.dependencies(s, "[", "]", indent))
	}
	if paths := ignoredPaths(s.resource); len(paths) > 0 {
		options = append(options, "ignore_changes="+f.value(paths, schema.AnyType, indent))
	}
	for _, flag := range flagOptions(s.resource) {
		options = append(options, python.PyName(flag.Key)+"="+f.value(flag.Value, schema.BoolType, indent))
	}
	return options
}

// value returns the code for a value in a place that wants type t.
func (f *pyFile) value(v Value, t schema.Type, indent string) string {
	v = f.simplify(v)
	if entries, hasEntries := entriesOf(v); hasEntries {
		return f.dictionary(entries, t, indent)
	}
	switch v := v.(type) {
	case nil:
		return "None"
	case bool:
		return title(strconv.FormatBool(v))
	case float64:
		return formatNumber(v)
	case string:
		return pyQuote(v)
	case StackName:
		return f.sdk("get_stack()")
	case Reference:
		return f.reference(f.resolve(v))
	case Template:
		return f.template(v, indent)
	case Base64:
		f.imports["import base64"] = standardImport
		text := f.sdk("Output.from_input(" + f.value(v.Text, schema.StringType, indent) + ")")
		return text + ".apply(lambda value: base64.b64encode(value.encode()).decode())"
	case JSON:
		f.needsHelper = true
		f.imports["from helpers import to_json"] = ownImport
		return "to_json(" + f.value(v.Value, schema.AnyType, indent) + ")"
	case List:
		var items []string
		for i, item := range v {
			items = append(items, f.value(item, partType(t, i), indent+fourSpaces))
		}
		return row("[", items, "]", indent)
	}
	return f.fail(v)
}

// dictionary returns a map, or an object, whose properties have their names in Python's form.
func (f *pyFile) dictionary(entries []Entry, t schema.Type, indent string) string {
	formatKey := unchanged
	if isObject(t) {
		entries = setProperties(entries)
		formatKey = python.PyName
	}
	var items []string
	for _, e := range entries {
		value := f.value(e.Value, partType(t, e.Key), indent+fourSpaces)
		items = append(items, strconv.Quote(formatKey(e.Key))+": "+value)
	}
	return block("{", items, "}", indent)
}

func (f *pyFile) reference(a access) string {
	steps := make([]string, len(a.steps))
	for i, step := range a.steps {
		name, isName := step.key.(string)
		switch {
		case !isName:
			steps[i] = fmt.Sprintf("[%d]", step.key)
		case isObject(step.of) && a.config == nil:
			steps[i] = "." + python.PyName(name)
		default:
			steps[i] = "[" + strconv.Quote(name) + "]"
		}
	}
	code := f.code[a.symbol]
	if a.resource != nil {
		code += steps[0]
		steps = steps[1:]
	}
	if !a.isOutput() || len(steps) == 0 || a.invoke != nil && len(steps) == 1 {
		return code + strings.Join(steps, "")
	}
	return code + ".apply(lambda value: value" + strings.Join(steps, "") + ")"
}

var escapeBraces = strings.NewReplacer("{", "{{", "}", "}}")

func (f *pyFile) template(t Template, indent string) string {
	if len(t) == 1 {
		return f.value(JSON{t[0]}, schema.StringType, indent)
	}
	var format strings.Builder
	var arguments []string
	for _, part := range t {
		if text, isText := part.(string); isText {
			format.WriteString(escapeBraces.Replace(text))
			continue
		}
		if f.needsFormat(part) {
			part = JSON{part}
		}
		format.WriteString("{}")
		arguments = append(arguments, f.value(part, schema.AnyType, indent+fourSpaces))
	}
	return row(f.sdk("Output.format")+"(", slices.Insert(arguments, 0, pyQuote(format.String())), ")", indent)
}

func pyQuote(text string) string {
	if readsAsLines(text) && !BreaksTripleQuotes(text) {
		return `"""` + text + `"""`
	}
	return strconv.Quote(text) // Python has all of Go's escapes.
}

// BreaksTripleQuotes reports whether Python would misread a text that is put between """ and """ as it is.
func BreaksTripleQuotes(text string) bool {
	return strings.Contains(text, `\`) || strings.Contains(text, `"""`) || strings.HasSuffix(text, `"`)
}
