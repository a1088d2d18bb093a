// Command terraform-provider-notes serves both halves of the notes provider as one Terraform plugin.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"

	"github.com/trestle-dev/trestle/examples/demo/notes"
)

func main() {
	if err := serve(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context) error {
	// SDKv2 speaks protocol 5, and the checklist's nested attributes need 6.
	sdk, err := tf5to6server.UpgradeServer(ctx, notes.SDKv2().GRPCProvider)
	if err != nil {
		return err
	}
	mux, err := tf6muxserver.NewMuxServer(ctx,
		func() tfprotov6.ProviderServer { return sdk },
		providerserver.NewProtocol6(notes.Framework()),
	)
	if err != nil {
		return err
	}
	return tf6server.Serve("example.com/trestle/notes", mux.ProviderServer)
}
