package server

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/mapping/pkgschema"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Call serves the provider's one method, which gives its config in Terraform's names and shapes.
func (s *Server) Call(ctx context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	r, err := s.begin(ctx, "", "", nil)
	if err != nil {
		return nil, err
	}
	config := s.config.Load()
	switch {
	case req.GetTok() != r.member.Token+"/"+pkgschema.TerraformConfig:
		return nil, fmt.Errorf("the provider has no method %s", req.GetTok())
	case config == nil || !tf.IsKnown(config.value):
		return nil, errors.New("the provider's config is not known yet")
	}
	result := prop.Map{}
	for _, a := range r.member.Schema.Type.Attrs {
		tf.Put(result, a.Name, prop.Hide(r.ShowValue(a.Type, nil, config.value[a.Name])))
	}
	return &pulumirpc.CallResponse{Return: prop.Encode(prop.Map{mapping.Result: result})}, nil
}
