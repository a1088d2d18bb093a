package enginetest

import (
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Outcome is what a run did to the resource of a [Single].
type Outcome struct {
	// Op is the one operation that the CLI shows for the resource: a replacement's three steps are Replace.
	Op Op
	// DeleteFirst is the order of a replacement.
	DeleteFirst bool
	// Changes is the detailed diff that the CLI draws.
	Changes map[string]string
	// Diff and ConfigDiff are the plugin's last answers for the resource and for its provider. Nil means not asked.
	Diff, ConfigDiff *pulumirpc.DiffResponse
	// State is the resource as the program saw it, with its checked inputs. In a preview, an empty ID is unknown.
	State State

	Result
}

func summarize(result Result) Outcome {
	o := Outcome{Op: Same, Changes: map[string]string{}, Result: result}
	o.Diff, _ = result.lastReply("Diff").(*pulumirpc.DiffResponse)
	o.ConfigDiff, _ = result.lastReply("DiffConfig").(*pulumirpc.DiffResponse)

	created := false
	for _, step := range result.Steps {
		if step.IsProvider() {
			continue
		}
		switch step.Op {
		case Same, Refresh, DeleteReplaced:
			// None of these is what the CLI shows if the resource has another step.
		case CreateReplacement:
			created = true
			if o.Op != Replace {
				o.Op = Create // By itself, it finishes a replacement whose delete is done.
			}
		case Replace:
			o.Op, o.Changes, o.DeleteFirst = Replace, step.Changes, !created
		default:
			o.Op, o.Changes = step.Op, step.Changes
		}
	}
	return o
}

// checked returns the inputs that the plugin's last Check gave.
func (o Outcome) checked() prop.Map {
	reply, _ := o.lastReply("Check").(*pulumirpc.CheckResponse)
	inputs, _ := prop.Decode(reply.GetInputs()) // Inputs that do not decode have failed the run.
	return inputs
}

func (o Output) lastReply(method string) any {
	for _, call := range slices.Backward(o.Calls) {
		if call.Method == method && call.Err == nil {
			return call.Reply
		}
	}
	return nil
}
