package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// change is a stored resource with new inputs: what Diff and Update are both given.
type change struct {
	id                       string
	outputs, oldInputs, news prop.Map
	ignoreChanges            []string
}

// errInputs marks new inputs that do not fit the schema.
var errInputs = errors.New("the inputs do not fit the provider's schema")

func (r *request) plan(ctx context.Context, c change) (*lifecycle.Plan, loaded, error) {
	prior, err := r.loadForPlan(ctx, c)
	if err != nil {
		return nil, prior, err
	}
	config, err := r.Config(r.member.Object, r.restore(c.news))
	if err != nil {
		return nil, prior, errors.Join(errInputs, err)
	}
	var ignored []tf.Path
	for _, text := range c.ignoreChanges {
		path, err := prop.ParsePath(text)
		if err != nil {
			return nil, prior, fmt.Errorf("ignoreChanges: %w", err)
		}
		ignored = append(ignored, r.member.Object.TerraformPaths(path, lifecycle.Every{})...)
	}
	plan, err := r.terraform.Plan(ctx, prior.Instance, config, ignored)
	if err == nil && r.mustRead(prior, plan, c) {
		var read lifecycle.Instance
		if read, err = r.terraform.Read(ctx, prior.Instance); err == nil && read.Value != nil {
			plan, err = r.terraform.Plan(ctx, read, config, ignored)
		}
	}
	if err != nil {
		return nil, prior, err
	}
	if r.forceNew(plan); plan.Action != lifecycle.Update {
		r.preloaded.Delete(r.urn)
	}
	return plan, prior, nil
}

// mustRead reports whether a planned change may come only of state from another release of the
// provider. Providers count on the read that core makes before every plan to fill in what they have added.
func (r *request) mustRead(prior loaded, plan *lifecycle.Plan, c change) bool {
	if plan.Action == lifecycle.NoOp || prior.Tainted || prior.writer == r.writer() {
		return false
	}
	// The incumbent does not record the release. There, an update that the program asks for is taken at its word.
	asked := plan.Action == lifecycle.Update && !prop.Equal(convert.Visible(c.oldInputs), convert.Visible(c.news))
	return prior.writer != "" || prior.stored.Version != r.member.Schema.Version || !asked
}
