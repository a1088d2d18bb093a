package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"
	hclstrconv "github.com/hashicorp/hcl/hcl/strconv"
	"github.com/hashicorp/hcl/hcl/token"

	"github.com/trestle-dev/trestle/internal/disk"
)

const maxConfigSize = 1 << 20

// setting is an argument or a block of a CLI config file. Labels count as nested blocks, which makes
// the native and the JSON syntax read alike.
type setting struct {
	name  string
	place string // file:line
	value ast.Node
	body  []setting
}

// readSettings parses a file in HCL 1, the language of the CLI config.
func readSettings(path string) ([]setting, error) {
	text, err := disk.ReadText(path, maxConfigSize)
	if err != nil {
		return nil, err
	}
	// The parsers' own messages quote the text, which may be a token, so only the place is passed on.
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any))); ok {
			return nil, fmt.Errorf("%s:%d: this is not valid JSON", path, disk.LineAt(text, bad.Offset))
		}
	}
	tree, err := hcl.ParseBytes(text)
	if err != nil {
		if bad, ok := errors.AsType[*parser.PosError](err); ok {
			path = placeOf(path, bad.Pos)
		}
		return nil, fmt.Errorf(`%s: this is not valid HCL; check braces and quotes, and write \ as \\`, path)
	}
	return settingsOf(path, tree.Node), nil
}

func placeOf(path string, pos token.Pos) string {
	if !pos.IsValid() { // JSON has no positions
		return path
	}
	return fmt.Sprintf("%s:%d", path, pos.Line)
}

func settingsOf(path string, node ast.Node) []setting {
	var settings []setting
	switch node := node.(type) {
	case *ast.ObjectType:
		return settingsOf(path, node.List)
	case *ast.ListType:
		for _, element := range node.List {
			settings = append(settings, settingsOf(path, element)...)
		}
	case *ast.ObjectList:
		for _, item := range node.Items {
			s := setting{place: placeOf(path, item.Pos()), value: item.Val, body: settingsOf(path, item.Val)}
			for i := len(item.Keys) - 1; i >= 0; i-- {
				// The keys of `credentials "example.com" { ... }` become two settings, one inside the other.
				s.name = textOf(item.Keys[i].Token)
				if i > 0 {
					s = setting{place: s.place, body: []setting{s}}
				}
			}
			settings = append(settings, s)
		}
	}
	return settings
}

// textOf returns a token's text without its quotes. Token.Value does that too, but panics on a bad escape.
func textOf(t token.Token) string {
	unquote := hclstrconv.Unquote
	if t.JSON {
		unquote = strconv.Unquote
	}
	if text, err := unquote(t.Text); err == nil {
		return text
	}
	return t.Text
}

func (s setting) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s: %w", s.place, s.name, fmt.Errorf(format, args...))
}

func (s setting) text() (string, error) {
	literal, ok := s.value.(*ast.LiteralType)
	if !ok || literal.Token.Type == token.HEREDOC {
		return "", s.errorf("want a string in quotes")
	}
	return textOf(literal.Token), nil
}

// argument returns the text of an argument that the block s must have.
func (s setting) argument(name string) (string, error) {
	for _, arg := range s.body {
		if arg.name == name {
			return arg.text()
		}
	}
	return "", s.errorf("the argument %s is missing", name)
}

// list returns the texts of an optional argument of the block s.
func (s setting) list(name string) ([]string, error) {
	var texts []string
	for _, arg := range s.body {
		if arg.name != name {
			continue
		}
		list, ok := arg.value.(*ast.ListType)
		if !ok {
			return nil, arg.errorf("want a list of strings")
		}
		for _, item := range list.List {
			arg.value = item
			text, err := arg.text()
			if err != nil {
				return nil, err
			}
			texts = append(texts, text)
		}
	}
	return texts, nil
}
