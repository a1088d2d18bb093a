package program

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// Package is a parameterized package that a YAML program uses.
type Package struct {
	Name, Version string
	spec.Parameterization
}

const packageBlock = `package %[1]q {
baseProviderName = %[2]q
baseProviderVersion = %[3]q
parameterization {
name = %[1]q
version = %[4]q
value = %[5]q
}
}
`

// GenerateYAML returns the program in YAML. That generator does not build against this version of Pulumi's libraries,
// so the pulumi command runs it, and asks the packages' plugins for their schemas.
func (p *Program) GenerateYAML(ctx context.Context, packages []Package) (string, error) {
	source := p.toPCL(YAML)
	for _, pkg := range packages {
		parameter := base64.StdEncoding.EncodeToString(pkg.Parameter)
		plugin := pkg.BaseProvider
		fmt.Fprintf(source, packageBlock, pkg.Name, plugin.Name, plugin.Version, pkg.Version, parameter)
	}

	dir, err := os.MkdirTemp("", "trestle-program-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "main.pp"), []byte(source.String()), 0o600); err != nil {
		return "", err
	}
	_, err = cli.Run(ctx, dir, nil, "convert", "--from", "pcl", "--language", "yaml",
		"--name", "adopted", "--generate-only", "--strict", "--out", "out")
	if err != nil {
		return "", fmt.Errorf("%w\nIf the plugin is missing, run `trestle install`", err)
	}
	code, err := os.ReadFile(filepath.Join(dir, "out", YAML.MainFile()))
	if err != nil {
		return "", err
	}
	// The generator writes a deprecated key, which each run of the program would warn of.
	if rest, found := strings.CutPrefix(string(code), "configuration:"); found {
		return "config:" + rest, nil
	}
	return string(code), nil
}
