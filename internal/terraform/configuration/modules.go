package configuration

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/trestle-dev/trestle/internal/disk"
)

const (
	// maxCallDepth stops a module that calls itself.
	maxCallDepth = 50
	// maxCalls stops modules that each call the next one twice, which 30 small files can do a billion times.
	maxCalls = 20_000
)

// call is a module as one module block calls it, or the root module.
type call struct {
	module   *module
	dir      string           // as path.module gives it: from the root module's folder
	block    *hclsyntax.Block // in the calling module; nil for the root
	children map[string]*call
}

// loader reads the folder of each module once.
type loader struct {
	rootDir string
	fetched map[string]string // the folders that `init` has recorded, by keys such as net.subnets
	modules map[string]*module
	calls   int
	around  *structure
}

func loadModules(options Options, around *structure) (*call, error) {
	l := &loader{rootDir: options.Dir, modules: map[string]*module{}, around: around}
	dataDir := cmp.Or(getenv(options.Environ, "TF_DATA_DIR"), ".terraform")
	if err := l.readManifest(inDir(options.Dir, filepath.Join(dataDir, "modules", "modules.json"))); err != nil {
		return nil, err
	}
	return l.load(".", nil, nil)
}

// inDir resolves a path as a process in that folder would.
func inDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func getenv(environ []string, name string) (value string) {
	for _, entry := range environ {
		if rest, found := strings.CutPrefix(entry, name+"="); found {
			value = rest
		}
	}
	return value
}

func (l *loader) readManifest(path string) error {
	text, err := disk.ReadText(path, maxFileSize)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if err := json.Unmarshal(text, &manifest); err != nil {
		return fmt.Errorf("%s is damaged; `tofu init` writes it again: %w", path, err)
	}
	l.fetched = map[string]string{}
	for _, entry := range manifest.Modules {
		l.fetched[entry.Key] = filepath.FromSlash(entry.Dir)
	}
	return nil
}

// load reads a module and those that it calls. The names are those of the module blocks that lead to it.
func (l *loader) load(dir string, block *hclsyntax.Block, names []string) (*call, error) {
	if l.modules[dir] == nil {
		m, err := readModule(inDir(l.rootDir, dir), l.around)
		if err != nil {
			return nil, err
		}
		l.modules[dir] = m
	}
	c := &call{module: l.modules[dir], dir: dir, block: block, children: map[string]*call{}}
	for _, name := range slices.Sorted(maps.Keys(c.module.calls)) {
		childBlock := c.module.calls[name]
		childNames := append(slices.Clip(names), name)
		childDir, err := l.locate(dir, childBlock, childNames)
		if err != nil {
			return nil, err
		}
		c.children[name], err = l.load(childDir, childBlock, childNames)
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// locate returns the folder of the module that a block in callerDir calls.
func (l *loader) locate(callerDir string, block *hclsyntax.Block, names []string) (string, error) {
	l.calls++
	switch {
	case len(names) > maxCallDepth:
		return "", errorAt(block.TypeRange, "modules call each other more than %d levels deep", maxCallDepth)
	case l.calls > maxCalls:
		return "", errorAt(block.TypeRange, "the configuration has more than %d module calls", maxCalls)
	}
	source := strings.ReplaceAll(constantText(block.Body, "source"), `\`, "/")
	dir := l.fetched[strings.Join(names, ".")]
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		dir = filepath.Join(callerDir, source)
	}
	if info, err := os.Stat(inDir(l.rootDir, dir)); dir == "" || err != nil || !info.IsDir() {
		return "", errorAt(block.TypeRange, "the files of module %q are not there: run `tofu init` in %s",
			block.Labels[0], l.rootDir)
	}
	return dir, nil
}
