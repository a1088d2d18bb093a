package adopt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// project is the Pulumi project and its selected stack. Whatever is secret goes to the CLI on standard input.
type project struct {
	*workspace.Project
	dir, stack string
	language   language
	config     map[string]struct {
		Value  string
		Secret bool
	}
}

// language is how a runtime's programs are written and found.
type language struct {
	name, main string
	extensions []string // of the files that may hold a program
}

var languages = map[string]language{
	"yaml":   {"yaml", "Main.yaml", nil},
	"nodejs": {"typescript", "index.ts", []string{".ts", ".js", ".mjs", ".cjs"}},
	"python": {"python", "__main__.py", []string{".py"}},
	"go":     {"go", "main.go", []string{".go"}},
}

func openProject(ctx context.Context) (*project, error) {
	file, err := workspace.DetectProjectPath()
	if err != nil {
		return nil, fmt.Errorf("run this in a Pulumi project: %w", err)
	}
	p := &project{dir: filepath.Dir(file)}
	if p.Project, err = workspace.LoadProject(file); err != nil {
		return nil, err
	}
	if p.language = languages[p.Runtime.Name()]; p.language.name == "" {
		return nil, fmt.Errorf("the project's runtime is %q, and programs can be written only for yaml, nodejs, python and go", p.Runtime.Name())
	}
	name, err := pulumi(ctx, p.dir, nil, "stack", "--show-name")
	if err != nil {
		return nil, err
	}
	p.stack = strings.TrimSpace(string(name[bytes.LastIndexByte(name, '/')+1:]))
	config, err := pulumi(ctx, p.dir, nil, "config", "--json", "--show-secrets")
	if err != nil {
		return nil, err
	}
	return p, json.Unmarshal(config, &p.config)
}

func pulumi(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	cli := exec.CommandContext(ctx, "pulumi", append([]string{"--non-interactive"}, args...)...)
	var stderr bytes.Buffer
	cli.Dir, cli.Stdin, cli.Stderr = dir, bytes.NewReader(stdin), &stderr
	out, err := cli.Output()
	if err != nil {
		return nil, fmt.Errorf("`pulumi %s` failed: %s", strings.Join(args, " "), cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}

// settings returns the stack's config in these namespaces, the later over the earlier.
func (p *project) settings(namespaces ...string) prop.Map {
	settings := prop.Map{}
	for _, namespace := range namespaces {
		for key, entry := range p.config {
			if name, found := strings.CutPrefix(key, namespace+":"); found && entry.Secret {
				settings[name] = prop.Hide(entry.Value)
			} else if found {
				settings[name] = entry.Value
			}
		}
	}
	return settings
}

// place returns the file for a program, and whether Pulumi will run it from there.
func (p *project) place(out string, program []byte) (file string, runs bool, _ error) {
	entries, err := os.ReadDir(p.dir)
	if err != nil {
		return "", false, err
	}
	main := filepath.Join(p.dir, p.language.main)
	taken := p.Main != "" || slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return strings.HasPrefix(e.Name(), "Main.") || slices.Contains(p.language.extensions, filepath.Ext(e.Name()))
	})
	// A YAML program may be in the project file, where a Main.yaml would hide it.
	taken = taken || cmp.Or(p.AdditionalKeys["resources"] != nil, p.AdditionalKeys["variables"] != nil, p.AdditionalKeys["outputs"] != nil)
	if file = main; taken && !holds(main, program) {
		file = filepath.Join(p.dir, "adopted", p.language.main)
	}
	if out != "" {
		if file, err = filepath.Abs(out); err != nil {
			return "", false, err
		}
	}
	if _, err := os.Lstat(file); !errors.Is(err, os.ErrNotExist) && !holds(file, program) {
		return "", false, fmt.Errorf("%s is in the way: move it, or name another file with --out", file)
	}
	return file, file == main, nil
}

func holds(file string, content []byte) bool {
	present, err := os.ReadFile(file)
	return err == nil && bytes.Equal(present, content)
}

// create writes a file that is not there, unless an earlier run has.
func create(file string, content []byte) error {
	if holds(file, content) {
		return nil
	}
	return disk.Create(file, content)
}
