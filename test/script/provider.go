// Package script is a Terraform provider that does what a test tells it to and records every call. It is written on
// the bare protocol, so it can also do what no SDK would allow.
//
//	p := &script.Provider{Resources: map[string]script.Resource{"demo_box": {Block: script.Block{
//		"id": script.String.Computed(), "size": script.Number, "zone": script.String.ForceNew(),
//	}}}}
//	p.On(script.Create, func(_ script.Call, r *script.Reply) { r.Error = "out of boxes" })
//	env := script.Attach(t, p.Server())
//
// Left alone it behaves well: it plans what is proposed, makes up computed values, and reads back what it was given.
package script

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Provider is a schema, and the hooks and calls that go with it.
type Provider struct {
	Config                                  Block
	Resources                               map[string]Resource
	DataSources, Ephemerals, Lists, Actions map[string]Block
	Functions                               map[string]*tfprotov6.Function

	Legacy       bool // It claims the legacy type system, as SDKv2 does.
	PlansDestroy bool
	Moves        bool
	NoIdentity   bool // It predates the call for identity schemas.

	serial atomic.Int64
	mu     sync.Mutex
	hooks  map[Op]Hook
	calls  []Call
}

// Resource is the schema of a managed resource.
type Resource struct {
	Block, Identity          Block
	Version, IdentityVersion int64
}

// Op is a kind of call. It tells apart what the protocol does not, such as the three kinds of apply.
type Op string

// The calls that a provider records.
const (
	ValidateProvider Op = "validate provider"
	Configure        Op = "configure"
	Stop             Op = "stop"
	Validate         Op = "validate"
	Upgrade          Op = "upgrade"
	UpgradeIdentity  Op = "upgrade identity"
	Move             Op = "move"
	Read             Op = "read"
	Plan             Op = "plan"
	PlanDestroy      Op = "plan destroy"
	Create           Op = "create"
	Update           Op = "update"
	Delete           Op = "delete"
	Import           Op = "import"
	ReadData         Op = "read data"
	Open             Op = "open"
	Renew            Op = "renew"
	Close            Op = "close"
	Function         Op = "function"
	List             Op = "list"
	PlanAction       Op = "plan action"
	Action           Op = "action"
)

// Call is a request, with the fields that its Op has.
type Call struct {
	Op   Op
	Type string
	// Stopped is closed when the provider is told to stop, or the caller hangs up.
	Stopped     <-chan struct{}
	HasDeadline bool

	Config, Prior, Proposed, Planned, Identity Object
	Private                                    string

	Version          int64  // Of the stored state or identity.
	Stored           string // The stored state or identity, as JSON.
	From             string // The type that a move starts from.
	ID               string // To import.
	Args             []any  // Of a function.
	Limit            int64  // Of a list.
	TerraformVersion string
	WriteOnlyAllowed bool
	Progress         func(message string) // Sends an action's progress at once.
}

// Reply is a response. A hook gets it filled in with what a well-behaved provider would say.
type Reply struct {
	State, Identity Object
	Private         string
	Replace         []Path
	RenewAt         time.Time
	Result          any     // Of a function.
	Name            string  // Of an object in a list.
	More            []Reply // The objects of a list, or those of an import after the first.

	Error, Warning string
	At             Path  // What the error or warning is about; for a function, the argument's index.
	Fail           error // Fails the call itself, as a gRPC error.
	// Wire is sent in place of State or Result, whatever it holds.
	Wire *tfprotov6.DynamicValue
}

// Hook changes the reply to a call. Hooks run concurrently when calls do.
type Hook func(Call, *Reply)

// On sets the hook for a kind of call, in place of any before it. Nil restores good behaviour.
func (p *Provider) On(op Op, hook Hook) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hooks == nil {
		p.hooks = map[Op]Hook{}
	}
	p.hooks[op] = hook
}

// Calls returns the calls since it was last asked, in the order that they arrived.
func (p *Provider) Calls() []Call {
	p.mu.Lock()
	defer p.mu.Unlock()
	calls := p.calls
	p.calls = nil
	return calls
}

func (p *Provider) handle(ctx context.Context, call Call, reply Reply) Reply {
	call.Stopped = ctx.Done()
	_, call.HasDeadline = ctx.Deadline()
	p.mu.Lock()
	p.calls = append(p.calls, call)
	hook := p.hooks[call.Op]
	p.mu.Unlock()
	if hook != nil {
		reply.State, reply.Identity = clone(reply.State), clone(reply.Identity) // Or the hook would rewrite the record.
		hook(call, &reply)
	}
	return reply
}

func (r Reply) diagnostics() (all []*tfprotov6.Diagnostic) {
	if r.Warning != "" {
		all = append(all, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityWarning, Summary: r.Warning, Attribute: r.At.wire()})
	}
	if r.Error != "" {
		all = append(all, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: r.Error, Attribute: r.At.wire()})
	}
	return all
}

func (r Reply) state(b Block) *tfprotov6.DynamicValue {
	if r.Wire != nil {
		return r.Wire
	}
	return b.encode(r.State)
}
