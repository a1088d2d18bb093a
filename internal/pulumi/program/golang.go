package program

import (
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const goReserved = `pulumi config cfg ctx err args value main init convert json base64
	break case chan const continue default defer else fallthrough for func go goto if import interface map package range
	return select struct switch type var any bool error false float64 int nil string true`

const goHelpers = `package main

import "encoding/json"

// convert gives a value the Go type that an input wants.
func convert[T any](value any) (T, error) {
	var converted T
	text, err := json.Marshal(value)
	if err != nil {
		return converted, err
	}
	err = json.Unmarshal(text, &converted)
	return converted, err
}
`

// goWriter writes a program in Go: main.go, and beside it a file for each module. It leaves the indentation to gofmt.
type goWriter struct {
	*layout
	reserved    map[string]bool
	sdks        *goSDKs
	structs     map[*schema.ObjectType]*goStruct // for the objects in config values
	needsHelper bool
}

// goFile is a file that is being written.
type goFile struct {
	*goWriter
	*scope
	imports map[string]importGroup
	// The rest is about the function that is being written.
	onError string // the statement that passes on an error
	hasErr  bool   // The variable err is declared.
}

// goFunction is the function that a part was written as.
type goFunction struct {
	function
	argsType, resultType string
}

func writeGo(l *layout) []File {
	w := &goWriter{layout: l, reserved: wordSet(goReserved), structs: map[*schema.ObjectType]*goStruct{}}
	w.sdks = newGoSDKs(l.declared, w.reserved)
	var types []string
	for _, s := range l.config {
		types = append(types, w.declareStructs(s.outputs, s.variable+"Config")...)
	}

	var files []File
	functions := map[*part]goFunction{}
	for _, m := range l.modules {
		f := w.newFile()
		var definitions []string
		for _, p := range m.parts {
			f.scope = newScope(w.reserved, unchanged)
			functions[p] = goFunction{
				function:   function{w.global("create" + title(p.name())), f.scope},
				argsType:   w.global(p.name() + "Args"),
				resultType: w.global(p.name() + "Resources"),
			}
			definitions = append(definitions, f.function(p, functions[p]))
		}
		// With underscores, Go would leave out the file of a module such as app_test or app_windows.
		files = append(files, f.finish("module-"+strings.Join(m.words, "-")+".go", definitions))
	}
	main := w.newFile()
	files = slices.Insert(files, 0, main.finish(Go.MainFile(), append(types, main.mainProgram(functions))))
	if w.needsHelper {
		files = append(files, File{"helpers.go", goHelpers})
	}
	return files
}

// global returns a name for a type or a function, which no variable that is named later will hide.
func (w *goWriter) global(name string) string {
	name = newNamer(w.reserved).take(name)
	w.reserved[name] = true
	return name
}

func (w *goWriter) newFile() *goFile {
	imports := map[string]importGroup{`"github.com/pulumi/pulumi/sdk/v3/go/pulumi"`: packageImport}
	return &goFile{goWriter: w, scope: newScope(w.reserved, unchanged), imports: imports, onError: "return err"}
}

// finish returns the file, given its paragraphs.
func (f *goFile) finish(name string, paragraphs []string) File {
	header := "package main\n\nimport (\n" + joinParagraphs(importParagraphs(f.imports)) + ")\n"
	code, err := format.Source([]byte(joinParagraphs(append([]string{header}, paragraphs...))))
	if err != nil {
		f.errs = append(f.errs, fmt.Errorf("%s: %w", name, err))
	}
	return File{name, string(code)}
}

func (f *goFile) mainProgram(functions map[*part]goFunction) string {
	var body []string
	if len(f.config) > 0 {
		f.imports[`"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"`] = packageImport
		body = append(body, "cfg := config.New(ctx, \"\")\n"+f.configLines("//", f.readConfig))
	}
	call := func(p *part) string { return f.call(p, functions[p]) }
	body = append(body, f.statements(f.main, f.declare, call)...)
	var end strings.Builder
	for _, output := range f.outputs {
		value := f.input(output.Value, schema.AnyType)
		if output.Secret {
			value = "pulumi.ToSecret(" + value + ")"
		}
		end.WriteString(comment("//", output.Comment))
		end.WriteString("ctx.Export(" + strconv.Quote(output.Name) + ", " + value + ")\n")
	}
	body = append(body, end.String()+"return nil\n")
	return "func main() {\npulumi.Run(func(ctx *pulumi.Context) error {\n" + joinParagraphs(body) + "})\n}\n"
}

// readConfig reads a config value into a plain variable. Only a secret string, number or bool is an output.
func (f *goFile) readConfig(s *symbol) string {
	c := s.config
	variable, key := f.add(s), strconv.Quote(c.Key)
	method := "cfg.Require"
	if c.Secret {
		method += "Secret"
	}
	if isScalar(s.outputs) {
		kind := map[schema.Type]string{schema.NumberType: "Float64", schema.BoolType: "Bool"}[s.outputs]
		read := method + kind + "(" + key + ")\n"
		if c.Default == nil {
			return variable + " := " + read
		}
		return variable + " := " + f.plain(c.Default, s.outputs) + "\n" +
			"if _, err := cfg.Try(" + key + "); err == nil {\n" + variable + " = " + read + "}\n"
	}
	declaration := "var " + variable + " " + f.plainType(s.outputs) + "\n"
	read := method + "Object(" + key + ", &" + variable + ")\n"
	if c.Default == nil {
		return declaration + read
	}
	return declaration + "if _, err := cfg.Try(" + key + "); err == nil {\n" + read +
		"} else {\n" + variable + " = " + f.plain(c.Default, s.outputs) + "\n}\n"
}

func (f *goFile) typeOf(s *symbol) string {
	switch {
	case s.group != nil:
		return "[]pulumi.Resource"
	case s.resource != nil:
		return "*" + f.member(s, "", "")
	case s.invoke != nil:
		return f.member(s, "", "ResultOutput")
	case s.config.Secret && isScalar(s.outputs):
		return f.outputType(s.outputs)
	}
	return f.plainType(s.outputs)
}

// structOf returns the declaration of a struct with a field for each of the symbols.
func (f *goFile) structOf(name string, symbols []*symbol) string {
	if len(symbols) == 0 {
		return ""
	}
	var code strings.Builder
	code.WriteString("type " + name + " struct {\n")
	for _, s := range symbols {
		code.WriteString(f.code[s] + " " + f.typeOf(s) + "\n")
	}
	return code.String() + "}\n"
}

// function returns the function for a part, with the types of its arguments and results.
func (f *goFile) function(p *part, names goFunction) string {
	f.addPart(p)
	results := p.results()
	paragraphs := []string{f.structOf(names.argsType, p.arguments), f.structOf(names.resultType, results)}

	parameters := "ctx *pulumi.Context"
	if len(p.arguments) > 0 {
		parameters += ", args " + names.argsType
	}
	resultTypes, end := "error", "return nil\n"
	f.onError = "return err"
	f.hasErr = false
	if len(results) > 0 {
		var fields []string
		for _, name := range f.list(results) {
			fields = append(fields, name+": "+name)
		}
		resultTypes = "(*" + names.resultType + ", error)"
		end = "return " + row("&"+names.resultType+"{", fields, "}, nil\n", "")
		f.onError = "return nil, err"
	}

	// The body finds its arguments in args. The caller needs the bare names, so those are put back afterwards.
	for _, s := range p.arguments {
		f.code[s] = "args." + f.code[s]
	}
	var body []string
	for _, s := range p.declared {
		body = append(body, f.declare(s))
	}
	for _, s := range p.arguments {
		f.code[s] = strings.TrimPrefix(f.code[s], "args.")
	}

	signature := "func " + names.name + "(" + parameters + ") " + resultTypes + " {\n"
	definition := comment("//", p.comment()) + signature + joinParagraphs(append(body, end)) + "}\n"
	return joinParagraphs(append(paragraphs, definition))
}

func (f *goFile) call(p *part, callee goFunction) string {
	call := callee.name + "(ctx)"
	if len(p.arguments) > 0 {
		var fields []string
		for _, s := range p.arguments {
			fields = append(fields, callee.code[s]+": "+f.code[s])
		}
		call = callee.name + "(ctx, " + row(callee.argsType+"{", fields, "})", "")
	}
	if len(p.results()) == 0 {
		return comment("//", p.comment()) + f.checked("", call)
	}
	return comment("//", p.comment()) + f.checked(f.addResults(p, callee.scope), call)
}

// checked returns a call whose error ends the function. The variable is for its other result, if it has one.
func (f *goFile) checked(variable, call string) string {
	assignment := " := "
	if f.hasErr && (variable == "" || variable == "_") {
		assignment = " = "
	}
	f.hasErr = true
	if variable != "" {
		variable += ", "
	}
	return variable + "err" + assignment + call + "\nif err != nil {\n" + f.onError + "\n}\n"
}

func (f *goFile) declare(s *symbol) string {
	variable := "_" // Go refuses a variable that is not used.
	if s.isUsed {
		variable = f.code[s]
	}
	switch {
	case s.group != nil:
		return variable + " := " + row("[]pulumi.Resource{", f.list(s.group), "}\n", "")
	case s.invoke != nil:
		arguments := f.fields(f.member(s, "", "OutputArgs"), s.invoke.Arguments, s.inputs)
		call := f.member(s, "", "Output") + "(ctx, " + arguments + ")\n"
		if !s.isUsed {
			return call
		}
		return variable + " := " + call
	}
	r := s.resource
	inputs := "nil"
	if len(setProperties(r.Inputs)) > 0 {
		inputs = f.fields("&"+f.member(s, "", "Args"), r.Inputs, s.inputs)
	}
	call := f.member(s, "New", "") + "(ctx, " + strconv.Quote(r.Name) + ", " + inputs
	if options := f.options(s); len(options) > 0 {
		call += row(", ", options, "", "")
	}
	return comment("//", r.Comment) + f.checked(variable, call+")")
}

func (f *goFile) options(s *symbol) (options []string) {
	if s.provider != nil {
		options = append(options, "pulumi.Provider("+f.code[s.provider]+")")
	}
	if len(s.dependsOn) > 0 {
		options = append(options, "pulumi.DependsOn("+f.dependencies(s, "[]pulumi.Resource{", "}", "")+")")
	}
	if paths := ignoredPaths(s.resource); len(paths) > 0 {
		options = append(options, "pulumi.IgnoreChanges("+f.plain(paths, ListOf(String).schema())+")")
	}
	for _, flag := range flagOptions(s.resource) {
		options = append(options, fmt.Sprintf("pulumi.%s(%t)", title(flag.Key), flag.Value))
	}
	return options
}
