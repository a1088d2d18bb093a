package mapping

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

const (
	// DerivedName is the name of the file, beside a mapping, that holds the rules which a tool has derived.
	DerivedName = "trestle.derived.jsonl"
	// EveryMember is the name under which a derived file has the field rules that its members share.
	EveryMember = "*"

	derivedFormat = 1
	derivedRemedy = "run `trestle derive` again"
)

// Derived is a mapping whose members and types are decoded one at a time, when they are first needed.
// A large provider has thousands of them, and a program uses a few.
type Derived struct {
	// File has the settings of the whole package. The tables below take the place of its own.
	File

	Types       map[string]*lazyType `json:"types"`
	Resources   map[string]*lazyRule `json:"resources"`
	DataSources map[string]*lazyRule `json:"dataSources"`
	Ephemerals  map[string]*lazyRule `json:"ephemerals"`
	Functions   map[string]*lazyRule `json:"functions"`
	Actions     map[string]*lazyRule `json:"actions"`
}

// lazyRule is a [Rule] of which only the tokens are decoded, since any request may name any of them.
type lazyRule struct {
	tokens ruleTokens
	text   []byte
}

// ruleTokens are the keys of a [Rule] that say which member a token names.
type ruleTokens struct {
	ShapeOf      string   `json:"shapeOf"`
	Token        string   `json:"token"`
	Aliases      []string `json:"aliases"`
	LegacyTokens []string `json:"legacyTokens"`
}

// tokenKeys are how the keys of [ruleTokens] look in JSON. Most rules have none, and are spared decoding until later.
var tokenKeys = [][]byte{[]byte(`"shapeOf"`), []byte(`"token"`), []byte(`"aliases"`), []byte(`"legacyTokens"`)}

func newLazyRule(text []byte) (*lazyRule, error) {
	r := &lazyRule{text: text}
	if slices.ContainsFunc(tokenKeys, func(key []byte) bool { return bytes.Contains(text, key) }) {
		return r, json.Unmarshal(text, &r.tokens)
	}
	return r, nil
}

func (r *lazyRule) UnmarshalJSON(text []byte) error {
	parsed, err := newLazyRule(bytes.Clone(text)) // The decoder may reuse its buffer.
	*r = *parsed
	return err
}

// lazyType is the declaration of a type, as a JSON object.
type lazyType struct {
	decode func() map[string]any
}

func (t *lazyType) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("{")) {
		return errors.New("a type must be a table")
	}
	text = bytes.Clone(text)
	t.decode = sync.OnceValue(func() (declaration map[string]any) {
		_ = json.Unmarshal(text, &declaration) // The decoder has seen that it is valid JSON, and any object fits.
		return declaration
	})
	return nil
}

// rules returns the table for a class of members. It takes a nil Derived.
func (d *Derived) rules(class upstream.Class) map[string]*lazyRule {
	if d == nil {
		return nil
	}
	switch class {
	case upstream.Resource:
		return d.Resources
	case upstream.DataSource:
		return d.DataSources
	case upstream.Ephemeral:
		return d.Ephemerals
	case upstream.Function:
		return d.Functions
	case upstream.Action:
		return d.Actions
	}
	return nil
}

// Rule returns what the derived file says of one member, or an empty rule. It takes a nil Derived.
func (d *Derived) Rule(class upstream.Class, name string) (*Rule, error) {
	lazy := d.rules(class)[name]
	if lazy == nil {
		return &Rule{}, nil
	}
	rule := &Rule{}
	if err := json.Unmarshal(lazy.text, rule); err != nil {
		return nil, fmt.Errorf("the package's stored rule for %s is damaged: %w", name, err)
	}
	return rule, nil
}

// derivedHeader is the first line of a derived file.
type derivedHeader struct {
	Generated string `json:"generated"`
	Format    int    `json:"format"`
}

// DerivedPath returns the place of a mapping's derived file.
func DerivedPath(mapping string) string { return filepath.Join(filepath.Dir(mapping), DerivedName) }

// LoadDerived reads a derived file. It returns nil if there is none, or if it is empty.
func LoadDerived(path string) (*Derived, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return ParseDerived(path, text)
}

// ParseDerived reads the text of a derived file: a header, and then a piece of a mapping on each line, as JSON.
// For an empty one it returns nil.
func ParseDerived(filename string, text []byte) (*Derived, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	var header derivedHeader
	if err := json.Unmarshal(first, &header); err != nil || header.Format < 1 {
		return nil, fmt.Errorf("%s: is not a derived mapping: remove it, and %s", filename, derivedRemedy)
	}
	if header.Format > derivedFormat {
		return nil, newerFormat(filename, header.Format)
	}
	derived := &Derived{Resources: map[string]*lazyRule{}, DataSources: map[string]*lazyRule{}}
	number := 1
	for line := range bytes.Lines(rest) {
		number++
		if err := derived.addLine(bytes.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("%s:%d: is damaged (%w): restore it from version control", filename, number, err)
		}
	}
	return derived, nil
}

// addLine adds a piece of a mapping. Nearly all are like {"resources":{"shop_cart":RULE}}. Cutting RULE out of those,
// and not running the decoder over it, takes two thirds off the time that AWS's file adds to a start.
func (d *Derived) addLine(line []byte) (err error) {
	for _, class := range []upstream.Class{upstream.Resource, upstream.DataSource} {
		entry, isOfClass := bytes.CutPrefix(line, []byte(`{"`+sections[class]+`":{"`))
		entry, isClosed := bytes.CutSuffix(entry, []byte("}}"))
		name, rule, hasName := bytes.Cut(entry, []byte(`":`))
		if table := d.rules(class); isOfClass && isClosed && hasName && table != nil {
			table[string(name)], err = newLazyRule(rule)
			return err
		}
	}
	return json.Unmarshal(line, d)
}

// DerivedText returns f as a derived file. Each member and each type has a line, so that a diff names what changed.
func (f *File) DerivedText() ([]byte, error) {
	settings := *f
	settings.Types = nil
	var members []any
	for _, class := range Classes {
		table, section := settings.Section(class)
		members = appendPieces(members, section, *table)
		*table = nil
	}
	header := derivedHeader{Generated: "by trestle derive; DO NOT EDIT", Format: derivedFormat}
	lines := appendPieces(append([]any{header, settings}, members...), "types", f.Types)

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

// appendPieces appends a mapping of one entry for each entry of a section's table.
func appendPieces[T any](pieces []any, section string, table map[string]T) []any {
	for _, name := range sortedKeys(table) {
		pieces = append(pieces, map[string]any{section: map[string]T{name: table[name]}})
	}
	return pieces
}
