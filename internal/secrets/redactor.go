// Package secrets knows which text is secret, and keeps it out of what people read.
package secrets

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	// Redacted stands in a message for a secret.
	Redacted = "[secret]"
	// minRedacted is the length below which hiding a secret's text would garble messages, and so give it away.
	minRedacted = 4
)

// Redactor takes every secret that it has learned out of messages. The zero Redactor knows none.
type Redactor struct {
	mu       sync.Mutex
	secrets  map[string]bool
	replacer *strings.Replacer // nil when secrets has grown since it was made
}

// Learn notes the secrets among properties.
func (r *Redactor) Learn(properties prop.Map) {
	texts := convert.SecretTexts(convert.Visible(properties))
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, text := range texts {
		if len(text) >= minRedacted && !r.secrets[text] {
			if r.secrets == nil {
				r.secrets = map[string]bool{}
			}
			r.secrets[text], r.replacer = true, nil
		}
	}
}

// Redact returns text with [Redacted] in place of each secret.
func (r *Redactor) Redact(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.replacer == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
		for _, secret := range slices.SortedFunc(maps.Keys(r.secrets), longestFirst) {
			asJSON, _ := json.Marshal(secret)
			for _, quoted := range []string{strconv.Quote(secret), string(asJSON)} {
				pairs = append(pairs, quoted[1:len(quoted)-1], Redacted)
			}
			pairs = append(pairs, secret, Redacted, tf.NewString(secret), Redacted)
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	return r.replacer.Replace(strings.ToValidUTF8(text, "\uFFFD"))
}
