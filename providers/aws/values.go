package main

import "github.com/trestle-dev/trestle"

// reveal returns a value without its secret mark, and whether it had one.
func reveal(v any) (value any, isSecret bool) {
	if secret, ok := v.(trestle.Secret); ok {
		return secret.Value, true
	}
	return v, false
}

// as returns a value that may be secret as a T, or the zero T if it is of another type or unknown.
func as[T any](v any) T {
	v, _ = reveal(v)
	t, _ := v.(T)
	return t
}

// markedLike returns v as a secret if any of the originals is one.
func markedLike(v any, originals ...any) any {
	if _, isSecret := reveal(v); isSecret {
		return v
	}
	for _, original := range originals {
		if _, isSecret := reveal(original); isSecret {
			return trestle.Secret{Value: v}
		}
	}
	return v
}
