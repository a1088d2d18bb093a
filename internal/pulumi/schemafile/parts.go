package schemafile

import (
	"encoding/json"
	"net/url"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// TypeRefPrefix starts a reference to one of the package's own types.
const TypeRefPrefix = "#/types/"

// Provider returns the package's provider resource.
func Provider(p *schema.PackageSpec) schema.ResourceSpec { return orZero(p.Provider) }

// Arguments returns what a function takes.
func Arguments(f schema.FunctionSpec) schema.ObjectTypeSpec { return orZero(f.Inputs) }

// Outputs returns what a function returns, if that is an object with properties.
func Outputs(f schema.FunctionSpec) schema.ObjectTypeSpec {
	return orZero(orZero(f.ReturnType).ObjectTypeSpec)
}

// PlainResult returns the type of what a function returns, if that is no object with properties.
func PlainResult(f schema.FunctionSpec) (_ schema.TypeSpec, ok bool) {
	t := orZero(f.ReturnType).TypeSpec
	return orZero(t), t != nil
}

// DefaultEnv returns the environment variables from which a property takes its default.
func DefaultEnv(p schema.PropertySpec) []string { return orZero(p.DefaultInfo).Environment }

// TypeToken returns the token of the package's own type that a reference names, or "" for any other reference.
func TypeToken(ref string) string {
	token, isOwn := strings.CutPrefix(ref, TypeRefPrefix)
	if !isOwn {
		return ""
	}
	if unescaped, err := url.PathUnescape(token); err == nil {
		return unescaped
	}
	return token
}

// Setting returns one of a language's settings, or the zero value if it is absent or of another type.
func Setting[T any](languages map[string]schema.RawMessage, language, key string) (value T) {
	var settings map[string]json.RawMessage
	if text := languages[language]; text != nil && json.Unmarshal(text, &settings) == nil {
		_ = json.Unmarshal(settings[key], &value)
	}
	return value
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
