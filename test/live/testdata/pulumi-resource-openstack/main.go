// Command pulumi-resource-openstack links in a real provider, unmodified. It builds in a workspace with tools/openstack.
package main

import (
	_ "embed"

	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/sdkv2"
)

//go:embed trestle.yaml
var mapping []byte

func main() {
	trestle.Main(trestle.Provider{Mapping: mapping, Upstream: []trestle.Upstream{sdkv2.Provider(openstack.Provider)}})
}
