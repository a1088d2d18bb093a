package adopt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// project is the Pulumi project and its selected stack.
type project struct {
	*workspace.Project
	dir, stack string
	language   language
	config     map[string]configValue // by full key, such as aws:region
}

// configValue is an entry in the output of `pulumi config --json`.
type configValue struct {
	Value  string
	Secret bool
}

// language says how a runtime's programs are written and found.
type language struct {
	name       program.Language
	extensions []string // of the files that may hold a program
}

// languages is keyed by the runtime's name in Pulumi.yaml.
var languages = map[string]language{
	"yaml":   {program.YAML, nil},
	"nodejs": {program.TypeScript, []string{".ts", ".js", ".mjs", ".cjs"}},
	"python": {program.Python, []string{".py"}},
	"go":     {program.Go, []string{".go"}},
}

func openProject(ctx context.Context) (*project, error) {
	file, err := workspace.DetectProjectPath()
	if err != nil {
		return nil, fmt.Errorf("run this in a Pulumi project: %w", err)
	}
	loaded, err := workspace.LoadProject(file)
	if err != nil {
		return nil, err
	}
	runtime := loaded.Runtime.Name()
	language, known := languages[runtime]
	if !known {
		return nil, fmt.Errorf(
			"the project's runtime is %q, and programs can be written only for yaml, nodejs, python and go", runtime)
	}
	p := &project{Project: loaded, dir: filepath.Dir(file), language: language}

	name, err := cli.Run(ctx, p.dir, nil, "stack", "--show-name")
	if err != nil {
		return nil, err
	}
	// The name may be in full, as in acme/shop/dev, but a URN has only its last part.
	p.stack = strings.TrimSpace(string(name[bytes.LastIndexByte(name, '/')+1:]))

	config, err := cli.Run(ctx, p.dir, nil, "config", "--json", "--show-secrets")
	if err != nil {
		return nil, err
	}
	return p, json.Unmarshal(config, &p.config)
}

// settings returns the stack's config in these namespaces. A later one wins: aws-west:region over aws:region.
func (p *project) settings(namespaces ...string) prop.Map {
	settings := prop.Map{}
	for _, namespace := range namespaces {
		for key, entry := range p.config {
			name, found := strings.CutPrefix(key, namespace+":")
			if found && entry.Secret {
				settings[name] = prop.MakeSecret(entry.Value)
			} else if found {
				settings[name] = entry.Value
			}
		}
	}
	return settings
}

// chooseFile returns the file for the code, and whether Pulumi will run it from there. That is out if the user has
// named one, or else the project's main file, unless the project has a program already.
func (p *project) chooseFile(out, code string) (file string, runs bool, _ error) {
	hasProgram, err := p.hasProgram()
	if err != nil {
		return "", false, err
	}
	mainName := p.language.name.MainFile()
	main := filepath.Join(p.dir, mainName)
	switch {
	case out != "":
		file, err = filepath.Abs(out)
		if err != nil {
			return "", false, err
		}
	case hasProgram && !hasContent(main, code):
		file = filepath.Join(p.dir, "adopted", mainName)
	default:
		file = main
	}
	if _, err := os.Lstat(file); !errors.Is(err, os.ErrNotExist) && !hasContent(file, code) {
		return "", false, fmt.Errorf("%s is in the way: move it, or name another file with --out", file)
	}
	return file, file == main, nil
}

func (p *project) hasProgram() (bool, error) {
	entries, err := os.ReadDir(p.dir)
	if err != nil {
		return false, err
	}
	hasFile := slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return strings.HasPrefix(e.Name(), "Main.") || slices.Contains(p.language.extensions, filepath.Ext(e.Name()))
	})
	// A YAML program may be in Pulumi.yaml itself, and Pulumi would run a new Main.yaml in its place.
	isInline := slices.ContainsFunc([]string{"resources", "variables", "outputs"}, func(key string) bool {
		return p.AdditionalKeys[key] != nil
	})
	return hasFile || isInline || p.Main != "", nil
}

func hasContent(file, content string) bool {
	present, err := os.ReadFile(file)
	return err == nil && string(present) == content
}

// createOnce writes a new file, unless an earlier run has written it.
func createOnce(file, content string) error {
	if hasContent(file, content) {
		return nil
	}
	return disk.Create(file, []byte(content))
}
