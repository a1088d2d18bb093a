package install

import (
	"fmt"
	"strconv"

	"github.com/hashicorp/hcl/hcl/ast"
	hclstrconv "github.com/hashicorp/hcl/hcl/strconv"
	"github.com/hashicorp/hcl/hcl/token"

	"github.com/trestle-dev/trestle/internal/terraform/hclfile/hcl1"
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
	tree, err := hcl1.Read(path, maxConfigSize)
	if err != nil {
		return nil, err
	}
	return settingsOf(path, tree.Node), nil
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
			s := setting{place: hcl1.Place(path, item.Pos()), value: item.Val, body: settingsOf(path, item.Val)}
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
