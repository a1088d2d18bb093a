package schemadiff

import (
	"maps"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
)

// unreferencedType compares a type that nothing in the package refers to.
// A program may use it as an input or as an output, so it must hold up as both.
func (c *comparison) unreferencedType(_, _ schema.ComplexTypeSpec) {
	ref := schema.TypeSpec{Ref: schemafile.TypeRefPrefix + c.token}
	c.value(ref, ref, input)
	c.value(ref, ref, output)
}

// UnreferencedTypes returns the types of p that neither schema refers to.
// The others are compared where they are used.
func UnreferencedTypes(p, other *schema.PackageSpec) map[string]schema.ComplexTypeSpec {
	unreferenced := maps.Clone(p.Types)
	var drop func(t schema.TypeSpec)
	drop = func(t schema.TypeSpec) {
		delete(unreferenced, schemafile.TypeToken(t.Ref))
		for _, inner := range t.OneOf {
			drop(inner)
		}
		if inner := element(t); inner != nil {
			drop(*inner)
		}
	}
	dropAll := func(objects ...map[string]schema.PropertySpec) {
		for _, properties := range objects {
			for _, property := range properties {
				drop(property.TypeSpec)
			}
		}
	}
	for _, p := range []*schema.PackageSpec{p, other} {
		dropAll(p.Config.Variables, schemafile.Provider(p).InputProperties, schemafile.Provider(p).Properties)
		for _, r := range p.Resources {
			dropAll(r.InputProperties, r.Properties)
		}
		for _, f := range p.Functions {
			dropAll(schemafile.Arguments(f).Properties, schemafile.Outputs(f).Properties)
			result, _ := schemafile.PlainResult(f)
			drop(result)
		}
		for _, t := range p.Types {
			dropAll(t.Properties)
		}
	}
	return unreferenced
}
