// Package enginetest runs Pulumi's own engine in this process, against a plugin over gRPC. A run takes
// milliseconds where the CLI takes a second, and the package decides nothing that the engine would decide.
//
//	stack := enginetest.Stack{Plugin: enginetest.Compiled("shop", provider)}
//	result := stack.Up(ctx, func(c *enginetest.Context) error {
//		_, err := c.Register(enginetest.Resource{Type: "shop:index/cart:Cart", Name: "main"})
//		return err
//	}, enginetest.Options{})
package enginetest

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/display"
	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/pkg/v3/resource/autonaming"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/pkg/v3/util/cancel"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

const (
	projectName    = "test"
	stackName      = "test"
	rootType       = "pulumi:pulumi:Stack"
	rootName       = projectName + "-" + stackName
	providerPrefix = "pulumi:providers:"

	defaultParallel = 8
)

// Stack is a Pulumi stack. It takes one run at a time, and any number of stacks may run side by side.
// Cancelling the context of a run is the first Ctrl-C: the run ends once the steps under way have ended.
type Stack struct {
	// Plugin serves the program's package. Earlier versions stay installed for the resources that still name them.
	Plugin Plugin
	// Config is the default provider's, by key without the package's name. Give secret config to an explicit
	// provider instead: the engine would mask a stack's secrets in every stack's messages, and so hide leaks.
	Config map[string]string
	// Checkpoint is the deployment as JSON, with its secrets encrypted. It is nil for a new stack.
	Checkpoint []byte

	installed []Plugin
}

// Options are the flags of a run. Resources are named by their URNs: see [URN].
type Options struct {
	Targets, Excludes, Replace []string
	TargetDependents           bool
	Refresh                    bool
	ContinueOnError            bool
	// Parallel is the most steps under way at once. Zero means eight.
	Parallel int
	// SavePlan has a preview fill [Result.Plan], and Plan holds an up to one.
	SavePlan bool
	Plan     []byte
	// Autonaming is the stack's pulumi:autonaming setting, such as autonaming.Verbatim().
	Autonaming autonaming.Autonamer
}

// Preview is `pulumi preview`.
func (s *Stack) Preview(ctx context.Context, program Program, options Options) Result {
	return s.run(ctx, command{operation: engine.Update, program: program, options: options, preview: true})
}

// Up is `pulumi up --skip-preview`.
func (s *Stack) Up(ctx context.Context, program Program, options Options) Result {
	return s.run(ctx, command{operation: engine.Update, program: program, options: options})
}

// Refresh is `pulumi refresh --skip-preview`.
func (s *Stack) Refresh(ctx context.Context, options Options) Result {
	return s.run(ctx, command{operation: engine.Refresh, options: options})
}

// Destroy is `pulumi destroy --skip-preview`.
func (s *Stack) Destroy(ctx context.Context, options Options) Result {
	return s.run(ctx, command{operation: engine.Destroy, options: options})
}

// Existing is an object for `pulumi import`.
type Existing struct {
	Type, Name, ID string
	// Provider is the URN of an explicit provider in the checkpoint, or empty for the default one.
	Provider string
}

// Import is `pulumi import --skip-preview --protect=false`.
func (s *Stack) Import(ctx context.Context, options Options, objects ...Existing) Result {
	var imports []deploy.Import
	for _, object := range objects {
		imported, err := object.request(s.Plugin)
		if err != nil {
			return Result{Err: err}
		}
		imports = append(imports, imported)
	}
	operation := func(
		info engine.UpdateInfo, ctx *engine.Context, options engine.UpdateOptions, preview bool,
	) (*deploy.Plan, display.ResourceChanges, error) {
		return engine.Import(info, ctx, options, imports, preview)
	}
	return s.run(ctx, command{operation: operation, options: options})
}

func (e Existing) request(p Plugin) (deploy.Import, error) {
	request := deploy.Import{
		Type: tokens.Type(e.Type), Name: e.Name, ID: resource.ID(e.ID), Provider: resource.URN(e.Provider),
	}
	if p.Version == "" {
		return request, nil
	}
	version, err := semver.Parse(p.Version)
	if err != nil {
		return request, err
	}
	if p.Package != nil {
		request.Parameterization = &deploy.Parameterization{
			PluginName: tokens.Package(p.Name), PluginVersion: version, Value: p.Package.Parameter,
		}
		version, err = semver.Parse(p.Package.Version)
	}
	request.Version = &version
	return request, err
}

// operation is an entry point of the engine's.
type operation func(
	info engine.UpdateInfo, ctx *engine.Context, options engine.UpdateOptions, preview bool,
) (*deploy.Plan, display.ResourceChanges, error)

// command is one run of the CLI.
type command struct {
	operation operation
	program   Program
	options   Options
	preview   bool
}

func (s *Stack) run(ctx context.Context, cmd command) Result {
	s.install()
	callbacks, err := serveCallbacks(s.Plugin.OnMessage)
	if err != nil {
		return Result{Err: err}
	}
	defer callbacks.server.Stop()
	host := &host{
		installed: s.installed,
		callbacks: callbacks,
		language:  &language{program: cmd.program, plugin: s.Plugin, callbacks: callbacks},
	}

	events := make(chan engine.Event)
	steps := make(chan []Step)
	go func() { steps <- callbacks.record.follow(events) }()
	plan, err := s.deploy(ctx, cmd, host, events)
	close(events)
	stopped := host.shutDown()
	host.language.wait()

	result := Result{Steps: <-steps, Plan: plan}
	result.Output = callbacks.record.output()
	result.Err = errors.Join(result.failure(err), stopped)
	if refusals := result.Refusals(); result.Err != nil && refusals != "" {
		result.Err = RefusedError{Refusals: refusals, error: result.Err}
	}
	return result
}

// install adds the stack's plugin to those that the engine can start.
func (s *Stack) install() {
	others := slices.DeleteFunc(slices.Clone(s.installed), func(p Plugin) bool {
		return p.Name == s.Plugin.Name && p.Version == s.Plugin.Version
	})
	s.installed = append(others, s.Plugin) //nolint:gocritic // A copy of the stack keeps its own list.
}

// deploy takes the checkpoint through the engine, and saves what comes out even if the run fails.
func (s *Stack) deploy(ctx context.Context, cmd command, host *host, events chan<- engine.Event) ([]byte, error) {
	snapshot, err := s.load()
	if err != nil {
		return nil, err
	}
	options, err := cmd.options.forEngine(host)
	if err != nil {
		return nil, err
	}

	cancellation, source := cancel.NewContext(context.Background())
	defer source.Terminate()
	stopWatching := context.AfterFunc(ctx, source.Cancel)
	defer stopWatching()
	engineContext := &engine.Context{Cancel: cancellation, Events: events}

	if cmd.preview {
		plan, _, err := cmd.operation(s.info(snapshot), engineContext, options, true)
		if err != nil || !cmd.options.SavePlan {
			return nil, err
		}
		return serializePlan(plan)
	}

	journal := engine.NewTestJournal()
	engineContext.SnapshotManager = journal
	_, _, failure := cmd.operation(s.info(snapshot), engineContext, options, false)
	_ = journal.Close() // It cannot fail.
	snapshot, err = journal.Snap(snapshot)
	if err == nil {
		err = s.save(snapshot)
	}
	if err != nil {
		// The engine's own failure is left out: it only says that its errors have been printed.
		return nil, errors.Join(errors.New("the engine left a checkpoint that is not valid"), err)
	}
	return nil, failure
}

func (s *Stack) info(snapshot *deploy.Snapshot) engine.UpdateInfo {
	settings := config.Map{}
	for key, value := range s.Config {
		settings[config.MustMakeKey(s.Plugin.packageName(), key)] = config.NewValue(value)
	}
	return engine.UpdateInfo{
		Root:    "/",
		Project: &workspace.Project{Name: projectName, Runtime: workspace.NewProjectRuntimeInfo("test", nil)},
		Target: &deploy.Target{
			Name: tokens.MustParseStackName(stackName), Config: settings, Decrypter: crypter, Snapshot: snapshot,
		},
	}
}

func (o Options) forEngine(h *host) (options engine.UpdateOptions, err error) {
	options = engine.UpdateOptions{
		Targets:          deploy.NewUrnTargets(o.Targets),
		Excludes:         deploy.NewUrnTargets(o.Excludes),
		ReplaceTargets:   deploy.NewUrnTargets(o.Replace),
		TargetDependents: o.TargetDependents,
		Refresh:          o.Refresh,
		ContinueOnError:  o.ContinueOnError,
		Parallel:         int32(cmp.Or(o.Parallel, defaultParallel)),
		GeneratePlan:     o.SavePlan || o.Plan != nil,
		Autonamer:        o.Autonaming,

		SkipPluginPreInstall: true,
		HostFactory: func(context.Context, diag.Sink, diag.Sink, plugin.DebugContext) (plugin.Host, error) {
			return h, nil
		},
	}
	if o.Plan != nil {
		options.Plan, err = parsePlan(o.Plan)
	}
	return options, err
}
