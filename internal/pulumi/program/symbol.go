package program

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// symbol is something that has a variable: a config value, a resource, a function's result or a group of resources.
type symbol struct {
	variable string
	module   Module

	// Exactly one of these four is set.
	config   *Config
	resource *Resource
	invoke   *Invoke
	group    []*symbol // a long dependsOn list that several resources share

	pkg            *schema.Package
	resourceSchema *schema.Resource
	functionSchema *schema.Function
	inputs         schema.Type // of a resource or a function
	outputs        schema.Type // what a reference's path starts from

	provider  *symbol
	dependsOn []*symbol // resources, or one group
	uses      []*symbol // all that must be declared before it
	isUsed    bool
	part      *part // nil in the main program
	isResult  bool  // It is used outside its part.
}

// symbols holds the symbols of a program.
type symbols struct {
	byVariable map[string]*symbol
	config     []*symbol
	declared   []*symbol // the resources and function calls, in the program's order
}

// minGroupSize is the length from which a dependsOn list is written once for all the resources that have it.
// Without that, n resources that wait for n others would make a program of n² lines.
const minGroupSize = 4

func newSymbols(p *Program, packages map[string]*schema.Package) (*symbols, error) {
	all := &symbols{byVariable: map[string]*symbol{}}
	for _, c := range p.Config {
		s := &symbol{variable: c.Key, config: &c, outputs: c.Type.schema()}
		all.config = append(all.config, s)
		all.byVariable[s.variable] = s
	}
	for _, declaration := range p.Declarations {
		s, err := newSymbol(declaration, packages)
		if err != nil {
			return nil, err
		}
		all.declared = append(all.declared, s)
		all.byVariable[s.variable] = s
	}
	if len(all.byVariable) < len(all.config)+len(all.declared) {
		return nil, errors.New("two parts of the program have one variable")
	}
	for _, s := range all.declared {
		if err := all.link(s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.variable, err)
		}
	}
	all.groupDependencies()
	return all, nil
}

func newSymbol(declaration Declaration, packages map[string]*schema.Package) (*symbol, error) {
	if invoke, isInvoke := declaration.(Invoke); isInvoke {
		s := &symbol{variable: invoke.Variable, invoke: &invoke, pkg: packages[spec.ParseToken(invoke.Token).Package]}
		if s.pkg != nil {
			s.functionSchema, _ = s.pkg.GetFunction(invoke.Token)
		}
		if s.functionSchema == nil || s.functionSchema.Inputs == nil || s.functionSchema.ReturnType == nil {
			return nil, fmt.Errorf("no package has a function %s with arguments and a result", invoke.Token)
		}
		s.inputs = s.functionSchema.Inputs
		s.outputs = s.functionSchema.ReturnType
		return s, nil
	}

	r := declaration.(Resource)
	name, isProvider := strings.CutPrefix(r.Token, providerPrefix)
	if !isProvider {
		name = spec.ParseToken(r.Token).Package
	}
	s := &symbol{variable: r.Variable, module: r.Module, resource: &r, pkg: packages[name]}
	switch {
	case s.pkg == nil:
	case isProvider:
		s.resourceSchema = s.pkg.Provider
	default:
		s.resourceSchema, _ = s.pkg.GetResource(r.Token)
	}
	if s.resourceSchema == nil {
		return nil, fmt.Errorf("no package has the resource %s", r.Token)
	}
	s.inputs = &schema.ObjectType{Properties: s.resourceSchema.InputProperties}
	s.outputs = &schema.ObjectType{Properties: s.resourceSchema.Properties}
	return s, nil
}

// link finds the symbols that a declaration uses, apart from those in its dependsOn list.
func (all *symbols) link(s *symbol) (err error) {
	if s.resource == nil {
		return nil
	}
	s.uses, err = all.usedBy(s.resource.Inputs)
	if err != nil {
		return err
	}
	if s.resource.Provider != "" {
		s.provider, err = all.findResource(s.resource.Provider)
		if err != nil {
			return err
		}
		s.uses = append(s.uses, s.provider)
	}
	for _, variable := range s.resource.DependsOn {
		other, err := all.findResource(variable)
		if err != nil {
			return err
		}
		s.dependsOn = append(s.dependsOn, other)
	}
	return nil
}

func (all *symbols) findResource(variable string) (*symbol, error) {
	s := all.byVariable[variable]
	if s == nil || s.resource == nil {
		return nil, fmt.Errorf("the program has no resource %s", variable)
	}
	return s, nil
}

// usedBy returns the symbols that a value refers to, and checks that each has what is asked of it.
func (all *symbols) usedBy(v Value) (used []*symbol, _ error) {
	for reference := range References(v) {
		s := all.byVariable[reference.Variable]
		if s == nil {
			return nil, fmt.Errorf("the program has no variable %s", reference.Variable)
		}
		if !all.resolve(reference).isValid {
			return nil, fmt.Errorf("%s has no value at %q", s.variable, reference.Path)
		}
		used = append(used, s)
	}
	return used, nil
}

// groupDependencies replaces each long dependsOn list that several resources have by a group.
func (all *symbols) groupDependencies() {
	sharers := map[string][]*symbol{}
	for _, s := range all.declared {
		if len(s.dependsOn) >= minGroupSize {
			key := strings.Join(s.resource.DependsOn, " ")
			sharers[key] = append(sharers[key], s)
		}
	}
	for _, resources := range sharers {
		if len(resources) == 1 {
			continue
		}
		// The group is put where its members are, so that one value passes a module's border instead of many.
		members := resources[0].dependsOn
		variable := "before" + title(strings.TrimRight(resources[0].variable, "0123456789"))
		group := &symbol{variable: variable, module: members[len(members)-1].module, group: members, uses: members}
		for _, s := range resources {
			s.dependsOn = []*symbol{group}
		}
	}
	for _, s := range all.declared {
		s.uses = append(s.uses, s.dependsOn...)
	}
}

// sharedDependencies returns the group that is a resource's dependsOn list, or nil if the list is its own.
func (s *symbol) sharedDependencies() *symbol {
	if len(s.dependsOn) == 1 && s.dependsOn[0].group != nil {
		return s.dependsOn[0]
	}
	return nil
}

// access is a [Reference] with the types along its path.
type access struct {
	*symbol
	steps    []step
	result   schema.Type
	optional bool // A value on the way may be unset.
	secret   bool
	isValid  bool
}

// step is a key or an index, with the type of the value that it is taken from.
type step struct {
	key any
	of  schema.Type
}

func (all *symbols) resolve(r Reference) access {
	s := all.byVariable[r.Variable]
	a := access{symbol: s, result: s.outputs, secret: s.config != nil && s.config.Secret}
	a.isValid = s.config != nil || len(r.Path) > 0
	if s.resource != nil && len(r.Path) == 1 && r.Path[0] == "id" {
		a.steps = []step{{"id", s.outputs}}
		a.result = schema.StringType
		return a
	}
	for _, key := range r.Path {
		name, isName := key.(string)
		switch t := a.result.(type) {
		case *schema.ObjectType:
			property, found := t.Property(name)
			a.isValid = a.isValid && found
			a.secret = a.secret || found && property.Secret
		case *schema.ArrayType:
			a.isValid = a.isValid && !isName
		case *schema.MapType:
			a.isValid = a.isValid && isName
		default:
			a.isValid = a.isValid && t == schema.AnyType
		}
		a.steps = append(a.steps, step{key, a.result})
		next := partType(a.result, key)
		a.optional = a.optional || isOptional(next)
		a.result = narrow(next)
	}
	return a
}

// isOutput reports whether the SDKs give the value as an output, and not as a plain value.
func (a access) isOutput() bool { return a.config == nil || a.config.Secret }

// ignoredPaths returns a resource's ignoreChanges option as a value.
func ignoredPaths(r *Resource) (paths List) {
	for _, path := range r.IgnoredPaths() {
		paths = append(paths, path)
	}
	return paths
}

// IgnoredPaths returns the ignoreChanges option as the engine reads it.
func (r Resource) IgnoredPaths() (paths []string) {
	for _, path := range r.IgnoreChanges {
		paths = append(paths, strings.ReplaceAll(path.String(), `["`+prop.Wildcard+`"]`, "[*]"))
	}
	return paths
}

// flagOptions returns a resource's options that are true or false, by the names that they have in YAML and TypeScript.
func flagOptions(r *Resource) (options []Entry) {
	if r.DeleteBeforeReplace != nil {
		options = append(options, Entry{"deleteBeforeReplace", *r.DeleteBeforeReplace})
	}
	if r.Protect {
		options = append(options, Entry{"protect", true})
	}
	if r.RetainOnDelete {
		options = append(options, Entry{"retainOnDelete", true})
	}
	return options
}

// needsFormat reports whether a part of a template is a number or a bool. Its JSON is then the text for it.
func (all *symbols) needsFormat(part Value) bool {
	reference, isReference := part.(Reference)
	if !isReference {
		return false
	}
	t := all.resolve(reference).result
	return isScalar(t) && t != schema.StringType
}

// simplify returns a template of one string as that string or reference, and any other value as it is.
func (all *symbols) simplify(v Value) Value {
	template, isTemplate := v.(Template)
	if !isTemplate {
		return v
	}
	template = template.merged()
	if len(template) == 1 && !all.needsFormat(template[0]) {
		return template[0]
	}
	return template
}
