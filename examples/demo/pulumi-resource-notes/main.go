// Command pulumi-resource-notes is a Pulumi provider with both halves of the notes provider linked in.
package main

import (
	_ "embed"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/examples/demo/notes"
	"github.com/trestle-dev/trestle/framework"
	"github.com/trestle-dev/trestle/sdkv2"
)

//go:embed trestle.yaml
var mapping []byte

var provider = trestle.Provider{
	Mapping:  mapping,
	Upstream: []trestle.Upstream{sdkv2.Provider(notes.SDKv2), framework.Provider(notes.Framework)},
}

func main() { trestle.Main(provider) }
