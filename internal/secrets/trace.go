package secrets

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const (
	// minTraced is the length below which a secret's text turns up inside other values by chance.
	minTraced = 6
	// minTracedWhole is the length below which a secret equals other values by chance.
	minTracedWhole = 4
	// minTracedLine is the length below which a line of a secret turns up inside other values by chance.
	minTracedLine = 16
)

// traces describe some secrets, so that a copy of one can be recognised.
type traces struct {
	patterns  matcher         // a copy contains one of these,
	wholes    map[string]bool // or is one of these,
	entries   map[entry]bool  // or has one of these keys and values,
	documents map[entry]bool  // or is a JSON or YAML document that has one of these.
}

func newTraces(s sieve) *traces {
	return &traces{
		patterns:  matcher{sieve: s},
		wholes:    map[string]bool{},
		entries:   map[entry]bool{},
		documents: map[entry]bool{},
	}
}

// inputTraces returns the traces of the secrets in a resource's or a function's own properties.
func inputTraces(leaves []leaf, s sieve) *traces { return tracesOf(leaves, s, false) }

// configTraces returns the traces of the secrets in the provider's config. These are looked for in every resource,
// so an ordinary word has no trace but its entry: the password "postgres" must not make every owner secret.
func configTraces(leaves []leaf) *traces { return tracesOf(leaves, nil, true) }

func tracesOf(leaves []leaf, s sieve, skipWords bool) *traces {
	t := newTraces(s)
	var patterns []string
	for _, l := range leaves {
		if l.role == mapKey && isDistinctive(l.text) {
			patterns = append(patterns, encodings(l.text, minTraced)...)
		}
		if l.role == plain || l.role == mapKey {
			continue
		}
		e := canonical(l.entry)
		t.entries[e] = true
		if skipWords && isWord(e.text) {
			continue
		}
		t.documents[e] = true
		if l.role == single && len(e.text) >= minTracedWhole {
			t.wholes[e.text] = true
		}
		document := documentEntries(l.text)
		for _, inner := range document {
			t.documents[canonical(inner)] = true
		}
		patterns = append(patterns, encodings(l.text, minTraced)...)
		patterns = append(patterns, linePatterns(l.text, minTracedLine)...)
		patterns = append(patterns, partPatterns(l.text, document)...)
	}
	t.patterns.add(patterns)
	return t
}

// wholeTraces returns traces that find each of these secrets as a whole, and not by a line, a part or its key.
func wholeTraces(texts []string, s sieve) *traces {
	t := newTraces(s)
	var patterns []string
	for _, text := range texts {
		t.wholes[canonical(entry{text: text}).text] = true
		patterns = append(patterns, encodings(text, minTraced)...)
	}
	t.patterns.add(patterns)
	return t
}

// singleTexts returns the texts of the leaves whose role is single.
func singleTexts(leaves []leaf) (texts []string) {
	for _, l := range leaves {
		if l.role == single {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// secretTexts returns the texts of the leaves that are not plain.
func secretTexts(leaves []leaf) (texts []string) {
	for _, l := range leaves {
		if l.role != plain {
			texts = append(texts, l.text)
		}
	}
	return texts
}

// canonical normalizes an entry's Unicode and trims its text, since a provider may do either to a value.
func canonical(e entry) entry {
	return entry{norm.NFC.String(e.key), norm.NFC.String(strings.TrimSpace(e.text))}
}

// tracer finds copies of secrets. It passes over what the program shows in the clear anyway.
type tracer struct {
	traces        *traces
	publicTexts   map[string]bool // whole values, and the matches inside them
	publicEntries map[entry]bool
}

// except returns a tracer for which these entries are no secret.
func (t *traces) except(public ...[]entry) tracer {
	tr := tracer{traces: t, publicTexts: map[string]bool{}, publicEntries: map[entry]bool{}}
	for _, e := range slices.Concat(public...) {
		tr.publicEntries[canonical(e)] = true
		tr.publicTexts[canonical(e).text] = true
		// With the secret "orders" and the plain input "orders-db", "orders" is public too.
		for match := range t.patterns.find(e.text) {
			tr.publicTexts[e.text[match.start:match.end]] = true
		}
	}
	return tr
}

// isCopy reports whether a string or a number, under its key, repeats a secret.
func (t tracer) isCopy(value entry) bool {
	e := canonical(value)
	if e.text == "" {
		return false
	}
	if t.traces.entries[e] && !t.publicEntries[e] {
		return true
	}
	if t.publicTexts[e.text] {
		return false
	}
	return t.traces.wholes[e.text] || t.containsSecret(value.text) || t.isDocumentWithSecret(value.text)
}

func (t tracer) containsSecret(text string) bool {
	for match := range t.traces.patterns.find(text) {
		if !t.publicTexts[text[match.start:match.end]] {
			return true
		}
	}
	return false
}

// isDocumentWithSecret finds a secret of any length in a document that was rewritten,
// as when the YAML `pin: 42` comes back as the JSON `{"pin":42}`.
func (t tracer) isDocumentWithSecret(text string) bool {
	if len(t.traces.documents) == 0 {
		return false
	}
	return slices.ContainsFunc(documentEntries(text), func(e entry) bool {
		return t.traces.documents[canonical(e)] && !t.publicEntries[canonical(e)]
	})
}

// markCopies returns properties with every copy of a secret marked.
func (t tracer) markCopies(properties prop.Map) prop.Map {
	marked := make(prop.Map, len(properties))
	for key, v := range properties {
		marked[key] = t.markValue(key, v)
	}
	return marked
}

func (t tracer) markValue(key string, v any) any {
	switch v := v.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = t.markValue(key, item)
		}
		return items
	case prop.Map:
		for k := range v {
			if t.containsSecret(k) {
				return prop.MakeSecret(v) // Pulumi cannot mark a key alone.
			}
		}
		return t.markCopies(v)
	}
	if t.isCopy(entry{key, textOf(v)}) {
		return prop.MakeSecret(v)
	}
	return v
}
