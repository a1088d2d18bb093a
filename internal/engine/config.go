package engine

import (
	"context"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Config is what became of a provider's configuration.
type Config struct {
	// Inputs is what the checkpoint holds afterwards.
	Inputs prop.Map
	// Diff is nil for a provider that was not in the checkpoint.
	Diff *pulumirpc.DiffResponse
}

// Configure starts a preview or an up. The stored inputs are nil for a new provider. If any input is unknown, the
// provider is left unconfigured and later steps do not reach it.
func (p *Provider) Configure(ctx context.Context, stored, inputs prop.Map) (Config, error) {
	checked, err := p.checkConfig(ctx, stored, inputs)
	if err != nil {
		return Config{}, err
	}
	config := Config{Inputs: checked}
	if stored != nil {
		olds := prop.Encode(revealed(stored))
		config.Diff, err = p.Client.DiffConfig(ctx, &pulumirpc.DiffRequest{
			Id: providerID, Urn: urn(p.providerType(), providerName), Type: p.providerType(), Name: providerName,
			Olds: olds, OldInputs: olds, News: prop.Encode(revealed(checked)),
		})
		if err != nil && status.Code(err) != codes.Unimplemented {
			return Config{}, err
		}
		if config.Diff.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE {
			checked = stored
		}
	}
	if p.configUnknown = prop.HasUnknown(checked); p.configUnknown {
		return config, nil
	}
	return config, p.Restore(ctx, checked)
}

// Restore starts a refresh or a destroy, which configures the provider from the checkpoint without a check.
func (p *Provider) Restore(ctx context.Context, stored prop.Map) error {
	reply, err := p.Client.Configure(ctx, &pulumirpc.ConfigureRequest{
		Id: new(providerID), Urn: new(urn(p.providerType(), providerName)), Type: new(p.providerType()), Name: new(providerName),
		Args:          prop.Encode(stored),
		AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	p.acceptsSecrets = p.acceptsSecrets || reply.GetAcceptSecrets()
	return err
}

const providerID, providerName = "00000000-0000-4000-8000-000000000000", "default"

func (p *Provider) providerType() string { return "pulumi:providers:" + p.Name }

func (p *Provider) checkConfig(ctx context.Context, stored, inputs prop.Map) (prop.Map, error) {
	request := &pulumirpc.CheckConfigRequest{
		Urn: urn(p.providerType(), providerName), Type: p.providerType(), Name: providerName,
		OldInputs: prop.Encode(revealed(stored)), NewInputs: prop.Encode(revealed(inputs)),
	}
	reply, err := p.Client.CheckConfig2(ctx, request)
	if status.Code(err) != codes.Unimplemented {
		return checkedConfig(inputs, reply.GetInputs(), failures(reply.GetFailures()), err)
	}
	fallback, err := p.Client.CheckConfig(ctx, &pulumirpc.CheckRequest{
		Urn: request.GetUrn(), Type: request.GetType(), Name: request.GetName(),
		Olds: request.GetOldInputs(), News: request.GetNewInputs(),
	})
	return checkedConfig(inputs, fallback.GetInputs(), failures(fallback.GetFailures()), err)
}

func checkedConfig(inputs prop.Map, reply *structpb.Struct, failed, err error) (prop.Map, error) {
	if err != nil {
		return nil, err
	}
	if failed != nil {
		return nil, failed
	}
	checked, err := prop.Decode(reply)
	restoreSecrets(checked, inputs)
	return checked, err
}

// Failure is one input that a provider refused.
type Failure struct{ Property, Reason string }

// CheckError is the error for inputs that a provider refused.
type CheckError []Failure

func (e CheckError) Error() string {
	lines := make([]string, len(e))
	for i, failure := range e {
		lines[i] = strings.TrimPrefix(failure.Property+": "+failure.Reason, ": ")
	}
	return strings.Join(lines, "\n")
}

type wireFailure interface {
	GetProperty() string
	GetReason() string
}

func failures[F wireFailure](wire []F) error {
	if len(wire) == 0 {
		return nil
	}
	err := make(CheckError, len(wire))
	for i, failure := range wire {
		err[i] = Failure{Property: failure.GetProperty(), Reason: failure.GetReason()}
	}
	return err
}
