// Package plugins puts Trestle's plugin where the Pulumi CLI looks for it, and tells which plugin the CLI will run.
package plugins

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/blang/semver"
)

// The names under which Trestle runs: its own, and those of the two plugins whose place it can take.
const (
	Own    = "trestle"
	Bridge = "terraform-provider"
	AWS    = "aws"
)

// BridgeVersion is the release of Bridge that Trestle stands in for unless it is installed as another.
const BridgeVersion = "1.2.0"

// displacedSuffix ends the name of the plugin that Install moved aside, or of an empty file if there was none.
// That file is the only record that Trestle has taken over a slot.
const displacedSuffix = ".displaced"

// Slot is the place of one version of a plugin in the Pulumi home.
type Slot struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Path    string `json:"path"`
}

func (s Slot) String() string { return s.Name + " " + s.Version }

func binaryName(name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return "pulumi-resource-" + name
}

// pulumiHome finds the folder as the CLI does. That goes by the user's account and ignores $HOME, which is another
// folder in, for one, a GitHub job that runs in a container.
func pulumiHome() (string, error) {
	if dir := os.Getenv("PULUMI_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	account, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("cannot find the Pulumi home; set PULUMI_HOME: %w", err)
	}
	return filepath.Join(account.HomeDir, ".pulumi"), nil
}

// Slots gives the slot of each distinct version of a plugin.
func Slots(name string, versions []string) ([]Slot, error) {
	home, err := pulumiHome()
	if err != nil {
		return nil, err
	}
	var slots []Slot
	for _, text := range versions {
		version, err := semver.ParseTolerant(text)
		if err != nil {
			return nil, fmt.Errorf("%q is not a version of %s", text, name)
		}
		dir := filepath.Join(home, "plugins", "resource-"+name+"-v"+version.String())
		slot := Slot{Name: name, Version: version.String(), Path: filepath.Join(dir, binaryName(name))}
		if !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	return slots, nil
}

// Install fills the slot with the plugin that lies beside the running program.
func (s Slot) Install() error {
	plugin, err := s.readPlugin()
	if err != nil {
		return err
	}
	dir := filepath.Dir(s.Path)
	// Pulumi marks a download that it did not finish, and ignores the folder while the mark is there.
	if mark := dir + ".partial"; exists(mark) {
		if err := errors.Join(os.RemoveAll(dir), os.Remove(mark)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The plugin in the slot may be running, so the new one is written beside it and then renamed.
	staged := s.Path + "." + strconv.Itoa(os.Getpid())
	defer os.Remove(staged)
	if err := os.WriteFile(staged, plugin, 0o755); err != nil {
		return err
	}
	if displaced := s.Path + displacedSuffix; s.Name != Own && !exists(displaced) {
		err = os.Rename(s.Path, displaced)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.WriteFile(displaced, nil, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return os.Rename(staged, s.Path)
}

// readPlugin reads the program that belongs in the slot. One program serves as both Own and Bridge.
func (s Slot) readPlugin() ([]byte, error) {
	name := s.Name
	if name == Bridge {
		name = Own
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil, err
	}
	plugin, err := os.ReadFile(filepath.Join(filepath.Dir(self), binaryName(name)))
	if err != nil {
		return nil, fmt.Errorf("the plugin must lie beside %s: %w", filepath.Base(self), err)
	}
	return plugin, nil
}

// Restore leaves a slot of Bridge or AWS as it was before Install.
func (s Slot) Restore() error {
	displaced, err := os.Lstat(s.Path + displacedSuffix)
	if err != nil {
		return fmt.Errorf("%s was not replaced", s)
	}
	if displaced.Size() == 0 {
		return os.RemoveAll(filepath.Dir(s.Path)) // Pulumi would take an empty folder for an installed plugin.
	}
	return os.Rename(s.Path+displacedSuffix, s.Path)
}

// ReplacedVersions lists the versions of a plugin whose slots Install has filled.
func ReplacedVersions(name string) []string { return versionsWith(name, "*"+displacedSuffix) }

// UnpinnedBridgeVersion returns the version of Bridge that Pulumi runs for a project that pins none. That is the
// newest one that is installed. If none is, any will do, since Pulumi downloads one only if it has none.
func UnpinnedBridgeVersion() string {
	var installed []semver.Version
	for _, text := range versionsWith(Bridge, binaryName(Bridge)) {
		if version, err := semver.Parse(text); err == nil {
			installed = append(installed, version)
		}
	}
	if len(installed) == 0 {
		return BridgeVersion
	}
	return slices.MaxFunc(installed, semver.Version.Compare).String()
}

// versionsWith lists the versions of a plugin whose folders hold a file that matches the pattern.
func versionsWith(name, pattern string) []string {
	prefix := "plugins/resource-" + name + "-v"
	home, err := pulumiHome()
	if err != nil {
		return nil
	}
	versions, _ := fs.Glob(os.DirFS(home), prefix+"*/"+pattern) // The pattern is valid.
	for i, match := range versions {
		versions[i], _, _ = strings.Cut(strings.TrimPrefix(match, prefix), "/")
	}
	return versions
}

// Picked is the program that Pulumi will run for this name and version, or "" if there is none.
func (s Slot) Picked(project Project) string {
	for _, local := range project.local {
		if local.Name == s.Name && (local.Version == "" || strings.TrimPrefix(local.Version, "v") == s.Version) {
			if !filepath.IsAbs(local.Path) {
				local.Path = filepath.Join(project.Dir, local.Path)
			}
			return filepath.Join(local.Path, binaryName(s.Name))
		}
	}
	ignorePath, _ := strconv.ParseBool(os.Getenv("PULUMI_IGNORE_AMBIENT_PLUGINS"))
	if path, err := exec.LookPath(binaryName(s.Name)); err == nil && !ignorePath {
		return path
	}
	if !s.IsFilled() {
		return ""
	}
	return s.Path
}

// IsFilled reports whether the slot holds a whole plugin.
func (s Slot) IsFilled() bool { return exists(s.Path) && !exists(filepath.Dir(s.Path)+".partial") }

// IsTrestle reports whether the program at path is a build of Trestle. It does not run it.
func IsTrestle(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && strings.HasPrefix(info.Path, "github.com/trestle-dev/trestle/")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
