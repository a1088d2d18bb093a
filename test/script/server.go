package script

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// server keeps the protocol's methods out of Provider's.
type server struct{ *Provider }

// Server returns the provider as a protocol 6 server.
func (p *Provider) Server() v6.ProviderServer { return server{p} }

var errUnimplemented = status.Error(codes.Unimplemented, "unknown method")

func (server) GetMetadata(context.Context, *v6.GetMetadataRequest) (*v6.GetMetadataResponse, error) {
	return nil, errUnimplemented
}

func (s server) GetProviderSchema(context.Context, *v6.GetProviderSchemaRequest) (*v6.GetProviderSchemaResponse, error) {
	resp := &v6.GetProviderSchemaResponse{
		ServerCapabilities:       &v6.ServerCapabilities{PlanDestroy: s.PlansDestroy, MoveResourceState: s.Moves},
		Provider:                 &v6.Schema{Block: s.Config.wire()},
		ResourceSchemas:          map[string]*v6.Schema{},
		DataSourceSchemas:        schemas(s.DataSources),
		EphemeralResourceSchemas: schemas(s.Ephemerals),
		ListResourceSchemas:      schemas(s.Lists),
		ActionSchemas:            map[string]*v6.ActionSchema{},
		Functions:                s.Functions,
	}
	for name, resource := range s.Resources {
		resp.ResourceSchemas[name] = &v6.Schema{Version: resource.Version, Block: resource.Block.wire()}
	}
	for name, schema := range schemas(s.Actions) {
		resp.ActionSchemas[name] = &v6.ActionSchema{Schema: schema}
	}
	return resp, nil
}

func (s server) GetResourceIdentitySchemas(context.Context, *v6.GetResourceIdentitySchemasRequest) (*v6.GetResourceIdentitySchemasResponse, error) {
	if s.NoIdentity {
		return nil, errUnimplemented
	}
	all := map[string]*v6.ResourceIdentitySchema{}
	for name, resource := range s.Resources {
		if resource.Identity == nil {
			continue
		}
		all[name] = &v6.ResourceIdentitySchema{Version: resource.IdentityVersion}
		for _, a := range resource.Identity.wire().Attributes {
			all[name].IdentityAttributes = append(all[name].IdentityAttributes, &v6.ResourceIdentitySchemaAttribute{
				Name: a.Name, Type: a.Type, RequiredForImport: a.Required, OptionalForImport: a.Optional,
			})
		}
	}
	return &v6.GetResourceIdentitySchemasResponse{IdentitySchemas: all}, nil
}

func (s server) ValidateProviderConfig(ctx context.Context, req *v6.ValidateProviderConfigRequest) (*v6.ValidateProviderConfigResponse, error) {
	reply := s.handle(ctx, Call{Op: ValidateProvider, Config: s.Config.decode(req.Config)}, Reply{})
	return &v6.ValidateProviderConfigResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) ConfigureProvider(ctx context.Context, req *v6.ConfigureProviderRequest) (*v6.ConfigureProviderResponse, error) {
	reply := s.handle(ctx, Call{Op: Configure, Config: s.Config.decode(req.Config), TerraformVersion: req.TerraformVersion}, Reply{})
	return &v6.ConfigureProviderResponse{Diagnostics: reply.diagnostics()}, reply.Fail
}

func (s server) StopProvider(ctx context.Context, _ *v6.StopProviderRequest) (*v6.StopProviderResponse, error) {
	reply := s.handle(ctx, Call{Op: Stop}, Reply{})
	return &v6.StopProviderResponse{Error: reply.Error}, reply.Fail
}
