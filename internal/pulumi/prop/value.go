// Package prop holds Pulumi property values as plain Go trees.
//
// A value is nil, a bool, a float64, a string, a []any, a [Map], or one of
// [Secret], [Unknown] and [Asset]. Trees are shared, so nothing changes one in place.
package prop

import (
	"iter"
	"maps"
	"slices"
)

// Map is a Pulumi object.
type Map = map[string]any

// Secret wraps a value that must not be shown or stored in clear text.
type Secret struct{ Value any }

// Unknown stands for a value that a preview cannot know yet.
type Unknown struct{}

// Asset is an asset or an archive in the engine's own form, signature included.
type Asset map[string]any

// Unwrap removes the secret marks around v, but none inside it.
func Unwrap(v any) (value any, secret bool) {
	for {
		s, ok := v.(Secret)
		if !ok {
			return v, secret
		}
		v, secret = s.Value, true
	}
}

// MakeSecret marks v as secret. Null stays null: it has nothing to hide.
func MakeSecret(v any) any {
	if _, ok := v.(Secret); ok || v == nil {
		return v
	}
	return Secret{v}
}

// As returns v as a T, looking through secret marks, or T's zero value.
func As[T any](v any) T {
	v, _ = Unwrap(v)
	t, _ := v.(T)
	return t
}

// Item returns element i of the array v, or nil if there is none.
func Item(v any, i int) any {
	if items := As[[]any](v); i >= 0 && i < len(items) {
		return items[i]
	}
	return nil
}

// Get returns what the object v holds under a key, or nil if there is nothing.
func Get(v any, key string) any { return As[Map](v)[key] }

// Put sets a property, or removes it if the value is null.
func Put(m Map, key string, v any) {
	if v == nil {
		delete(m, key)
	} else {
		m[key] = v
	}
}

// Transform rebuilds v from the leaves up, passing each node through f.
func Transform(v any, f func(any) any) any {
	switch v := v.(type) {
	case Secret:
		return f(Secret{Transform(v.Value, f)})
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = Transform(item, f)
		}
		return f(items)
	case Map:
		m := make(Map, len(v))
		for k, item := range v {
			m[k] = Transform(item, f)
		}
		return f(m)
	}
	return f(v)
}

// Plain returns v without any secret mark.
func Plain(v any) any {
	return Transform(v, func(v any) any {
		v, _ = Unwrap(v)
		return v
	})
}

// Nodes yields v and everything in it, each with whether a secret mark covers it.
func Nodes(v any) iter.Seq2[any, bool] {
	return func(yield func(any, bool) bool) { visit(v, false, yield) }
}

func visit(v any, secret bool, yield func(any, bool) bool) bool {
	v, marked := Unwrap(v)
	secret = secret || marked
	if !yield(v, secret) {
		return false
	}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			if !visit(item, secret, yield) {
				return false
			}
		}
	case Map:
		for _, item := range v {
			if !visit(item, secret, yield) {
				return false
			}
		}
	}
	return true
}

// HasSecret reports whether any part of v is secret.
func HasSecret(v any) bool {
	for _, secret := range Nodes(v) {
		if secret {
			return true
		}
	}
	return false
}

// Exposes reports whether old has in the clear something that is secret in now,
// as when the program has just made its password secret.
func Exposes(old, now any) bool {
	// Where now is secret as a whole, so is each part.
	part := func(step any) any {
		if _, secret := now.(Secret); secret {
			return now
		}
		return Path{step}.Get(now)
	}
	switch old := old.(type) {
	case nil, Secret:
		return false
	case []any:
		for i, item := range old {
			if Exposes(item, part(i)) {
				return true
			}
		}
		return false
	case Map:
		for k, item := range old {
			if Exposes(item, part(k)) {
				return true
			}
		}
		return false
	}
	_, secret := now.(Secret)
	return secret
}

// HasUnknown reports whether any part of v is unknown.
func HasUnknown(v any) bool {
	for node := range Nodes(v) {
		if _, ok := node.(Unknown); ok {
			return true
		}
	}
	return false
}

// Equal compares values, whatever their secret marks. Assets are compared by hash.
func Equal(a, b any) bool {
	a, _ = Unwrap(a)
	b, _ = Unwrap(b)
	switch a := a.(type) {
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case Map:
		b, ok := b.(Map)
		return ok && maps.EqualFunc(a, b, Equal)
	case Asset:
		b, ok := b.(Asset)
		return ok && a.Hash() == b.Hash()
	}
	return a == b
}

// Hash identifies the contents. In most requests the engine sends the hash and leaves the contents out.
func (a Asset) Hash() string { return As[string](a["hash"]) }

// IsZero reports whether v is null, false, zero or empty.
func IsZero(v any) bool {
	switch v, _ := Unwrap(v); v := v.(type) {
	case []any:
		return len(v) == 0
	case Map:
		return len(v) == 0
	default:
		return v == nil || v == false || v == 0.0 || v == ""
	}
}

// Kind names v's type for an error message, giving away nothing of its value.
func Kind(v any) string {
	switch v, _ := Unwrap(v); v.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case float64:
		return "a number"
	case string:
		return "a string"
	case []any:
		return "a list"
	case Asset:
		return "an asset or archive"
	default:
		return "an object"
	}
}
