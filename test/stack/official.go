package stack

import (
	"cmp"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Official returns a file that Pulumi published for a package: its "schema.json" or "bridge-metadata.json".
// Where those two are kept gzipped, it unpacks both into one temporary folder.
// They are not ours to keep in the repository. Without them the test is skipped, or in CI fails.
func Official(t testing.TB, name, file string) string {
	t.Helper()
	if slices.Contains(strings.Fields(os.Getenv("TRESTLE_OFFICIAL_LACKS")), name) {
		t.Skipf("TRESTLE_OFFICIAL_LACKS names %s", name)
	}
	path := filepath.Join(cmp.Or(os.Getenv("TRESTLE_OFFICIAL"), filepath.Join(Root(), "..", "shared", "official")), name, file)
	if _, err := os.Stat(path + ".gz"); err == nil {
		dir := t.TempDir()
		for _, packed := range []string{"schema.json", "bridge-metadata.json"} {
			gunzip(t, filepath.Join(filepath.Dir(path), packed+".gz"), filepath.Join(dir, packed))
		}
		return filepath.Join(dir, file)
	}
	if _, err := os.Stat(path); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") != "" {
			stop = t.Fatalf
		}
		stop("%v; set TRESTLE_OFFICIAL to a folder with the schema.json and bridge-metadata.json of each package", err)
	}
	return path
}

func gunzip(t testing.TB, from, to string) {
	t.Helper()
	file, err := os.Open(from)
	check(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	check(t, err)
	content, err := io.ReadAll(reader)
	check(t, err)
	check(t, os.WriteFile(to, content, 0o600))
}
