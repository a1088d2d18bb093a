package linked

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
)

// mix is several providers as one. HashiCorp's mux takes each call to the part that has the member.
// It would refuse parts whose config schemas differ at all, so mix gives each part its own view of the config.
type mix struct {
	fullServer
	sides  []side
	config *tfprotov6.SchemaBlock // every side's together
}

type side struct {
	name   string
	server tfprotov6.ProviderServer
	config *tfprotov6.SchemaBlock
}

func newMix(ctx context.Context, parts []Part) (*mix, error) {
	m := &mix{config: &tfprotov6.SchemaBlock{}}
	var servers []func() tfprotov6.ProviderServer
	for i, part := range parts {
		s := side{name: fmt.Sprintf("part %d (%s)", i+1, part.Kind), server: part.Server}
		reply, err := cmp.Or(part.ConfigOnly, part.Server).GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
		if err != nil {
			return nil, fmt.Errorf("%s gave no schema: %w", s.name, err)
		}
		s.config = cmp.Or(cmp.Or(reply.Provider, &tfprotov6.Schema{}).Block, &tfprotov6.SchemaBlock{})
		m.sides = append(m.sides, s)
		m.config = union(m.config, s.config)
		servers = append(servers, func() tfprotov6.ProviderServer { return part.Server })
	}
	var err error
	m.fullServer, err = tf6muxserver.NewMuxServer(ctx, servers...)
	return m, err
}

func (m *mix) GetProviderSchema(
	ctx context.Context, req *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	reply, err := m.fullServer.GetProviderSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	reply.Provider = &tfprotov6.Schema{Block: m.config}
	reply.Diagnostics = slices.DeleteFunc(reply.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
		return strings.Contains(d.Detail, "differing provider schema")
	})
	return reply, nil
}

func (m *mix) ValidateProviderConfig(
	ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	verdicts := make([][]*tfprotov6.Diagnostic, len(m.sides))
	var accepting []string
	for i, s := range m.sides {
		config, misfit := m.configFor(s, req.Config)
		if misfit != nil {
			return &tfprotov6.ValidateProviderConfigResponse{Diagnostics: misfit}, nil
		}
		reply, err := s.server.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: config})
		if err != nil {
			return nil, err
		}
		verdicts[i] = reply.Diagnostics
		if !slices.ContainsFunc(reply.Diagnostics, isError) {
			accepting = append(accepting, s.name)
		}
	}
	for i, verdict := range verdicts {
		for _, d := range verdict {
			if isError(d) && accepting != nil {
				d.Detail = strings.TrimSpace(fmt.Sprintf("%s (The provider's %s refuses what its %s accepts.)",
					d.Detail, m.sides[i].name, strings.Join(accepting, " and ")))
			}
		}
	}
	diagnostics := slices.Concat(verdicts...)
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config, Diagnostics: diagnostics}, nil
}

// ConfigureProvider goes in order, because a later part often takes its client from an earlier one.
func (m *mix) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	var all tfprotov6.ConfigureProviderResponse
	for _, s := range m.sides {
		own := *req
		config, diagnostics := m.configFor(s, req.Config)
		if diagnostics == nil {
			own.Config = config
			reply, err := s.server.ConfigureProvider(ctx, &own)
			if err != nil {
				return nil, err
			}
			diagnostics = reply.Diagnostics
		}
		all.Diagnostics = append(all.Diagnostics, diagnostics...)
		if slices.ContainsFunc(diagnostics, isError) {
			break
		}
	}
	return &all, nil
}

func isError(d *tfprotov6.Diagnostic) bool {
	return d != nil && d.Severity == tfprotov6.DiagnosticSeverityError
}

// configFor returns the config as one side declares it.
func (m *mix) configFor(s side, config *tfprotov6.DynamicValue) (*tfprotov6.DynamicValue, []*tfprotov6.Diagnostic) {
	invalid := func(err error) []*tfprotov6.Diagnostic {
		return []*tfprotov6.Diagnostic{{
			Severity: tfprotov6.DiagnosticSeverityError, Summary: "Invalid config for " + s.name, Detail: err.Error(),
		}}
	}
	value, err := config.Unmarshal(m.config.ValueType())
	if err != nil {
		return nil, invalid(err)
	}
	value, bad := fit(value, s.config.ValueType(), tftypes.NewAttributePath())
	if bad != nil {
		return nil, m.explain(s, bad)
	}
	own, err := tfprotov6.NewDynamicValue(s.config.ValueType(), value)
	if err != nil {
		return nil, invalid(err)
	}
	return &own, nil
}

func (m *mix) explain(s side, bad *misfit) []*tfprotov6.Diagnostic {
	first := slices.IndexFunc(m.sides, func(s side) bool {
		_, _, err := tftypes.WalkAttributePath(s.config.ValueType(), bad.path)
		return err == nil
	})
	return []*tfprotov6.Diagnostic{{
		Severity: tfprotov6.DiagnosticSeverityError, Attribute: bad.path, Summary: "The provider's parts disagree",
		Detail: fmt.Sprintf("%s takes %s, but %s takes %s; leave it out, or report this to the provider's maintainers",
			m.sides[max(first, 0)].name, typeName(bad.have), s.name, typeName(bad.want)),
	}}
}

func typeName(t tftypes.Type) string {
	return strings.ToLower(strings.ReplaceAll(t.String(), "tftypes.", ""))
}
