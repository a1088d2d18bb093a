package scaffold

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
)

// checkout returns the folder of Trestle's source, if this program was built in a checkout that is still there. Such a
// build need not match any published version, so its projects take Trestle from that folder. Otherwise it returns "".
func checkout() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Sum != "" {
		return "" // Go downloaded the source, so it can do so for the project too.
	}
	_, thisFile, _, _ := runtime.Caller(0)
	if _, err := os.Stat(thisFile); err != nil || !filepath.IsAbs(thisFile) {
		return ""
	}
	return filepath.Join(filepath.Dir(thisFile), "..", "..", "..")
}
