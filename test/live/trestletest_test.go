//go:build live

package live

import (
	"fmt"
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/test/stack"
	"github.com/trestle-dev/trestle/trestletest"
)

// TestAStepImportsByAnotherID uses time_offset, whose id is its base time and whose import takes the offsets too.
func TestAStepImportsByAnotherID(t *testing.T) {
	t.Setenv("TRESTLE_CACHE_DIR", t.TempDir())
	mapping := fmt.Appendf(nil, "name: time\nupstream: {path: %q}\n", stack.Provider(t, "time"))
	trestletest.Run(t, trestletest.Case{
		Provider:  trestle.Provider{Mapping: mapping},
		Type:      "time:index:Offset",
		StateOnly: true,
		Steps: []trestletest.Step{{
			Inputs:   trestle.Properties{"baseRfc3339": "2030-01-01T00:00:00Z", "offsetDays": 2},
			Import:   true,
			ImportID: func(o trestle.Properties) string { return o["baseRfc3339"].(string) + ",,,2,,," },
		}},
	})
}
