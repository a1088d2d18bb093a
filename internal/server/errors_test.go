package server

import (
	"errors"
	"fmt"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// A hook may return the error of a client library that speaks gRPC itself.
func TestNoKindOfErrorCarriesASecret(t *testing.T) {
	t.Parallel()
	s := New(host.New(host.Options{}))
	s.host.Secrets.Learn(nil, nil, prop.Map{"token": prop.MakeSecret("hunter2")})
	denied := status.Error(codes.PermissionDenied, "bad hunter2")
	for want, err := range map[string]error{
		"bad [secret]": denied,
		"no [secret]":  errors.New("no hunter2"),
		"hook: rpc error: code = PermissionDenied desc = bad [secret]": fmt.Errorf("hook: %w", denied),
	} {
		if got := status.Convert(s.guard(func() error { return err })).Message(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
