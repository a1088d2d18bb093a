package install

import (
	"os"
	"path/filepath"
)

// PulumiHome is the folder where the Pulumi CLI keeps its plugins.
func PulumiHome() (string, error) {
	if dir := os.Getenv("PULUMI_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".pulumi"), err
}

// CacheDir is the root of Trestle's own cache. Anything in it may be deleted at any time.
func CacheDir() (string, error) {
	if dir := os.Getenv("TRESTLE_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := PulumiHome()
	return filepath.Join(home, "trestle"), err
}
