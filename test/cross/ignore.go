package cross

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// A Path leads into a resource by Terraform's names, map keys and list indices: [rule, 0, port].
type Path []any

// step returns the field that one step of a path leads to.
func (f Field) step(step any) Field {
	if name, isName := step.(string); isName && f.isObject() {
		return f.fields[name]
	}
	return f.elem()
}

// hcl writes the path for ignore_changes.
func (p Path) hcl(root Field) string {
	var b strings.Builder
	f := root
	for _, step := range p {
		if f.isObject() {
			fmt.Fprintf(&b, ".%s", step)
		} else {
			fmt.Fprintf(&b, "[%s]", compact(step))
		}
		f = f.step(step)
	}
	return strings.TrimPrefix(b.String(), ".")
}

// pulumi writes the path for ignoreChanges.
func (p Path) pulumi(root Field) string {
	var b strings.Builder
	f := root
	for _, step := range p {
		switch {
		case f.isObject():
			fmt.Fprintf(&b, ".%s", pulumiName(f, step.(string)))
		case !f.is("max1"): // A flattened block has no index.
			fmt.Fprintf(&b, "[%s]", compact(step))
		}
		f = f.step(step)
	}
	return strings.TrimPrefix(b.String(), ".")
}

// maskIgnored leaves out of a config or a state each of the resource's own fields that has an ignored path.
func maskIgnored(v any, ignore []Path) any {
	object, isObject := v.(map[string]any)
	if !isObject {
		return v
	}
	object = maps.Clone(object)
	for _, path := range ignore {
		delete(object, path[0].(string))
	}
	return object
}

// ignoredAlike reports whether both cores mean the same by ignoring the path in an input.
func (p Path) ignoredAlike(root Field, input map[string]any) bool {
	f, v := root, any(input)
	for _, step := range p {
		if v == nil || v == unknown {
			return false
		}
		if index, isIndex := step.(float64); isIndex {
			v = prop.Item(v, int(index))
		} else {
			v = prop.As[prop.Map](v)[step.(string)]
		}
		f = f.step(step)
	}
	unknownMap := f.kind() == "map" && v == unknown
	return !unknownMap && !f.has("required", "writeonly")
}

// ignore draws the paths that a case ignores.
func (g generator) ignore(root Field, inputs []map[string]any) []Path {
	path := g.ignored(root)
	differs := func(input map[string]any) bool { return !path.ignoredAlike(root, input) }
	if path == nil || slices.ContainsFunc(inputs, differs) {
		return nil
	}
	return []Path{path}
}

// ignored draws a path to something that a program can set. It does not go into a set, whose items have no address.
func (g generator) ignored(f Field) Path {
	var step any
	switch {
	case f.isObject():
		step = pick(g, sorted(f.fields)...)
	case f.kind() == "list":
		step = 0.0
	case f.kind() == "map":
		step = pick(g, someKeys...)
	default:
		return nil
	}
	next := f.step(step)
	switch {
	case !next.settable():
		return nil
	case g.oneIn(2):
		return Path{step}
	}
	return append(Path{step}, g.ignored(next)...)
}
