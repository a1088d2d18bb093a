package mapping

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// IndexFormat changes whenever an index that an earlier Trestle made could be misread.
const IndexFormat = "1"

// index is a mapping file that has been parsed and found free of mistakes, with each member's rule set apart.
// Parsing 50,000 lines of YAML takes a quarter of a second. Opening their index takes a small part of that.
type index struct {
	Outline []byte            // the file as JSON, in which each member has only its tokens
	Rules   map[string][]byte // each member's whole rule as JSON, by its path of keys
	Zeros   map[string]bool   // as in [File]
}

// Index parses the contents of a mapping file, as [Parse] does, and returns them in the form that [ParseIndexed] reads.
func Index(filename string, content []byte) ([]byte, error) {
	text, err := decodeText(filename, content)
	if err != nil {
		return nil, err
	}
	file, tree, err := parseTree(filename, text)
	if err != nil {
		return nil, err
	}
	made := index{Rules: map[string][]byte{}, Zeros: file.zeros}
	for _, class := range Classes {
		members, _ := tree[sections[class]].(map[string]any)
		for name, rule := range members {
			made.Rules[memberKey(class, name)], _ = json.Marshal(rule) // The decoder makes only what JSON holds.
			members[name] = onlyTokens(rule.(map[string]any))
		}
	}
	made.Outline, _ = json.Marshal(tree)

	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(made)
	return encoded.Bytes(), err
}

func onlyTokens(rule map[string]any) map[string]any {
	tokens := map[string]any{}
	for key := range keysOf(reflect.TypeFor[ruleTokens]()) {
		if value, isSet := rule[key]; isSet {
			tokens[key] = value
		}
	}
	return tokens
}

// ParseIndexed is [Parse] for a mapping file whose [Index] is at hand. It decodes a member's rule on first use.
func ParseIndexed(filename string, content, indexed, lock []byte) (*File, error) {
	var read index
	if err := gob.NewDecoder(bytes.NewReader(indexed)).Decode(&read); err != nil {
		return nil, fmt.Errorf("the index of %s is damaged: %w", filename, err)
	}
	file := &File{filename: filename, zeros: read.Zeros, undecoded: read.Rules}
	if err := json.Unmarshal(read.Outline, file); err != nil {
		return nil, fmt.Errorf("the index of %s is damaged: %w", filename, err)
	}
	// Only an error needs a line's number, and it can wait for the file to be parsed.
	file.lines = sync.OnceValue(func() map[string]int {
		whole, err := Parse(filename, content, nil)
		if err != nil {
			return nil
		}
		return whole.lines()
	})
	var err error
	file.Lock, err = ParseLock(LockPath(filename), lock)
	return file, err
}

func memberKey(class upstream.Class, name string) string {
	return lineKey([]string{sections[class], name})
}

// ownRule returns a member's own entry in the file, or an empty rule.
func (f *File) ownRule(class upstream.Class, name string) *Rule {
	text, isUndecoded := f.undecoded[memberKey(class, name)]
	if own := f.Rules(class)[name]; own != nil && !isUndecoded {
		return own
	}
	rule := &Rule{}
	_ = json.Unmarshal(text, rule) // Index has decoded the same text. Without any, the rule stays empty.
	return rule
}

// EditRule returns a member's own entry for the caller to change, and first adds one if the file has none.
func (f *File) EditRule(class upstream.Class, name string) *Rule {
	table, _ := f.Section(class)
	if *table == nil {
		*table = map[string]*Rule{}
	}
	(*table)[name] = f.ownRule(class, name)
	delete(f.undecoded, memberKey(class, name))
	return (*table)[name]
}
