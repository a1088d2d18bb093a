package adopt

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
)

// A package's name stands for one plugin in a whole project. A package that was added under a name that is in use
// would take the place of the other's SDK, and the program would no longer find its types. This file prevents that.

// choosePackageName returns the usual name of a provider's package, unless that stands for another plugin.
// It then returns the name under which the user has added the provider, and fails if there is none.
func (a *Adoption) choosePackageName(usual, address string) (string, error) {
	evidence, err := a.otherUseOf(usual)
	if err != nil || evidence == "" {
		return usual, err
	}
	for _, name := range slices.Sorted(maps.Keys(a.project.Packages)) {
		isOpen := slices.ContainsFunc(a.packages, func(p *pkg) bool { return p.name == name })
		if !isOpen && a.isPackageOf(a.project.Packages[name], address) {
			return name, nil
		}
	}
	release := address
	if lock, isLocked := findLocked(a.lock, address); isLocked {
		release = lock.Address + " " + lock.Version
	}
	return "", fmt.Errorf("the package %[1]s cannot be added, as its name is in use: %[2]s. Nothing was changed.\n"+
		"To have the plugin that is there manage the objects, use `pulumi import`.\n"+
		"Or add the provider under another name, set its config under that name, and run this command again:\n"+
		"  pulumi package add %[3]s %[4]s -- --provider-name tf%[1]s",
		usual, evidence, a.Plugin.Name, release)
}

// isPackageOf reports whether Trestle serves a package from a provider of the same type as the address has.
func (a *Adoption) isPackageOf(spec workspace.PackageSpec, address string) bool {
	args, err := source.ParseArgs(spec.Parameters)
	return err == nil && pluginOfPackage(spec) == a.Plugin.Name && path.Base(args.Source) == path.Base(address)
}

func pluginOfPackage(spec workspace.PackageSpec) string {
	plugin, _, _ := strings.Cut(spec.Source, "@")
	return plugin
}

// otherUseOf tells what shows that a package's name stands for another plugin. It returns "" if nothing does.
func (a *Adoption) otherUseOf(name string) (string, error) {
	if spec, isAdded := a.project.Packages[name]; isAdded {
		if pluginOfPackage(spec) == a.Plugin.Name {
			return "", nil
		}
		return fmt.Sprintf("the project's package %s is not served by %s", name, a.Plugin.Name), nil
	}
	for _, entry := range a.stack.entries {
		plugin := pluginOfProvider(entry)
		if string(urnOf(entry).Type()) == providerPrefix+name && plugin != a.Plugin.Name {
			return fmt.Sprintf("stack %s uses it for the plugin %s", a.project.stack, plugin), nil
		}
	}
	j, err := a.project.openJournal()
	if err != nil {
		return "", err
	}
	// A run that failed may have written the program, and not yet have named its package in Pulumi.yaml.
	if last := j.last(); last != nil && !last.Finished && slices.Contains(last.Packages, name) {
		return "", nil
	}
	return a.project.useOf(name)
}

// pluginOfProvider returns the plugin of a provider's entry in the stack. Most plugins have their package's name.
func pluginOfProvider(entry any) string {
	internal := prop.Get(prop.Get(entry, "inputs"), "__internal")
	if name := prop.As[string](prop.Get(internal, "name")); name != "" {
		return name
	}
	return strings.TrimPrefix(string(urnOf(entry).Type()), providerPrefix)
}

// The patterns of text that uses a package, whose name takes the place of NAME. Neither matches in a comment.
const (
	// As in @pulumi/aws, pulumi_aws, pulumiverse-time and github.com/pulumi/pulumi-aws/sdk, but not pulumi-aws-native.
	dependencyPattern = `(?im)^[^#\n]*(@pulumi(verse)?/|\bpulumi(verse)?[-_])NAME(/sdk\b|[^\w./-]|$)`
	// As in `type: aws:s3:Bucket`, `type: pulumi:providers:aws`, `function: aws:getRegion` and `fn::aws:getRegion`.
	yamlUsePattern = `(?m)^[^#\n]*(\b(type|function)["']?:\s*["']?(NAME:|pulumi:providers:NAME([^\w-]|$))|\bfn::NAME:)`
)

// useOf tells how the project's files use a package that has no entry of its name in Pulumi.yaml, or returns "".
func (p *project) useOf(name string) (string, error) {
	isNamed := func(local workspace.PluginOptions) bool { return local.Name == name }
	if p.Plugins != nil && slices.ContainsFunc(p.Plugins.Providers, isNamed) {
		return filepath.Base(p.file) + " has a plugin of that name", nil
	}
	for _, key := range slices.Sorted(maps.Keys(p.Packages)) {
		if path.Base(pluginOfPackage(p.Packages[key])) == name {
			return "the project's package " + key + " comes from a plugin of that name", nil
		}
	}
	if sdk, _ := os.ReadDir(filepath.Join(p.dir, "sdks", name)); len(sdk) > 0 {
		return "the project has an SDK in sdks/" + name, nil
	}
	dependency := patternFor(dependencyPattern, name)
	for _, manifest := range p.language.manifests {
		text, _ := readCode(filepath.Join(p.dir, manifest)) // A project has only some of them.
		if dependency.MatchString(withoutOwnName(text)) {
			return manifest + " depends on another package of that name", nil
		}
	}
	if len(p.language.manifests) > 0 {
		return "", nil
	}
	// A YAML program declares no dependencies, and gets the plugin that has the name in its types.
	files, err := p.programFiles()
	for _, file := range files {
		if patternFor(yamlUsePattern, name).MatchString(file.Code) {
			return filepath.Base(file.Name) + " uses it for the plugin " + name, nil
		}
	}
	return "", err
}

func patternFor(pattern, name string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(name)))
}

// ownName matches where a manifest names the project itself, which may well be called pulumi-aws.
var ownName = regexp.MustCompile(`(?m)"name":\s*"[^"]*"|^module .*|^\[(project|tool\.poetry)\]\s+name *=.*`)

func withoutOwnName(manifest string) string { return ownName.ReplaceAllString(manifest, "") }
