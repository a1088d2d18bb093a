//go:build live

package live

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestHCL4UnsetOutputIsKnownInAPreview uses Node.js, which like the HCL host takes a missing output for unknown.
func TestHCL4UnsetOutputIsKnownInAPreview(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Incumbent)
	s.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
	s.Setenv("NODE_PATH", stack.Tool(t, "node/node_modules"))
	s.Add(stack.Provider(t, "random"))
	pkg := s.Package("random")
	run := func(operation string) string {
		program := filepath.Join(stack.Root(), "test", "live", "testdata", "unset.js")
		return strings.TrimSpace(runIn(t, s, "node", program, operation, pkg.Name, pkg.Version, pkg.Parameterization.Value))
	}
	wantEqual(t, "the output under the incumbent", run("up"), `"undefined"`)
	wantText(t, "the incumbent's preview", run("preview"), `"replace":1`)

	s.Use(stack.InPlace)
	s.Refresh().Want(nil)
	wantEqual(t, "the preview", run("preview"), `{"same":3}`)
	wantEqual(t, "the output", run("up"), `"null"`)
}
