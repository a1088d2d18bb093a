package server

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type listStream = grpc.ServerStreamingServer[pulumirpc.ListResponse]

// List streams the existing objects of a resource type, with ids that import accepts.
// Terraform has no pages, so what does not fit on the first waits in memory.
func (s *Server) List(req *pulumirpc.ListRequest, stream listStream) error {
	p := page{stream: stream, room: math.MaxInt64}
	if req.GetPageSize() > 0 {
		p.room = req.GetPageSize()
	}
	if token := req.GetContinuationToken(); token != "" {
		rest, ok := s.pages.LoadAndDelete(token)
		if !ok {
			return errors.New("the continuation token is unknown or used up: list again from the start")
		}
		for _, result := range rest.([]*pulumirpc.ListResponse_Result) {
			if err := p.add(result); err != nil {
				return err
			}
		}
	} else if err := s.list(req, &p); err != nil {
		return err
	}
	if len(p.rest) == 0 {
		return nil
	}
	next := &pulumirpc.ListResponse_Continuation{ContinuationToken: rand.Text()}
	s.pages.Store(next.GetContinuationToken(), p.rest)
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Continuation_{Continuation: next}})
}

func (s *Server) list(req *pulumirpc.ListRequest, p *page) error {
	ctx := p.stream.Context()
	var query prop.Map
	r, err := s.begin(ctx, "", req.GetToken(), []upstream.Class{upstream.Resource}, wireField{req.GetQuery(), &query})
	if err != nil {
		return err
	}
	if r.member.Query == nil {
		return fmt.Errorf("the provider cannot list %s (%s)", r.member.Token, r.member.TFName)
	}
	warn := r.terraform.Warn
	if r.terraform, err = r.src.Core.Member(upstream.List, r.member.TFName); err != nil {
		return err
	}
	r.terraform.Warn = warn
	config, err := r.Config(r.member.Query, query)
	if err == nil {
		err = r.terraform.Validate(ctx, config)
	}
	if err != nil {
		return r.explain(err)
	}
	if !tf.IsKnown(config) {
		return p.stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}})
	}
	limit := req.GetLimit()
	if limit < 1 {
		limit = math.MaxInt32
	}
	return r.explain(r.terraform.List(ctx, config, limit, func(id, name string) error {
		return p.add(&pulumirpc.ListResponse_Result{Id: id, Name: name})
	}))
}

type page struct {
	stream listStream
	room   int64
	rest   []*pulumirpc.ListResponse_Result
}

func (p *page) add(result *pulumirpc.ListResponse_Result) error {
	if p.room == 0 {
		p.rest = append(p.rest, result)
		return nil
	}
	p.room--
	return p.stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Result_{Result: result}})
}
