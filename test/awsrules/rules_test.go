//go:build live

package awsrules

import (
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/stack"
)

const bucketV2 = "aws:s3/bucketV2:BucketV2"

// official is what is known of Pulumi's own package.
type official struct {
	rules  string
	schema packageSchema
	tokens map[string]string // by Terraform name, without "aws_"
	sdkv2  map[string]bool   // by token
}

type packageSchema struct {
	Resources, Types map[string]object
}

type object struct {
	InputProperties, Properties map[string]property
	RequiredInputs, Required    []string
	Enum                        []struct{ Value any }
}

type property struct {
	Type               string
	Ref                string `json:"$ref"`
	Items              *property
	DeprecationMessage string
	Language           struct{ CSharp struct{ Name string } }
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readOfficial(t *testing.T) official {
	text, err := os.ReadFile(stack.Official(t, "aws", "rules.md"))
	noError(t, err)
	o := official{rules: string(text), tokens: map[string]string{"BucketV2": bucketV2}, sdkv2: map[string]bool{}}
	readJSON(t, "schema.json", &o.schema)

	var metadata struct {
		Names struct {
			Resources map[string]struct{ Current string }
		} `json:"auto-aliasing"`
		Mux struct{ Resources map[string]int }
	}
	readJSON(t, "bridge-metadata.json", &metadata)
	for name, resource := range metadata.Names.Resources {
		half, isListed := metadata.Mux.Resources[resource.Current]
		o.sdkv2[resource.Current] = isListed && half == 0
		if resource.Current != bucketV2 && !strings.HasSuffix(name, "_legacy") {
			o.tokens[strings.TrimPrefix(name, "aws_")] = resource.Current
		}
	}
	return o
}

func readJSON(t *testing.T, name string, into any) {
	text, err := os.ReadFile(stack.Official(t, "aws", name))
	noError(t, err)
	noError(t, json.Unmarshal(text, into))
}

// after returns the rules from a heading on.
func (o official) after(t *testing.T, heading string) string {
	t.Helper()
	_, rest, found := strings.Cut(o.rules, heading)
	if !found {
		t.Fatalf("the rules have no %q", heading)
	}
	return rest
}

// table returns the cells of the first table after a heading, without its head.
func (o official) table(t *testing.T, heading string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(o.after(t, heading)) {
		if !strings.HasPrefix(line, "|") && rows != nil {
			break
		}
		if strings.HasPrefix(line, "|") {
			cells := strings.Split(line, "|")
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			rows = append(rows, cells[1:len(cells)-1])
		}
	}
	if len(rows) < 3 {
		t.Fatalf("there is no table after %q", heading)
	}
	return rows[2:]
}

var codeSpan = regexp.MustCompile("`([^`]*)`")

// codes returns what a cell has between backquotes.
func codes(cell string) (spans []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(cell, -1) {
		spans = append(spans, match[1])
	}
	return spans
}

// lastNumber returns the number that ends a cell, as in "Every resource: 1,477".
func lastNumber(t *testing.T, cell string) int {
	t.Helper()
	number, err := strconv.Atoi(strings.ReplaceAll(cell[strings.LastIndex(cell, " ")+1:], ",", ""))
	noError(t, err)
	return number
}

// nameIn returns the property that stands for a Terraform attribute: its name in camel case, or the plural of that.
func nameIn(t *testing.T, properties map[string]property, attribute string) string {
	t.Helper()
	name := mapping.Camel(attribute)
	for _, candidate := range []string{name, name + "s", strings.TrimSuffix(name, "y") + "ies"} {
		if _, found := properties[candidate]; found {
			return candidate
		}
	}
	t.Fatalf("no property stands for %s", attribute)
	return ""
}

func (s packageSchema) typeOf(p property) (object, bool) {
	if p.Items != nil {
		p = *p.Items
	}
	declared, found := s.Types[strings.TrimPrefix(p.Ref, "#/types/")]
	return declared, found
}

// requiredInputs returns a stand-in for each input that a resource needs. The provider may well refuse some.
func (o official) requiredInputs(token string) prop.Map {
	resource := o.schema.Resources[token]
	return o.standIns(resource.InputProperties, resource.RequiredInputs)
}

func (o official) standIns(properties map[string]property, names []string) prop.Map {
	values := prop.Map{}
	for _, name := range names {
		values[name] = o.standIn(properties[name])
	}
	return values
}

func (o official) standIn(p property) any {
	declared, isDeclared := o.schema.typeOf(p)
	switch {
	case p.Items != nil:
		return []any{o.standIn(*p.Items)}
	case len(declared.Enum) > 0:
		return declared.Enum[0].Value
	case isDeclared:
		return o.standIns(declared.Properties, declared.Required)
	case p.Type == "integer" || p.Type == "number":
		return 1.0
	case p.Type == "boolean":
		return true
	case p.Type == "object":
		return prop.Map{}
	}
	return "x"
}
