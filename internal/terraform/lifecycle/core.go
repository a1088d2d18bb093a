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

// Client makes the calls about one resource type, data source, function and so on,
// or about the provider's config. It lasts for one request.
type Client struct {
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

// Client returns a client for the resource type, data source or function with this name.
func (c *Core) Client(class upstream.Class, name string) (*Client, error) {
	schema, err := c.Upstream.Schema(class, name)
	if err != nil {
		return nil, err
	}
	if schema == nil {
		return nil, fmt.Errorf("the provider has no %q", name)
	}
	client := &Client{Name: name, Schema: schema, core: c, Class: class}
	if class == upstream.Resource || class == upstream.List {
		client.Identity, err = c.Upstream.Schema(upstream.Identity, name)
		if err != nil {
			return nil, err
		}
	}
	meta, err := c.Upstream.Schema(upstream.Meta, "")
	if meta != nil {
		client.meta = encode(meta.Type, c.Meta)
	}
	return client, err
}

var validations = map[upstream.Class]string{
	upstream.Resource:   "ValidateResourceConfig",
	upstream.DataSource: "ValidateDataResourceConfig",
	upstream.Ephemeral:  "ValidateEphemeralResourceConfig",
	upstream.Action:     "ValidateActionConfig",
}

// Validate has the provider check a config, which may have unknowns.
func (c *Client) Validate(ctx context.Context, config tf.Value) error {
	switch c.Class {
	case upstream.Config:
		request := &wire.ValidateProviderRequest{Config: c.encode(config)}
		return c.call(ctx, "ValidateProviderConfig", request, &wire.ValidateProviderReply{})
	case upstream.List:
		request := &wire.ValidateListRequest{
			Type:           c.Name,
			Config:         c.encode(config),
			IncludeObjects: encode(tf.Bool, nil),
			Limit:          encode(tf.Number, nil),
		}
		return c.call(ctx, "ValidateListResourceConfig", request, &wire.DiagnosticsReply{})
	}
	return c.call(ctx, validations[c.Class], c.configRequest(config), &wire.DiagnosticsReply{})
}

// Configure hands the provider its config.
func (c *Client) Configure(ctx context.Context, config tf.Value) error {
	request := &wire.ConfigureRequest{
		TerraformVersion: terraformVersion,
		Config:           c.encode(config),
		Capabilities:     capabilities,
	}
	return c.call(ctx, "ConfigureProvider", request, &wire.DiagnosticsReply{})
}

func (c *Client) configRequest(config tf.Value) *wire.ConfigRequest {
	return &wire.ConfigRequest{Type: c.Name, Config: c.encode(config), Capabilities: capabilities}
}

type diagnosed interface {
	proto.Message
	GetDiagnostics() []*wire.Diagnostic
}

// call makes one call, reports its warnings and returns its errors.
func (c *Client) call(ctx context.Context, method string, request proto.Message, reply diagnosed) error {
	if err := c.core.Upstream.Call(ctx, method, request, reply); err != nil {
		return err
	}
	return c.reportReply(reply)
}

// Quiet returns c without its warnings.
func (c *Client) Quiet() *Client {
	quiet := *c
	quiet.Warn = nil
	return &quiet
}

func (c *Client) encode(v tf.Value) *wire.Value { return encode(c.Schema.Type, v) }

func encode(t *tf.Type, v tf.Value) *wire.Value { return &wire.Value{Msgpack: tf.Encode(t, v)} }

// decode reads a value in either of the protocol's encodings. An absent value is null.
func decode(t *tf.Type, w *wire.Value) (v tf.Value, err error) {
	switch {
	case len(w.GetMsgpack()) > 0:
		v, err = tf.Decode(t, w.GetMsgpack())
	case len(w.GetJson()) > 0:
		var tree tf.JSON
		tree, err = tf.ParseJSON(w.GetJson())
		if err == nil {
			v, err = tf.FromJSON(t, tree)
		}
	}
	if err != nil {
		return nil, fault(nil, "returned a value that does not fit its schema (%v)", err)
	}
	return v, nil
}
