package adopt

import (
	"context"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// generate returns the program's code, in the project's language.
func (a *Adoption) generate(ctx context.Context) (string, error) {
	if a.project.language.name == program.YAML {
		return a.generateYAML(ctx)
	}
	var schemas []*spec.Package
	for _, p := range a.packages {
		schema, err := p.Schema(a.Plugin)
		if err != nil {
			return "", err
		}
		schemas = append(schemas, schema)
	}
	return a.program.Generate(a.project.language.name, schemas)
}

func (a *Adoption) generateYAML(ctx context.Context) (string, error) {
	var packages []program.Package
	for _, p := range a.packages {
		parameter := *p.Parameter
		if p.add != nil { // Pulumi takes many seconds over the whole schema of a large provider.
			parameter.Includes = slices.Sorted(maps.Keys(p.used))
		}
		encoded, err := parameter.Bytes()
		if err != nil {
			return "", err
		}
		packages = append(packages, program.Package{
			Name:             p.name,
			Version:          p.Package.Version,
			Parameterization: spec.Parameterization{BaseProvider: a.Plugin, Parameter: encoded},
		})
	}
	return a.program.GenerateYAML(ctx, packages)
}
