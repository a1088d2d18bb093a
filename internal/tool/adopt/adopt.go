// Package adopt takes what a Terraform state holds into a Pulumi stack, and writes a program that leaves it as it is.
// It works from the state and asks the cloud for nothing, so it can also take resources that have no import.
package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Options say what to adopt. The project is the one that the working directory is in.
type Options struct {
	State    string // a file, or "-" for Stdin
	Stdin    io.Reader
	LockFile string // optional
	Out      string // the program's file; optional
	Plugin   spec.Plugin
	Host     source.Host
}

// Adoption is the plan for taking over one state. Preparing it changes nothing but the cache of providers.
type Adoption struct {
	Options
	project *project
	lock    statefile.Lock // nil if there is no lock file

	packages  []*pkg
	providers []*provider
	resources []*resource // each after those that it depends on
	missing   []*resource // those that the stack does not hold yet
	left      []string    // what is not adopted, and why

	program program.Program
	secrets []secret // to be set in the stack's config
	code    string   // the program in the project's language
	file    string   // where the code goes
	runs    bool     // Pulumi runs that file.

	running          []*source.Source
	byAddress        map[string]*pkg
	byConfig         map[providerConfig]*provider
	byBlock          map[string][]*resource
	outputs          map[string][]output // that other resources may refer to, by their value
	madeSecrets      map[string][]any    // the secret outputs that providers computed, by block
	takenNames       map[string]bool     // a token and a resource's name, joined
	takenIdentifiers map[string]bool     // the program's identifiers, in lower case
}

func newAdoption(options Options) *Adoption {
	return &Adoption{
		Options:          options,
		byAddress:        map[string]*pkg{},
		byConfig:         map[providerConfig]*provider{},
		byBlock:          map[string][]*resource{},
		outputs:          map[string][]output{},
		madeSecrets:      map[string][]any{},
		takenNames:       map[string]bool{},
		takenIdentifiers: map[string]bool{},
	}
}

// Prepare works out an adoption.
func Prepare(ctx context.Context, options Options) (*Adoption, error) {
	a := newAdoption(options)
	defer func() {
		for _, src := range a.running {
			src.Close()
		}
	}()
	instances, err := a.readFiles()
	if err != nil {
		return nil, err
	}
	a.project, err = openProject(ctx)
	if err != nil {
		return nil, err
	}
	stack, err := a.project.export(ctx)
	if err != nil {
		return nil, err
	}
	for _, in := range inOrder(instances) {
		if err := a.take(ctx, in); err != nil {
			return nil, err
		}
	}
	a.missing, err = a.missingFrom(stack)
	if err != nil || a.IsDone() {
		return a, err
	}
	a.code, err = a.generate(ctx)
	if err != nil {
		return nil, fmt.Errorf("writing the program: %w", err)
	}
	a.file, a.runs, err = a.project.chooseFile(a.Out, a.code)
	return a, err
}

// readFiles reads the state and its lock file. The lock file may be missing, unless the user has named it.
func (a *Adoption) readFiles() (instances []*instance, err error) {
	state := a.Stdin
	if a.State != "-" {
		file, err := os.Open(a.State)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		state = file
	}
	instances, a.left, err = readState(state)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.State, err)
	}
	a.lock, err = statefile.ReadLock(cmp.Or(a.LockFile, filepath.Join(filepath.Dir(a.State), statefile.LockName)))
	if errors.Is(err, os.ErrNotExist) && a.LockFile == "" {
		return instances, nil
	}
	return instances, err
}

// take turns an instance into a resource. The instances that it depends on must have been taken already.
func (a *Adoption) take(ctx context.Context, in *instance) (err error) {
	r := &resource{instance: in, position: len(a.resources)}
	r.provider, err = a.provider(ctx, in.provider)
	if err != nil {
		return err
	}
	in.stored.Wanted = func(v tf.Value) bool { return a.refers(in, v) }
	// A password that another resource made must stay secret here, and older states do not mark it as sensitive.
	for _, block := range in.dependsOn {
		in.stored.Secrets = append(in.stored.Secrets, a.madeSecrets[block]...)
	}
	r.member, err = r.provider.pkg.Package.Resource(in.stored.Type)
	if err == nil {
		r.Adopted, err = r.provider.Adopt(ctx, r.member.Token, in.stored)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.address, err)
	}
	token := r.member.Token
	r.name = mapping.Unused(strings.Join(in.words, "-"), func(name string) bool { return a.takenNames[token+name] })
	a.takenNames[token+r.name] = true
	r.identifier = a.identifier(spec.ParseToken(token).Name, r.name)
	r.provider.pkg.used[in.stored.Type] = true
	a.declareResource(r)
	a.recordOutputs(r)
	a.resources = append(a.resources, r)
	a.byBlock[in.block] = append(a.byBlock[in.block], r)
	return nil
}

// IsDone reports whether the stack holds all of the state already.
func (a *Adoption) IsDone() bool { return len(a.missing) == 0 }

// Describe tells the user what Apply would do, and what it would not.
func (a *Adoption) Describe(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(w, "%s:\n  %s\n\n", title, strings.Join(lines, "\n  "))
		}
	}
	var resources, packages, keys, flaws []string
	for _, r := range a.missing {
		resources = append(resources, r.address+"\t"+r.member.Token+"\t"+r.name)
		if r.stored.Tainted {
			flaws = append(flaws, r.address+": it is tainted, so the next update will replace it")
		}
		for _, flaw := range r.Flaws {
			flaws = append(flaws, r.address+": "+flaw)
		}
	}
	for _, p := range a.packages {
		if p.add != nil {
			packages = append(packages, p.name+"\t"+strings.Join(p.add, " "))
		}
	}
	for _, s := range a.secrets {
		keys = append(keys, s.key)
	}
	if a.IsDone() {
		section("Not brought", a.left)
		fmt.Fprintf(w, "There is nothing to adopt that stack %s does not hold.\n", a.project.stack)
		return
	}
	section("Resources to take into stack "+a.project.stack, resources)
	section("Packages to add", packages)
	section("Secrets to set in the stack's config", keys)
	const filledIn = "inputs that a provider can also fill in by itself: " +
		"the objects keep their values, but the program may not name them"
	section("Not brought", append(a.left, filledIn))
	section("To look at afterwards", flaws)
	fmt.Fprintln(w, "The program goes to", a.file)
	if !a.runs {
		fmt.Fprintln(w, "Pulumi does not run that file: merge it into your program. "+
			"Until then the resources are protected from deletion.")
	}
}

// Apply carries out the adoption. If it fails it can be run again: each step skips what an earlier run has done, and
// the stack's resources change last.
func (a *Adoption) Apply(ctx context.Context) error {
	dir := a.project.dir
	for _, p := range a.packages {
		if p.add == nil {
			continue
		}
		args := append([]string{"package", "add", a.Plugin.Name + "@" + a.Plugin.Version, "--"}, p.add...)
		if _, err := cli.Run(ctx, dir, nil, args...); err != nil {
			return err
		}
	}
	for _, s := range a.secrets {
		if _, err := cli.Run(ctx, dir, []byte(s.value), "config", "set", "--secret", "--raw", s.key); err != nil {
			return err
		}
	}
	if err := createOnce(a.file, a.code); err != nil {
		return err
	}
	return a.store(ctx)
}
