package mapped

import (
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/framework"
)

// ServeTerraform is the main function of shop as a Terraform provider's binary.
func ServeTerraform() { plugin.Serve(&plugin.ServeOpts{ProviderFunc: SDKv2}) }

// ServePulumi is the main function of shop as a compiled provider. It reads from the current folder what another would embed.
func ServePulumi() {
	mapping, _ := os.ReadFile("trestle.yaml")
	lock, _ := os.ReadFile("trestle.lock")
	trestle.Main(trestle.Provider{Mapping: mapping, Lock: lock, Upstream: []trestle.Upstream{framework.Provider(Framework)}})
}
