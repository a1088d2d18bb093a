package enginetest

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/engine"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/result"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

// Result is what one run did.
type Result struct {
	// Err is nil if the CLI would exit with status 0. Its text has every error that the CLI would print.
	Err error
	// Steps are in the order in which they began. They include those of providers, but not that of the stack itself.
	Steps []Step
	// Plan is the file that [Options.SavePlan] asks for.
	Plan []byte
	Output
}

// Output is what was said during a run.
type Output struct {
	Diagnostics []Diagnostic
	// Stderr is what the plugins' processes printed.
	Stderr string
	// Calls are the unary calls to the plugins, in the order in which they ended.
	Calls []Call
}

// Op is what a step does to a resource.
type Op string

// The operations, under the engine's names. A replacement is CreateReplacement, Replace and DeleteReplaced,
// or the reverse when it deletes first. The steps of `pulumi refresh` are Same, Update or Delete, by what it found.
const (
	Same              Op = "same"
	Create            Op = "create"
	Update            Op = "update"
	Delete            Op = "delete"
	Replace           Op = "replace"
	CreateReplacement Op = "create-replacement"
	DeleteReplaced    Op = "delete-replaced"
	Import            Op = "import"
	Read              Op = "read"
	Refresh           Op = "refresh"
)

// Step is one step of the engine's.
type Step struct {
	Op              Op
	URN, Type, Name string
	// ID is that of the object that the step made or worked on.
	ID string
	// Changes is the detailed diff as path and kind, such as "rules[0].port": "UPDATE_REPLACE".
	Changes map[string]string
	// Done is false for a step that failed.
	Done bool
}

// IsProvider reports whether the step's resource is a provider.
func (s Step) IsProvider() bool { return strings.HasPrefix(s.Type, providerPrefix) }

// Diagnostic is a message for the user, from the engine or from a plugin.
type Diagnostic struct {
	Severity     pulumirpc.LogSeverity
	URN, Message string
}

// Call is one call to a plugin. Request and Reply are pulumirpc's messages.
type Call struct {
	// Method is the call's short name, such as "Diff".
	Method         string
	Request, Reply any
	Err            error
}

// Messages returns the diagnostics of at least this severity, one to a line.
func (o Output) Messages(severity pulumirpc.LogSeverity) string {
	var text strings.Builder
	for _, diagnostic := range o.Diagnostics {
		if diagnostic.Severity >= severity {
			text.WriteString(diagnostic.Message + "\n")
		}
	}
	return text.String()
}

// failure joins the engine's error with the errors that it printed. It mostly returns just "bail" for those.
func (o Output) failure(err error) error {
	printed := strings.TrimSpace(o.Messages(pulumirpc.LogSeverity_ERROR))
	switch {
	case err == nil || printed == "":
		return err
	case result.IsBail(err):
		return errors.New(printed)
	}
	return errors.Join(errors.New(printed), err)
}

// recorder collects an Output from many goroutines.
type recorder struct {
	mu          sync.Mutex
	diagnostics []Diagnostic
	calls       []Call
	stderr      strings.Builder
}

func (r *recorder) output() Output {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Output{Diagnostics: slices.Clone(r.diagnostics), Calls: slices.Clone(r.calls), Stderr: r.stderr.String()}
}

func (r *recorder) diagnose(diagnostic Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.diagnostics = append(r.diagnostics, diagnostic)
}

// Write takes a plugin's standard error.
func (r *recorder) Write(text []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.stderr.Write(text)
}

func (r *recorder) intercept(
	ctx context.Context, method string, request, reply any,
	conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	err := invoke(ctx, method, request, reply, conn, options...)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, Call{Method: path.Base(method), Request: request, Reply: reply, Err: err})
	return err
}

var severities = map[diag.Severity]pulumirpc.LogSeverity{
	diag.Debug:   pulumirpc.LogSeverity_DEBUG,
	diag.Info:    pulumirpc.LogSeverity_INFO,
	diag.Infoerr: pulumirpc.LogSeverity_INFO,
	diag.Warning: pulumirpc.LogSeverity_WARNING,
	diag.Error:   pulumirpc.LogSeverity_ERROR,
}

// follow reads the engine's events to their end, as the CLI's display does.
func (r *recorder) follow(events <-chan engine.Event) (steps []Step) {
	for event := range events {
		switch payload := event.Payload().(type) {
		case engine.DiagEventPayload:
			message := strings.TrimSpace(colors.Never.Colorize(payload.Message))
			r.diagnose(Diagnostic{Severity: severities[payload.Severity], URN: string(payload.URN), Message: message})
		case engine.ResourcePreEventPayload:
			if payload.Metadata.Type != rootType {
				steps = append(steps, newStep(payload.Metadata))
			}
		case engine.ResourceOutputsEventPayload:
			finish(steps, newStep(payload.Metadata))
		}
	}
	return steps
}

// finish puts a finished step in the place of the one that began. Only now are its id and a refresh's verdict known.
func finish(steps []Step, finished Step) {
	finished.Done = true
	for i, begun := range slices.Backward(steps) {
		sameOp := begun.Op == finished.Op || begun.Op == Refresh
		if !begun.Done && begun.URN == finished.URN && sameOp {
			steps[i] = finished
			return
		}
	}
}

func newStep(event engine.StepEventMetadata) Step {
	step := Step{
		Op:      Op(event.Op),
		URN:     string(event.URN),
		Type:    string(event.Type),
		Name:    event.URN.Name(),
		Changes: map[string]string{},
	}
	if event.Res != nil {
		step.ID = string(event.Res.ID)
	}
	for path, change := range event.DetailedDiff {
		step.Changes[path] = strings.ToUpper(strings.ReplaceAll(change.Kind.String(), "-", "_"))
	}
	return step
}
