package adopt

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A secret may get into an input by a way that the files do not show, as when someone has pasted it there.
// This guard does not ask where a text came from. Whatever holds the text of a known secret is secret too.

// guard finds the known secrets in other values. The zero guard knows none.
type guard struct{ remover *strings.Replacer }

// newGuard knows the sensitive variables, and what the state marks as sensitive in the answers of data sources and
// among the values that providers have made up. The files may be nil.
func newGuard(state *statefile.State, files *configuration.Configuration) guard {
	var values []tf.JSON
	if files != nil {
		values = files.SensitiveValues()
	}
	var names strings.Builder
	for _, block := range state.Resources {
		for _, in := range block.Instances {
			values = append(values, ownSecrets(block, in, files)...)
			if block.Mode == statefile.Managed {
				for _, name := range []string{"id", "arn"} {
					names.WriteString(prop.As[string](tf.GetJSON(in.Stored.State, name)) + "\n")
				}
			}
		}
	}
	var pairs []string
	for node := range prop.Nodes(values) {
		// A short text or a plain word may be in another by chance, and an object's id is no secret in any stack.
		const minLength = 8
		text, _ := node.(string)
		if len(text) >= minLength && configuration.IsDistinctive(text) && !strings.Contains(names.String(), text) {
			pairs = append(pairs, text, "", configuration.EscapeJSON(text), "")
		}
	}
	return guard{strings.NewReplacer(pairs...)}
}

// ownSecrets returns the sensitive strings of an instance, apart from those that a resource was given. Some inputs are
// sensitive whatever they hold, as a parameter's value is, so their text may well be public.
func ownSecrets(block statefile.Resource, in statefile.Instance, files *configuration.Configuration) (own []tf.JSON) {
	var inFiles *configuration.Resource
	if files != nil {
		inFiles = files.Resource(in.Address)
	}
	if block.Mode == statefile.Managed && inFiles == nil {
		return nil
	}
	for _, path := range in.Sensitive {
		if len(path) != 1 || inFiles != nil && inFiles.Arguments.Get(prop.As[string](path[0])) != nil {
			continue
		}
		if text, isText := path.GetJSON(in.Stored.State).(string); isText {
			own = append(own, text)
		}
	}
	return own
}

// finds reports whether any string in a value holds a known secret.
func (g guard) finds(v any) bool {
	if g.remover == nil {
		return false
	}
	for node := range prop.Nodes(v) {
		if text, isText := node.(string); isText && len(g.remover.Replace(text)) != len(text) {
			return true
		}
	}
	return false
}

// unmarkedPaths returns the attributes of a resource, and the entries of its maps, that hold a known secret and have no
// sensitive mark on them or inside.
func (g guard) unmarkedPaths(v tf.JSON, at tf.Path, marked []tf.Path) (paths []tf.Path) {
	entries, isObject := v.(tf.JSONObject)
	if !isObject && g.finds(v) && !touchesAny(at, marked) {
		return []tf.Path{at}
	}
	for key, entry := range entries {
		paths = append(paths, g.unmarkedPaths(entry, at.With(key), marked)...)
	}
	return paths
}

// touchesAny reports whether a path leads into one of some others, or one of those into it.
func touchesAny(path tf.Path, others []tf.Path) bool {
	return slices.ContainsFunc(others, func(other tf.Path) bool {
		shared := min(len(path), len(other))
		return slices.Equal(path[:shared], other[:shared])
	})
}
