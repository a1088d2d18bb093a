package plugins

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/blang/semver"

	"github.com/trestle-dev/trestle/internal/disk"
)

// NewestAWS is the release of the official package that providers/aws reproduces.
const NewestAWS = "7.31.0"

// providerPrefix starts the type of a provider resource. The plugin's name follows it.
const providerPrefix = "pulumi:providers:"

// The ways in which a version of AWS can lie outside what Trestle reproduces.
var (
	// ErrOtherMajor is for releases whose programs have other properties and other rules, as for tags in version 6.
	ErrOtherMajor = errors.New("is not a release of version 7")
	// ErrNewerAWS is for later releases of version 7. Trestle lacks the resources, properties and fixes that they add.
	ErrNewerAWS = errors.New("is newer than " + NewestAWS)
)

// CheckAWS fails unless Trestle reproduces this version of the official AWS package.
func CheckAWS(text string) error {
	version, err := semver.ParseTolerant(text)
	switch {
	case err != nil:
		return fmt.Errorf("%q is not a version of %s", text, AWS)
	case version.Major != 7 || version.LT(semver.Version{Major: 7}):
		return fmt.Errorf("%s %s %w", AWS, version, ErrOtherMajor)
	case version.GT(semver.MustParse(NewestAWS)):
		return fmt.Errorf("%s %s %w", AWS, version, ErrNewerAWS)
	}
	return nil
}

// exactVersion captures a version. A range such as ^7.0.0 does not match, since it pins nothing.
const exactVersion = `(\d+\.\d+\.\d+(?:-[\w.]+)?)`

const (
	pythonRequirement = `(?im)^[^#\n]*\bpulumi[-_]aws *== *` + exactVersion
	pythonLock        = `name = "pulumi-aws"\nversion = "` + exactVersion
)

// awsPins gives, for each kind of dependency file, the text with which it pins the official AWS package.
var awsPins = map[string]string{
	"package.json":      `"@pulumi/aws":\s*"=?` + exactVersion + `"`,
	"package-lock.json": `node_modules/@pulumi/aws":\s*\{\s*"version":\s*"` + exactVersion,
	"yarn.lock":         `(?m)^"@pulumi/aws@.*\n +version:? "?` + exactVersion,
	"pnpm-lock.yaml":    `(?m)^ +['/]?@pulumi/aws@` + exactVersion,
	"bun.lock":          `\["@pulumi/aws@` + exactVersion,
	"go.mod":            `(?m)^(?:require)?\s+github\.com/pulumi/pulumi-aws/sdk/v\d+ v` + exactVersion,
	"requirements*.txt": pythonRequirement,
	"pyproject.toml":    pythonRequirement,
	"poetry.lock":       pythonLock,
	"uv.lock":           pythonLock,
	"*.??proj":          `(?i)Include="Pulumi\.Aws"\s+Version="` + exactVersion,
	"pom.xml":           `com\.pulumi</groupId>\s*<artifactId>aws</artifactId>\s*<version>` + exactVersion,
	"build.gradle*":     `com\.pulumi:aws:` + exactVersion,
}

// readAWSDependencies adds the versions of AWS that the project's dependency files pin. A project in a workspace
// keeps its lock file or go.mod in a folder above, so the search goes upwards until it has a version or leaves the
// repository.
func (p *Project) readAWSDependencies() error {
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		versions, err := awsPinnedIn(dir)
		if err != nil {
			return err
		}
		p.Versions[AWS] = append(p.Versions[AWS], versions...)
		if len(p.Versions[AWS]) > 0 || exists(filepath.Join(dir, ".git")) || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

func awsPinnedIn(dir string) ([]string, error) {
	var versions []string
	for _, pattern := range slices.Sorted(maps.Keys(awsPins)) {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // The pattern is valid.
		for _, name := range names {
			text, err := disk.ReadText(filepath.Join(dir, name), maxManifestSize)
			if err != nil {
				return nil, err
			}
			for _, match := range regexp.MustCompile(awsPins[pattern]).FindAllSubmatch(text, -1) {
				versions = append(versions, string(match[1]))
			}
		}
	}
	return versions, nil
}

// VersionsInState lists the versions of a plugin that the providers in a stack's export name.
func VersionsInState(name string, export []byte) ([]string, error) {
	var state struct {
		Deployment struct {
			Resources []struct {
				Type   string
				Inputs struct {
					Version any
					// A package made with `pulumi package add` may be called aws too, and has another plugin.
					Internal struct{ Parameterization any } `json:"__internal"`
				}
			}
		}
	}
	if err := json.Unmarshal(export, &state); err != nil {
		return nil, err
	}
	var versions []string
	for _, resource := range state.Deployment.Resources {
		version, _ := resource.Inputs.Version.(string)
		if resource.Type == providerPrefix+name && version != "" && resource.Inputs.Internal.Parameterization == nil {
			versions = append(versions, version)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions), nil
}
