package program

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// goSDKs knows the names in the packages' Go SDKs. It asks their generator, which renames whatever would clash.
type goSDKs struct {
	byName  map[string]*goSDK
	aliases map[string]string // by import path
}

type goSDK struct {
	*schema.Package
	names    golang.DocLanguageHelper
	basePath string
}

// newGoSDKs also reserves the name of each Go package that the program may import.
func newGoSDKs(declared []*symbol, reserved map[string]bool) *goSDKs {
	all := &goSDKs{byName: map[string]*goSDK{}, aliases: map[string]string{}}
	for _, s := range declared {
		if all.byName[s.pkg.Name] != nil {
			continue
		}
		info, _ := s.pkg.Language["go"].(golang.GoPackageInfo)
		basePath := cmp.Or(info.ImportBasePath, golang.ExtractImportBasePath(s.pkg.Reference()))
		sdk := &goSDK{Package: s.pkg, basePath: basePath}
		sdk.names.GeneratePackagesMap(s.pkg.Reference(), "", info)
		all.byName[sdk.Name] = sdk
		for _, importPath := range sdk.importPaths() {
			name := strings.ToLower(camel(path.Base(importPath)))
			all.aliases[importPath] = newNamer(reserved).take(name, strings.ToLower(camel(sdk.Name))+name)
			reserved[all.aliases[importPath]] = true
		}
	}
	return all
}

func (sdk *goSDK) importPath(token string) string {
	return path.Join(sdk.basePath, sdk.names.GetModuleName(sdk.Reference(), sdk.TokenToModule(token)))
}

func (sdk *goSDK) importPaths() []string {
	paths := []string{sdk.basePath}
	for _, r := range sdk.Resources {
		paths = append(paths, sdk.importPath(r.Token))
	}
	for _, f := range sdk.Functions {
		paths = append(paths, sdk.importPath(f.Token))
	}
	for _, t := range sdk.Types {
		if token := tokenOf(t); token != "" {
			paths = append(paths, sdk.importPath(token))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// tokenOf returns the token of an object or an enum, or "" for any other type.
func tokenOf(t schema.Type) string {
	switch t := t.(type) {
	case *schema.ObjectType:
		return t.Token
	case *schema.EnumType:
		return t.Token
	}
	return ""
}

// qualify imports the Go package of a token, and returns the code for a name in it.
func (f *goFile) qualify(sdk *goSDK, token, name string) string {
	importPath := sdk.importPath(token)
	alias := f.sdks.aliases[importPath]
	line := strconv.Quote(importPath)
	if alias != path.Base(importPath) {
		line = alias + " " + line
	}
	f.imports[line] = packageImport
	return alias + "." + name
}

// member returns the code for a name that is made of a resource's or a function's, such as aws.NewVpc.
func (f *goFile) member(s *symbol, prefix, suffix string) string {
	sdk := f.sdks.byName[s.pkg.Name]
	if s.invoke != nil {
		return f.qualify(sdk, s.invoke.Token, prefix+sdk.names.GetFunctionName(s.functionSchema)+suffix)
	}
	return f.qualify(sdk, s.resource.Token, prefix+sdk.names.GetResourceName(s.resourceSchema)+suffix)
}

// namedType returns the code for an object or enum type of a package.
func (f *goFile) namedType(t schema.Type) string {
	if object, isObject := t.(*schema.ObjectType); isObject && object.IsInputShape() {
		t = object.PlainShape
	}
	token := tokenOf(t)
	pkg, _, _ := strings.Cut(token, ":")
	sdk := f.sdks.byName[pkg]
	return f.qualify(sdk, token, sdk.names.GetTypeName(sdk.Reference(), t, false, sdk.TokenToModule(token)))
}

var goScalars = map[schema.Type]string{
	schema.StringType: "string",
	schema.NumberType: "float64",
	schema.IntType:    "int",
	schema.BoolType:   "bool",
}

// inputStem returns what the names of a type's inputs and outputs start with, such as pulumi.StringArray.
// For a value of any type that is only "pulumi.", as in pulumi.Array.
func (f *goFile) inputStem(t schema.Type) string {
	switch t := unwrap(t).(type) {
	case *schema.ArrayType:
		return f.inputStem(t.ElementType) + "Array"
	case *schema.MapType:
		return f.inputStem(t.ElementType) + "Map"
	case *schema.ObjectType, *schema.EnumType:
		return f.namedType(t)
	case *schema.UnionType:
		return f.inputStem(unionInput(t))
	default:
		return "pulumi." + title(goScalars[t])
	}
}

// unionInput returns the type by which the SDK takes a union: that of an enum's values if it has one, or else any.
func unionInput(union *schema.UnionType) schema.Type {
	for _, member := range union.ElementTypes {
		if enum, isEnum := unwrap(member).(*schema.EnumType); isEnum {
			return enum.ElementType
		}
	}
	return schema.AnyType
}

func (f *goFile) outputType(t schema.Type) string { return f.inputStem(t) + "Output" }

// plainType returns the code for the type of a plain value.
func (f *goFile) plainType(t schema.Type) string {
	switch t := narrow(t).(type) {
	case *schema.ArrayType:
		return "[]" + f.plainType(t.ElementType)
	case *schema.MapType:
		return "map[string]" + f.plainType(t.ElementType)
	case *schema.ObjectType:
		if declared := f.structs[t]; declared != nil {
			return declared.name
		}
		return f.namedType(t)
	case *schema.EnumType:
		return f.namedType(t)
	default:
		return cmp.Or(goScalars[t], "any")
	}
}

// goStruct is the struct that the program declares for an object in a config value.
type goStruct struct {
	name   string
	fields map[string]string // by property
}

// declareStructs returns the declaration of a struct for each object in the type of a config value.
func (w *goWriter) declareStructs(t schema.Type, name string) (declarations []string) {
	if item := itemType(t); item != nil {
		return w.declareStructs(item, name)
	}
	object, isObject := t.(*schema.ObjectType)
	if !isObject {
		return nil
	}
	declared := &goStruct{name: w.global(name), fields: map[string]string{}}
	w.structs[object] = declared
	fieldNames := newNamer(nil)
	code := "type " + declared.name + " struct {\n"
	for _, property := range object.Properties {
		field := fieldNames.take(title(camel(property.Name)))
		declared.fields[property.Name] = field
		declarations = append(declarations, w.declareStructs(property.Type, name+field)...)
		key := strconv.Quote(property.Name)
		tag := "json:" + key + " pulumi:" + key
		code += field + " " + w.newFile().plainType(property.Type) + " " + goQuoteRaw(tag) + "\n"
	}
	return append(declarations, code+"}\n")
}

// goField returns the name of the field for a property, in the struct of a resource or of its inputs.
func goField(property string) string {
	name := golang.Title(property)
	if slices.Contains([]string{"ID", "URN", "GetProvider", "ElementType"}, name) { // These are methods.
		name += "_"
	}
	return name
}
