package enginetest

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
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
	callbacks, err := serveCallbacks(p.OnMessage)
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
		Parameters: &pulumirpc.ParameterizeRequest_Args{
			Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args},
		},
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

// ConfigureWith configures the provider without a check, as a refresh does from the checkpoint.
func (c *Client) ConfigureWith(ctx context.Context, config prop.Map) error {
	_, err := c.Configure(ctx, &pulumirpc.ConfigureRequest{
		Args: prop.Encode(config), AcceptSecrets: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	return err
}

// Listed is one object that List found.
type Listed struct{ ID, Name string }

// ErrUnknownQuery is the error of ListAll for a query that cannot be run until its values are known.
var ErrUnknownQuery = errors.New("the query is not known yet")

// ListAll finds up to limit objects of a type, or all of them if limit is 0. It follows continuations to the end.
func (c *Client) ListAll(ctx context.Context, token string, query prop.Map, limit int64) ([]Listed, error) {
	var found []Listed
	request := &pulumirpc.ListRequest{Token: token, Query: prop.Encode(query), Limit: limit}
	for {
		page, next, err := c.listPage(ctx, request)
		found = append(found, page...)
		if err != nil || next == "" {
			return found, err
		}
		request.ContinuationToken = next
	}
}

func (c *Client) listPage(ctx context.Context, request *pulumirpc.ListRequest) (page []Listed, next string, _ error) {
	stream, err := c.List(ctx, request)
	if err != nil {
		return nil, "", err
	}
	for {
		reply, err := stream.Recv()
		switch {
		case errors.Is(err, io.EOF):
			return page, next, nil
		case err != nil:
			return page, "", err
		case reply.GetComputed() != nil:
			return nil, "", ErrUnknownQuery
		case reply.GetResult() != nil:
			page = append(page, Listed{ID: reply.GetResult().GetId(), Name: reply.GetResult().GetName()})
		default:
			next = reply.GetContinuation().GetContinuationToken()
		}
	}
}

// Output returns what has been said so far.
func (c *Client) Output() Output { return c.callbacks.record.output() }

// Close ends the plugin and waits for it.
func (c *Client) Close() error {
	defer c.callbacks.server.Stop()
	c.instance.cancel()
	return c.instance.stop()
}

// Schema starts the plugin for long enough to return its package schema, as JSON.
func (p Plugin) Schema(ctx context.Context) (string, error) {
	client, err := p.Connect(ctx)
	if err != nil {
		return "", err
	}
	schema, err := client.Schema(ctx)
	return schema, errors.Join(err, client.Close())
}

// Add is `pulumi package add`. It returns the plugin with the Package, and the name and version, that an SDK would
// hold.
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
