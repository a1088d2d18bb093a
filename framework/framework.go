// Package framework links in a provider that is written with terraform-plugin-framework.
package framework

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/terraform/linked"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Provider links in the provider that build returns.
func Provider(build func() provider.Provider) trestle.Upstream {
	return func() linked.Part {
		p := build()
		members := sync.OnceValue(func() map[member]schemaBuilder { return index(context.Background(), p) })
		return linked.Part{
			Kind:       "Framework",
			Server:     providerserver.NewProtocol6(p)(),
			ConfigOnly: providerserver.NewProtocol6(configOnly{p})(),
			Hint: func(class upstream.Class, name string) (upstream.Hint, bool) {
				if schema := members()[member{class, name}]; schema != nil {
					return schemaHint(schema()), true
				}
				return upstream.Hint{}, false
			},
		}
	}
}

// configOnly hides a provider's resources and data sources, so that its config's schema is quick to get.
type configOnly struct{ provider.Provider }

func (configOnly) Resources(context.Context) []func() resource.Resource       { return nil }
func (configOnly) DataSources(context.Context) []func() datasource.DataSource { return nil }

type member struct {
	class upstream.Class
	name  string
}

// schemaBuilder builds a member's schema.
type schemaBuilder func() schema

// index lists the provider's members without building their schemas, which is slow in a large provider.
func index(ctx context.Context, p provider.Provider) map[member]schemaBuilder {
	var own provider.MetadataResponse
	p.Metadata(ctx, provider.MetadataRequest{}, &own)
	members := map[member]schemaBuilder{}
	members[member{upstream.Config, ""}] = func() schema {
		return ask(ctx, p.Schema, provider.SchemaRequest{}).Schema
	}
	for _, build := range p.Resources(ctx) {
		m := build()
		name := ask(ctx, m.Metadata, resource.MetadataRequest{ProviderTypeName: own.TypeName}).TypeName
		members[member{upstream.Resource, name}] = func() schema {
			return ask(ctx, m.Schema, resource.SchemaRequest{}).Schema
		}
	}
	for _, build := range p.DataSources(ctx) {
		m := build()
		name := ask(ctx, m.Metadata, datasource.MetadataRequest{ProviderTypeName: own.TypeName}).TypeName
		members[member{upstream.DataSource, name}] = func() schema {
			return ask(ctx, m.Schema, datasource.SchemaRequest{}).Schema
		}
	}
	if p, ok := p.(provider.ProviderWithEphemeralResources); ok {
		for _, build := range p.EphemeralResources(ctx) {
			m := build()
			name := ask(ctx, m.Metadata, ephemeral.MetadataRequest{ProviderTypeName: own.TypeName}).TypeName
			members[member{upstream.Ephemeral, name}] = func() schema {
				return ask(ctx, m.Schema, ephemeral.SchemaRequest{}).Schema
			}
		}
	}
	if p, ok := p.(provider.ProviderWithActions); ok {
		for _, build := range p.Actions(ctx) {
			m := build()
			name := ask(ctx, m.Metadata, action.MetadataRequest{ProviderTypeName: own.TypeName}).TypeName
			members[member{upstream.Action, name}] = func() schema {
				return ask(ctx, m.Schema, action.SchemaRequest{}).Schema
			}
		}
	}
	return members
}

// ask calls a method in Framework's style, and returns the response that it filled in.
func ask[Request, Response any](
	ctx context.Context, method func(context.Context, Request, *Response), request Request,
) (response Response) {
	method(ctx, request, &response)
	return response
}
