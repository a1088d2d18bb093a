package mapping

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	maxDepth = 64
	// nodeSize is what each node counts towards maxSize besides its text, so that a million empty lists count too.
	nodeSize = 8
)

// parseYAML returns the one document in text, with its aliases and merge keys resolved, or nil if there is none.
func parseYAML(filename string, text []byte) (*yaml.Node, error) {
	var document, second yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(text))
	err := stream.Decode(&document)
	if err == nil {
		err = stream.Decode(&second)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, syntaxError(filename, err)
	case err == nil && !isNull(second.Content[0]):
		return nil, fmt.Errorf("%s:%d: a second document starts here, but a mapping is one", filename, second.Line)
	case len(document.Content) == 0 || isNull(document.Content[0]):
		return nil, nil
	}

	e := expander{filename: filename, bytesLeft: maxSize}
	root, err := e.expand(document.Content[0], 0)
	if err != nil {
		return nil, err
	}
	return root, checkFormat(filename, root)
}

// syntaxError rewrites the library's "yaml: line 2: ..." as "trestle.yaml:2: ...".
func syntaxError(filename string, err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasSuffix(cause, "cannot start any token") {
		cause += ", such as a tab: indent with spaces, and put quotes around text that starts with punctuation"
	}
	if lineAndCause, hasLine := strings.CutPrefix(cause, "line "); hasLine {
		return fmt.Errorf("%s:%s", filename, lineAndCause)
	}
	return fmt.Errorf("%s: is not YAML in UTF-8 or UTF-16: %s", filename, cause)
}

// checkFormat refuses a file that is written for a newer Trestle. It runs before the file is decoded, which would
// report each new key as a mistake.
func checkFormat(filename string, root *yaml.Node) error {
	if root.Kind != yaml.MappingNode {
		return nil
	}
	for key, value := range entriesOf(root) {
		format, _ := strconv.Atoi(value.Value)
		if key.Value == "format" && format > fileFormat {
			return fmt.Errorf("%s:%d: %w", filename, key.Line, newerFormat("the mapping", format))
		}
	}
	return nil
}

func newerFormat(what string, format int) error {
	return fmt.Errorf("%s is in format %d, which takes a newer Trestle: upgrade it", what, format)
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

// entriesOf yields the keys and values of a table, in the order of the file.
func entriesOf(table *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(table.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// expander replaces each alias by a copy of what it names. It limits the size of the result, because ten lines of
// aliases to aliases can stand for a billion values.
type expander struct {
	filename  string
	bytesLeft int
}

func (e *expander) errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", e.filename, n.Line, fmt.Sprintf(format, args...))
}

func (e *expander) expand(n *yaml.Node, depth int) (_ *yaml.Node, err error) {
	e.bytesLeft -= nodeSize + len(n.Value)
	switch {
	case e.bytesLeft < 0:
		const tooLarge = "the mapping is larger than %d MiB once it is read and its aliases are expanded"
		return nil, e.errorAt(n, tooLarge, maxSize>>20)
	case depth > maxDepth:
		return nil, e.errorAt(n, "is nested more than %d levels deep, or contains itself", maxDepth)
	case n.Kind == yaml.AliasNode:
		return e.expand(n.Alias, depth+1)
	}
	expanded := *n
	expanded.Content = make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		expanded.Content[i], err = e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
	}
	if n.Kind == yaml.MappingNode {
		expanded.Content, err = e.merge(&expanded)
	}
	return &expanded, err
}

// merge returns a table's keys and values: its own, and then those that it takes from other tables with the key <<.
// The first value for a key wins, so {a: 1, <<: {a: 2, b: 3}} is {a: 1, b: 3}.
func (e *expander) merge(table *yaml.Node) ([]*yaml.Node, error) {
	var merged, others []*yaml.Node
	seen := map[string]*yaml.Node{}
	for key, value := range entriesOf(table) {
		switch first := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return nil, e.errorAt(key, "a key must be a name")
		case first != nil:
			return nil, e.errorAt(key, "%q is here twice, first on line %d: keep one", key.Value, first.Line)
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
		for key, value := range entriesOf(other) {
			if seen[key.Value] == nil {
				seen[key.Value] = key
				merged = append(merged, key, value)
			}
		}
	}
	return merged, nil
}
