package server

import (
	"crypto/rand"
	"errors"
	"math"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/trestle-dev/trestle/internal/bridge"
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
	var d decoder
	request := bridge.ListRequest{Token: req.GetToken(), Query: d.properties(req.GetQuery()), Limit: req.GetLimit()}
	provider, err := s.provider(p.stream.Context(), d)
	if err != nil {
		return err
	}
	err = provider.List(p.stream.Context(), request, func(id, name string) error {
		return p.add(&pulumirpc.ListResponse_Result{Id: id, Name: name})
	})
	if errors.Is(err, bridge.ErrUnknownQuery) {
		unknown := &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}
		return p.stream.Send(&pulumirpc.ListResponse{Response: unknown})
	}
	return err
}

// page sends results while it has room, and keeps the rest for the next page.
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
