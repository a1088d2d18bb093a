package stack

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// Official returns a file that Pulumi published for a package: its "schema.json" or "bridge-metadata.json".
// They are not ours to keep in the repository. Without them the test is skipped, or in CI fails.
func Official(t testing.TB, name, file string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("TRESTLE_OFFICIAL"), filepath.Join(Root(), "..", "shared", "official")), name, file)
	if _, err := os.Stat(path); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") != "" {
			stop = t.Fatalf
		}
		stop("%v; set TRESTLE_OFFICIAL to a folder with the schema.json and bridge-metadata.json of each package", err)
	}
	return path
}
