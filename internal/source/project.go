package source

import (
	"os"
	"path/filepath"

	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
)

// portableDir returns the working folder in a form that holds wherever the checkout is: relative to the project's
// folder. Outside a project there is nothing to relate it to, and it is absolute.
func portableDir() string {
	workingDir, _ := plugins.WorkingDir() // The provider has just been found from there.
	base := plugins.ProjectDir()
	if base == "" {
		return workingDir
	}
	// Pulumi runs the plugin in the program's folder. With `main: ../app`, the project cannot be found from there.
	if programDir := plugins.ProgramDir(base); !isWithin(base, programDir) {
		base = programDir
	}
	relative, err := filepath.Rel(base, workingDir)
	if err != nil { // They are on different drives.
		return workingDir
	}
	return filepath.ToSlash(relative)
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// localPath finds a provider that was added by its path. If there is none, it returns the likeliest place.
func (p *Parameter) localPath() string {
	typedIn, projectDir := filepath.FromSlash(p.Trestle.Dir), plugins.ProjectDir()
	// The incumbent stores no folder, and Trestle 0.1.0 stored an absolute one.
	dirs := []string{".", projectDir, typedIn}
	if typedIn != "" && !filepath.IsAbs(typedIn) {
		dirs = []string{filepath.Join(projectDir, typedIn), typedIn, "."}
	}
	for _, dir := range dirs {
		if _, err := os.Stat(under(dir, p.Local.Path)); err == nil {
			return under(dir, p.Local.Path)
		}
	}
	return under(dirs[0], p.Local.Path)
}

// adviseOnDownloadURL tells how to let `pulumi install` download the plugin. That command looks only at Pulumi.yaml.
// Each `pulumi package add` writes the package's entry there afresh, with an address only if it is given one, and the
// plugin cannot see whether it was. So the advice is left out only if an entry has these words and an address already.
func (h Host) adviseOnDownloadURL(words []string) {
	projectDir := plugins.ProjectDir()
	if h.Plugin.DownloadURL == "" || projectDir == "" || plugins.NamesDownloadURL(projectDir, words) {
		return
	}
	h.inform("Unless this package was added with --server '%s', add it again with that flag. "+
		"Without it, `pulumi install` cannot download Trestle on other machines.", h.Plugin.DownloadURL)
}
