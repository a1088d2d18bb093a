//go:build live && linux

package bench

import (
	"context"
	"encoding/json"
	"os"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// TestMain turns the benchmark's own executable into a provider when a plugin starts it as one.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		os.Exit(m.Run())
	}
	check(tf6server.Serve("example.com/bench/echo", func() tfprotov6.ProviderServer { return echo{} }))
}

// echo is a provider that does no work: it hands back the bytes that it is given. Only a firewall's rules
// get ids.
type echo struct{ tfprotov6.ProviderServer }

const firewallName = "echo_firewall"

var firewallBlock = &tfprotov6.SchemaBlock{BlockTypes: []*tfprotov6.SchemaNestedBlock{{
	TypeName: "rule", Nesting: tfprotov6.SchemaNestedBlockNestingModeSet,
	Block: &tfprotov6.SchemaBlock{
		Attributes: []*tfprotov6.SchemaAttribute{
			{Name: "id", Type: tftypes.String, Computed: true},
			{Name: "port", Type: tftypes.Number, Optional: true, Computed: true},
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{{
			TypeName: "step", Nesting: tfprotov6.SchemaNestedBlockNestingModeList,
			Block: &tfprotov6.SchemaBlock{
				Attributes: []*tfprotov6.SchemaAttribute{{Name: "note", Type: tftypes.String, Optional: true}},
			},
		}},
	},
}}}

// withRuleIDs gives an id to each rule of a firewall that has no known one. Other types stay as they are.
func withRuleIDs(typeName string, state *tfprotov6.DynamicValue, id tf.Value) *tfprotov6.DynamicValue {
	if typeName != firewallName {
		return state
	}
	t := must(tf.ParseType(must(json.Marshal(firewallBlock.ValueType()))))
	value := must(tf.Decode(t, state.MsgPack))
	for _, item := range tf.Get(value, "rule").(tf.List) {
		rule := item.(tf.Object)
		if _, isKnown := rule["id"].(string); !isKnown {
			rule["id"] = id
		}
	}
	return &tfprotov6.DynamicValue{MsgPack: tf.Encode(t, value)}
}

func (echo) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	optional := func(name string, t tftypes.Type) *tfprotov6.SchemaAttribute {
		return &tfprotov6.SchemaAttribute{Name: name, Type: t, Optional: true}
	}
	rule := &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{optional("host", tftypes.String), optional("port", tftypes.Number)}}
	thing := &tfprotov6.SchemaBlock{
		Attributes: []*tfprotov6.SchemaAttribute{
			optional("labels", tftypes.Map{ElementType: tftypes.String}), optional("text", tftypes.String), optional("tree", tftypes.DynamicPseudoType),
		},
		BlockTypes: []*tfprotov6.SchemaNestedBlock{{TypeName: "rule", Nesting: tfprotov6.SchemaNestedBlockNestingModeSet, Block: rule}},
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:        &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		ResourceSchemas: map[string]*tfprotov6.Schema{"echo_thing": {Block: thing}, firewallName: {Block: firewallBlock}},
	}, nil
}

func (echo) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (echo) ValidateProviderConfig(_ context.Context, r *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: r.Config}, nil
}

func (echo) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (echo) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (echo) UpgradeResourceState(_ context.Context, r *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{JSON: r.RawState.JSON}}, nil
}

func (echo) ReadResource(_ context.Context, r *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: r.CurrentState}, nil
}

func (echo) PlanResourceChange(_ context.Context, r *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: withRuleIDs(r.TypeName, r.ProposedNewState, tf.Unknown{})}, nil
}

func (echo) ApplyResourceChange(_ context.Context, r *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return &tfprotov6.ApplyResourceChangeResponse{NewState: withRuleIDs(r.TypeName, r.PlannedState, "assigned")}, nil
}
