package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// StateFiles names a state and the files that belong to it. Those that are not named are looked for beside the state.
type StateFiles struct {
	State     string // a file, or "-" for Stdin
	Stdin     io.Reader
	Lock      string
	ConfigDir string // the folder of the root module
	Workspace string
	VarFiles  []string
}

// State is a Terraform state as an [Origin].
type State struct {
	file      *statefile.State
	instances []*instance
	left      []string       // what else the state holds, and why it is not adopted
	lock      statefile.Lock // nil if there is no lock file
	configDir string         // the folder of the root module; empty if its .tf files are not known
	workspace string
	varFiles  []string
}

const (
	// workspacesDir holds a folder with the state of each workspace, apart from the default one.
	workspacesDir    = "terraform.tfstate.d"
	defaultWorkspace = "default"
	defaultStateName = "terraform.tfstate"
	maxWorkspaceName = 4 << 10
)

// ReadState reads a state and its lock file, and finds its configuration. Only what the user has named must exist.
func ReadState(files StateFiles) (*State, error) {
	file, err := files.readState()
	if err != nil {
		return nil, err
	}
	s := &State{file: file, varFiles: files.VarFiles}
	s.instances, s.left = instancesOf(file)

	root, workspace, err := rootOf(files.State)
	if err != nil {
		return nil, err
	}
	s.configDir, err = findConfiguration(files.ConfigDir, root)
	if err != nil {
		return nil, err
	}
	s.workspace = cmp.Or(files.Workspace, workspace, selectedWorkspace(cmp.Or(s.configDir, root)))
	s.lock, err = findLock(files.Lock, s.configDir, root)
	return s, err
}

func (s *State) declare(ctx context.Context, a *Adoption) error {
	a.lock = s.lock
	a.left = s.left
	a.types = map[string][]string{}
	for _, in := range s.instances {
		a.types[in.provider.address] = append(a.types[in.provider.address], in.stored.Type)
	}
	a.progress("Reading %s", count(len(s.instances), "resource"))
	return a.declareState(ctx, s)
}

func (f StateFiles) readState() (*statefile.State, error) {
	text := f.Stdin
	if f.State != "-" {
		file, err := os.Open(f.State)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		text = file
	}
	state, err := statefile.Read(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.State, err)
	}
	return state, nil
}

// rootOf returns the folder in which Terraform ran to write a state, and the workspace if the state's path tells it.
// For infra/terraform.tfstate.d/prod/terraform.tfstate those are infra and prod.
func rootOf(state string) (dir, workspace string, _ error) {
	path, err := filepath.Abs(state)
	if err != nil {
		return "", "", err
	}
	dir = filepath.Dir(path)
	switch above := filepath.Dir(dir); {
	case filepath.Base(above) == workspacesDir:
		return filepath.Dir(above), filepath.Base(dir), nil
	case filepath.Base(path) == defaultStateName:
		return dir, defaultWorkspace, nil
	}
	return dir, "", nil
}

// selectedWorkspace returns the workspace of which `tofu state pull` would print the state in this folder.
func selectedWorkspace(dir string) string {
	// Terraform writes this file only when another workspace than the default one is selected.
	selected, _ := disk.ReadText(filepath.Join(dir, ".terraform", "environment"), maxWorkspaceName)
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), defaultWorkspace)
}

// findConfiguration returns the folder that the user has named, or else root if that has a configuration, or else "".
func findConfiguration(named, root string) (string, error) {
	dir := cmp.Or(named, root)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	isConfiguration := func(entry os.DirEntry) bool {
		extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
		return !entry.IsDir() && (extension == ".tf" || extension == ".tofu")
	}
	switch {
	case slices.ContainsFunc(entries, isConfiguration):
		return dir, nil
	case named != "":
		return "", fmt.Errorf("%s has no .tf files", named)
	}
	return "", nil
}

// findLock reads the lock file that the user has named, or else the first that is in one of these folders, if any is.
func findLock(named string, dirs ...string) (statefile.Lock, error) {
	if named != "" {
		return statefile.ReadLock(named)
	}
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		lock, err := statefile.ReadLock(filepath.Join(dir, statefile.LockName))
		if !errors.Is(err, os.ErrNotExist) {
			return lock, err
		}
	}
	return nil, nil
}
