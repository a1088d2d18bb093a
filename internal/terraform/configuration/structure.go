package configuration

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Text without a label may be a password that was typed in, or one whose label was lost on the way. So the lack of a
// label proves nothing. This file gathers what the files write *around* values, which is all that a secret may show:
// the literal parts of templates, and the keys of objects.

// structure holds such text.
type structure struct {
	pieces map[string]bool // the literal parts of templates, each cut as by [Fragments]
	keys   map[string]bool
}

func newStructure() *structure {
	s := &structure{pieces: map[string]bool{}, keys: map[string]bool{}}
	punctuation := strings.Split("{}[]:,\"\\ \r\n", "")
	for _, piece := range append(punctuation, "- ", "|", "|-", "true", "false", "null") {
		s.pieces[piece] = true
	}
	return s
}

// Fragments cuts a text before and after each quotation mark and line end. The fragments join to the text.
func Fragments(text string) (fragments []string) {
	for text != "" {
		end := strings.IndexAny(text, "\"\n")
		if end < 0 {
			end = len(text)
		}
		end = max(end, 1)
		fragments, text = append(fragments, text[:end]), text[end:]
	}
	return fragments
}

// gatherBlock takes in a top-level block. Of a sensitive variable that is only the type, since its keys may be secret.
func (s *structure) gatherBlock(block *hclsyntax.Block) {
	if block.Type != "variable" || !isDeclaredSensitive(block) {
		s.gather(block.Body)
	} else if declaredType := block.Body.Attributes["type"]; declaredType != nil {
		s.gather(declaredType)
	}
}

// gather takes in a body or a template. That must not have its hooks yet.
func (s *structure) gather(root hclsyntax.Node) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.TemplateExpr:
			s.gatherTemplate(e)
		case *hclsyntax.FunctionCallExpr:
			s.gatherCall(e)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range e.Items {
				if key, _ := item.KeyExpr.Value(nil); isText(key) {
					s.keys[key.AsString()] = true
				}
			}
		}
		return nil
	})
}

// gatherTemplate passes over a string that has no value inside, since that is a value itself.
func (s *structure) gatherTemplate(e *hclsyntax.TemplateExpr) {
	var literals []string
	for _, part := range e.Parts {
		if literal, isLiteral := part.(*hclsyntax.LiteralValueExpr); isLiteral && isText(literal.Val) {
			literals = append(literals, literal.Val.AsString())
		}
	}
	if len(literals) < len(e.Parts) {
		s.addPieces(literals)
	}
}

// gatherCall takes in the first argument of format and join, which is a template in another form.
func (s *structure) gatherCall(e *hclsyntax.FunctionCallExpr) {
	if len(e.Args) < 2 || !slices.Contains([]string{"format", "formatlist", "join"}, e.Name) {
		return
	}
	if first, isString := e.Args[0].(*hclsyntax.TemplateExpr); isString {
		if text, _ := first.Value(nil); isText(text) {
			s.addPieces(formatVerb.Split(text.AsString(), -1))
		}
	}
}

func (s *structure) addPieces(literals []string) {
	for _, literal := range literals {
		for _, fragment := range Fragments(literal) {
			s.pieces[strings.TrimSuffix(fragment, "\r")] = true
		}
	}
}

// addKeys takes in the keys of a value, at any depth.
func (s *structure) addKeys(v cty.Value) {
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
		return
	}
	for key, element := range v.Elements() {
		if isMapping(v) {
			s.keys[key.AsString()] = true
		}
		s.addKeys(element)
	}
}

// cover returns pieces that join to a fragment, or false if there are none. No two of them meet inside a word.
func (s *structure) cover(fragment string) (pieces []string, isCovered bool) {
	if s.pieces[fragment] {
		return []string{fragment}, true
	}
	const maxLength = 1000 // The search takes a time that grows with the square of the length.
	if len(fragment) > maxLength {
		return nil, false
	}
	starts := map[int]int{} // where a piece starts that continues a cover, by where it ends
	reached := []int{0}
	for end := 1; end <= len(fragment); end++ {
		if isInsideWord(fragment, end) {
			continue
		}
		if i := slices.IndexFunc(reached, func(start int) bool { return s.pieces[fragment[start:end]] }); i >= 0 {
			starts[end], reached = reached[i], append(reached, end)
		}
	}
	if reached[len(reached)-1] != len(fragment) {
		return nil, false
	}
	for end := len(fragment); end > 0; end = starts[end] {
		pieces = append(pieces, fragment[starts[end]:end])
	}
	return pieces, true
}

func isInsideWord(text string, position int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:position])
	after, _ := utf8.DecodeRuneInString(text[position:])
	return isWordCharacter(before) && isWordCharacter(after)
}

func isWordCharacter(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// withdraw records that fixed text has passed through something sensitive, and so is structure no longer.
func (c *Configuration) withdraw(text string) {
	for _, fragment := range Fragments(text) {
		pieces, _ := c.structure.cover(fragment)
		for _, piece := range pieces {
			if strings.ContainsFunc(piece, isWordCharacter) {
				c.labels.withdrawn[piece] = true
			}
		}
	}
}

// IsTemplateText reports whether one of a text's [Fragments] is made of nothing but the punctuation of JSON and YAML,
// and literal parts of the files' templates that have not passed through a module's sensitive variable or output.
func (c *Configuration) IsTemplateText(fragment string) bool {
	pieces, isCovered := c.structure.cover(fragment)
	return isCovered && !slices.ContainsFunc(pieces, func(piece string) bool { return c.labels.withdrawn[piece] })
}

// SpellsKey reports whether the files show a name as the key of an object or a step of a reference. So do a variable
// that is not sensitive, and a document that a data source writes from its arguments.
func (c *Configuration) SpellsKey(name string) bool {
	return c.structure.keys[name] || c.labels.spelled[name]
}
