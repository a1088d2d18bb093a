// Package adopt takes what a Terraform state holds into a Pulumi stack, and writes a program that leaves it as it is.
// It works from the state and asks the cloud for nothing, so it can also take resources that have no import.
package adopt

import (
	"context"
	"fmt"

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
	Out      string // the program's main file; optional
	OnlyUsed bool   // A package that is added gets only the resource types in use.
	Plugin   spec.Plugin
	Host     source.Host
}

// Adoption is the plan for taking over one state. Preparing it changes nothing but the cache of providers.
type Adoption struct {
	Options
	draft
	project *project
	stack   *deployment
	lock    statefile.Lock      // nil if there is no lock file
	types   map[string][]string // the resource types in use, by provider address; for OnlyUsed

	packages  []*pkg
	providers []*provider
	resources []*resource // each after those that it depends on
	missing   []*resource // those that the stack does not hold yet
	left      []string    // what is not adopted, and why
	warnings  []string    // what the user should look at afterwards, apart from the resources' own flaws

	program  program.Program
	settings []setting       // to be set in the stack's config
	growing  *growingProgram // what the program takes the place of; nil unless it is written by imports alone

	// These are worked out from the program.
	declarations map[string]program.Resource // by variable
	run          program.Run
	code         code
	findings     []finding

	running          []*source.Source
	byAddress        map[string]*pkg
	byConfig         map[providerConfig]*provider
	takenNames       map[string]bool // a token and a resource's name, joined
	takenIdentifiers map[string]bool // the program's identifiers, in lower case
}

func newAdoption(options Options) *Adoption {
	return &Adoption{
		Options:          options,
		byAddress:        map[string]*pkg{},
		byConfig:         map[providerConfig]*provider{},
		draft:            newDraft(),
		takenNames:       map[string]bool{},
		takenIdentifiers: map[string]bool{},
	}
}

// Prepare works out an adoption.
func Prepare(ctx context.Context, from Origin, options Options) (_ *Adoption, err error) {
	a := newAdoption(options)
	defer func() {
		for _, src := range a.running {
			src.Close()
		}
	}()
	a.project, err = openProject(ctx)
	if err != nil {
		return nil, err
	}
	a.stack, err = a.project.open(ctx)
	if err != nil {
		return nil, err
	}
	if err := from.declare(ctx, a); err != nil {
		return nil, err
	}
	a.missing, err = a.missingFrom(a.stack)
	if err != nil || a.IsDone() {
		return a, err
	}
	if err := a.checkProviders(); err != nil {
		return nil, err
	}
	if err := a.indexProgram(); err != nil {
		return nil, err
	}
	a.progress("Writing the program")
	files, err := a.generate()
	if err != nil {
		return nil, fmt.Errorf("writing the program: %w", err)
	}
	a.code, err = a.place(files)
	if err != nil {
		return nil, err
	}
	return a, a.verify(ctx)
}

// IsDone reports whether the stack holds all of the objects already.
func (a *Adoption) IsDone() bool { return len(a.missing) == 0 }

// Apply carries out the adoption. If it fails it can be run again, or undone: the journal first notes what is to be
// done, each step skips what an earlier run has done, and the stack's resources change last.
func (a *Adoption) Apply(ctx context.Context) error {
	added := a.newAddition()
	j, err := a.begin(added)
	if err != nil {
		return err
	}
	// The packages come after the program, since `go mod tidy` would drop those that no code imports.
	for _, step := range []func(context.Context, *journal) error{a.storeConfig, a.writeFiles, a.installPackages} {
		if err := step(ctx, j); err != nil {
			return unfinished(err)
		}
	}
	a.progress("Writing the stack's state")
	if err := a.project.replace(ctx, a.stack, added.allEntries()); err != nil {
		return unfinished(err)
	}
	j.last().Finished = true
	if err := j.save(); err != nil {
		return err
	}
	return a.project.checkNotOverwritten(ctx, a.stack)
}

func unfinished(err error) error {
	return fmt.Errorf("%w\nThe stack does not hold the resources yet, so do not run `pulumi up`: "+
		"run this command again, or take it back with `trestle adopt --undo`", err)
}

// progress tells the user which step starts.
func (a *Adoption) progress(format string, args ...any) {
	if a.Host.Progress != nil {
		fmt.Fprintf(a.Host.Progress, format+"...\n", args...)
	}
}
