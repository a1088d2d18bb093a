// Command terraform-provider-shop is the binary of acme/shop.
package main

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/trestle-dev/trestle/test/manual/shop"
)

func main() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: shop.SDK}) }
