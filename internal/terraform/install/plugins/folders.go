package plugins

import (
	"os"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/disk"
)

var projectFiles = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"}

// WorkingDir returns the working directory, with no symbolic link in its path.
func WorkingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// ProjectDir returns the folder of the project that the working directory is in, or "" if there is none.
// The engine does not tell a plugin that folder: the "root directory" of its handshake is the plugin's own.
func ProjectDir() string {
	dir, err := WorkingDir()
	if err != nil {
		return ""
	}
	for projectFile(dir) == "" {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// projectFile returns the path of the project file in dir, or "" if there is none.
func projectFile(dir string) string {
	for _, name := range projectFiles {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}

// readProjectFile returns what it can read of a project file. The CLI reports any mistake in it.
func readProjectFile(projectDir string) manifest {
	var m manifest
	text, _ := disk.ReadText(projectFile(projectDir), maxManifestSize)
	_ = yaml.Unmarshal(text, &m)
	return m
}

// ProgramDir returns the folder in which Pulumi runs a project's program and its plugins.
func ProgramDir(projectDir string) string {
	main := textOf(readProjectFile(projectDir).Main)
	if !filepath.IsAbs(main) {
		main = filepath.Join(projectDir, main)
	}
	if info, err := os.Stat(main); err == nil && !info.IsDir() {
		return filepath.Dir(main)
	}
	return main
}

// IsHCL reports whether the project's program is in HCL.
func (p Project) IsHCL() bool {
	if p.Dir == "" {
		return false
	}
	runtime := readProjectFile(p.Dir).Runtime
	if fields, ok := runtime.(map[string]any); ok {
		runtime = fields["name"]
	}
	return runtime == "hcl"
}

// NamesDownloadURL reports whether the project has a package on Trestle with these parameters, and says there where
// the plugin can be downloaded.
func NamesDownloadURL(projectDir string, parameters []string) bool {
	isSame := func(recorded any, parameter string) bool { return textOf(recorded) == parameter }
	for _, entry := range readProjectFile(projectDir).Packages {
		fields, _ := entry.(map[string]any)
		recorded, _ := fields["parameters"].([]any)
		if packageRef(entry).Name == Own && slices.EqualFunc(recorded, parameters, isSame) {
			return fields["pluginDownloadURL"] != nil
		}
	}
	return false
}
