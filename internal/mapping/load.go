package mapping

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/goccy/go-yaml"
)

// Load reads a mapping file.
func Load(path string) (*File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, nil)
}

// Parse reads the text of a mapping file, and of its lock file if there is one.
func Parse(filename string, text, _ []byte) (*File, error) {
	var file File
	text, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filename, err)
	}
	return &file, nil
}

// Check refuses a mapping that does not fit the provider.
func (p *Package) Check() error { return p.CheckFilter() }
