package enginetest

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Client is a bare connection to a plugin, for the calls that no deployment makes and for input that no engine sends.
type Client struct {
	pulumirpc.ResourceProviderClient

	instance  *instance
	callbacks *callbacks
	// pkg is what Parameterize has made of the plugin.
	pkg *pulumirpc.ParameterizeResponse
}

// Connect starts the plugin, shakes hands with it and passes it its Package, if it has one.
func (p Plugin) Connect(ctx context.Context) (*Client, error) {
	callbacks, err := serveCallbacks()
	if err != nil {
		return nil, err
	}
	started, err := p.start(callbacks)
	if err == nil {
		err = started.handshake(plugin.NewProviderWithClient(nil, started.client, false), callbacks.address)
	}
	if err != nil {
		callbacks.server.Stop()
		return nil, err
	}
	c := &Client{ResourceProviderClient: started.client, instance: started, callbacks: callbacks}
	if p.Package == nil {
		return c, nil
	}

	value := &pulumirpc.ParameterizeRequest_ParametersValue{
		Name: p.Package.Name, Version: p.Package.Version, Value: p.Package.Parameter,
	}
	c.pkg, err = c.Parameterize(ctx, &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Value{Value: value},
	})
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// ParameterizeArgs passes the arguments of `pulumi package add`.
func (c *Client) ParameterizeArgs(ctx context.Context, args ...string) (err error) {
	c.pkg, err = c.Parameterize(ctx, &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args}},
	})
	return err
}

// Schema returns the package schema, as JSON.
func (c *Client) Schema(ctx context.Context) (string, error) {
	reply, err := c.GetSchema(ctx, &pulumirpc.GetSchemaRequest{
		SubpackageName: c.pkg.GetName(), SubpackageVersion: c.pkg.GetVersion(),
	})
	return reply.GetSchema(), err
}

// Output returns what has been said so far.
func (c *Client) Output() Output { return c.callbacks.record.output() }

// Close ends the plugin and waits for it.
func (c *Client) Close() error {
	defer c.callbacks.server.Stop()
	c.instance.cancel()
	return c.instance.stop()
}

// Add is `pulumi package add`. It returns the plugin with the Package, and the name and version, that an SDK would hold.
func (p Plugin) Add(ctx context.Context, args ...string) (_ Plugin, err error) {
	p.Package = nil
	client, err := p.Connect(ctx)
	if err != nil {
		return p, err
	}
	defer func() { err = errors.Join(err, client.Close()) }()
	if err := client.ParameterizeArgs(ctx, args...); err != nil {
		return p, err
	}
	text, err := client.Schema(ctx)
	if err != nil {
		return p, err
	}

	var schema struct {
		Name, Version    string
		Parameterization struct {
			BaseProvider struct{ Name, Version string }
			Parameter    []byte
		}
	}
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return p, err
	}
	base := schema.Parameterization.BaseProvider
	p.Name, p.Version = base.Name, base.Version
	p.Package = &Package{Name: schema.Name, Version: schema.Version, Parameter: schema.Parameterization.Parameter}
	return p, nil
}
