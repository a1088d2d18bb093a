// Command aws is a provider that can take the place of Pulumi's aws plugin, over the stock Terraform provider.
package main

import (
	_ "embed"
	"runtime/debug"

	"github.com/trestle-dev/trestle"
)

//go:embed trestle.yaml
var mapping []byte

//go:embed trestle.derived.jsonl
var derived []byte

func main() {
	// The heap is small. With this setting the plugin starts with fewer garbage collections.
	debug.SetGCPercent(300)
	trestle.Main(trestle.Provider{Mapping: mapping, Derived: derived, Inputs: addRegionAndTags, Resources: resources})
}
