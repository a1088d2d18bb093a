package derive

import (
	"encoding/json"
	"fmt"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
)

// Metadata is what a bridge-metadata.json adds to a published schema. The zero Metadata adds nothing.
type Metadata struct {
	major      int
	names      map[string]string            // of members in Terraform, by token
	attributes map[string]map[string]string // by the token of a member or type, and then by property
	servers    map[string]int               // of a muxed provider's resources, by token; the first is SDKv2
}

// ReadMetadata reads a bridge-metadata.json of pulumi-terraform-bridge.
func ReadMetadata(path string) (Metadata, error) {
	text, err := disk.ReadText(path, mapping.MaxMetadataSize)
	if err != nil {
		return Metadata{}, err
	}
	var file struct {
		History map[string]map[string]struct {
			Current      string
			MajorVersion int
			Past         []struct{ Name string }
		} `json:"auto-aliasing"`
		Renames struct{ RenamedProperties map[string]map[string]string }
		Mux     struct{ Resources map[string]int }
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return Metadata{}, fmt.Errorf("%s: is not a bridge-metadata.json: %w", path, err)
	}
	m := Metadata{names: map[string]string{}, attributes: file.Renames.RenamedProperties, servers: file.Mux.Resources}
	for _, members := range file.History {
		for name, history := range members {
			m.major, m.names[history.Current] = max(m.major, history.MajorVersion), name
			for _, past := range history.Past {
				if m.names[past.Name] == "" {
					m.names[past.Name] = name
				}
			}
		}
	}
	return m, nil
}
