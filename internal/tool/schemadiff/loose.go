package schemadiff

import (
	"maps"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// looseType compares a type that nothing in the package refers to. Programs may use it either way.
func (c *comparison) looseType(_, _ schema.ComplexTypeSpec) {
	ref := schema.TypeSpec{Ref: typeRef + c.token}
	c.value(ref, ref, input)
	c.value(ref, ref, output)
}

// looseTypes returns the types of p that neither schema refers to. The others are compared where they are used.
func looseTypes(p, other *schema.PackageSpec) map[string]schema.ComplexTypeSpec {
	loose := maps.Clone(p.Types)
	var drop func(t schema.TypeSpec)
	drop = func(t schema.TypeSpec) {
		delete(loose, typeToken(t))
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
		dropAll(p.Config.Variables, orZero(p.Provider).InputProperties, orZero(p.Provider).Properties)
		for _, r := range p.Resources {
			dropAll(r.InputProperties, r.Properties)
		}
		for _, f := range p.Functions {
			dropAll(orZero(f.Inputs).Properties, orZero(orZero(f.ReturnType).ObjectTypeSpec).Properties)
			drop(orZero(orZero(f.ReturnType).TypeSpec))
		}
		for _, t := range p.Types {
			dropAll(t.Properties)
		}
	}
	return loose
}
