package program

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const tsReserved = `pulumi config toJSON value exports module require arguments eval undefined NaN Infinity
	await break case catch class const continue debugger default delete do else enum export extends false finally for
	function if implements import in instanceof interface let new null package private protected public return static
	super switch this throw true try typeof var void while with yield Object Promise`

const tsHelpers = `import * as pulumi from "@pulumi/pulumi";

// Returns JSON text with the same escapes as Terraform's jsonencode, so that the text does not change.
export function toJSON(value: pulumi.Input<any>): pulumi.Output<string> {
    const escape = (c: string) => "\\u" + ("000" + c.charCodeAt(0).toString(16)).slice(-4);
    return pulumi.jsonStringify(value).apply(text => text.replace(/[<>&\u2028\u2029]/g, escape));
}
`

// tsWriter writes a program in TypeScript: index.ts, and a file under modules for each module.
type tsWriter struct {
	*layout
	reserved    map[string]bool
	aliases     map[*schema.Package]string
	needsHelper bool
}

// tsFile is a file that is being written.
type tsFile struct {
	*tsWriter
	*scope
	toRoot  string // the path from the file to the program's folder
	imports map[string]bool
}

func writeTypeScript(l *layout) []File {
	w := &tsWriter{layout: l, reserved: wordSet(tsReserved)}
	w.aliases = l.packageAliases(w.reserved, unchanged)
	main := w.newFile("./")

	var files []File
	functions := map[*part]function{}
	for _, m := range l.modules {
		f := w.newFile("../")
		path := ModulesDir + "/" + strings.Join(m.words, "-")
		var names, definitions []string
		for _, p := range m.parts {
			f.scope = newScope(w.reserved, unchanged)
			functions[p] = function{main.take("create" + title(p.name())), f.scope}
			names = append(names, functions[p].name)
			definitions = append(definitions, f.function(p, functions[p].name))
		}
		main.imports[fmt.Sprintf("import { %s } from %q;", strings.Join(names, ", "), "./"+path)] = true
		files = append(files, File{path + ".ts", f.finish(definitions)})
	}
	files = slices.Insert(files, 0, File{TypeScript.MainFile(), main.finish(main.mainProgram(functions))})
	if w.needsHelper {
		files = append(files, File{"helpers.ts", tsHelpers})
	}
	return files
}

func (w *tsWriter) newFile(toRoot string) *tsFile {
	return &tsFile{tsWriter: w, scope: newScope(w.reserved, unchanged), toRoot: toRoot, imports: map[string]bool{}}
}

// finish returns the file's code, given its paragraphs.
func (f *tsFile) finish(paragraphs []string) string {
	imports := strings.Join(slices.Sorted(maps.Keys(f.imports)), "\n") + "\n"
	return joinParagraphs(append([]string{imports}, paragraphs...))
}

// sdk returns the code for a name in Pulumi's own SDK.
func (f *tsFile) sdk(name string) string {
	f.imports[`import * as pulumi from "@pulumi/pulumi";`] = true
	return "pulumi." + name
}

// member returns the code for the class of a resource, or for a function.
func (f *tsFile) member(s *symbol) string {
	info, _ := s.pkg.Language["nodejs"].(nodejs.NodePackageInfo)
	name := cmp.Or(info.PackageName, "@pulumi/"+s.pkg.Name)
	f.imports[fmt.Sprintf("import * as %s from %q;", f.aliases[s.pkg], name)] = true
	return f.aliases[s.pkg] + "." + s.memberPath(nodejs.DocLanguageHelper{})
}

func (f *tsFile) mainProgram(functions map[*part]function) (paragraphs []string) {
	if len(f.config) > 0 {
		paragraphs = append(paragraphs, "const config = new "+f.sdk("Config")+"();\n"+f.configLines("//", f.readConfig))
	}
	call := func(p *part) string { return f.call(p, functions[p]) }
	declare := func(s *symbol) string { return f.declare(s, "") }
	paragraphs = append(paragraphs, f.statements(f.main, declare, call)...)
	var outputs strings.Builder
	for _, output := range f.outputs {
		outputs.WriteString(f.export(output))
	}
	return append(paragraphs, outputs.String())
}

func (f *tsFile) readConfig(s *symbol) string {
	c := s.config
	kind := map[schema.Type]string{schema.NumberType: "Number", schema.BoolType: "Boolean"}[s.outputs]
	if !isScalar(s.outputs) {
		kind = "Object<" + tsType(s.outputs) + ">"
	}
	call := kind + "(" + tsQuote(c.Key) + ")"
	switch {
	case c.Secret:
		call = "requireSecret" + call
	case c.Default == nil:
		call = "require" + call
	default:
		call = "get" + call + " ?? " + f.value(c.Default, s.outputs, "")
	}
	return "const " + f.add(s) + " = config." + call + ";\n"
}

// tsType returns the code for the type of a config value.
func tsType(t schema.Type) string {
	switch t := t.(type) {
	case *schema.ArrayType:
		return tsType(t.ElementType) + "[]"
	case *schema.MapType:
		return "Record<string, " + tsType(t.ElementType) + ">"
	case *schema.ObjectType:
		var fields []string
		for _, property := range t.Properties {
			fields = append(fields, tsKey(property.Name)+": "+tsType(property.Type))
		}
		return "{ " + strings.Join(fields, "; ") + " }"
	}
	if isScalar(t) {
		return t.String()
	}
	return "any"
}

func (f *tsFile) typeOf(s *symbol) string {
	switch {
	case s.group != nil:
		return f.sdk("Resource[]")
	case s.resource != nil:
		return f.member(s)
	case s.invoke != nil:
		return "any"
	case s.config.Secret:
		return f.sdk("Output<" + tsType(s.outputs) + ">")
	}
	return tsType(s.outputs)
}

// function returns the function for a part, with the type of its arguments.
func (f *tsFile) function(p *part, name string) string {
	f.addPart(p)
	var code strings.Builder
	var parameters string
	if len(p.arguments) > 0 {
		argsType := title(p.name()) + "Args"
		code.WriteString("export interface " + argsType + " {\n")
		for _, s := range p.arguments {
			code.WriteString(fourSpaces + f.code[s] + ": " + f.typeOf(s) + ";\n")
		}
		code.WriteString("}\n\n")
		parameters = tsObjectRow(f.list(p.arguments), "") + ": " + argsType
	}
	var body []string
	for _, s := range p.declared {
		body = append(body, f.declare(s, fourSpaces))
	}
	if results := p.results(); len(results) > 0 {
		body = append(body, fourSpaces+"return "+tsObjectRow(f.list(results), fourSpaces)+";\n")
	}
	code.WriteString(comment("//", p.comment()))
	code.WriteString("export function " + name + "(" + parameters + ") {\n" + joinParagraphs(body) + "}\n")
	return code.String()
}

func (f *tsFile) call(p *part, callee function) string {
	var arguments []string
	for _, s := range p.arguments {
		if callee.code[s] == f.code[s] {
			arguments = append(arguments, f.code[s])
		} else {
			arguments = append(arguments, callee.code[s]+": "+f.code[s])
		}
	}
	call := callee.name + "();\n"
	if len(arguments) > 0 {
		call = callee.name + "(" + tsObjectRow(arguments, "") + ");\n"
	}
	if len(p.results()) > 0 {
		call = "const " + f.addResults(p, callee.scope) + " = " + call
	}
	return comment("//", p.comment()) + call
}

func (f *tsFile) declare(s *symbol, indent string) string {
	start := indent + "const " + f.code[s] + " = "
	switch {
	case s.group != nil:
		return start + row("[", f.list(s.group), "]", indent) + ";\n"
	case s.invoke != nil:
		return start + f.member(s) + "Output(" + f.value(s.invoke.Arguments, s.inputs, indent) + ");\n"
	}
	r := s.resource
	arguments := []string{tsQuote(r.Name), f.value(r.Inputs, s.inputs, indent)}
	if options := f.options(s, indent+fourSpaces); len(options) > 0 {
		arguments = append(arguments, tsObjectRow(options, indent))
	}
	constructor := "new " + f.member(s) + "(" + strings.Join(arguments, ", ") + ");\n"
	return comment(indent+"//", r.Comment) + start + constructor
}

func (f *tsFile) options(s *symbol, indent string) (options []string) {
	if s.provider != nil {
		options = append(options, "provider: "+f.code[s.provider])
	}
	if len(s.dependsOn) > 0 {
		options = append(options, "dependsOn: "+f.dependencies(s, "[", "]", indent))
	}
	if paths := ignoredPaths(s.resource); len(paths) > 0 {
		options = append(options, "ignoreChanges: "+f.value(paths, schema.AnyType, indent))
	}
	for _, flag := range flagOptions(s.resource) {
		options = append(options, fmt.Sprintf("%s: %t", flag.Key, flag.Value))
	}
	return options
}

func (f *tsFile) export(output Output) string {
	value := f.value(output.Value, schema.AnyType, "")
	if output.Secret {
		value = f.sdk("secret") + "(" + value + ")"
	}
	code := comment("//", output.Comment)
	if !identifier.MatchString(output.Name) {
		return code + "exports[" + tsQuote(output.Name) + "] = " + value + ";\n"
	}
	variable := f.take(output.Name, output.Name+"Output")
	if variable == output.Name {
		return code + "export const " + variable + " = " + value + ";\n"
	}
	return code + "const " + variable + " = " + value + ";\nexport { " + variable + " as " + output.Name + " };\n"
}

// value returns the code for a value in a place that wants type t.
func (f *tsFile) value(v Value, t schema.Type, indent string) string {
	v = f.simplify(v)
	if entries, hasEntries := entriesOf(v); hasEntries {
		return f.object(entries, t, indent)
	}
	switch v := v.(type) {
	case nil:
		if narrow(t) == schema.AnyType {
			return "null"
		}
		return "null as any"
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return formatNumber(v)
	case string:
		if readsAsLines(v) {
			return f.template(Template{v})
		}
		return tsQuote(v)
	case StackName:
		return f.sdk("getStack()")
	case Reference:
		return f.reference(f.resolve(v), t)
	case Template:
		return f.template(v)
	case Base64:
		text := f.sdk("output(" + f.value(v.Text, schema.StringType, indent) + ")")
		return text + `.apply(value => Buffer.from(value).toString("base64"))`
	case JSON:
		return f.jsonFunction(v) + "(" + f.value(v.Value, schema.AnyType, indent) + ")"
	case List:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = f.value(item, partType(t, i), indent+fourSpaces)
		}
		return row("[", items, "]", indent)
	}
	return f.fail(v)
}

func (f *tsFile) object(entries []Entry, t schema.Type, indent string) string {
	if isObject(t) && !isConfigObject(t) {
		entries = setProperties(entries)
	}
	items := make([]string, len(entries))
	for i, e := range entries {
		items[i] = tsKey(e.Key) + ": " + f.value(e.Value, partType(t, e.Key), indent+fourSpaces)
	}
	return block("{", items, "}", indent)
}

func (f *tsFile) reference(a access, want schema.Type) string {
	code, steps := f.code[a.symbol], a.steps
	if a.config == nil {
		code += tsStep(steps[0].key)
		steps = steps[1:]
	}
	// The SDK calls many outputs optional. This one is set, so the compiler is told with a "!".
	mustBeSet := a.optional && narrow(want) != schema.AnyType
	var path strings.Builder
	for _, step := range steps {
		if a.config == nil {
			path.WriteString("!")
		}
		path.WriteString(tsStep(step.key))
	}
	if mustBeSet || a.config == nil && len(steps) > 0 {
		path.WriteString("!")
	}
	switch {
	case !a.isOutput():
		code += path.String()
	case path.Len() > 0:
		code += ".apply(value => value" + path.String() + ")"
	}
	isAccepted := fits(a.result, want) || holdsNumbers(a.result) && holdsNumbers(want)
	if !isAccepted {
		code += " as any"
	}
	return code
}

// holdsNumbers reports whether a type is a number, or lists or maps of them. TypeScript has no type for integers.
func holdsNumbers(t schema.Type) bool {
	t = narrow(t)
	return t == schema.NumberType || t == schema.IntType || itemType(t) != nil && holdsNumbers(itemType(t))
}

func (f *tsFile) template(t Template) string {
	keepsLines := readsAsLines(t.literalText())
	var code strings.Builder
	hasOutputs := false
	for _, part := range t {
		text, isText := part.(string)
		switch {
		case !isText:
			reference, isReference := part.(Reference)
			_, isJSON := part.(JSON)
			hasOutputs = hasOutputs || isJSON || isReference && f.resolve(reference).isOutput()
			code.WriteString("${" + f.value(part, schema.AnyType, "") + "}")
		case keepsLines:
			code.WriteString(templateEscapes.Replace(strings.ReplaceAll(text, `\`, `\\`)))
		default:
			quoted := tsQuote(text)
			code.WriteString(templateEscapes.Replace(unescapeQuotes.Replace(quoted[1 : len(quoted)-1])))
		}
	}
	if hasOutputs {
		return f.sdk("interpolate") + "`" + code.String() + "`"
	}
	return "`" + code.String() + "`"
}

var (
	templateEscapes = strings.NewReplacer("`", "\\`", "${", `\${`)
	unescapeQuotes  = strings.NewReplacer(`\\`, `\\`, `\"`, `"`)
)

// jsonFunction returns the function that writes a JSON text. The SDK's own will do unless the text may have one of
// the characters that Terraform escapes. Ids and the like do not, but a password or a config value may.
func (f *tsFile) jsonFunction(v JSON) string {
	const escaped = "<>&\u2028\u2029"
	for part := range parts(v.Value) {
		text, _ := part.(string)
		entries, _ := entriesOf(part)
		reference, isReference := part.(Reference)
		switch {
		case strings.ContainsAny(text, escaped),
			slices.ContainsFunc(entries, func(e Entry) bool { return strings.ContainsAny(e.Key, escaped) }),
			isReference && (f.resolve(reference).secret || f.resolve(reference).config != nil):
			f.needsHelper = true
			f.imports[`import { toJSON } from "`+f.toRoot+`helpers";`] = true
			return "toJSON"
		}
	}
	return f.sdk("jsonStringify")
}

func tsObjectRow(items []string, indent string) string {
	code := row("{", items, "}", indent)
	if strings.Contains(code, "\n") {
		return code
	}
	return "{ " + code[1:len(code)-1] + " }"
}

func tsStep(key any) string {
	name, isName := key.(string)
	switch {
	case !isName:
		return fmt.Sprintf("[%d]", key)
	case identifier.MatchString(name):
		return "." + name
	}
	return "[" + tsQuote(name) + "]"
}

func tsKey(key string) string {
	switch {
	case key == "__proto__": // Written plainly, it would set the object's prototype.
		return `["__proto__"]`
	case identifier.MatchString(key):
		return key
	}
	return tsQuote(key)
}

func tsQuote(text string) string {
	var code strings.Builder
	encoder := json.NewEncoder(&code)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(code.String(), "\n")
}
