package install

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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

// under is a path below the folder that an environment variable names, or "" if it is not set.
func under(variable string, elem ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(dir, filepath.Join(elem...))
	}
	return ""
}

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

// configDir holds more config files, the credentials that `tofu login` saved, and plugins. It may be "".
func configDir() string {
	if runtime.GOOS == "windows" {
		return under("APPDATA", "terraform.d")
	}
	return cmp.Or(existing(under("HOME", ".terraform.d"), under("XDG_CONFIG_HOME", "opentofu"))...)
}

func configFiles() []string {
	if path := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); path != "" {
		return []string{path}
	}
	files := existing(under("HOME", ".tofurc"), under("HOME", ".terraformrc"), under("XDG_CONFIG_HOME", "opentofu", "tofurc"))
	if runtime.GOOS == "windows" {
		files = existing(under("APPDATA", "tofu.rc"), under("APPDATA", "terraform.rc"))
	}
	files = files[:min(len(files), 1)]
	dir := configDir()
	for _, name := range namesIn(dir) {
		if strings.HasSuffix(name, ".tfrc") || strings.HasSuffix(name, ".tfrc.json") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// impliedMirrors are the folders that serve as filesystem mirrors when the config names no methods.
func impliedMirrors() []string {
	dirs := []string{filepath.Join("terraform.d", "plugins")}
	if dir := configDir(); dir != "" {
		dirs = append(dirs, filepath.Join(dir, "plugins"))
	}
	dirs = append(dirs, under("XDG_DATA_HOME", "opentofu", "plugins"))
	switch runtime.GOOS {
	case "windows":
		dirs = append(dirs, under("APPDATA", "HashiCorp", "Terraform", "plugins"))
	case "darwin":
		const support = "/Library/Application Support/io.terraform/plugins"
		dirs = append(dirs, under("HOME", support), support)
	default:
		dirs = append(dirs, cmp.Or(under("XDG_DATA_HOME", "terraform/plugins"), under("HOME", ".local/share/terraform/plugins")))
		for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
			dirs = append(dirs, filepath.Join(dir, "terraform/plugins"))
		}
	}
	return existing(dirs...)
}
