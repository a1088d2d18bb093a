package adopt

import (
	"encoding/json"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// setting is a value that the adoption puts into the stack's config.
type setting struct {
	key        string // in full, such as aws:region
	text       string // what a program reads
	secret     bool
	structured bool // The text is the JSON of a list or a map, which the stack's file shows as YAML.
}

// setConfig has the adoption set a key of the stack's config, unless the stack has that key already.
// The key is the project's own, such as instanceType, or a provider's, such as aws:region. A string is stored as it is,
// and any other value as JSON. The whole is secret if any part of it is a [prop.Secret].
//
// From then on a.project.config has the key, as if the stack had it.
func (a *Adoption) setConfig(key string, value any) {
	key = a.project.fullKey(key)
	if _, isSet := a.project.config[key]; isSet {
		return
	}
	s := setting{key: key, secret: prop.HasSecret(value)}
	switch plain := prop.Plain(value).(type) {
	case string:
		s.text = plain
	default:
		text, _ := json.Marshal(plain) // Pulumi's plain values always encode.
		s.text = string(text)
		s.structured = strings.ContainsAny(s.text[:1], "[{")
	}
	a.settings = append(a.settings, s)
	a.project.config[key] = configValue{Value: s.text, Secret: s.secret}
}

// fullKey puts the project's name before a config key that has no namespace.
func (p *project) fullKey(key string) string {
	if strings.Contains(key, ":") {
		return key
	}
	return string(p.Name) + ":" + key
}
