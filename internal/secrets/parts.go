package secrets

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"
)

// A provider may repeat only a part of a secret: one line of a key, or one value of a JSON document.
// Most parts of a document are ordinary words, though, and a search for those would hide too much.

const (
	maxWordLength   = 10
	maxPhraseLength = 19
	// minPartLength is the length below which a part of a secret turns up in other texts by chance.
	minPartLength = 6
)

// isWord reports whether a text looks like one ordinary word: "postgres" does, and "hunter2" does not.
func isWord(text string) bool {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) }
	return utf8.RuneCountInString(text) <= maxWordLength && !strings.ContainsFunc(text, isOther)
}

// isPhrase reports whether a text looks like a few ordinary words, such as "IfNotPresent" or "cost-center".
func isPhrase(text string) bool {
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" -_.:/", r) }
	return utf8.RuneCountInString(text) <= maxPhraseLength && !strings.ContainsFunc(text, isOther)
}

// isDistinctive reports whether a part of a secret is worth a search of its own.
func isDistinctive(part string) bool { return len(part) >= minPartLength && !isPhrase(part) }

// linePatterns returns the lines of a text that has several, each as it is and quoted.
// It leaves out short lines, and those that many texts share, such as "data:" and "-----END CERTIFICATE-----".
func linePatterns(text string, minLength int) (patterns []string) {
	if !strings.Contains(strings.TrimSpace(text), "\n") {
		return nil
	}
	for line := range strings.Lines(norm.NFC.String(text)) {
		line = strings.TrimSpace(line)
		isCommon := isWord(strings.TrimSuffix(line, ":")) || strings.HasPrefix(line, "-----")
		if len(line) >= minLength && !isCommon {
			patterns = append(patterns, quotings(line)...)
		}
	}
	return patterns
}

// entry is a string or a number as text, with the key that it is under. An element of a list has the list's key.
type entry struct{ key, text string }

// documentEntries returns the values in a text that is a JSON or YAML document with keys, and nothing for another text.
func documentEntries(text string) []entry {
	if !strings.Contains(text, `":`) && !strings.Contains(text, ": ") {
		return nil
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(text), &root) != nil {
		return nil
	}
	return appendEntries(nil, "", &root)
}

func appendEntries(entries []entry, key string, node *yaml.Node) []entry {
	switch node.Kind {
	case yaml.ScalarNode:
		if node.Value != "" && node.Tag != "!!bool" && node.Tag != "!!null" {
			entries = append(entries, entry{key, node.Value})
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			entries = appendEntries(entries, pair[0].Value, pair[1])
		}
	default:
		for _, item := range node.Content {
			entries = appendEntries(entries, key, item)
		}
	}
	return entries
}

// partPatterns returns the encodings of the distinctive parts of a text. For a JSON or YAML document, the parts
// are its values, which the caller passes. For a URL such as pg://admin:hunter2@db, the part is the password.
func partPatterns(text string, document []entry) (patterns []string) {
	var parts []string
	for _, e := range document {
		parts = append(parts, e.text)
	}
	if address, err := url.Parse(text); err == nil {
		password, _ := address.User.Password()
		parts = append(parts, password)
	}
	for _, part := range parts {
		if isDistinctive(part) {
			patterns = append(patterns, encodings(part, minPartLength)...)
		}
	}
	return patterns
}
