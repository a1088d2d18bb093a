package server

import (
	"context"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/source"
)

// GetSchema returns the package schema. A plugin that has no provider yet has an empty one.
func (s *Server) GetSchema(ctx context.Context, _ *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	schema := &spec.Package{Name: s.host.Plugin.Name, Version: s.host.Plugin.Version}
	var src *source.Source
	if s.host.HasSource() {
		var err error
		src, err = s.host.Source(ctx)
		if err == nil {
			schema, err = src.Schema(s.host.Plugin)
		}
		if err != nil {
			return nil, err
		}
	}
	var text strings.Builder
	if src != nil && src.Docs != nil {
		coverage, err := src.WriteWithDocs(ctx, schema, &text)
		if err != nil {
			return nil, err
		}
		s.host.Display.Log(bridge.Info, "", coverage)
		return &pulumirpc.GetSchemaResponse{Schema: text.String()}, nil
	}
	err := schema.Write(&text)
	return &pulumirpc.GetSchemaResponse{Schema: text.String()}, err
}
