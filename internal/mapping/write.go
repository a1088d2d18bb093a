package mapping

import (
	"bytes"
	"encoding/json"
	"slices"

	"gopkg.in/yaml.v3"
)

// YAML returns the text of a mapping file, laid out as a person would write it.
func (f *File) YAML() ([]byte, error) {
	text, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	var document yaml.Node // JSON is YAML, and a node keeps the order of its keys.
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	layOut(document.Content[0], "")
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = encoder.Encode(&document)
	return out.Bytes(), err
}

// layOut gives each field's rule one line, and so each short list.
func layOut(n *yaml.Node, key string) {
	const shortList = 3
	n.Style = 0
	if n.Kind == yaml.SequenceNode && len(n.Content) <= shortList {
		n.Style = yaml.FlowStyle
	}
	for i, child := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 0 {
			layOut(child, "")
			continue
		}
		layOut(child, n.Content[i-1].Value)
		if child.Kind == yaml.MappingNode && slices.Contains([]string{"fields", "config", "extraConfig"}, key) {
			child.Style = yaml.FlowStyle
		}
	}
}
