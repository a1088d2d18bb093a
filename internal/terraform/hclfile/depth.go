package hclfile

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/trestle-dev/trestle/internal/disk"
)

// closers gives the token that ends each kind of bracket.
var closers = map[hclsyntax.TokenType]hclsyntax.TokenType{
	hclsyntax.TokenOParen:          hclsyntax.TokenCParen,
	hclsyntax.TokenOBrack:          hclsyntax.TokenCBrack,
	hclsyntax.TokenOBrace:          hclsyntax.TokenCBrace,
	hclsyntax.TokenOQuote:          hclsyntax.TokenCQuote,
	hclsyntax.TokenOHeredoc:        hclsyntax.TokenCHeredoc,
	hclsyntax.TokenTemplateInterp:  hclsyntax.TokenTemplateSeqEnd,
	hclsyntax.TokenTemplateControl: hclsyntax.TokenTemplateSeqEnd,
}

// directiveSteps tells how a directive changes the depth of a template: `%{if}` encloses all up to its `%{endif}`.
var directiveSteps = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}

// bracket is one that is open.
type bracket struct {
	closer     hclsyntax.TokenType
	outerDepth int  // the depth just before it
	hasLines   bool // A line break ends an expression in it, as in a block or an object.
}

// lineTooDeep returns the line on which the syntax tree would grow too deep, or 0 if it does not.
// Operators count as brackets do: `!!!x`, `a ? b : c ? d : e` and `x[*][*]` each nest once per operator.
func lineTooDeep(tokens hclsyntax.Tokens) int {
	innermost := bracket{closer: hclsyntax.TokenNil, hasLines: true}
	var outer []bracket
	depth := 0
	for i, token := range tokens {
		closer, opens := closers[token.Type]
		switch {
		case opens:
			switch token.Type {
			case hclsyntax.TokenTemplateControl:
				depth = max(depth+directiveSteps[firstWord(tokens[i+1:])], innermost.outerDepth)
			case hclsyntax.TokenOBrack:
				depth++ // It may be an index, which encloses what stands before it.
			}
			outer = append(outer, innermost)
			innermost = bracket{closer: closer, outerDepth: depth}
			innermost.hasLines = token.Type == hclsyntax.TokenOBrace && firstWord(tokens[i+1:]) != "for"
			depth++
		case token.Type == innermost.closer:
			depth = innermost.outerDepth
			innermost = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		case token.Type == hclsyntax.TokenComma || innermost.hasLines && endsLine(token):
			depth = innermost.outerDepth + 1 // Another expression starts.
		case isOperator(token.Type):
			depth++
		}
		if depth > disk.MaxDepth {
			return token.Range.Start.Line
		}
	}
	return 0
}

// firstWord returns the text of the first token that is neither a line break nor a comment.
func firstWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes)
		}
	}
	return ""
}

// endsLine holds for a line break, and for a comment that has taken in the line break after it.
func endsLine(token hclsyntax.Token) bool {
	isComment := token.Type == hclsyntax.TokenComment
	return token.Type == hclsyntax.TokenNewline || isComment && bytes.HasSuffix(token.Bytes, []byte("\n"))
}

func isOperator(t hclsyntax.TokenType) bool {
	switch t {
	case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		return true
	}
	return false
}
