package server

import (
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// request is one call about one member of the package, seen from both sides.
type request struct {
	*Server
	convert.Converter
	src       *source.Source
	urn       string
	member    *mapping.Member
	terraform *lifecycle.Member
}

// wireField is an object in a request, and where to put it.
type wireField struct {
	from *structpb.Struct
	to   *prop.Map
}

// begin finds the member with this token, or the provider's config if no class is given, and decodes the fields.
func (s *Server) begin(ctx context.Context, urn, token string, classes []upstream.Class, fields ...wireField) (*request, error) {
	src, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	r := &request{Server: s, src: src, urn: urn}
	if classes == nil {
		r.member, err = src.Package.Provider()
	} else {
		r.member, err = src.Package.Lookup(token, classes...)
	}
	if err == nil {
		r.terraform, err = src.Core.Member(r.member.Class, r.member.TFName)
	}
	if err != nil {
		return nil, err
	}
	r.Warn = func(path prop.Path, text string) { r.warn(located(path, text)) }
	r.terraform.Warn = func(d lifecycle.Diagnostic) { r.warn(r.explain(d).Error()) }
	for _, field := range fields {
		if *field.to, err = prop.Decode(field.from); err != nil {
			return nil, err
		}
		s.user.learn(*field.to)
	}
	return r, nil
}

type resourceCall interface {
	GetUrn() string
	GetType() string
}

// resource begins a call about a resource, or about an action, which passes for one.
func (s *Server) resource(ctx context.Context, call resourceCall, fields ...wireField) (*request, error) {
	token := call.GetType()
	if parts := strings.SplitN(call.GetUrn(), "::", 4); token == "" && len(parts) == 4 {
		token = parts[2][strings.LastIndexByte(parts[2], '$')+1:]
	}
	return s.begin(ctx, call.GetUrn(), token, []upstream.Class{upstream.Resource, upstream.Action}, fields...)
}

func (r *request) isAction() bool { return r.member.Class == upstream.Action }

func (r *request) warn(text string) { r.user.sayOnce(pulumirpc.LogSeverity_WARNING, r.urn, text) }

func located(path prop.Path, text string) string {
	if len(path) == 0 {
		return text
	}
	return path.String() + ": " + text
}

// failure returns an error with the property that it is about, if it is about the user's input.
func (r *request) failure(err error) (convert.Failure, bool) {
	if d, ok := errors.AsType[lifecycle.Diagnostic](err); ok {
		return convert.Failure{Path: r.pulumiPath(d), Reason: d.Text}, true
	}
	return errors.AsType[convert.Failure](err)
}

func (r *request) pulumiPath(d lifecycle.Diagnostic) prop.Path {
	switch r.terraform.Class {
	case upstream.List:
		return r.member.Query.PulumiPath(d.Path)
	case upstream.Function:
		if len(d.Path) > 0 {
			if i, ok := d.Path[0].(int); ok {
				return append(prop.Path{r.member.Arguments[i].Name}, d.Path[1:]...)
			}
		}
	}
	return r.member.Object.PulumiPath(d.Path)
}

// explain puts an error into the user's spelling.
func (r *request) explain(err error) error {
	var errs []error
	for _, part := range lifecycle.Split(err) {
		if f, ok := r.failure(part); ok {
			part = errors.New(located(f.Path, f.Reason))
		}
		errs = append(errs, part)
	}
	return errors.Join(errs...)
}

// failures sorts an error into the problems with the user's input and the rest.
func (r *request) failures(err error) (failures []*pulumirpc.CheckFailure, rest error) {
	seen := map[string]bool{}
	for _, part := range lifecycle.Split(err) {
		switch f, ok := r.failure(part); {
		case !ok:
			rest = errors.Join(rest, part)
		case !seen[f.Error()]: // Each half of a muxed provider may say the same.
			seen[f.Error()] = true
			failures = append(failures, &pulumirpc.CheckFailure{Property: r.user.redact(f.Path.String()), Reason: r.user.redact(f.Reason)})
		}
	}
	return failures, rest
}

func runHook(ctx context.Context, hook mapping.Hook, properties prop.Map) (prop.Map, error) {
	if hook == nil {
		return properties, nil
	}
	// A hook may edit what it is given.
	changed, err := hook(ctx, prop.Transform(properties, func(v any) any { return v }).(prop.Map))
	if err != nil || changed == nil {
		return properties, err
	}
	return changed, nil
}
