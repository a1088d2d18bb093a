//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// A difference is one fact on which the incumbent's schema and ours disagree.
type difference struct {
	member       string // The token of the resource or function, or "provider", "config" or "package".
	path         string // Where in the member, such as "inputs.rules.port".
	fact         string // "exists", "type", "type name", "secret", "required" and so on.
	theirs, ours string
}

func (d difference) String() string {
	return fmt.Sprintf("%s %s: %s is %q, and the incumbent's %q", d.member, d.path, d.fact, d.ours, d.theirs)
}

// deliberate lists the differences that are meant. docs/migrating.md explains them to users.
var deliberate = map[string]func(c *comparison, d difference) bool{
	"a member with over 500 nested types has equal ones folded into one": func(c *comparison, d difference) bool {
		return d.fact == "type name" && c.nestedTypes(d.member) > 500
	},
	"of two types that the incumbent gave one name, the one that it overwrote has another": func(c *comparison, d difference) bool {
		return d.fact == "type name" && c.contested[d.theirs]
	},
	"a name that is optional and not computed is not generated, so it may be absent": func(_ *comparison, d difference) bool {
		return d.path == "outputs.name" && d.fact == "required" && d.ours == "false"
	},
	"a data source that has no id is given none": func(c *comparison, d difference) bool {
		_, isFunction := c.ours.Functions[d.member]
		return isFunction && d.path == "outputs.id" && d.fact == "exists" && d.ours == "false"
	},
	"a preset makes a credential secret": func(_ *comparison, d difference) bool {
		resource := d.member[strings.LastIndex(d.member, ":")+1:]
		_, property, _ := strings.Cut(d.path, ".")
		return d.fact == "secret" && d.ours == "true" && slices.Contains(presetSecrets, resource+"."+property)
	},
	"provider functions, ephemeral resources and actions are added": func(c *comparison, d difference) bool {
		name := d.member[strings.LastIndex(d.member, ":")+1:]
		isFunction := c.ours.Functions[d.member].MultiArgumentInputs != nil
		isAction := strings.HasSuffix(name, "Action") && c.ours.Resources[d.member].StateInputs == nil
		return d.path == "" && d.fact == "exists" && d.ours == "true" && (isFunction || isAction || strings.HasPrefix(name, "open"))
	},
}

// presetSecrets is spelled out, so that a new secret in a preset fails this test until someone has agreed to it.
var presetSecrets = []string{
	"ApiGatewayUsagePlanKey.value",
	"DataFactoryIntegrationRuntimeSelfHosted.primaryAuthorizationKey",
	"DataFactoryIntegrationRuntimeSelfHosted.secondaryAuthorizationKey",
	"EventarcChannel.activationToken",
	"IamWorkforcePoolProviderScimToken.securityToken",
	"LightsailBucketAccessKey.secretAccessKey",
	"LightsailKeyPair.privateKey",
	"SsmActivation.activationCode",
}

// compareSchemas returns the differences that are not deliberate.
func compareSchemas(theirs, ours *schema.PackageSpec) []difference {
	c := &comparison{theirs: theirs, ours: ours, seen: map[[2]string]bool{}, sizes: map[string]int{}, contested: contested(theirs)}
	c.member = "package"
	c.same("", "name", theirs.Name, ours.Name)
	c.same("", "module format", theirs.Meta.ModuleFormat, ours.Meta.ModuleFormat)
	for _, language := range keysOf(theirs.Language, ours.Language) {
		c.same(language, "settings", settings(theirs.Language[language]), settings(ours.Language[language]))
	}

	c.member = "config"
	c.object("variables", fields{theirs.Config.Variables, theirs.Config.Required}, fields{ours.Config.Variables, ours.Config.Required})
	c.member = "provider"
	c.resource(*theirs.Provider, *ours.Provider)
	pairs(theirs.Resources, ours.Resources, c.enter, c.resource)
	pairs(theirs.Functions, ours.Functions, c.enter, c.function)
	return c.found
}

// settings returns what shapes a language's SDK, which its prose and the version of its compiler do not.
func settings(language schema.RawMessage) string {
	var all map[string]any
	if err := json.Unmarshal(language, &all); err != nil {
		return err.Error()
	}
	delete(all, "readme")
	delete(all, "packageDescription")
	delete(all, "typescriptVersion")
	return fmt.Sprint(all)
}

// A comparison walks two schemas side by side, from each member down through its types.
type comparison struct {
	theirs, ours *schema.PackageSpec
	member       string
	seen         map[[2]string]bool // Pairs of types that have been compared.
	sizes        map[string]int     // What nestedTypes has counted.
	contested    map[string]bool
	found        []difference
}

func (c *comparison) same(path, fact string, theirs, ours any) bool {
	if theirs == ours {
		return true
	}
	d := difference{c.member, path, fact, fmt.Sprint(theirs), fmt.Sprint(ours)}
	for _, explains := range deliberate {
		if explains(c, d) {
			return false
		}
	}
	c.found = append(c.found, d)
	return false
}

// pairs visits the keys of both maps in order, and compares the values for which enter agrees.
func pairs[V any](theirs, ours map[string]V, enter func(key string, inTheirs, inOurs bool) bool, compare func(theirs, ours V)) {
	for _, key := range keysOf(theirs, ours) {
		their, inTheirs := theirs[key]
		our, inOurs := ours[key]
		if enter(key, inTheirs, inOurs) {
			compare(their, our)
		}
	}
}

func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *comparison) enter(token string, inTheirs, inOurs bool) bool {
	c.member = token
	return c.same("", "exists", inTheirs, inOurs)
}

func (c *comparison) resource(theirs, ours schema.ResourceSpec) {
	c.object("inputs", fields{theirs.InputProperties, theirs.RequiredInputs}, fields{ours.InputProperties, ours.RequiredInputs})
	c.object("outputs", fieldsOf(&theirs.ObjectTypeSpec), fieldsOf(&ours.ObjectTypeSpec))
	c.object("state", fieldsOf(theirs.StateInputs), fieldsOf(ours.StateInputs))
	c.same("", "methods", fmt.Sprint(theirs.Methods), fmt.Sprint(ours.Methods))
}

func (c *comparison) function(theirs, ours schema.FunctionSpec) {
	c.object("inputs", fieldsOf(theirs.Inputs), fieldsOf(ours.Inputs))
	c.object("outputs", fieldsOf(resultOf(theirs)), fieldsOf(resultOf(ours)))
}

func resultOf(function schema.FunctionSpec) *schema.ObjectTypeSpec {
	if function.ReturnType != nil {
		return function.ReturnType.ObjectTypeSpec
	}
	return function.Outputs
}

type fields struct {
	properties map[string]schema.PropertySpec
	required   []string
}

func fieldsOf(object *schema.ObjectTypeSpec) fields {
	if object == nil {
		return fields{}
	}
	return fields{object.Properties, object.Required}
}

func (c *comparison) object(parent string, theirs, ours fields) {
	for _, name := range keysOf(theirs.properties, ours.properties) {
		path := parent + "." + name
		their, inTheirs := theirs.properties[name]
		our, inOurs := ours.properties[name]
		if c.same(path, "exists", inTheirs, inOurs) {
			c.same(path, "required", slices.Contains(theirs.required, name), slices.Contains(ours.required, name))
			c.same(path, "secret", their.Secret, our.Secret)
			c.same(path, "deprecated", their.DeprecationMessage != "", our.DeprecationMessage != "")
			c.typeOf(path, &their.TypeSpec, &our.TypeSpec)
		}
	}
}

func (c *comparison) typeOf(path string, theirs, ours *schema.TypeSpec) {
	theirShape, theirToken := shapeOf(theirs)
	ourShape, ourToken := shapeOf(ours)
	if !c.same(path, "type", theirShape, ourShape) || theirToken == "" {
		return
	}
	if !c.same(path, "type name", theirToken, ourToken) && c.contested[theirToken] {
		return // Their type describes the other property, where it is compared.
	}
	if pair := [2]string{theirToken, ourToken}; !c.seen[pair] {
		c.seen[pair] = true
		their, our := c.theirs.Types[theirToken].ObjectTypeSpec, c.ours.Types[ourToken].ObjectTypeSpec
		c.object(path, fieldsOf(&their), fieldsOf(&our))
		c.same(path, "required in Node.js", requiredInNode(their), requiredInNode(our))
	}
}

// shapeOf spells a type, as in "list of map of object", and gives the token of the object type inside, if any.
func shapeOf(t *schema.TypeSpec) (shape, token string) {
	switch token, named := strings.CutPrefix(t.Ref, "#/types/"); {
	case named:
		return "object", token
	case t.Ref != "":
		return t.Ref, ""
	case t.Items != nil:
		shape, token = shapeOf(t.Items)
		return "list of " + shape, token
	case t.AdditionalProperties != nil:
		shape, token = shapeOf(t.AdditionalProperties)
		return "map of " + shape, token
	}
	return t.Type, ""
}

// requiredInNode returns the lists with which the Node.js SDK tells a type's inputs from its outputs.
func requiredInNode(object schema.ObjectTypeSpec) string {
	var lists struct{ RequiredInputs, RequiredOutputs []string }
	_ = json.Unmarshal(object.Language["nodejs"], &lists) // Most types have none.
	slices.Sort(lists.RequiredInputs)
	slices.Sort(lists.RequiredOutputs)
	return fmt.Sprint(lists)
}

// contested returns the types that more than one property has. The incumbent shares none on purpose.
func contested(spec *schema.PackageSpec) map[string]bool {
	again := map[string]bool{}
	note := func(properties map[string]schema.PropertySpec) {
		for _, property := range properties {
			if _, token := shapeOf(&property.TypeSpec); token != "" {
				_, again[token] = again[token]
			}
		}
	}
	for _, resource := range spec.Resources {
		note(resource.Properties)
	}
	for _, function := range spec.Functions {
		note(fieldsOf(resultOf(function)).properties)
	}
	for _, object := range spec.Types {
		note(object.Properties)
	}
	return again
}

// nestedTypes counts the incumbent's types under a member.
func (c *comparison) nestedTypes(member string) int {
	if size, counted := c.sizes[member]; counted {
		return size
	}
	tokens := map[string]bool{}
	var visit func(map[string]schema.PropertySpec)
	visit = func(properties map[string]schema.PropertySpec) {
		for _, property := range properties {
			if _, token := shapeOf(&property.TypeSpec); token != "" && !tokens[token] {
				tokens[token] = true
				visit(c.theirs.Types[token].Properties)
			}
		}
	}
	visit(c.theirs.Resources[member].Properties)
	visit(fieldsOf(resultOf(c.theirs.Functions[member])).properties)
	c.sizes[member] = len(tokens)
	return len(tokens)
}
