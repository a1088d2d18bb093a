package enginetest

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	pkgresource "github.com/pulumi/pulumi/pkg/v3/resource"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/pkg/v3/secrets"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// State is a resource as the checkpoint holds it. The zero State is a resource that does not exist.
type State struct {
	Type, Name, ID      string
	Inputs, Outputs     prop.Map
	Timeouts            Timeouts
	InitErrors          []string
	RefreshBeforeUpdate bool
	// PendingReplacement is set when the object was deleted for a replacement that has not been created.
	PendingReplacement bool
	// PendingDelete is set on an object that was replaced and is yet to be deleted.
	PendingDelete bool
	// External is set on an object that the program only gets.
	External bool

	RetainOnDelete     bool
	ReplacementTrigger any
}

// Exists reports whether the checkpoint has the resource.
func (s State) Exists() bool { return s.ID != "" }

// IsProvider reports whether the resource is a provider.
func (s State) IsProvider() bool { return strings.HasPrefix(s.Type, providerPrefix) }

// Resources returns what the checkpoint holds, in its order: providers too, but not the stack itself.
func (s *Stack) Resources() ([]State, error) {
	snapshot, err := s.load()
	if err != nil {
		return nil, err
	}
	var states []State
	for _, stored := range snapshot.Resources {
		if stored.Type == rootType {
			continue
		}
		state, err := decodeState(stored)
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return states, nil
}

// Edit changes the checkpoint by hand, as the `pulumi state` commands do.
func (s *Stack) Edit(edit func(*deploy.Snapshot) error) error {
	snapshot, err := s.load()
	if err != nil {
		return err
	}
	if err := edit(snapshot); err != nil {
		return err
	}
	return s.save(snapshot)
}

// ShowSecrets returns the checkpoint with its secrets decrypted, as `pulumi stack export --show-secrets` does.
func (s *Stack) ShowSecrets() ([]byte, error) {
	snapshot, err := s.load()
	if err != nil {
		return nil, err
	}
	return serialize(snapshot, true)
}

func (s *Stack) load() (*deploy.Snapshot, error) {
	var deployment apitype.DeploymentV3
	if s.Checkpoint != nil {
		if err := json.Unmarshal(s.Checkpoint, &deployment); err != nil {
			return nil, err
		}
	}
	return stack.DeserializeDeploymentV3(context.Background(), deployment, fixedKey{})
}

func (s *Stack) save(snapshot *deploy.Snapshot) error {
	checkpoint, err := serialize(snapshot, false)
	if err != nil {
		return err
	}
	s.Checkpoint = checkpoint
	return nil
}

func serialize(snapshot *deploy.Snapshot, showSecrets bool) ([]byte, error) {
	snapshot.SecretsManager = fixedKey{}
	deployment, err := stack.SerializeDeployment(context.Background(), snapshot, showSecrets)
	if err != nil {
		return nil, err
	}
	return json.Marshal(deployment)
}

func serializePlan(plan *deploy.Plan) ([]byte, error) {
	file, err := stack.SerializePlan(plan, crypter, false)
	if err != nil {
		return nil, err
	}
	return json.Marshal(file)
}

func parsePlan(text []byte) (*deploy.Plan, error) {
	var file apitype.DeploymentPlanV1
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	return stack.DeserializePlan(file, crypter)
}

// crypter really encrypts, so a test that searches a checkpoint for a secret, in any encoding, finds only leaks.
var crypter = config.NewSymmetricCrypter(make([]byte, config.SymmetricCrypterKeyBytes))

// fixedKey is the secrets manager of every stack.
type fixedKey struct{}

func (fixedKey) Type() string                { return "fixed-key" }
func (fixedKey) State() json.RawMessage      { return nil }
func (fixedKey) Encrypter() config.Encrypter { return crypter }
func (fixedKey) Decrypter() config.Decrypter { return crypter }

func (k fixedKey) OfType(context.Context, string, json.RawMessage) (secrets.Manager, error) {
	return k, nil
}

func decodeState(stored *pkgresource.State) (State, error) {
	inputs, err := decodeProperties(stored.Inputs)
	if err != nil {
		return State{}, err
	}
	outputs, err := decodeProperties(stored.Outputs)
	if err != nil {
		return State{}, err
	}
	trigger, err := decodeProperties(resource.PropertyMap{
		"trigger": resource.ToResourcePropertyValue(stored.ReplacementTrigger),
	})
	if err != nil {
		return State{}, err
	}
	duration := func(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
	limits := stored.CustomTimeouts
	return State{
		Type:    string(stored.Type),
		Name:    stored.URN.Name(),
		ID:      string(stored.ID),
		Inputs:  inputs,
		Outputs: outputs,
		Timeouts: Timeouts{
			Create: duration(limits.Create),
			Read:   duration(limits.Read),
			Update: duration(limits.Update),
			Delete: duration(limits.Delete),
		},
		InitErrors:          stored.InitErrors,
		RefreshBeforeUpdate: stored.RefreshBeforeUpdate,
		PendingReplacement:  stored.PendingReplacement,
		PendingDelete:       stored.Delete,
		External:            stored.External,
		RetainOnDelete:      stored.RetainOnDelete,
		ReplacementTrigger:  trigger["trigger"],
	}, nil
}

// encodeState gives a state that a test wrote. It has no provider yet.
func encodeState(state State) (*pkgresource.State, error) {
	inputs, inputsErr := encodeProperties(state.Inputs)
	outputs, outputsErr := encodeProperties(state.Outputs)
	limits := state.Timeouts
	return &pkgresource.State{
		Type:    tokens.Type(state.Type),
		URN:     resource.URN(URN(state.Type, state.Name)),
		Parent:  resource.URN(URN(rootType, rootName)),
		Custom:  true,
		ID:      resource.ID(state.ID),
		Inputs:  inputs,
		Outputs: outputs,
		CustomTimeouts: resource.CustomTimeouts{
			Create: limits.Create.Seconds(),
			Read:   limits.Read.Seconds(),
			Update: limits.Update.Seconds(),
			Delete: limits.Delete.Seconds(),
		},
		InitErrors:          state.InitErrors,
		RefreshBeforeUpdate: state.RefreshBeforeUpdate,
		PendingReplacement:  state.PendingReplacement,
		Delete:              state.PendingDelete,
		External:            state.External,
	}, errors.Join(inputsErr, outputsErr)
}

func encodeProperties(properties prop.Map) (resource.PropertyMap, error) {
	encoded, err := propertyrpc.Unmarshal(prop.Encode(properties))
	return resource.ToResourcePropertyMap(encoded), err
}

func decodeProperties(properties resource.PropertyMap) (prop.Map, error) {
	return prop.Decode(propertyrpc.Marshal(resource.FromResourcePropertyMap(properties)))
}
