package cases

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/script"
)

// TestPeers has the cases in which the old release's process deletes an object, and the new one's has to verify.
func TestPeers(t *testing.T) {
	t.Parallel()

	// renameAndUpgrade moves the secret vlan 42 to another resource and another release, beside some other new objects.
	// Its id is assigned, so only the vlan shows that the delete of the old object has taken the new one along.
	renameAndUpgrade := func(t *testing.T, others int, env ...string) {
		t.Helper()
		api := newShelf("vlan")
		api.withSerial = true
		w := newWorld(t, vlanProvider(api))
		w.env = append(w.env, env...)
		w.provider.On(script.Read, func(c script.Call, r *script.Reply) {
			if r.State = c.Prior; api.at(api.place(c.Prior)) == nil {
				r.State = nil
			}
		})
		program := func(name string, others int) enginetest.Program {
			return func(c *enginetest.Context) error {
				for i := range others {
					other := enginetest.Resource{Type: boxToken, Name: fmt.Sprint(i), Inputs: obj{"vlan": 100 + i}}
					if _, err := c.Register(other); err != nil {
						return err
					}
				}
				return errOf(c.Register(enginetest.Resource{Type: boxToken, Name: name, Inputs: obj{"vlan": secret(42)}}))
			}
		}
		stack := &enginetest.Stack{Plugin: w.plugin()}
		ok(t, stack.Up(t.Context(), program("first", 0), enginetest.Options{}).Err)
		w.args = []string{script.Source, "2.0.0"}
		stack.Plugin = w.plugin()
		second := program("second", others)
		failed(t, stack.Up(t.Context(), second, enginetest.Options{}).Err, "second is gone", "pulumi up --refresh")
		ok(t, stack.Up(t.Context(), second, enginetest.Options{Refresh: true}).Err)
		equal(t, api.at("42") != nil, true)
	}

	scenario(t, "a lost object is found", func(t *testing.T) { renameAndUpgrade(t, 0) })

	scenario(t, "among many, by a secret", func(t *testing.T) { renameAndUpgrade(t, 40) })

	scenario(t, "with a cache that cannot be written", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "file")
		ok(t, os.WriteFile(file, nil, 0o600))
		renameAndUpgrade(t, 0, "TRESTLE_CACHE_DIR="+filepath.Join(file, "cache"))
	})
}
