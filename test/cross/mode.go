package cross

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
	"github.com/trestle-dev/trestle/test/stack"
)

// A Mode is a way to put Trestle in front of a provider.
type Mode struct {
	Name   string
	plugin func(*testing.T, *recordingProvider) enginetest.Plugin
}

// Modes lists the ways that cases run under Trestle.
var Modes = []Mode{{"plugin", addPackage}, {"linked-in provider", linkIn}}

func addPackage(t *testing.T, provider *recordingProvider) enginetest.Plugin {
	t.Helper()
	binary := enginetest.Binary(stack.Binary(t, "pulumi-resource-trestle"), provider.attach(t))
	plugin, err := binary.Add(t.Context(), script.Source)
	check(t, err)
	return plugin
}

// linkIn leaves the muxing to Trestle.
func linkIn(t *testing.T, provider *recordingProvider) enginetest.Plugin {
	t.Helper()
	linked := trestle.Provider{Mapping: []byte("name: demo")}
	for _, part := range provider.parts {
		upstream := trestle.Protocol6(part)
		if provider.protocol == 5 {
			v5 := downgrade(t, part)
			upstream = trestle.Protocol5(func() tfprotov5.ProviderServer { return v5 })
		}
		linked.Upstream = append(linked.Upstream, upstream)
	}
	return enginetest.Compiled("demo", linked)
}
