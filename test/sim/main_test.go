package sim

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/linked"
)

func TestMain(m *testing.M) {
	linked.RouteLogs(packageName, os.Stderr)
	// The heap is small and short-lived, so by default the collector would take much of the time.
	debug.SetGCPercent(300)

	cache, err := os.MkdirTemp("", "sim")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	os.Setenv("TRESTLE_CACHE_DIR", cache)
	// Each run is followed by a search of the temp folder, which must hold only what the runs put there.
	temp := filepath.Join(cache, "tmp")
	if err := os.Mkdir(temp, 0o700); err != nil {
		panic(err)
	}
	os.Setenv("TMPDIR", temp)
	os.Setenv("TMP", temp)
	// With these the engine hands a goroutine's panic to its caller, where it fails one run and not the whole soak.
	os.Setenv("PULUMI_DEV", "true")
	os.Setenv("PULUMI_GOROUTINE_PANIC_RECOVERY", "true")
	m.Run()
}
