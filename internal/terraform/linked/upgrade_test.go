package linked

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// endless lists as many objects as it is asked for.
type endless struct{ lister5 }

func (endless) ListResource(
	_ context.Context, req *tfprotov5.ListResourceRequest,
) (*tfprotov5.ListResourceServerStream, error) {
	return &tfprotov5.ListResourceServerStream{Results: func(yield func(tfprotov5.ListResourceResult) bool) {
		for range req.Limit {
			if !yield(tfprotov5.ListResourceResult{}) {
				return
			}
		}
	}}, nil
}

func TestUpgradeKeepsTheLimitOfAListing(t *testing.T) {
	stream, err := Upgrade(endless{}).(fullServer).ListResource(t.Context(), &tfprotov6.ListResourceRequest{Limit: 3})
	if err != nil {
		t.Fatal(err)
	}
	found := 0
	for range stream.Results {
		found++
	}
	if found != 3 {
		t.Errorf("found %d objects, want 3", found)
	}
}
