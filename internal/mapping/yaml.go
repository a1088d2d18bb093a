package mapping

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	maxDepth = 64
	nodeSize = 8 // what a node counts for besides its text
)

// parseYAML returns the one document in text, with its aliases and merge keys resolved, or nil if there is none.
func parseYAML(filename string, text []byte) (*yaml.Node, error) {
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s: is larger than %d MiB", filename, maxSize>>20)
	}
	var document, second yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(text))
	err := stream.Decode(&document)
	if err == nil {
		err = stream.Decode(&second)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		cause := strings.TrimPrefix(err.Error(), "yaml: ")
		if strings.HasSuffix(cause, "cannot start any token") {
			cause += ", such as a tab: indent with spaces, and put quotes around text that starts with punctuation"
		}
		if located, ok := strings.CutPrefix(cause, "line "); ok {
			return nil, fmt.Errorf("%s:%s", filename, located)
		}
		return nil, fmt.Errorf("%s: is not YAML in UTF-8 or UTF-16: %s", filename, cause)
	case err == nil && !isNull(second.Content[0]):
		return nil, fmt.Errorf("%s:%d: a second document starts here, but a mapping is one", filename, second.Line)
	case len(document.Content) == 0 || isNull(document.Content[0]):
		return nil, nil
	}
	e := expander{filename: filename, left: maxSize}
	root, err := e.expand(document.Content[0], 0)
	if err != nil {
		return nil, err
	}
	// The keys of a newer format are no mistakes, so nothing else is said of such a file.
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		if n, _ := strconv.Atoi(root.Content[i+1].Value); root.Content[i].Value == "format" && n > fileFormat {
			return nil, e.errorAt(root.Content[i], newerFormat("the mapping", n).Error())
		}
	}
	return root, nil
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

func newerFormat(what string, format int) error {
	return fmt.Errorf("%s is in format %d, which takes a newer Trestle: upgrade it", what, format)
}

type expander struct {
	filename string
	left     int
}

func (e *expander) errorAt(n *yaml.Node, text string) error {
	return fmt.Errorf("%s:%d: %s", e.filename, n.Line, text)
}

func (e *expander) expand(n *yaml.Node, depth int) (_ *yaml.Node, err error) {
	switch e.left -= nodeSize + len(n.Value); {
	case e.left < 0:
		return nil, e.errorAt(n, fmt.Sprintf("the mapping is larger than %d MiB once it is read and its aliases are expanded", maxSize>>20))
	case depth > maxDepth:
		return nil, e.errorAt(n, fmt.Sprintf("is nested more than %d levels deep, or contains itself", maxDepth))
	case n.Kind == yaml.AliasNode:
		return e.expand(n.Alias, depth+1)
	}
	expanded := *n
	expanded.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		if expanded.Content[i], err = e.expand(child, depth+1); err != nil {
			return nil, err
		}
	}
	if n.Kind == yaml.MappingNode {
		expanded.Content, err = e.merge(expanded.Content)
	}
	return &expanded, err
}

// merge returns a table's keys and values: its own, and then those that it takes from others.
func (e *expander) merge(content []*yaml.Node) (merged []*yaml.Node, _ error) {
	var others []*yaml.Node
	seen := map[string]*yaml.Node{}
	for pair := range slices.Chunk(content, 2) {
		key, value := pair[0], pair[1]
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, e.errorAt(key, "a key must be a name")
		case seen[key.Value] != nil:
			return nil, e.errorAt(key, fmt.Sprintf("%q is here twice, first on line %d: keep one", key.Value, seen[key.Value].Line))
		case key.ShortTag() != "!!merge":
			merged = append(merged, key, value)
		case value.Kind == yaml.SequenceNode:
			others = value.Content
		default:
			others = []*yaml.Node{value}
		}
		seen[key.Value] = key
	}
	for _, other := range others {
		if other.Kind != yaml.MappingNode {
			return nil, e.errorAt(other, "<< takes a table or a list of tables")
		}
		for pair := range slices.Chunk(other.Content, 2) {
			if seen[pair[0].Value] == nil {
				seen[pair[0].Value], merged = pair[0], append(merged, pair...)
			}
		}
	}
	return merged, nil
}
