package sdkgen

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
)

// Owner is the account under which SDKs are published, such as acme. Without one, Pulumi's generators give each SDK
// a name that only Pulumi can publish, such as @pulumi/shop.
type Owner string

var ownerForm = regexp.MustCompile(`^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$`)

// ParseOwner accepts the names from which each language can make a package's name.
func ParseOwner(name string) (Owner, error) {
	if !ownerForm.MatchString(name) {
		return "", fmt.Errorf("the owner %q must be letters and digits, with single dashes between them", name)
	}
	return Owner(name), nil
}

// Name puts the owner's names for these languages' SDKs in the mapping. Go's follows the repository instead.
func (o Owner) Name(file *mapping.File, languages []string) {
	npmScope := strings.ToLower(string(o))
	identifier := strings.ReplaceAll(npmScope, "-", "_")
	if unicode.IsDigit(rune(identifier[0])) {
		identifier = "pulumi_" + identifier
	}
	name := strings.ToLower(file.Name)
	if slices.Contains(languages, "nodejs") {
		set(file, "nodejs", "packageName", "@"+npmScope+"/"+name)
	}
	if slices.Contains(languages, "python") {
		set(file, "python", "packageName", identifier+"_"+strings.ReplaceAll(name, "-", "_"))
	}
	if slices.Contains(languages, "dotnet") {
		set(file, "csharp", "rootNamespace", strings.ToUpper(identifier[:1])+identifier[1:])
	}
	if slices.Contains(languages, "java") {
		set(file, "java", "basePackage", "io.github."+identifier)
		set(file, "java", "buildFiles", "gradle-nexus")
	}
}

// NameGoModule gives the Go SDK of a parameterized package its path in the owner's repository on GitHub, such as
// github.com/acme/pulumi-shop/sdk/go/v2/shop. The generator writes that SDK's go.mod in sdk/go.
func (o Owner) NameGoModule(file *mapping.File) {
	module := "github.com/" + string(o) + "/pulumi-" + file.Name + "/sdk/go"
	set(file, "go", "importBasePath", module+pkgschema.GoMajorSuffix(file.Version)+"/"+file.Name)
}

// set changes one language setting. It copies the tables, which the mapping may share with a parameter value.
func set(file *mapping.File, language, key, value string) {
	settings := map[string]any{}
	maps.Copy(settings, file.Language[language])
	settings[key] = value
	all := map[string]map[string]any{}
	maps.Copy(all, file.Language)
	all[language] = settings
	file.Language = all
}
