package server

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func (s *Server) guardUnary(
	ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler,
) (reply any, err error) {
	err = s.guard(func() (err error) {
		reply, err = handler(ctx, req)
		return err
	})
	return reply, err
}

func (s *Server) guardStream(srv any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, h grpc.StreamHandler) error {
	return s.guard(func() error { return h(srv, stream) })
}

// guard runs one call. A panic fails that call alone, and no error carries a secret.
func (s *Server) guard(call func() error) (err error) {
	s.calls.Add(1)
	defer s.calls.Add(-1)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error; please report it to Trestle's maintainers: %v\n%s", cause, debug.Stack())
		}
		if err != nil {
			err = s.encodeError(err)
		}
	}()
	return call()
}

// encodeError returns the gRPC status for an error, with the details that the engine acts on.
func (s *Server) encodeError(err error) error {
	original := status.Convert(err)
	text := s.host.Display.Printable(original.Message())
	if partial, ok := errors.AsType[*bridge.PartialError](err); ok {
		return withDetail(codes.Unknown, text, &pulumirpc.ErrorResourceInitFailed{
			Id: partial.Object.ID, Properties: prop.Encode(partial.Object.Outputs),
			RefreshBeforeUpdate: partial.Object.RefreshBeforeUpdate, Reasons: []string{text},
		})
	}
	if missing, ok := errors.AsType[*bridge.MissingConfigError](err); ok {
		detail := &pulumirpc.ConfigureErrorMissingKeys{}
		for _, key := range missing.Keys {
			detail.MissingKeys = append(detail.MissingKeys,
				&pulumirpc.ConfigureErrorMissingKeys_MissingKey{Name: key.Name, Description: key.Description})
		}
		return withDetail(codes.InvalidArgument, text, detail)
	}
	return status.Error(original.Code(), text)
}

func withDetail(code codes.Code, text string, detail protoadapt.MessageV1) error {
	detailed, err := status.New(code, text).WithDetails(detail)
	if err != nil {
		return status.Error(
			code, text+"\nthe result could not be sent to the engine, so an object may exist: "+err.Error(),
		)
	}
	return detailed.Err()
}

func (s *Server) encodeFailures(failures []bridge.Failure) []*pulumirpc.CheckFailure {
	var encoded []*pulumirpc.CheckFailure
	for _, f := range failures {
		encoded = append(encoded, &pulumirpc.CheckFailure{
			Property: s.host.Secrets.Redact(f.Property), Reason: s.host.Secrets.Redact(f.Reason),
		})
	}
	return encoded
}
