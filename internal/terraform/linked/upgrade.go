package linked

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
)

// Upgrade wraps a server of protocol 5 as one of protocol 6, the only one that this package serves.
func Upgrade(server tfprotov5.ProviderServer) tfprotov6.ProviderServer {
	if lister, ok := server.(lister5); ok {
		return upgradedLister{translate(server), lister}
	}
	return translate(server)
}

func translate(server tfprotov5.ProviderServer) fullServer {
	get := func() tfprotov5.ProviderServer { return server }
	upgraded, _ := tf5to6server.UpgradeServer(context.Background(), get) // It cannot fail.
	return upgraded.(fullServer)
}

// upgradedLister passes on a listing's limit, which the translation drops.
// A provider that is given none may list nothing.
type upgradedLister struct {
	fullServer
	v5 lister5
}

type lister5 interface {
	tfprotov5.ProviderServer
	tfprotov5.ListResourceServer
}

func (u upgradedLister) ListResource(
	ctx context.Context, req *tfprotov6.ListResourceRequest,
) (*tfprotov6.ListResourceServerStream, error) {
	return translate(limited{u.v5, req.Limit}).ListResource(ctx, req)
}

type limited struct {
	lister5
	limit int64
}

func (l limited) ListResource(
	ctx context.Context, req *tfprotov5.ListResourceRequest,
) (*tfprotov5.ListResourceServerStream, error) {
	req.Limit = l.limit
	return l.lister5.ListResource(ctx, req)
}
