package derive

import (
	"encoding/json"
	"fmt"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
)

// Metadata is what a bridge-metadata.json adds to a published schema. The zero Metadata adds nothing.
type Metadata struct {
	major int
	// names holds each member's Terraform name, by its token.
	names map[string]string
	// attributes holds the attribute behind each renamed property, by the token of its member or type.
	attributes map[string]map[string]string
	// servers says, by token, which server of a muxed provider has a resource. Server 0 is the SDKv2 one.
	servers map[string]int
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
	m := Metadata{
		names:      map[string]string{},
		attributes: file.Renames.RenamedProperties,
		servers:    file.Mux.Resources,
	}
	for _, members := range file.History {
		for name, history := range members {
			m.major = max(m.major, history.MajorVersion)
			m.names[history.Current] = name
			for _, past := range history.Past {
				if m.names[past.Name] == "" {
					m.names[past.Name] = name
				}
			}
		}
	}
	return m, nil
}
