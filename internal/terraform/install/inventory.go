package install

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
)

// CacheEntry is something in Trestle's own cache that can be removed by itself.
type CacheEntry struct {
	Kind     string    `json:"kind"` // "provider", "schema" or "checksum"
	Name     string    `json:"name"`
	Version  string    `json:"version,omitempty"`
	Size     int64     `json:"size"`
	LastUsed time.Time `json:"lastUsed"`
	Path     string    `json:"path"`
}

// ListCache lists Trestle's own cache, but not those that it shares with other programs.
func ListCache() ([]CacheEntry, error) {
	root, err := CacheDir()
	if err != nil {
		return nil, err
	}
	entries := []CacheEntry{}
	for _, glob := range []string{providersFolder + "/*/*/*/*", schemasFolder + "/*", checksumsFolder + "/*"} {
		matches, err := fs.Glob(os.DirFS(root), glob)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			parts := strings.Split(match, "/")
			e := CacheEntry{Kind: strings.TrimSuffix(parts[0], "s"), Name: parts[1], Path: filepath.Join(root, match)}
			if parts[0] == providersFolder {
				host := strings.ReplaceAll(parts[1], "_", ":")
				e.Name = host + "/" + parts[2] + "/" + parts[3]
				e.Version = parts[4]
			}
			e.measure()
			if !e.LastUsed.IsZero() {
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}

// measure sets Size and LastUsed. It skips files that it cannot read, as another process may be changing the cache.
func (e *CacheEntry) measure() {
	_ = filepath.Walk(e.Path, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && filepath.Ext(path) != ".lock" {
			e.Size += info.Size()
			if info.ModTime().After(e.LastUsed) {
				e.LastUsed = info.ModTime()
			}
		}
		return nil
	})
}

// Remove deletes the entry, after any install into it has ended.
func (e CacheEntry) Remove() error {
	if e.Version == "" {
		return os.RemoveAll(e.Path)
	}
	unlock, err := lockPackage(context.Background(), filepath.Join(e.Path, platform))
	if err != nil {
		return err
	}
	defer unlock()
	for _, name := range namesIn(e.Path) {
		if filepath.Ext(name) == ".lock" {
			// If this file were deleted, one waiting process would lock it while the next one locked a new file.
			continue
		}
		if err := os.RemoveAll(filepath.Join(e.Path, name)); err != nil {
			return err
		}
	}
	return nil
}

// Setup describes how providers are installed on this machine. It holds no secret.
type Setup struct {
	Files       []string `json:"files"`       // the CLI config files that were read
	Methods     []string `json:"methods"`     // in the order in which they are tried
	Credentials []string `json:"credentials"` // the hosts that have a token, and the helper
	Caches      []string `json:"caches"`      // downloads go to the first
}

// Describe reads the CLI config and the environment as Resolve does.
func Describe(warn func(string)) (Setup, error) {
	c, err := loadConfig(warn)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Files: append([]string{}, c.files...), Credentials: []string{}}
	for addr, dir := range c.overrides {
		setup.Methods = append(setup.Methods, fmt.Sprintf("dev_overrides %s = %s", addr, dir))
	}
	slices.Sort(setup.Methods)
	for _, m := range c.methods {
		setup.Methods = append(setup.Methods, m.String())
		if m.path != "" && len(existing(m.path)) == 0 {
			warn("the filesystem_mirror " + m.path + " does not exist")
		}
	}
	maps.Copy(c.tokens, environmentTokens())
	for _, host := range slices.Sorted(maps.Keys(c.tokens)) {
		setup.Credentials = append(setup.Credentials, host.ForDisplay())
	}
	if c.helper != nil {
		setup.Credentials = append(setup.Credentials, "helper "+c.helper[0])
	}
	for _, cache := range c.caches {
		setup.Caches = append(setup.Caches, cache.root)
	}
	return setup, nil
}

func (m method) String() string {
	text := strings.TrimSpace(m.kind + " " + m.path)
	if m.url != nil {
		text += " " + fetch.Display(m.url)
	}
	for _, p := range m.include {
		text += " +" + strings.Join(p[:], "/")
	}
	for _, p := range m.exclude {
		text += " -" + strings.Join(p[:], "/")
	}
	return text
}
