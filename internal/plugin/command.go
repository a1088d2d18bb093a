package plugin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/host"
	"github.com/trestle-dev/trestle/internal/server"
)

// Command is the main function of a compiled provider: it prints what a flag asks for, or else it is [Run].
func Command(ctx context.Context, options host.Options, args []string, stdout io.Writer) error {
	h := host.New(options)
	defer h.Close()
	s := server.New(h)
	var text, docs string
	if len(args) == 3 && args[0] == "-schema" && args[1] == "-docs" {
		args, docs = args[:1], args[2]
	}
	switch strings.TrimLeft(strings.Join(args, " "), "-") {
	case "version":
		text = options.Plugin.Version
	case "schema":
		// The docs are asked for here and not in GetSchema, which the engine also calls during deployments.
		src, err := h.Source(ctx)
		if err == nil {
			err = src.AskForDocs(cmp.Or(docs, src.Package.Docs))
		}
		if err != nil {
			return err
		}
		reply, err := s.GetSchema(ctx, &pulumirpc.GetSchemaRequest{})
		if err != nil {
			return err
		}
		text = reply.GetSchema()
	case "get-provider-info":
		reply, err := s.GetMapping(ctx, &pulumirpc.GetMappingRequest{Key: "terraform"})
		if err != nil {
			return err
		}
		text = string(reply.GetData())
	case "lock":
		src, err := h.Source(ctx)
		if err != nil {
			return err
		}
		lock, err := src.Package.NewLock()
		if err := cmp.Or(src.Package.Check(), err); err != nil {
			return err
		}
		text = string(lock.Bytes())
	case "h", "help":
		text = "This is the Pulumi provider " + options.Plugin.Name + ", which Pulumi runs. " +
			"By itself it takes -version, -schema [-docs FOLDER] or -get-provider-info."
	default:
		return Run(ctx, options, args, stdout)
	}
	_, err := fmt.Fprintln(stdout, strings.TrimSpace(text))
	return err
}
