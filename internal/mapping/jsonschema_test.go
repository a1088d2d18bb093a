package mapping

import (
	"bytes"
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"gopkg.in/yaml.v3"
)

var update = flag.Bool("update", false, "write trestle.schema.json")

const schemaPath = "../../trestle.schema.json"

type object = map[string]any

// generator makes the JSON Schema from what the decoder goes by, and from the comments in file.go.
type generator struct {
	comments    map[string]string // by Type.Field
	definitions object
}

func generateSchema() []byte {
	g := generator{comments: map[string]string{}, definitions: object{}}
	for node := range ast.Preorder(must(parser.ParseFile(token.NewFileSet(), "file.go", nil, parser.ParseComments))) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			for node := range ast.Preorder(spec) {
				if field, ok := node.(*ast.Field); ok && len(field.Names) > 0 {
					g.comments[spec.Name.Name+"."+field.Names[0].Name] = strings.Join(
						strings.Fields(field.Doc.Text()+field.Comment.Text()),
						" ",
					)
				}
			}
		}
	}
	root := g.table(reflect.TypeFor[File]())
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "Trestle mapping"
	root["definitions"] = g.definitions
	return append(must(json.MarshalIndent(root, "", "  ")), '\n')
}

func (g generator) table(t reflect.Type) object {
	properties := object{}
	for key, field := range keysOf(t) {
		property := g.value(field.Type, field.Tag)
		if comment := g.comments[t.Name()+"."+field.Name]; comment != "" {
			property["description"] = comment
		}
		properties[key] = property
	}
	return object{"type": "object", "properties": properties, "additionalProperties": false}
}

func (g generator) value(t reflect.Type, tag reflect.StructTag) object {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if len(notations(t)) == 1 {
		return g.notation(t, tag)
	}
	var choices []object
	for _, notation := range notations(t) {
		choices = append(choices, g.notation(notation, tag))
	}
	return object{"anyOf": choices}
}

func (g generator) notation(t reflect.Type, tag reflect.StructTag) object {
	switch t.Kind() {
	case reflect.Struct:
		g.definitions[t.Name()] = g.table(t)
		return object{"$ref": "#/definitions/" + t.Name()}
	case reflect.Map:
		table := object{"type": "object", "additionalProperties": g.value(t.Elem(), valueTag(tag))}
		if keys := tag.Get("keys"); keys != "" {
			table["propertyNames"] = stringSchema(forms[keys])
		}
		return table
	case reflect.Slice:
		return object{"type": "array", "items": g.value(t.Elem(), tag)}
	case reflect.Int:
		return object{"type": "integer", "minimum": 0, "maximum": maxInteger}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Interface:
		return object{}
	}
	if t == reflect.TypeFor[prefix]() {
		return stringSchema(form{})
	}
	return stringSchema(forms[tag.Get("form")])
}

func stringSchema(f form) object {
	switch {
	case f.words != nil && f.pattern != "":
		return object{"anyOf": []object{stringSchema(form{words: f.words}), stringSchema(form{pattern: f.pattern})}}
	case f.words != nil:
		return object{"enum": f.words}
	case f.pattern != "":
		return object{"type": "string", "pattern": f.anchored()}
	}
	return object{"type": "string"}
}

func TestJSONSchemaIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(schemaPath, generateSchema(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(bytes.ReplaceAll(must(os.ReadFile(schemaPath)), []byte("\r"), nil), generateSchema()) {
		t.Error("trestle.schema.json is out of date: run go test ./internal/mapping -update")
	}
}

func TestJSONSchemaAgreesWithParse(t *testing.T) {
	reference := string(must(os.ReadFile("../../docs/mapping.md")))
	valid := map[string]bool{
		"modules: [a]":          true,
		"modules: {a: b}":       true,
		"autoName: false":       true,
		"nam: a":                false,
		"version: 2.0":          false,
		"resources: {a: null}":  false,
		"modules: a b":          false,
		"language: {node: {}}":  false,
		field("a: {type: int}"): false,
	}
	for _, example := range regexp.MustCompile("(?s)```yaml(.*?)```").FindAllStringSubmatch(reference, -1) {
		valid[example[1]] = true
	}
	schema := must(jsonschema.Compile(schemaPath))
	for text, want := range valid {
		var tree, plain any
		err := yaml.Unmarshal([]byte(text), &tree)
		if err != nil || json.Unmarshal(must(json.Marshal(tree)), &plain) != nil {
			t.Fatal(text, err)
		}
		_, parseErr := Parse("t.yaml", []byte(text), nil)
		if schemaErr := schema.Validate(plain); (parseErr == nil) != want || (schemaErr == nil) != want {
			t.Errorf("%s\nvalid: %v; Parse: %v; the JSON Schema: %v", text, want, parseErr, schemaErr)
		}
	}
	for _, table := range []any{File{}, Upstream{}, Rule{}, FieldRule{}, Asset{}, Default{}, AutoName{},
		NameCase{}, Group{}, ExtraInput{}} {
		for key := range keysOf(reflect.TypeOf(table)) {
			if !strings.Contains(reference, "`"+key+"`") {
				t.Errorf("docs/mapping.md does not tell of %s", key)
			}
		}
	}
}
