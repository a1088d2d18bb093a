// Package sdkgen turns a package schema into SDKs with Pulumi's code generators. It is for the command line alone:
// the generators are too slow to load for a plugin.
package sdkgen

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/codegen"
)

// Languages lists the languages that Generate knows.
var Languages = []string{"nodejs", "python", "go", "dotnet", "java"}

// DefaultLanguages are those whose generators are built in.
var DefaultLanguages = Languages[:3:3]

// Files holds the contents of an SDK by slash-separated path.
type Files map[string][]byte

// tool is named in the header of each generated file.
const tool = "trestle"

// Generate returns the SDK for one language. A local SDK is one to be used from its folder rather than published.
func Generate(ctx context.Context, spec *schema.PackageSpec, language string, local bool) (_ Files, err error) {
	defer codegen.Recover(&err)
	// Generators write their settings into the bound package, so each binds its own.
	pkg, diags, err := schema.BindSpecWithContext(ctx, *spec, codegen.Loader{}, schema.ValidationOptions{})
	if err == nil && diags.HasErrors() {
		err = codegen.Error(diags)
	}
	if err != nil {
		return nil, fmt.Errorf("the package schema is not valid: %w", err)
	}
	switch language {
	case "nodejs":
		files, err := nodejs.GeneratePackage(tool, pkg, nil, nil, local, codegen.Loader{})
		if err != nil || local {
			return files, err
		}
		return files, Files(files).packNode()
	case "python":
		files, err := python.GeneratePackage(tool, pkg, nil, codegen.Loader{})
		Files(files).packPython()
		return files, err
	case "go":
		return golang.GeneratePackage(tool, pkg, nil)
	}
	return generateWithCLI(ctx, spec, language, local)
}

// generateWithCLI serves .NET and Java, whose generators do not build against this version of Pulumi's libraries.
func generateWithCLI(ctx context.Context, spec *schema.PackageSpec, language string, local bool) (Files, error) {
	// The CLI empties its output folder, so it never gets the user's.
	dir, err := os.MkdirTemp("", "trestle-sdk-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	data, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "schema.json")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return nil, err
	}
	cli := exec.CommandContext(ctx, "pulumi", "package", "gen-sdk", path,
		"--language", language, "--out", dir, fmt.Sprint("--local=", local))
	if out, err := cli.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("this language needs the Pulumi CLI: `pulumi package gen-sdk`: %w\n%s", err, out)
	}
	files := Files{}
	sdk := os.DirFS(filepath.Join(dir, language))
	return files, fs.WalkDir(sdk, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(sdk, name)
		}
		return err
	})
}
