package server

import (
	"context"
	"sync"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// preloaded is stored state that the provider has upgraded in this run.
type preloaded struct {
	outputs   prop.Map
	state     loaded
	converter convert.Converter
}

// preload has the provider upgrade a resource's state while it validates the new inputs. The two are
// independent, and a large SDKv2 resource takes as long over each as over the plan. Call wait before answering.
func (r *request) preload(ctx context.Context, outputs prop.Map) (wait func()) {
	var pending sync.WaitGroup
	r.preloaded.Delete(r.urn)
	id := r.member.Object.ByAttr("id")
	needsID := id != nil && outputs[id.Name] == nil // which Check is not given
	if len(outputs) == 0 || needsID || r.isAction() || r.config.Load() == nil {
		return pending.Wait
	}
	loader := *r
	pending.Go(func() {
		_ = r.guard(func() error { // What fails here, Diff will try again and report.
			state, err := loader.load(ctx, "", outputs)
			if err == nil {
				r.preloaded.Store(r.urn, preloaded{outputs, state, loader.Converter})
			}
			return err
		})
	})
	return pending.Wait
}

func (r *request) loadForPlan(ctx context.Context, c change) (loaded, error) {
	found, _ := r.preloaded.Load(r.urn)
	if p, ok := found.(preloaded); ok && prop.Equal(p.outputs, c.outputs) {
		r.Converter = p.converter
		return p.state, nil
	}
	return r.load(ctx, c.id, c.outputs)
}
