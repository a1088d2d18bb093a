package program

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// fourSpaces is one level of indentation in TypeScript and Python.
const fourSpaces = "    "

// maxInline is the length up to which the items of a list stay on one line.
const maxInline = 60

// block puts each item on a line of its own, between brackets. The code around it is indented by indent.
func block(opening string, items []string, closing, indent string) string {
	if len(items) == 0 {
		return opening + closing
	}
	var code strings.Builder
	code.WriteString(opening + "\n")
	for _, item := range items {
		code.WriteString(indent + fourSpaces + item + ",\n")
	}
	code.WriteString(indent + closing)
	return code.String()
}

// row is like block, but keeps a few short items on one line.
func row(opening string, items []string, closing, indent string) string {
	line := strings.Join(items, ", ")
	if len(line) > maxInline || strings.Contains(line, "\n") {
		return block(opening, items, closing, indent)
	}
	return opening + line + closing
}

// comment returns a text as comment lines, each of which starts with the prefix. Nothing in the text can end a comment
// early: whatever else a language may take for the end of a line becomes a space.
func comment(prefix, text string) string {
	var code strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		printable := strings.Map(func(c rune) rune {
			if !unicode.IsPrint(c) {
				return ' '
			}
			return c
		}, line)
		code.WriteString(strings.TrimRight(prefix+" "+printable, " ") + "\n")
	}
	return code.String()
}

// readsAsLines reports whether a text has several lines, and nothing that an editor would hide or change.
func readsAsLines(text string) bool {
	isHidden := func(c rune) bool { return c != '\n' && c != '\t' && !unicode.IsPrint(c) }
	hasLines := strings.Contains(strings.TrimRight(text, "\n"), "\n")
	hasBlankEnd := strings.Contains(text, " \n") || strings.Contains(text, "\t\n")
	return hasLines && !hasBlankEnd && !strings.ContainsFunc(text, isHidden)
}

// maxExactInteger is the size up to which a float64 holds every whole number.
const maxExactInteger = 1 << 53

func formatNumber(number float64) string {
	if math.Abs(number) >= maxExactInteger {
		return strconv.FormatFloat(number, 'e', -1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// setProperties returns the entries of an object without those that are nil: leaving a property out says the same.
func setProperties(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Value == nil })
}

// merged returns the parts of a template with neighbouring strings joined, so that no $ meets a { unescaped.
func (t Template) merged() (parts Template) {
	var text strings.Builder
	for _, part := range t {
		if literal, isText := part.(string); isText {
			text.WriteString(literal)
			continue
		}
		if text.Len() > 0 {
			parts = append(parts, text.String())
			text.Reset()
		}
		parts = append(parts, part)
	}
	if text.Len() > 0 || len(parts) == 0 {
		parts = append(parts, text.String())
	}
	return parts
}

// literalText returns the strings of a template, with a letter in the place of each other part.
func (t Template) literalText() string {
	var text strings.Builder
	for _, part := range t {
		literal, isText := part.(string)
		if !isText {
			literal = "x"
		}
		text.WriteString(literal)
	}
	return text.String()
}

// joinParagraphs puts an empty line between paragraphs, each of which ends with a newline. It leaves out empty ones.
func joinParagraphs(paragraphs []string) string {
	isEmpty := func(paragraph string) bool { return strings.TrimSpace(paragraph) == "" }
	return strings.Join(slices.DeleteFunc(paragraphs, isEmpty), "\n")
}
