package enginetest

import (
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// RefusedError is the error of a run in which a plugin named inputs, config or arguments that it does not accept.
type RefusedError struct {
	// Refusals has the plugin's own words, without the text that the engine puts around them.
	Refusals string
	error
}

// Refusals returns each "property: reason" with which a plugin has answered a check, one to a line.
func (o Output) Refusals() string {
	var lines []string
	for _, call := range o.Calls {
		switch reply := call.Reply.(type) {
		case *pulumirpc.CheckResponse:
			lines = append(lines, formatFailures(reply.GetFailures())...)
		case *pulumirpc.CheckConfigResponse:
			lines = append(lines, formatFailures(reply.GetFailures())...)
		case *pulumirpc.InvokeResponse:
			lines = append(lines, formatFailures(reply.GetFailures())...)
		}
	}
	return strings.Join(lines, "\n")
}

type checkFailure interface {
	GetProperty() string
	GetReason() string
}

func formatFailures[F checkFailure](failures []F) (lines []string) {
	for _, failure := range failures {
		lines = append(lines, strings.TrimPrefix(failure.GetProperty()+": "+failure.GetReason(), ": "))
	}
	return lines
}
