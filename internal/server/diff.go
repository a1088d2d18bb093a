package server

import (
	"context"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Diff tells the engine which properties would change, and whether that replaces the resource.
func (s *Server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	var d decoder
	change := d.change(req)
	provider, err := s.provider(ctx, d)
	if err != nil {
		return nil, err
	}
	return encodeDifference(provider.Diff(ctx, change))
}

// diffKinds goes by the kind of change, and then by whether it replaces.
var diffKinds = map[diff.Kind]map[bool]pulumirpc.PropertyDiff_Kind{
	diff.Add:    {false: pulumirpc.PropertyDiff_ADD, true: pulumirpc.PropertyDiff_ADD_REPLACE},
	diff.Delete: {false: pulumirpc.PropertyDiff_DELETE, true: pulumirpc.PropertyDiff_DELETE_REPLACE},
	diff.Update: {false: pulumirpc.PropertyDiff_UPDATE, true: pulumirpc.PropertyDiff_UPDATE_REPLACE},
}

func encodeDifference(difference bridge.Difference, err error) (*pulumirpc.DiffResponse, error) {
	if difference.Unknown || err != nil {
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}, err
	}
	reply := &pulumirpc.DiffResponse{
		Changes:             pulumirpc.DiffResponse_DIFF_NONE,
		Stables:             difference.Stables,
		DeleteBeforeReplace: difference.DeleteFirst,
		HasDetailedDiff:     true,
		DetailedDiff:        map[string]*pulumirpc.PropertyDiff{},
	}
	replaces := map[string]bool{} // by top-level property
	for _, c := range difference.Changes {
		if len(c.Path) == 0 {
			c.Path = prop.Path{"id"}
		}
		root := c.Path[0].(string)
		replaces[root] = replaces[root] || c.Replaces
		reply.Changes = pulumirpc.DiffResponse_DIFF_SOME
		reply.DetailedDiff[c.Path.String()] = &pulumirpc.PropertyDiff{
			Kind:      diffKinds[c.Kind][c.Replaces],
			InputDiff: c.FromInputs,
		}
	}
	reply.Diffs = slices.Sorted(maps.Keys(replaces))
	reply.Replaces = slices.DeleteFunc(slices.Clone(reply.Diffs), func(root string) bool { return !replaces[root] })
	return reply, nil
}
