package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// project is the Pulumi project and its selected stack.
type project struct {
	*workspace.Project
	dir, file string // of Pulumi.yaml
	stack     string // as in a URN
	fullStack string // as the CLI takes it, such as acme/shop/dev
	language  language
	config    map[string]configValue // by full key, such as aws:region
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
	manifests  []string // the files that `pulumi install` may change, apart from Pulumi.yaml
}

// languages is keyed by the runtime's name in Pulumi.yaml.
var languages = map[string]language{
	"yaml": {name: program.YAML},
	"nodejs": {
		name:       program.TypeScript,
		extensions: []string{".ts", ".js", ".mjs", ".cjs"},
		manifests:  []string{"package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"},
	},
	"python": {
		name:       program.Python,
		extensions: []string{".py"},
		manifests:  []string{"requirements.txt", "pyproject.toml", "poetry.lock", "uv.lock"},
	},
	"go": {name: program.Go, extensions: []string{".go"}, manifests: []string{"go.mod", "go.sum"}},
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
	p := &project{Project: loaded, dir: filepath.Dir(file), file: file, language: language}

	name, err := cli.Run(ctx, p.dir, nil, "stack", "--show-name")
	if err != nil {
		return nil, err
	}
	p.fullStack = strings.TrimSpace(string(name))
	p.stack = path.Base(p.fullStack)

	config, err := cli.Run(ctx, p.dir, nil, "config", "--json", "--show-secrets", "--stack", p.fullStack)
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
