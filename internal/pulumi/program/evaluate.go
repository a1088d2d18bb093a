package program

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Run holds what a program finds when it runs in one stack.
type Run struct {
	Stack string
	// Variables holds each config value, and the outputs of each resource with its id.
	Variables prop.Map
}

// Evaluate returns what the program gives for a value, with its secret marks. Like the SDKs, it leaves out the entries
// of an object or a map that are nil, except in JSON text.
func (r Run) Evaluate(v Value) any { return r.evaluate(v, false) }

// Plain is the reverse of [Literal].
func Plain(literal Value) any { return Run{}.evaluate(literal, true) }

func (r Run) evaluate(v Value, keepsNil bool) any {
	if entries, hasEntries := entriesOf(v); hasEntries {
		m := make(prop.Map, len(entries))
		for _, e := range entries {
			if item := r.evaluate(e.Value, keepsNil); item != nil || keepsNil {
				m[e.Key] = item
			}
		}
		return m
	}
	switch v := v.(type) {
	case List:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.evaluate(item, keepsNil)
		}
		return items
	case StackName:
		return r.Stack
	case Reference:
		return r.follow(v)
	case Template:
		return r.join(v)
	case JSON:
		value := r.evaluate(v.Value, true)
		return secretIf(prop.HasSecret(value), encodeJSON(value))
	case Base64:
		text := r.Evaluate(v.Text)
		return secretIf(prop.HasSecret(text), base64.StdEncoding.EncodeToString([]byte(prop.As[string](text))))
	}
	return v
}

func (r Run) follow(reference Reference) any {
	value := r.Variables[reference.Variable]
	isSecret := false
	for _, step := range reference.Path {
		_, inSecret := prop.Unwrap(value)
		isSecret = isSecret || inSecret
		value = prop.Path{step}.Get(value)
	}
	return secretIf(isSecret, value)
}

func (r Run) join(t Template) any {
	var text strings.Builder
	isSecret := false
	for _, part := range t {
		value := r.Evaluate(part)
		isSecret = isSecret || prop.HasSecret(value)
		if literal, isText := prop.Plain(value).(string); isText {
			text.WriteString(literal)
		} else {
			text.WriteString(encodeJSON(value))
		}
	}
	return secretIf(isSecret, text.String())
}

func encodeJSON(value any) string {
	text, _ := json.Marshal(prop.Plain(value)) // Pulumi's plain values always encode.
	return string(text)
}

func secretIf(isSecret bool, value any) any {
	if isSecret {
		return prop.MakeSecret(value)
	}
	return value
}
