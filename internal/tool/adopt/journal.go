package adopt

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// journalDir is the project's folder that has the journal of each stack.
const journalDir = ".trestle-adopt"

// journal lists what each adoption into a stack did, so that it can be finished or undone. It holds no secret.
type journal struct {
	Runs []*run `json:"runs"`

	dir, file string // the project's folder, and the journal's own path
}

// run is one adoption. Until it is finished, any of what it lists may be yet to do.
type run struct {
	Finished bool `json:"finished"`
	// Time is when the stack says that the resources were created. One that has been replaced since has another.
	Time      time.Time            `json:"time"`
	Resources []pulumiresource.URN `json:"resources"`
	Outputs   []string             `json:"outputs,omitempty"`
	Config    map[string]string    `json:"config"` // a digest for each key; empty until it is set
	Files     []writtenFile        `json:"files,omitempty"`
	// Grows is set if the run was an import that wrote a [growingProgram].
	Grows bool `json:"grows,omitempty"`
	// SharesProgram is set if the program was there already, for another stack.
	SharesProgram bool          `json:"sharesProgram,omitempty"`
	Packages      []string      `json:"packages,omitempty"`
	Manifests     []writtenFile `json:"manifests,omitempty"` // the files that adding the packages may have changed
}

// writtenFile is a file that an adoption created or changed.
type writtenFile struct {
	Name   string  `json:"name"`             // from the project's folder
	Before *string `json:"before,omitempty"` // nil if there was no such file
	Digest string  `json:"digest"`           // of what the adoption left; empty if it left no such file
}

func (p *project) openJournal() (*journal, error) {
	return readJournal(p.dir, filepath.Join(p.dir, journalDir, p.stack+".json"))
}

func readJournal(dir, file string) (*journal, error) {
	j := &journal{dir: dir, file: file}
	text, err := disk.ReadText(file, maxCodeSize)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(text, j) != nil || slices.ContainsFunc(j.Runs, (*run).isDamaged) {
		return nil, fmt.Errorf("%s is damaged: remove it; what it lists can then no longer be undone", file)
	}
	return j, nil
}

// isDamaged reports whether a run lists what no adoption does. Undoing it would change files outside the project.
func (r *run) isDamaged() bool {
	isPath := func(name string) bool { return !filepath.IsLocal(name) || name == "." || filepath.Base(name) != name }
	// With --out a program may be anywhere, but an import overwrites only the project's own.
	restoresOutside := func(f writtenFile) bool { return f.Before != nil && !filepath.IsLocal(f.Name) }
	return r == nil || r.Config == nil || slices.ContainsFunc(r.Packages, isPath) ||
		slices.ContainsFunc(r.Manifests, func(f writtenFile) bool { return isPath(f.Name) }) ||
		slices.ContainsFunc(r.Files, restoresOutside)
}

// last returns the newest run, or nil.
func (j *journal) last() *run {
	if len(j.Runs) == 0 {
		return nil
	}
	return j.Runs[len(j.Runs)-1]
}

// save writes the journal, or removes it once it is empty.
func (j *journal) save() error {
	if len(j.Runs) == 0 {
		err := os.Remove(j.file)
		removeEmptyFolders(j.file, j.dir)
		return err
	}
	text, err := json.MarshalIndent(j, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(j.file), 0o777); err != nil {
		return err
	}
	return disk.Replace(j.file, 0o600, text)
}

// removeEmptyFolders removes the folders above a file that are empty, up to the project's.
func removeEmptyFolders(file, project string) {
	for dir := filepath.Dir(file); len(dir) > len(project); dir = filepath.Dir(dir) {
		if os.Remove(dir) != nil {
			return
		}
	}
}

func (j *journal) path(name string) string { return filepath.Join(j.dir, filepath.FromSlash(name)) }

// digestOf returns the digest of a file, or "" if it cannot be read.
func (j *journal) digestOf(name string) string {
	text, err := readCode(j.path(name))
	if err != nil {
		return ""
	}
	return digest([]byte(text))
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// begin notes in the journal all that an adoption is about to do. If the last one failed, this one continues it.
func (a *Adoption) begin(added *addition) (*journal, error) {
	j, err := a.project.openJournal()
	if err != nil {
		return nil, err
	}
	if last := j.last(); last == nil || last.Finished || last.isIn(a.stack) {
		j.Runs = append(j.Runs, &run{Config: map[string]string{}, SharesProgram: len(a.code.files) == 0})
	}
	r := j.last()
	r.Time = added.time
	r.Grows = a.growing != nil
	r.Outputs = slices.Sorted(maps.Keys(added.outputs))
	r.Resources = nil
	for _, entry := range added.entries {
		r.Resources = append(r.Resources, entry.URN)
	}
	for _, s := range a.settings {
		r.Config[s.key] = ""
	}
	for _, file := range a.code.files {
		name, err := filepath.Rel(j.dir, file.Name)
		if err != nil {
			return nil, err
		}
		name = filepath.ToSlash(name)
		// If a failed try has listed the file, what was there before that try is what an undo must bring back.
		i := slices.IndexFunc(r.Files, func(earlier writtenFile) bool { return earlier.Name == name })
		if i < 0 {
			i = len(r.Files)
			r.Files = append(r.Files, writtenFile{Name: name, Before: a.growing.replaced(file.Name)})
		}
		r.Files[i].Digest = digest([]byte(file.Code))
	}
	for _, p := range a.packages {
		if p.add != nil && !slices.Contains(r.Packages, p.name) {
			r.Packages = append(r.Packages, p.name)
		}
	}
	if len(r.Packages) > 0 && r.Manifests == nil {
		r.Manifests, err = j.snapshot(append([]string{filepath.Base(a.project.file)}, a.project.language.manifests...))
		if err != nil {
			return nil, err
		}
	}
	return j, j.save()
}

// isIn reports whether a stack holds what a run added. The run may have been stopped just before it could note that.
func (r *run) isIn(d *deployment) bool {
	isThere := func(urn pulumiresource.URN) bool { return r.made(d.byURN[urn], "created") }
	return slices.ContainsFunc(r.Resources, isThere)
}

// made reports whether a time in an exported resource, "created" or "modified", is that of this run.
func (r *run) made(entry prop.Map, key string) bool {
	when, err := time.Parse(time.RFC3339Nano, prop.As[string](entry[key]))
	return err == nil && when.Equal(r.Time)
}

// snapshot returns the files as they are now.
func (j *journal) snapshot(names []string) (files []writtenFile, _ error) {
	for _, name := range names {
		file := writtenFile{Name: name, Digest: j.digestOf(name)}
		content, err := os.ReadFile(j.path(name))
		switch {
		case err == nil:
			file.Before = new(string(content))
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
