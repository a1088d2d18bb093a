package source

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func TestALargeMappingIsReadRightWhateverTheCacheHolds(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("TRESTLE_CACHE_DIR", cache)
	wantDescription := func(description string) {
		t.Helper()
		text := strings.Repeat("# padding\n", minIndexed/8) + "resources: {shop_cart: {description: " + description + "}}"
		file, err := ParseCompiled("trestle.yaml", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := file.EditRule(upstream.Resource, "shop_cart").Description; got != description {
			t.Errorf("the description is %q, want %q", got, description)
		}
	}
	wantDescription("first")
	paths, _ := filepath.Glob(filepath.Join(cache, "schemas", "*"))
	if len(paths) != 1 {
		t.Fatalf("the cache holds %q, want one index", paths)
	}

	t.Log("The next start uses that index.")
	before, _ := os.Stat(paths[0])
	wantDescription("first")
	if after, _ := os.Stat(paths[0]); !os.SameFile(before, after) {
		t.Error("the index was written again")
	}

	t.Log("A damaged index is not used, and nor is that of another mapping.")
	stored, _ := os.ReadFile(paths[0])
	if err := os.WriteFile(paths[0], bytes.Replace(stored, []byte("first"), []byte("wrong"), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	wantDescription("first")
	wantDescription("second")
}
