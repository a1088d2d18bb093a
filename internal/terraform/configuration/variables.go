package configuration

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/trestle-dev/trestle/internal/terraform/hclfile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Workspace is the name of the [Variable] that holds the name of the workspace.
const Workspace = "terraform.workspace"

// Variable is a variable of the root module, or the name of the workspace.
type Variable struct {
	Name        string // as an expression spells it: var.region or terraform.workspace
	Description string
	Sensitive   bool
	Default     tf.JSON // nil if it has none
	Value       tf.JSON // that it had when the state was made; nil if that is not known

	block *hclsyntax.Block // nil for the workspace
	value cty.Value        // unknown if nothing gives it
}

// readVariables returns the root module's variables. Of the places that give a value, each wins over the one before:
// the default, the environment, terraform.tfvars, the .auto.tfvars files by name, and the files of the options.
func readVariables(root *module, options Options) (map[string]*Variable, error) {
	workspace := &Variable{Name: Workspace}
	workspace.set(cty.StringVal(cmp.Or(options.Workspace, "default")))
	variables := map[string]*Variable{Workspace: workspace}
	for name, block := range root.variables {
		v := &Variable{
			Name:        "var." + name,
			Description: constantText(block.Body, "description"),
			Sensitive:   isDeclaredSensitive(block),
			block:       block,
			value:       cty.DynamicVal,
		}
		if block.Body.Attributes["default"] != nil {
			v.set(constant(block.Body, "default"))
			v.Default = v.Value
		}
		if text := getenv(options.Environ, "TF_VAR_"+name); text != "" {
			if err := v.setFromEnvironment("TF_VAR_"+name, text); err != nil {
				return nil, err
			}
		}
		variables[v.Name] = v
	}
	files, err := automaticFiles(options.Dir)
	if err != nil {
		return nil, err
	}
	for _, path := range append(files, options.VarFiles...) {
		if err := readValues(path, variables); err != nil {
			return nil, err
		}
	}
	return variables, nil
}

func (v *Variable) set(value cty.Value) {
	if v.block != nil {
		if !accepts(v.block, value) {
			return
		}
		value = declared(v.block, value)
	}
	v.value, v.Value = value, toJSON(value)
}

// accepts reports whether a variable takes a value. One that is not nullable keeps its default in the place of a null.
func accepts(variable *hclsyntax.Block, value cty.Value) bool {
	return !value.IsNull() || !constant(variable.Body, "nullable").RawEquals(cty.False)
}

// setFromEnvironment takes the text as it is, unless the variable is declared to hold a collection or anything.
func (v *Variable) setFromEnvironment(name, text string) error {
	declaredType, _ := typeOf(v.block)
	if v.block.Body.Attributes["type"] == nil || declaredType.IsPrimitiveType() {
		v.set(cty.StringVal(text))
		return nil
	}
	file, err := hclfile.Parse(name, []byte("value = "+text+"\n"))
	if err != nil {
		return errors.New(name + " is not a value in HCL's syntax") // The parser's message might quote a secret.
	}
	v.set(constant(file.Body.(*hclsyntax.Body), "value"))
	return nil
}

func automaticFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var named, automatic []string
	for _, entry := range entries {
		switch name := strings.TrimSuffix(entry.Name(), ".json"); {
		case entry.IsDir():
		case name == "terraform.tfvars":
			named = append(named, filepath.Join(dir, entry.Name()))
		case strings.HasSuffix(name, ".auto.tfvars"):
			automatic = append(automatic, filepath.Join(dir, entry.Name()))
		}
	}
	return append(named, automatic...), nil
}

// readValues reads a .tfvars file. Like Terraform, it passes over a name that no variable has.
func readValues(path string, variables map[string]*Variable) error {
	file, err := readHCL(path)
	if err != nil {
		return withoutQuotes(err)
	}
	attributes, diags := file.Body.JustAttributes()
	if diags.HasErrors() {
		return withoutQuotes(diags)
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		value, diags := attributes[name].Expr.Value(nil)
		if diags.HasErrors() {
			return withoutQuotes(diags)
		}
		if v := variables["var."+name]; v != nil {
			v.set(value)
		}
	}
	return nil
}

// withoutQuotes drops the details of the parser's errors, since they may quote a file that holds secrets.
func withoutQuotes(err error) error {
	diags, isDiagnostics := errors.AsType[hcl.Diagnostics](err)
	if !isDiagnostics || diags[0].Subject == nil {
		return err
	}
	return errorAt(*diags[0].Subject, "%s", diags[0].Summary)
}

func typeOf(variable *hclsyntax.Block) (cty.Type, *typeexpr.Defaults) {
	attribute := variable.Body.Attributes["type"]
	if attribute == nil {
		return cty.DynamicPseudoType, nil
	}
	t, defaults, diags := typeexpr.TypeConstraintWithDefaults(attribute.Expr)
	if diags.HasErrors() { // such as the old `type = "map"`
		return cty.DynamicPseudoType, nil
	}
	return t, defaults
}

// declared gives a value the type of its variable, with the defaults of the type's optional attributes.
func declared(variable *hclsyntax.Block, v cty.Value) cty.Value {
	t, defaults := typeOf(variable)
	if defaults != nil {
		v = defaults.Apply(v)
	}
	return conform(v, t)
}

// conform converts v to a type as far as its labels allow: a number under a label stays the string that it is.
func conform(v cty.Value, t cty.Type) cty.Value {
	switch {
	case t == cty.DynamicPseudoType || v.IsNull() || !v.IsKnown() || isLabelled(v):
		return v
	case t.IsPrimitiveType():
		if converted, err := convert.Convert(v, t); err == nil {
			return converted
		}
	case t.IsObjectType() && isMapping(v):
		given, entries := v.AsValueMap(), map[string]cty.Value{}
		for name, attributeType := range t.AttributeTypes() {
			entries[name] = null
			if entry, found := given[name]; found {
				entries[name] = conform(entry, attributeType)
			}
		}
		return cty.ObjectVal(entries)
	case t.IsMapType() && isMapping(v):
		entries := v.AsValueMap()
		for key, entry := range entries {
			entries[key] = conform(entry, t.ElementType())
		}
		return cty.ObjectVal(entries)
	case (t.IsListType() || t.IsSetType()) && isSequence(v):
		items := v.AsValueSlice()
		for i, item := range items {
			items[i] = conform(item, t.ElementType())
		}
		if t.IsSetType() {
			return setOf(items)
		}
		return cty.TupleVal(items)
	}
	return v
}
