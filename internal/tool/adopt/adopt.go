// Package adopt takes what a Terraform state holds into a Pulumi stack, and writes a program that leaves it as it is.
// It works from the state and asks the cloud for nothing, so it can also take resources that have no import.
package adopt

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// Origin is where the objects come from, such as a [State]. All that follows is the same for every origin.
type Origin interface {
	// declare fills a.resources, a.providers and a.program, and calls a.setConfig for what the stack must set.
	// The stack's state is made from the program: each resource gets the options and dependencies of the declaration
	// that has its identifier as its variable, and the stack gets the program's outputs.
	declare(ctx context.Context, a *Adoption) error
}

// Options say how to adopt. The project is the one that the working directory is in.
type Options struct {
	Out    string // the program's file; optional
	Plugin spec.Plugin
	Host   source.Host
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
	warnings  []string    // what the user should look at afterwards, apart from the resources' own flaws

	program  program.Program
	settings []setting // to be set in the stack's config
	code     string    // the program in the project's language
	file     string    // where the code goes
	runs     bool      // Pulumi runs that file.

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
func Prepare(ctx context.Context, from Origin, options Options) (*Adoption, error) {
	a := newAdoption(options)
	defer func() {
		for _, src := range a.running {
			src.Close()
		}
	}()
	var err error
	a.project, err = openProject(ctx)
	if err != nil {
		return nil, err
	}
	stack, err := a.project.export(ctx)
	if err != nil {
		return nil, err
	}
	if err := from.declare(ctx, a); err != nil {
		return nil, err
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
	for _, s := range a.settings {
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
	section("To look at afterwards", append(flaws, a.warnings...))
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
	for _, s := range a.settings {
		if _, err := cli.Run(ctx, dir, []byte(s.text), "config", "set", "--secret", "--raw", s.key); err != nil {
			return err
		}
	}
	if err := createOnce(a.file, a.code); err != nil {
		return err
	}
	return a.store(ctx)
}
