// Package sdkv2 links in a provider that is written with terraform-plugin-sdk/v2.
package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/internal/terraform/linked"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Provider links in the provider that build returns.
func Provider(build func() *schema.Provider) trestle.Upstream {
	return func() linked.Part {
		p := build()
		return linked.Part{
			Kind:       "SDKv2",
			Server:     linked.Upgrade(newServer(p)),
			ConfigOnly: linked.Upgrade(newServer(&schema.Provider{Schema: p.Schema})),
			Hint: func(class upstream.Class, name string) (upstream.Hint, bool) {
				return memberHint(p, class, name)
			},
		}
	}
}

func memberHint(p *schema.Provider, class upstream.Class, name string) (upstream.Hint, bool) {
	if class == upstream.Config {
		return upstream.Hint{Inner: hints(p.Schema)}, true
	}
	var member *schema.Resource
	switch class {
	case upstream.Resource:
		member = p.ResourcesMap[name]
	case upstream.DataSource:
		member = p.DataSourcesMap[name]
	}
	if member == nil {
		return upstream.Hint{}, false
	}
	return upstream.Hint{SDKv2: true, Inner: hints(member.SchemaMap())}, true
}

// hints returns the hints for a block's attributes, by name.
func hints(attributes map[string]*schema.Schema) func(string) upstream.Hint {
	return func(name string) upstream.Hint {
		a := attributes[name]
		if a == nil { // The SDK adds id and timeouts by itself.
			return upstream.Hint{}
		}
		hint := upstream.Hint{Single: a.MaxItems == 1, ForceNew: a.ForceNew, Default: a.Default}
		for inner := a; inner != nil; inner, _ = inner.Elem.(*schema.Schema) {
			hint.Integer = inner.Type == schema.TypeInt || inner.Elem == schema.TypeInt
			if block, ok := inner.Elem.(*schema.Resource); ok {
				hint.Inner = hints(block.SchemaMap())
			}
		}
		return hint
	}
}
