// Package hcl1 parses HCL 1, the language of the CLI config, behind the same limits as its parent package.
package hcl1

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"
	"github.com/hashicorp/hcl/hcl/scanner"
	"github.com/hashicorp/hcl/hcl/token"

	"github.com/trestle-dev/trestle/internal/disk"
)

// Read parses the file at path, in the native or the JSON syntax, unless it has more than limit bytes.
// The parsers' own messages quote the text, which may be a token, so an error gives only the place.
func Read(path string, limit int64) (*ast.File, error) {
	text, err := disk.ReadText(path, limit)
	if err != nil {
		return nil, err
	}
	check := checkNative
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		check = checkJSON
	}
	if err := check(path, text); err != nil {
		return nil, err
	}
	tree, err := hcl.ParseBytes(text)
	if err != nil {
		if bad, ok := errors.AsType[*parser.PosError](err); ok {
			path = Place(path, bad.Pos)
		}
		return nil, fmt.Errorf(`%s: this is not valid HCL; check braces and quotes, and write \ as \\`, path)
	}
	return tree, nil
}

// Place returns file:line, or only the file for JSON, which has no positions.
func Place(path string, pos token.Pos) string {
	if !pos.IsValid() {
		return path
	}
	return fmt.Sprintf("%s:%d", path, pos.Line)
}

func checkJSON(path string, text []byte) error {
	if err := disk.CheckJSONDepth(path, text); err != nil {
		return err
	}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any))); ok {
		return fmt.Errorf("%s:%d: this is not valid JSON", path, disk.LineAt(text, bad.Offset))
	}
	return nil
}

func checkNative(path string, text []byte) error {
	tokens := scanner.New(text)
	tokens.Error = func(token.Pos, string) {} // The parser reports mistakes. By default the scanner would print them.
	depth := 0
	for {
		next := tokens.Scan()
		switch next.Type {
		case token.EOF:
			return nil
		case token.LBRACK, token.LBRACE:
			depth++
		case token.RBRACK, token.RBRACE:
			depth = max(depth-1, 0)
		}
		if depth > disk.MaxDepth {
			return disk.TooDeep(path, next.Pos.Line)
		}
	}
}
