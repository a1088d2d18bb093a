package cases

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// awkwardNames is a provider whose names clash with each other and with Pulumi's.
func awkwardNames() *script.Provider {
	provider := &script.Provider{Resources: map[string]script.Resource{}}
	for _, name := range []string{"demo_ip_set", "demo_ipset", "other_thing", "demo_provider", "demo"} {
		provider.Resources[name] = script.Resource{Block: withID(block{"urn": str, "rule": script.ListOf(str), "rules": str, "ipv4_6to4": str})}
	}
	return provider
}

func TestName(t *testing.T) {
	t.Parallel()

	scenario(t, "name-1", func(t *testing.T) {
		w := newWorld(t, &script.Provider{Resources: map[string]script.Resource{
			"demo_box":   {Block: withID(block{"name": str.Required().ForceNew()})},
			"demo_crate": {Block: withID(block{"name": str})},
			"demo_tin":   {Block: withID(block{"name": str.OrComputed(), "name_prefix": str})},
		}})
		w.provider.On(script.Validate, func(c script.Call, r *script.Reply) {
			if c.Config["name"] != nil && c.Config["name_prefix"] != nil {
				r.Error, r.At = "Conflicting configuration arguments", script.Path{"name"}
			}
		})
		w.up(enginetest.Create, obj{})
		name, _ := w.last(script.Create).Config["name"].(string)
		if !regexp.MustCompile("^main-[0-9a-f]{7}$").MatchString(name) {
			t.Errorf("the generated name is %q", name)
		}
		w.up(enginetest.Same, obj{})
		w.refresh(enginetest.Same)
		w.up(enginetest.Same, obj{})
		equal(t, w.inputs(), obj{"name": name})

		w.another("demo:index/crate:Crate")
		w.up(enginetest.Create, obj{})
		equal(t, w.last(script.Create).Config, obj{})

		w.another("demo:index/tin:Tin")
		w.up(enginetest.Create, obj{"namePrefix": "p"})
		equal(t, w.last(script.Create).Config, obj{"name_prefix": "p"})
		w.clean(obj{"namePrefix": "p"})

		for _, mode := range []pulumirpc.CheckRequest_AutonamingOptions_Mode{pulumirpc.CheckRequest_AutonamingOptions_PROPOSE, pulumirpc.CheckRequest_AutonamingOptions_ENFORCE} {
			w.another(boxToken)
			w.Options.Autonaming = enginetest.Naming{Mode: mode, ProposedName: "prod-main"}
			w.up(enginetest.Create, obj{})
			equal(t, w.outputs(), obj{"name": "prod-main"})
		}
		w.another(boxToken)
		w.Options.Autonaming = enginetest.Naming{Mode: pulumirpc.CheckRequest_AutonamingOptions_DISABLE}
		refusedInCheck(t, errOf(w.tryUp(obj{})), "name")

		w.provider.On(script.Read, set(obj{"name": "found"}))
		for _, token := range []string{boxToken, "demo:index/tin:Tin"} {
			w.another(token)
			ok(t, w.tryImport("k7"))
			w.up(enginetest.Same, obj{})
			equal(t, w.outputs(), obj{"name": "found"})
		}
	})

	scenario(t, "an object that exists gets no new name", func(t *testing.T) {
		w := newWorld(t, box(block{"name": str.OrComputed().ForceNew(), "size": num}))
		for _, name := range []string{"found", ""} {
			w.provider.On(script.Read, set(obj{"name": name}))
			ok(t, w.tryImport("k7"))
			for _, stored := range []obj{{}, {"size": 1}} {
				w.State.Inputs = stored
				w.clean(obj{})
			}
		}
	})

	scenario(t, "name-2", func(t *testing.T) {
		w := newWorld(t, &script.Provider{Resources: map[string]script.Resource{
			"demo_net":     {Block: withID(block{"acl_entry": script.InList.Block(block{"port": num})})},
			"demo_net_acl": {Block: withID(block{"entry": script.InList.Block(block{"cidr": str})})},
			"demo_box":     {Block: withID(block{"limit": script.Single.Block(block{"soft": num}), "limits": script.InList.Block(block{"hard": num})})},
		}})
		schema, text := w.schema()
		for _, row := range [][3]string{
			{"demo:index/net:Net", "aclEntries", "port"}, {"demo:index/netAcl:NetAcl", "entries", "cidr"}, {boxToken, "limit", "soft"}, {boxToken, "limits", "hard"},
		} {
			property := schema.Resources[row[0]].InputProperties[row[1]]
			if property.Items != nil {
				property = *property.Items
			}
			token := strings.NewReplacer("#/types/", "", "%2F", "/").Replace(property.Ref)
			equal(t, sortedKeys(schema.Types[token].Properties), row[2:])
		}
		for range 3 {
			_, again := w.schema()
			equal(t, again, text)
		}
	})

	scenario(t, "name-3", func(t *testing.T) {
		w := newWorld(t, awkwardNames())
		schema, _ := w.schema()
		var reached []string
		folded := map[string]bool{"demo:index/provider:provider": true}
		for token, resource := range schema.Resources {
			folded[strings.ToLower(token)] = true
			inputs := obj{}
			for name, property := range resource.InputProperties {
				if inputs[name] = name; property.Type == "array" {
					inputs[name] = list{name}
				}
			}
			w.another(token)
			w.up(enginetest.Create, inputs)
			equal(t, w.outputs(), inputs)
			call := w.last(script.Create)
			equal(t, call.Config, obj{"urn": "demoUrn", "rule": list{"rule"}, "rules": "rules", "ipv4_6to4": "ipv46to4"})
			reached = append(reached, call.Type)
		}
		equal(t, slices.Sorted(slices.Values(reached)), sortedKeys(w.provider.Resources))
		equal(t, len(folded), 1+len(reached))
	})
}
