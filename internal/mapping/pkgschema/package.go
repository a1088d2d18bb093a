// Package pkgschema writes the Pulumi package schema for a mapped provider.
package pkgschema

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// TerraformConfig is the provider method that returns the config in Terraform's names and shapes.
const TerraformConfig = "terraformConfig"

// Generate returns the schema of a package. Parameterization is nil for a compiled provider.
func Generate(p *mapping.Package, parameterization *spec.Parameterization) (*spec.Package, error) {
	g := generator{
		Package:     header(p.File, parameterization),
		isResource:  p.IsResourceToken,
		layouts:     map[*mapping.Object]*layout{},
		bySignature: map[string]*layout{},
		byToken:     map[string]*layout{},
	}
	for token, declared := range p.AllTypes() {
		g.Types[token] = declared
	}
	config, err := p.Provider()
	if err != nil {
		return nil, err
	}
	g.addProvider(config)
	// Two nested types may want one name: CartItemTag is for shop_cart's item_tag and for shop_cart_item's tag.
	// The incumbent's SDKs give it to the member that sorts last. Here the first to ask gets it, so names go backwards.
	entries := slices.Clone(p.Entries)
	slices.SortFunc(entries, func(a, b *mapping.Entry) int {
		byClass := slices.Index(mapping.Classes, a.Class) - slices.Index(mapping.Classes, b.Class)
		return cmp.Or(byClass, cmp.Compare(b.Key(), a.Key()))
	})
	// Members are decoded on another core while their types are written on this one.
	var ahead sync.WaitGroup
	defer ahead.Wait()
	ahead.Go(func() {
		for _, e := range entries {
			_, _ = p.Member(e) // The loop below gets the same error.
		}
	})
	for _, e := range entries {
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		if m.Class == upstream.Resource || m.Class == upstream.Action {
			g.addResource(m)
		} else {
			g.addFunction(m)
		}
	}
	return g.Package, nil
}

func header(f *mapping.File, parameterization *spec.Parameterization) *spec.Package {
	downloadURL := f.PluginDownloadURL
	if parameterization != nil {
		downloadURL = cmp.Or(downloadURL, parameterization.BaseProvider.DownloadURL)
	}
	return &spec.Package{
		Name:              f.Name,
		DisplayName:       f.DisplayName,
		Version:           f.Version,
		Description:       cmp.Or(f.Description, "A Pulumi package over the "+f.Name+" Terraform provider."),
		Keywords:          f.Keywords,
		Homepage:          f.Homepage,
		License:           f.License,
		Repository:        f.Repository,
		LogoURL:           f.LogoURL,
		PluginDownloadURL: downloadURL,
		Publisher:         f.Publisher,
		Meta:              map[string]any{"moduleFormat": "(.*)(?:/[^/]*)"},
		Language:          Languages(f, parameterization != nil),
		Types:             map[string]any{},
		Resources:         map[string]*spec.Resource{},
		Functions:         map[string]*spec.Function{},
		Parameterization:  parameterization,
	}
}

// Languages returns the settings under which SDKs come out as the incumbent's do. The mapping's own settings win.
func Languages(f *mapping.File, parameterized bool) map[string]map[string]any {
	const compatibility = "tfbridge20"
	all := map[string]map[string]any{
		"nodejs": {
			"compatibility":                compatibility,
			"disableUnionOutputTypes":      true,
			"liftSingleValueMethodReturns": true,
			"respectSchemaVersion":         true,
		},
		"python": {
			"compatibility":        compatibility,
			"respectSchemaVersion": true,
			"pyproject":            map[string]any{"enabled": true},
		},
		"csharp": {"compatibility": compatibility, "liftSingleValueMethodReturns": true, "respectSchemaVersion": true},
		"java":   {"basePackage": "", "buildFiles": "", "gradleNexusPublishPluginVersion": "", "gradleTest": ""},
		"go": {
			"importBasePath":               goImportPath(f, parameterized),
			"liftSingleValueMethodReturns": true,
			"generateExtraInputTypes":      true,
			"respectSchemaVersion":         true,
		},
	}
	if parameterized {
		// In a compiled package, this would put the files one folder above their import path.
		all["go"]["rootPackageName"] = strings.ReplaceAll(f.Name, "-", "")
		// Each user compiles such an SDK when installing it. For AWS, the generator's default of TypeScript 4 takes
		// twice the time and three times the memory.
		all["nodejs"]["typescriptVersion"] = "^5.9.0"
	}
	for language, settings := range f.Language {
		if all[language] == nil {
			all[language] = map[string]any{}
		}
		maps.Copy(all[language], settings)
	}
	return all
}

// goImportPath returns the path by which programs import the Go SDK, such as example.com/pulumi-shop/sdk/v2/go/shop.
func goImportPath(f *mapping.File, parameterized bool) string {
	majorSuffix := GoMajorSuffix(f.Version)
	if parameterized {
		return "github.com/pulumi/pulumi-terraform-provider/sdks/go/" + f.Name + majorSuffix + "/" + f.Name
	}
	repository := cmp.Or(strings.TrimPrefix(f.Repository, "https://"), "example.com/pulumi-"+f.Name)
	return repository + "/sdk" + majorSuffix + "/go/" + f.Name
}

// GoMajorSuffix returns what ends the path of a Go module at this version: "/v2" for 2.1.0, and nothing before 2.0.0.
func GoMajorSuffix(version string) string {
	major, _, _ := strings.Cut(version, ".")
	if major == "" || major == "0" || major == "1" {
		return ""
	}
	return "/v" + major
}
