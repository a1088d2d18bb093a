package sdkv2

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// server is SDKv2's server, with a schema that is the same in every environment.
//
// SDKv2 calls the DefaultFunc of a required attribute, and reports the attribute as optional if that gives a value.
// So a token with EnvDefaultFunc("SHOP_TOKEN", nil) would be required in the SDKs, or not, depending on the shell that
// made them. Here it is always optional. SDKv2's validation still refuses a config in which it ends up with no value.
type server struct {
	*schema.GRPCProviderServer
	provider *schema.Provider
}

func newServer(p *schema.Provider) server {
	return server{GRPCProviderServer: schema.NewGRPCProviderServer(p), provider: p}
}

func (s server) GetProviderSchema(
	ctx context.Context, req *tfprotov5.GetProviderSchemaRequest,
) (*tfprotov5.GetProviderSchemaResponse, error) {
	reply, err := s.GRPCProviderServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	makeDefaultedOptional(reply.Provider.Block, s.provider.Schema)
	for name, resource := range reply.ResourceSchemas {
		makeDefaultedOptional(resource.Block, s.provider.ResourcesMap[name].SchemaMap())
	}
	for name, dataSource := range reply.DataSourceSchemas {
		makeDefaultedOptional(dataSource.Block, s.provider.DataSourcesMap[name].SchemaMap())
	}
	return reply, nil
}

// makeDefaultedOptional makes optional each attribute of the block, at any depth, that is declared with a DefaultFunc.
func makeDefaultedOptional(block *tfprotov5.SchemaBlock, declared map[string]*schema.Schema) {
	for _, attribute := range block.Attributes {
		declaration := declared[attribute.Name]
		if attribute.Required && declaration != nil && declaration.DefaultFunc != nil {
			attribute.Required, attribute.Optional = false, true
		}
	}
	for _, nested := range block.BlockTypes {
		declaration := declared[nested.TypeName]
		if declaration == nil { // The SDK adds timeouts by itself.
			continue
		}
		if inner, ok := declaration.Elem.(*schema.Resource); ok {
			makeDefaultedOptional(nested.Block, inner.SchemaMap())
		}
	}
}
