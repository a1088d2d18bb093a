//go:build live

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestPresetsFitTheirProviders gives each preset to `trestle schema` as a user's own mapping, in which a type or an
// attribute that the provider lacks is an error.
func TestPresetsFitTheirProviders(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(stack.Root(), "internal", "mapping", "presets")
	presets, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	forImport, _ := filepath.Glob(filepath.Join(folder, "import", "*.yaml"))
	if len(presets) == 0 || len(forImport) == 0 {
		t.Fatal("found no presets")
	}
	for _, preset := range append(presets, forImport...) {
		provider := strings.TrimSuffix(filepath.Base(preset), ".yaml")
		t.Run(provider, func(t *testing.T) {
			rules, err := os.ReadFile(preset)
			noError(t, err)
			mapping := filepath.Join(t.TempDir(), "trestle.yaml")
			text := fmt.Appendf(rules, "upstream: {path: %q}\n", stack.Provider(t, provider))
			noError(t, os.WriteFile(mapping, text, 0o600))
			trestleSchema(t, mapping)
		})
	}
}

// TestRotationNeedsNoRefresh makes a rotation that is already due, which the provider notices only in a read.
func TestRotationNeedsNoRefresh(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "time"))
	s.Program(`
resources:
  due: {type: "time:Rotating", properties: {rfc3339: "2020-01-01T00:00:00Z", rotationDays: 1}}
  fresh: {type: "time:Rotating", properties: {rotationDays: 1}}
`)
	s.Up().Want(each("create", "due", "fresh"))
	// The provider reports an expired rotation as gone.
	s.Preview().Want(each("create", "due"))
}
