package adopt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
)

// Undo is the plan for taking back the last adoption into a stack. It only has the stack forget the objects, and never
// talks to a provider. Preparing it changes nothing.
type Undo struct {
	project *project
	stack   *deployment
	journal *journal
	run     *run

	removed  map[pulumiresource.URN]bool
	objects  int // how many of the removed entries are not providers or the stack itself
	keys     []string
	files    []writtenFile
	packages []string

	obstacles []string // what must be put right first
	notes     []string // what stays, or has changed since
}

// PrepareUndo works out how to take back the last adoption into the selected stack, finished or not.
func PrepareUndo(ctx context.Context) (_ *Undo, err error) {
	u := &Undo{removed: map[pulumiresource.URN]bool{}}
	u.project, err = openProject(ctx)
	if err != nil {
		return nil, err
	}
	u.journal, err = u.project.openJournal()
	if err != nil {
		return nil, err
	}
	u.run = u.journal.last()
	if u.run == nil {
		return nil, fmt.Errorf("there is no adoption into stack %s to undo: %s lists none", u.project.stack, journalDir)
	}
	u.stack, err = u.project.open(ctx)
	if err != nil {
		return nil, err
	}
	u.chooseResources()
	if err := errors.Join(u.chooseKeys(), u.chooseFiles()); err != nil {
		return nil, err
	}
	if len(u.obstacles) > 0 {
		return nil, errors.New("too much has changed since the adoption, and nothing was undone:\n" +
			strings.TrimSuffix(indented(limited(u.obstacles)), "\n"))
	}
	return u, nil
}

// isObject reports whether an entry of the stack is a resource, and not a provider or the stack itself.
func isObject(urn pulumiresource.URN) bool { return !strings.HasPrefix(string(urn.Type()), "pulumi:") }

func (u *Undo) chooseResources() {
	var gone, updated []string
	for _, urn := range u.run.Resources {
		entry := u.stack.byURN[urn]
		switch {
		case !urn.IsValid():
		case !isObject(urn):
			u.removed[urn] = entry != nil
		case entry == nil:
			gone = append(gone, urn.Name())
		case !u.run.made(entry, "created"):
			u.refuse("%s has been replaced, and only this stack knows the new object: "+
				"import that into Terraform's state, and drop it with `pulumi state delete '%s'`", urn.Name(), urn)
		default:
			u.removed[urn] = true
			u.objects++
			if !u.run.made(entry, "modified") {
				updated = append(updated, urn.Name())
			}
		}
	}
	u.keepWhatOthersNeed()
	if len(gone) > 0 && u.run.Finished {
		u.note("no longer in the stack, and perhaps deleted: %s", strings.Join(limited(gone), ", "))
	}
	if len(updated) > 0 {
		u.note("updated or refreshed, so read `tofu plan` before you apply: %s", strings.Join(limited(updated), ", "))
	}
}

// keepWhatOthersNeed keeps the providers that other resources have come to use. It refuses if one uses an object.
func (u *Undo) keepWhatOthersNeed() {
	// An entry comes after all that it needs, so going backwards also finds what a provider that is kept needs.
	for _, entry := range slices.Backward(u.stack.entries) {
		if u.removed[urnOf(entry)] {
			continue
		}
		for _, needed := range needsOf(prop.As[prop.Map](entry)) {
			switch {
			case !u.removed[needed]:
			case isObject(needed):
				u.refuse("%s has come to depend on %s", urnOf(entry).Name(), needed.Name())
			default:
				u.removed[needed] = false
			}
		}
	}
}

// needsOf returns the entries that an exported resource names.
func needsOf(entry prop.Map) (urns []pulumiresource.URN) {
	names := []any{entry["parent"], entry["deletedWith"], string(providerOf(entry))}
	names = slices.Concat(names, prop.As[[]any](entry["dependencies"]), prop.As[[]any](entry["replaceWith"]))
	for _, name := range names {
		urns = append(urns, pulumiresource.URN(prop.As[string](name)))
	}
	return urns
}

// providerOf returns the provider of an exported resource, or "" if it has none.
func providerOf(entry any) pulumiresource.URN {
	reference := prop.As[string](prop.Get(entry, "provider")) // URN::id
	return pulumiresource.URN(reference[:max(0, strings.LastIndex(reference, "::"))])
}

func (u *Undo) chooseKeys() error {
	digests, err := u.project.configDigests()
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(u.run.Config)) {
		_, isSet := u.project.config[key]
		switch written := u.run.Config[key]; {
		case !isSet:
		case written != "" && written != digests[key]:
			u.note("the config key %s has been changed, and stays", key)
		default:
			u.keys = append(u.keys, key)
		}
	}
	return nil
}

// chooseFiles chooses the program's files and the packages, as far as no other stack has come to need them.
func (u *Undo) chooseFiles() error {
	others, err := u.otherRuns()
	if err != nil {
		return err
	}
	isShared := slices.ContainsFunc(others, func(r *run) bool { return r.SharesProgram && r.Time.After(u.run.Time) })
	if isShared || u.run.SharesProgram {
		u.note("the program stays for the other stacks, so `pulumi up` on this one would create all its objects again")
	}
	if isShared {
		return nil
	}
	for _, file := range u.run.Files {
		if file.Before != nil && hasContent(u.journal.path(file.Name), *file.Before) {
			continue // The run failed before it got to this file.
		}
		switch u.journal.digestOf(file.Name) {
		case "": // It is gone already.
		case file.Digest:
			u.files = append(u.files, file)
		default:
			u.refuse("%s has been edited: move it out of the project", file.Name)
		}
	}
	isMain := func(file writtenFile) bool { return file.Name == u.project.language.name.MainFile() }
	if u.objects > 0 && !u.run.SharesProgram && !slices.ContainsFunc(u.files, isMain) {
		u.note("if the adopted code is in your own program now, take it out, or `pulumi up` creates the objects again")
	}
	if len(u.run.Packages) == 0 {
		return nil
	}
	if reason := u.whyPackagesStay(others); reason != "" {
		u.note("the packages %s stay, since %s", strings.Join(u.run.Packages, ", "), reason)
		return nil
	}
	u.packages = u.run.Packages
	return nil
}

func (u *Undo) whyPackagesStay(others []*run) string {
	if slices.ContainsFunc(others, func(r *run) bool { return r.Time.After(u.run.Time) }) {
		return "another stack has adopted resources since"
	}
	for _, entry := range u.stack.entries {
		urn := urnOf(entry)
		if !u.removed[urn] && u.usesPackages(entry) {
			return urn.Name() + " uses them"
		}
	}
	for _, manifest := range u.run.Manifests {
		if u.journal.digestOf(manifest.Name) != manifest.Digest {
			return manifest.Name + " has been edited"
		}
	}
	return ""
}

// usesPackages reports whether a resource is of a package that the adoption added.
// The name does not settle that, since the resource's provider may be another plugin with a package of the same name.
func (u *Undo) usesPackages(entry any) bool {
	if !slices.Contains(u.run.Packages, string(urnOf(entry).Type().Package())) {
		return false
	}
	provider := u.stack.byURN[providerOf(entry)]
	return provider != nil && pluginOfProvider(provider) == plugins.Own
}

// otherRuns returns the adoptions into the project's other stacks.
func (u *Undo) otherRuns() (runs []*run, _ error) {
	dir := filepath.Dir(u.journal.file)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		file := filepath.Join(dir, entry.Name())
		if file == u.journal.file || filepath.Ext(file) != ".json" {
			continue
		}
		other, err := readJournal(u.journal.dir, file)
		if err != nil {
			return nil, err
		}
		runs = append(runs, other.Runs...)
	}
	return runs, nil
}

func (u *Undo) refuse(format string, args ...any) {
	u.obstacles = append(u.obstacles, fmt.Sprintf(format, args...))
}

func (u *Undo) note(format string, args ...any) {
	u.notes = append(u.notes, fmt.Sprintf(format, args...))
}

// Describe tells the user what has changed since the adoption, and what Apply would do.
func (u *Undo) Describe(w io.Writer) {
	if len(u.notes) > 0 {
		fmt.Fprint(w, "Since the adoption:\n", indented(u.notes), "\n")
	}
	resources := count(u.objects, "resource")
	steps := []string{"have stack " + u.project.stack + " forget " + resources + ", and leave the objects as they are"}
	if slices.ContainsFunc(u.files, func(file writtenFile) bool { return file.Before != nil }) {
		steps = append(steps, "put the program back as it was before")
	} else if len(u.files) > 0 {
		steps = append(steps, "remove the program's "+count(len(u.files), "file"))
	}
	if len(u.keys) > 0 {
		steps = append(steps, "remove "+count(len(u.keys), "config key"))
	}
	if len(u.packages) > 0 {
		steps = append(steps, "remove the packages "+strings.Join(u.packages, ", "))
	}
	fmt.Fprint(w, "This will:\n", indented(steps))
}

// Apply takes the adoption back. If it fails it can be run again. The stack goes first: were the program gone while
// the stack still held the resources, the next update would delete the objects.
func (u *Undo) Apply(ctx context.Context) error {
	if err := u.forgetResources(ctx); err != nil {
		return err
	}
	for _, file := range u.files {
		if err := u.restore(file); err != nil {
			return err
		}
	}
	if len(u.keys) > 0 {
		args := append([]string{"config", "rm-all", "--stack", u.project.fullStack, "--"}, u.keys...)
		if _, err := cli.Run(ctx, u.project.dir, nil, args...); err != nil {
			return err
		}
	}
	if err := u.removePackages(); err != nil {
		return err
	}
	u.journal.Runs = u.journal.Runs[:len(u.journal.Runs)-1]
	return u.journal.save()
}

func (u *Undo) forgetResources(ctx context.Context) error {
	var kept []any
	for _, entry := range u.stack.entries {
		switch urn := urnOf(entry); {
		case u.removed[urn]:
		case urn == u.project.rootURN() && u.objects > 0:
			outputs := maps.Clone(prop.As[prop.Map](prop.Get(entry, "outputs")))
			maps.DeleteFunc(outputs, func(name string, _ any) bool { return slices.Contains(u.run.Outputs, name) })
			kept = append(kept, withOutputs(entry, outputs))
		default:
			kept = append(kept, entry)
		}
	}
	if len(kept) == len(u.stack.entries) {
		return nil
	}
	if err := u.project.replace(ctx, u.stack, kept); err != nil {
		return err
	}
	return u.project.checkNotOverwritten(ctx, u.stack)
}

func (u *Undo) removePackages() error {
	if len(u.packages) == 0 {
		return nil
	}
	for _, name := range u.packages {
		sdk := filepath.Join(u.project.dir, "sdks", name)
		if err := os.RemoveAll(sdk); err != nil {
			return err
		}
		removeEmptyFolders(sdk, u.project.dir)
	}
	for _, manifest := range u.run.Manifests {
		if err := u.restore(manifest); err != nil {
			return err
		}
	}
	return nil
}

// restore leaves a file as it was before the adoption.
func (u *Undo) restore(file writtenFile) error {
	path := u.journal.path(file.Name)
	if file.Before != nil {
		return os.WriteFile(path, []byte(*file.Before), 0o666)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	removeEmptyFolders(path, u.project.dir)
	return nil
}
