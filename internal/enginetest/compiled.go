package enginetest

import (
	"context"
	"net"

	"github.com/trestle-dev/trestle"
)

// Compiled returns the plugin that serves an author's provider in this process, as the package of that name.
func Compiled(name string, provider trestle.Provider) Plugin {
	return Plugin{Name: name, Serve: func(ctx context.Context, listener net.Listener) error {
		return trestle.Serve(ctx, provider, listener)
	}}
}
