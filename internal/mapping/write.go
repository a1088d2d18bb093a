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

// layOut sets the style of n, which is the value of key, and of all that is in it. It puts each field's rule on one
// line, as in `size: {type: integer}`, and each short list too.
func layOut(n *yaml.Node, key string) {
	const shortList = 3
	n.Style = 0
	switch n.Kind {
	case yaml.SequenceNode:
		if len(n.Content) <= shortList {
			n.Style = yaml.FlowStyle
		}
		for _, item := range n.Content {
			layOut(item, "")
		}
	case yaml.MappingNode:
		holdsFieldRules := slices.Contains([]string{"fields", "config", "extraConfig"}, key)
		for innerKey, value := range entriesOf(n) {
			layOut(innerKey, "")
			layOut(value, innerKey.Value)
			if holdsFieldRules && value.Kind == yaml.MappingNode {
				value.Style = yaml.FlowStyle
			}
		}
	}
}
