// Package lifecycle plays the part of Terraform core: it makes the calls that core
// makes, in core's order, and checks the provider's answers by core's rules.
// ("Core" is the part of Terraform or OpenTofu that drives providers.) It knows nothing of Pulumi.
package lifecycle

import (
	"context"
	"fmt"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// terraformVersion is the release of core whose protocol features Trestle offers.
const terraformVersion = "1.13.0"

var capabilities = &wire.ClientCapabilities{WriteOnly: true}

// Core drives one provider.
type Core struct {
	Upstream *upstream.Provider
	Address  string   // of the provider: host/namespace/type
	Meta     tf.Value // the provider_meta block; may be nil

	writes writeGate

	mu     sync.Mutex
	leases []*lease
}

// Member is the provider's config or one of its resource types, data sources,
// functions and so on, for the length of one request.
type Member struct {
	Class  upstream.Class
	Name   string
	Schema *upstream.Schema
	// Identity is the schema of a resource's identity, or nil.
	Identity *upstream.Schema
	// Warn, if set, gets the provider's warnings. The provider's errors are returned instead.
	Warn func(Diagnostic)
	// Quotable, if set, gets each value that a warning or an error may quote, before that is reported.
	Quotable func(tf.Value)

	core *Core
	meta *wire.Value
}

// Member looks up a member of the provider.
func (c *Core) Member(class upstream.Class, name string) (*Member, error) {
	schema, err := c.Upstream.Schema(class, name)
	if err != nil {
		return nil, err
	}
	if schema == nil {
		return nil, fmt.Errorf("the provider has no %q", name)
	}
	m := &Member{Name: name, Schema: schema, core: c, Class: class}
	if class == upstream.Resource || class == upstream.List {
		m.Identity, err = c.Upstream.Schema(upstream.Identity, name)
		if err != nil {
			return nil, err
		}
	}
	meta, err := c.Upstream.Schema(upstream.Meta, "")
	if meta != nil {
		m.meta = encode(meta.Type, c.Meta)
	}
	return m, err
}

var validations = map[upstream.Class]string{
	upstream.Resource:   "ValidateResourceConfig",
	upstream.DataSource: "ValidateDataResourceConfig",
	upstream.Ephemeral:  "ValidateEphemeralResourceConfig",
	upstream.Action:     "ValidateActionConfig",
}

// Validate has the provider check a config, which may have unknowns.
func (m *Member) Validate(ctx context.Context, config tf.Value) error {
	switch m.Class {
	case upstream.Config:
		request := &wire.ValidateProviderRequest{Config: m.encode(config)}
		return m.call(ctx, "ValidateProviderConfig", request, &wire.ValidateProviderReply{})
	case upstream.List:
		request := &wire.ValidateListRequest{
			Type:           m.Name,
			Config:         m.encode(config),
			IncludeObjects: encode(tf.Bool, nil),
			Limit:          encode(tf.Number, nil),
		}
		return m.call(ctx, "ValidateListResourceConfig", request, &wire.DiagnosticsReply{})
	}
	return m.call(ctx, validations[m.Class], m.configRequest(config), &wire.DiagnosticsReply{})
}

// Configure hands the provider its config.
func (m *Member) Configure(ctx context.Context, config tf.Value) error {
	request := &wire.ConfigureRequest{
		TerraformVersion: terraformVersion,
		Config:           m.encode(config),
		Capabilities:     capabilities,
	}
	return m.call(ctx, "ConfigureProvider", request, &wire.DiagnosticsReply{})
}

func (m *Member) configRequest(config tf.Value) *wire.ConfigRequest {
	return &wire.ConfigRequest{Type: m.Name, Config: m.encode(config), Capabilities: capabilities}
}

type diagnosed interface {
	proto.Message
	GetDiagnostics() []*wire.Diagnostic
}

// call makes one call, reports its warnings and returns its errors.
func (m *Member) call(ctx context.Context, method string, request proto.Message, reply diagnosed) error {
	if err := m.core.Upstream.Call(ctx, method, request, reply); err != nil {
		return err
	}
	return m.reportReply(reply)
}

// Quiet returns m without its warnings.
func (m *Member) Quiet() *Member {
	quiet := *m
	quiet.Warn = nil
	return &quiet
}

func (m *Member) encode(v tf.Value) *wire.Value { return encode(m.Schema.Type, v) }

func encode(t *tf.Type, v tf.Value) *wire.Value { return &wire.Value{Msgpack: tf.Encode(t, v)} }

// decode reads a value in either of the protocol's encodings. An absent value is null.
func decode(t *tf.Type, w *wire.Value) (v tf.Value, err error) {
	switch {
	case len(w.GetMsgpack()) > 0:
		v, err = tf.Decode(t, w.GetMsgpack())
	case len(w.GetJson()) > 0:
		v, err = tf.ParseJSON(w.GetJson())
		if err == nil {
			v, err = tf.FromJSON(t, v)
		}
	}
	if err != nil {
		return nil, fault(nil, "returned a value that does not fit its schema (%v)", err)
	}
	return v, nil
}
