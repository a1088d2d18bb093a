package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// encodings returns the forms in which a provider may repeat a text, the text itself among them.
// A form that is shorter than minLength bytes is left out.
func encodings(text string, minLength int) []string {
	var forms []string
	// Terraform's values are in Unicode's form NFC, so that is what the provider gets.
	for _, variant := range distinct(text, strings.TrimSpace(text), norm.NFC.String(strings.TrimSpace(text))) {
		if len(variant) < minLength {
			continue
		}
		forms = append(forms, quotings(variant)...)
		forms = append(forms, urlEncodings(variant)...)
		forms = append(forms, base64Encodings(variant)...)
		forms = append(forms, hex.EncodeToString([]byte(variant)))
		if !isWord(variant) {
			forms = append(forms, strings.ToLower(variant)) // Many APIs fold the case of a name.
		}
	}
	return slices.DeleteFunc(distinct(forms...), func(form string) bool { return len(form) < minLength })
}

// quotings returns a text as it is, and as it looks between the quotes of JSON and of Go's %q.
// Each is also quoted a second time, as in an error that quotes a request's JSON.
func quotings(text string) []string {
	forms := []string{text}
	for _, once := range escapes(text) {
		if once != text {
			forms = append(forms, once)
			forms = append(forms, escapes(once)...)
		}
	}
	return distinct(forms...)
}

// escapes returns a text as JSON and Go quote it, without the quotes around it.
func escapes(text string) []string {
	if !strings.ContainsFunc(text, mayBeEscaped) {
		return []string{text}
	}
	// Go's JSON escapes the characters <, > and &. That of most other languages does not.
	goJSON, _ := json.Marshal(text)
	var otherJSON strings.Builder
	encoder := json.NewEncoder(&otherJSON)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)

	forms := distinct(
		string(goJSON), strings.TrimSpace(otherJSON.String()), strconv.Quote(text), strconv.QuoteToASCII(text),
	)
	for i, quoted := range forms {
		forms[i] = quoted[1 : len(quoted)-1]
	}
	return forms
}

func mayBeEscaped(r rune) bool {
	return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '<' || r == '>' || r == '&'
}

// urlEncodings returns a text as it looks in each part of a URL: the query, the path and the password.
func urlEncodings(text string) []string {
	query := url.QueryEscape(text)
	return []string{
		query,
		strings.ReplaceAll(query, "+", "%20"),
		url.PathEscape(text),
		(&url.URL{Path: text}).EscapedPath(),
		url.User(text).String(),
	}
}

// base64Encodings returns a text as it looks in base64, alone or inside a longer text such as "user:password".
//
// Base64 encodes three bytes at a time, so the look depends on whether 0, 1 or 2 bytes of a group come before
// the text. The characters at either end that also depend on the bytes around the text are cut off.
func base64Encodings(text string) (forms []string) {
	const bitsPerByte, bitsPerCharacter = 8, 6
	for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		for before := range 3 {
			encoded := alphabet.EncodeToString(append(make([]byte, before), text...))
			start := (before*bitsPerByte + bitsPerCharacter - 1) / bitsPerCharacter
			end := (before + len(text)) * bitsPerByte / bitsPerCharacter
			forms = append(forms, encoded[start:end])
			if before == 0 {
				forms = append(forms, encoded)
			}
		}
	}
	return forms
}

func distinct(texts ...string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
