package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"strconv"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/lifecycle"
	"github.com/trestle-dev/trestle/internal/prop"
	"github.com/trestle-dev/trestle/internal/tf"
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
		Instance: instance, IdentitySchema: r.terraform.Identity, Provider: r.src.Core.Address, Writer: r.writer(), Old: old, Secrets: sources,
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
func (r *request) preview(ctx context.Context, planned tf.Value, old, inputs prop.Map) (prop.Map, error) {
	return runHook(ctx, r.member.Rule.Outputs, convert.Conceal(r.member.Object, r.Show(r.member.Object, planned, old), inputs))
}

// id returns the Pulumi id of an object. Known is the id that it has so far, if any.
func (r *request) id(ctx context.Context, state tf.Value, inputs, outputs prop.Map, known string) (string, error) {
	rule, fallback := r.member.Rule, cmp.Or(known, convert.MissingID)
	if rule.ComputeID != nil {
		id, err := rule.ComputeID(ctx, prop.Plain(convert.Visible(outputs)).(prop.Map))
		return cmp.Or(id, fallback), err
	}
	if len(rule.ID) > 0 {
		parts := make([]string, len(rule.ID))
		for i, name := range rule.ID {
			if f := r.member.Object.ByAttr(name); f != nil && prop.HasSecret(outputs[f.Name]) {
				return r.withheldID(known), nil
			}
			parts[i] = scalarText(tf.Get(state, name))
		}
		if strings.Join(parts, "") == "" {
			return fallback, nil
		}
		return strings.Join(parts, cmp.Or(rule.IDSeparator, "/")), nil
	}
	id, f := scalarText(tf.Get(state, "id")), r.member.Object.ByAttr("id")
	if id == "" || id == known || f.Secret {
		return fallback, nil
	}
	// An id is never encrypted. The output that holds it may be secret for other reasons, so that does not count.
	others := convert.Visible(outputs)
	delete(others, f.Name)
	delete(others, "id")
	if reveals := convert.Tracer([]any{inputs, others}, inputs); reveals != nil && reveals(id) {
		return r.withheldID(known), nil
	}
	return id, nil
}

// withheldID stands in for an id that would give a secret away.
func (r *request) withheldID(known string) string {
	if known != convert.MissingID {
		r.warn("the provider's id for this resource contains a secret, and Pulumi cannot encrypt ids, so its id is \"" + convert.MissingID +
			"\"; refer to it by its other outputs, or make the input plain if it is no secret")
	}
	return convert.MissingID
}

func scalarText(v tf.Value) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return string(v)
	case bool:
		return strconv.FormatBool(v)
	}
	return ""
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
