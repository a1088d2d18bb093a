package server

import (
	"context"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An action is a resource whose outputs are its inputs. It runs when it is created and when they change.

const actionID = "action"

// act plans an action and, unless planOnly, runs it.
func (r *request) act(ctx context.Context, stored prop.Map, planOnly bool) (*structpb.Struct, error) {
	config, err := r.Config(r.member.Object, r.restore(stored))
	if err == nil {
		err = r.terraform.PlanAction(ctx, config)
	}
	switch {
	case err != nil || planOnly:
	case !tf.IsKnown(config):
		err = errUnknownInputs
	default:
		err = r.terraform.InvokeAction(ctx, config, func(progress string) { r.user.say(pulumirpc.LogSeverity_INFO, r.urn, progress) })
	}
	outputs := convert.Rewrite(r.member.Object, stored, func(s convert.Slot) any {
		if s.Field.Attr.WriteOnly {
			return nil
		}
		return s.Value
	})
	return prop.Encode(outputs), r.explain(err)
}

func actionChanges(c change) (changes []diff.Change) {
	all := maps.Clone(c.oldInputs)
	maps.Copy(all, c.news)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if old, now := c.oldInputs[name], c.news[name]; !prop.Equal(old, now) || prop.Exposes(old, now) {
			changes = append(changes, inputChange(name, c.oldInputs, c.news, false))
		}
	}
	return changes
}
