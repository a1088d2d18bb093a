package mapping

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/disk"
)

// SetUpstreamVersion rewrites upstream.version in the mapping at path. It edits the text in place, because encoding
// the file again would lose the author's layout.
func SetUpstreamVersion(path, version string) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	var file struct{ Upstream struct{ Version yaml.Node } }
	if err := yaml.Unmarshal(text, &file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	old := file.Upstream.Version
	cannotEdit := fmt.Errorf("%s: upstream.version is not written as a plain value: set it to %s yourself",
		path, version)
	if old.Kind != yaml.ScalarNode {
		return cannotEdit
	}
	lines := strings.Split(string(text), "\n")
	line := []rune(lines[min(old.Line, len(lines))-1])
	start := min(old.Column-1, len(line))
	before, rest := string(line[:start]), string(line[start:])
	if !strings.HasPrefix(strings.TrimLeft(rest, `"'`), old.Value) {
		return cannotEdit
	}
	lines[old.Line-1] = before + strings.Replace(rest, old.Value, version, 1)
	return disk.Replace(path, 0o644, []byte(strings.Join(lines, "\n")))
}
