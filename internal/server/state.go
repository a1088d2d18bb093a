package server

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// loaded is a resource from a stack, brought up to the provider's schema.
type loaded struct {
	lifecycle.Instance
	stored lifecycle.Stored
	writer string // empty if Trestle did not write it
}

func (r *request) load(ctx context.Context, id string, outputs prop.Map) (l loaded, err error) {
	if outputs, err = runHook(ctx, r.member.Rule.FromState, outputs); err != nil {
		return l, err
	}
	if l.stored, l.writer, err = r.State(r.member, id, outputs); err != nil {
		return l, err
	}
	l.Instance, err = r.terraform.Load(ctx, l.stored)
	return l, err
}

// writer names this release of the provider, briefly, in the state that it writes.
func (r *request) writer() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Append(nil, r.src.Release, "/", r.member.Schema.Checksum)))
}

// outputs returns what the stack stores of an instance, as secret as the sources are.
// There are outputs even if the error is not nil.
func (r *request) outputs(ctx context.Context, instance lifecycle.Instance, old prop.Map, sources ...prop.Map) (prop.Map, error) {
	outputs := r.Outputs(r.member, convert.Record{
		Instance: instance, Of: r.terraform, Provider: r.src.Core.Address, Writer: r.writer(), Old: old, Secrets: sources,
	})
	r.user.learn(outputs)
	if r.member.Rule.Outputs == nil {
		return outputs, nil
	}
	visible := convert.Visible(outputs)
	hooked, err := runHook(ctx, r.member.Rule.Outputs, visible)
	maps.DeleteFunc(outputs, func(name string, _ any) bool { return visible[name] != nil })
	maps.Copy(outputs, convert.Conceal(r.member.Object, hooked, visible))
	return outputs, err
}

// preview returns the outputs that a planned value would have.
func (r *request) preview(ctx context.Context, planned tf.Value, old prop.Map, sources ...prop.Map) (prop.Map, error) {
	return runHook(ctx, r.member.Rule.Outputs, convert.Conceal(r.member.Object, r.Show(r.member.Object, planned, old), sources...))
}

// lasting marks the outputs that a change to this value must leave secret, though its inputs may not say so.
func (r *request) lasting(c change, value tf.Value) prop.Map {
	return convert.Lasting(r.member.Object, c.outputs, value, c.oldInputs, c.news)
}

// partial fails a call and still has the engine record the object.
func (r *request) partial(err error, id string, inputs, outputs prop.Map) error {
	reason := r.user.redact(r.explain(err).Error())
	detailed, detailErr := status.New(codes.Unknown, reason).WithDetails(&pulumirpc.ErrorResourceInitFailed{
		Id: id, Properties: prop.Encode(outputs), Inputs: prop.Encode(inputs), Reasons: []string{reason}, RefreshBeforeUpdate: r.member.Refresh,
	})
	if detailErr != nil {
		return errors.Join(err, detailErr)
	}
	return detailed.Err()
}

func seconds(timeout float64) time.Duration { return time.Duration(timeout * float64(time.Second)) }
