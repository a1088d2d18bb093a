package engine

import (
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Goal is a resource as a program declares it. A Type other than the state's means that it has an alias to that one.
type Goal struct {
	Type, Name    string
	Inputs        prop.Map
	IgnoreChanges []string
	Timeouts      Timeouts
	Autonaming    *pulumirpc.CheckRequest_AutonamingOptions
	// DeleteBeforeReplace, if set, overrides the provider's choice.
	DeleteBeforeReplace *bool
	// Replace forces a replacement, as `pulumi up --replace` does.
	Replace bool
	// Import is the id of an object to take over instead of creating one.
	Import string
}

// Timeouts is the customTimeouts option.
type Timeouts struct{ Create, Read, Update, Delete time.Duration }

// State is a resource as a checkpoint holds it. The zero State is a resource that does not exist.
type State struct {
	Type, Name, ID      string
	Inputs, Outputs     prop.Map
	Timeouts            Timeouts
	InitErrors          []string
	RefreshBeforeUpdate bool
	// PendingReplacement is set when the object was deleted for a replacement that has not been created.
	PendingReplacement bool
	// Replaced holds objects that were replaced and are yet to be deleted.
	Replaced []State
}

// Exists reports whether the checkpoint has the resource.
func (s *State) Exists() bool { return s.ID != "" }

// Op is what a step does to a resource.
type Op string

// The operations, under the names that the CLI shows.
const (
	Same    Op = "same"
	Create  Op = "create"
	Update  Op = "update"
	Replace Op = "replace"
	Delete  Op = "delete"
	Import  Op = "import"
)

// Step is what a preview, an up or a refresh did, or was doing when it failed.
type Step struct {
	Op Op
	// DeleteFirst is the order of a replacement.
	DeleteFirst bool
	// Diff is the provider's answer, or nil if it was not asked.
	Diff *pulumirpc.DiffResponse
	// State is the resource afterwards, as the program sees it. In a preview, an empty ID is an unknown one.
	State State
}

// Changes returns the detailed diff as path and kind, such as "rules[0].port": "UPDATE_REPLACE".
func (s Step) Changes() map[string]string {
	changes := map[string]string{}
	for path, change := range s.Diff.GetDetailedDiff() {
		changes[path] = change.GetKind().String()
	}
	return changes
}
