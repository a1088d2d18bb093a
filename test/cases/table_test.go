package cases

import (
	"maps"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/test/script"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// table returns a provider with a resource for each row, whose one field is "values", and each row's token.
func table(fields map[string]script.Field) (*script.Provider, map[string]string) {
	provider, tokens := &script.Provider{Resources: map[string]script.Resource{}}, map[string]string{}
	for i, name := range sortedKeys(fields) {
		letters := string([]byte{'a' + byte(i/26), 'a' + byte(i%26)})
		provider.Resources["demo_r"+letters] = script.Resource{Block: withID(block{"values": fields[name]})}
		tokens[name] = "demo:index/r" + letters + ":R" + letters
	}
	return provider, tokens
}

// each runs a row of a table in the same world.
func (w *world) each(name string, row func(*testing.T)) {
	parent := w.t
	defer func() { w.t = parent }()
	parent.Run(name, func(t *testing.T) {
		w.t = t
		row(t)
	})
}
