package sdkgen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
)

// compileInPlace puts each JavaScript file beside its source. The package then has the layout of Pulumi's own, in
// which programs can import paths such as @acme/shop/types/input, and the code finds package.json beside itself.
const compileInPlace = "tsc --outDir . --sourceMap false --declarationMap false"

// packNode makes `npm pack` and `npm publish` compile the SDK, and pack only the result. As Pulumi's generator leaves
// it, they would pack the TypeScript sources and no JavaScript.
func (f Files) packNode() error {
	var npmPackage map[string]any
	if err := json.Unmarshal(f["package.json"], &npmPackage); err != nil {
		return err
	}
	npmPackage["scripts"] = map[string]string{"build": "tsc", "prepack": compileInPlace}
	npmPackage["files"] = []string{"**/*.js", "**/*.d.ts", "!bin"}
	text, err := json.MarshalIndent(npmPackage, "", "    ")
	if err != nil {
		return err
	}
	f["package.json"] = append(text, '\n')
	f[".gitignore"] = append(f[".gitignore"], "*.js\n*.d.ts\n*.tgz\npackage-lock.json\n"...)
	return nil
}

// packPython points pyproject.toml at the package's README. Pulumi's generator names one at the top of the SDK, but
// writes it one folder down, so the published package would have no description.
func (f Files) packPython() {
	project, exists := f["pyproject.toml"]
	if !exists {
		return
	}
	for name := range f {
		if isReadme, _ := path.Match("*/README.md", name); isReadme {
			f["pyproject.toml"] = bytes.Replace(project, []byte(`readme = "README.md"`),
				fmt.Appendf(nil, "readme = %q", name), 1)
		}
	}
}
