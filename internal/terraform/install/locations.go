package install

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// cacheHome is the folder that holds the default caches: $PULUMI_HOME, or else .pulumi in $HOME.
func cacheHome() (string, error) {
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
	home, err := cacheHome()
	return filepath.Join(home, "trestle"), err
}

// inEnvDir returns a path below the folder that an environment variable names, or "" if it is not set.
func inEnvDir(variable string, elem ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(dir, filepath.Join(elem...))
	}
	return ""
}

// existing returns those of the paths that exist.
func existing(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// namesIn lists a folder that need not exist.
func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// configDir returns the folder with more config files, the credentials that `tofu login` saved, and plugins.
// It returns "" if there is none.
func configDir() string {
	if runtime.GOOS == "windows" {
		return inEnvDir("APPDATA", "terraform.d")
	}
	return cmp.Or(existing(inEnvDir("HOME", ".terraform.d"), inEnvDir("XDG_CONFIG_HOME", "opentofu"))...)
}

func configFiles() []string {
	if path := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); path != "" {
		return []string{path}
	}
	files := existing(
		inEnvDir("HOME", ".tofurc"),
		inEnvDir("HOME", ".terraformrc"),
		inEnvDir("XDG_CONFIG_HOME", "opentofu", "tofurc"),
	)
	if runtime.GOOS == "windows" {
		files = existing(inEnvDir("APPDATA", "tofu.rc"), inEnvDir("APPDATA", "terraform.rc"))
	}
	files = files[:min(len(files), 1)] // OpenTofu reads only the first that it finds.
	dir := configDir()
	for _, name := range namesIn(dir) {
		if strings.HasSuffix(name, ".tfrc") || strings.HasSuffix(name, ".tfrc.json") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// pluginDirs lists the user's own folders for plugins, be they providers or credentials helpers.
func pluginDirs() []string {
	var inConfigDir string
	if dir := configDir(); dir != "" {
		inConfigDir = filepath.Join(dir, "plugins")
	}
	return existing(inConfigDir, inEnvDir("XDG_DATA_HOME", "opentofu", "plugins"))
}

// impliedMirrors are the folders that serve as filesystem mirrors when the config names no methods.
func impliedMirrors() []string {
	dirs := append([]string{filepath.Join("terraform.d", "plugins")}, pluginDirs()...)
	switch runtime.GOOS {
	case "windows":
		dirs = append(dirs, inEnvDir("APPDATA", "HashiCorp", "Terraform", "plugins"))
	case "darwin":
		const support = "/Library/Application Support/io.terraform/plugins"
		dirs = append(dirs, inEnvDir("HOME", support), support)
	default:
		dirs = append(dirs, cmp.Or(
			inEnvDir("XDG_DATA_HOME", "terraform/plugins"),
			inEnvDir("HOME", ".local/share/terraform/plugins"),
		))
		for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
			dirs = append(dirs, filepath.Join(dir, "terraform/plugins"))
		}
	}
	return existing(dirs...)
}
