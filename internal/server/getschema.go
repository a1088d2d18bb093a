package server

import (
	"context"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/pkgschema"
)

// GetSchema returns the package schema. A plugin that has no provider yet has an empty one.
func (s *Server) GetSchema(ctx context.Context, _ *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	schema := &pkgschema.Package{Name: s.options.Plugin.Name, Version: s.options.Plugin.Version}
	if s.options.Open != nil || s.opened() != nil {
		src, err := s.open(ctx)
		if err == nil {
			schema, err = src.Schema(s.options.Plugin)
		}
		if err != nil {
			return nil, err
		}
	}
	var text strings.Builder
	err := schema.Write(&text)
	return &pulumirpc.GetSchemaResponse{Schema: text.String()}, err
}
