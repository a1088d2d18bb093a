package server

import (
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// forceNew turns an update into a replacement where the mapping says that the provider should have.
func (r *request) forceNew(plan *lifecycle.Plan) {
	if plan.Action != lifecycle.Update {
		return
	}
	if plan.Causes = append(plan.Causes, r.forcedChanges(plan.Prior.Value, plan.Planned.Value)...); len(plan.Causes) > 0 {
		plan.Action = lifecycle.Replace
	}
}

// forcedChanges returns the paths at which an attribute that the mapping calls forceNew differs.
func (r *request) forcedChanges(before, after tf.Value) (paths []tf.Path) {
	for dotted, rule := range r.member.Rule.Fields {
		if rule != nil && rule.ForceNew {
			paths = append(paths, changedAt(r.member.Object.Type, before, after, strings.Split(dotted, "."), nil)...)
		}
	}
	return paths
}

// changedAt returns the paths at which the attribute with these names, in any element, differs.
func changedAt(t *tf.Type, prior, planned tf.Value, names []string, at tf.Path) (paths []tf.Path) {
	switch {
	case tf.Equal(prior, planned):
	case len(names) == 0 || tf.IsUnknown(planned):
		return []tf.Path{at}
	case t.Kind == tf.KindList:
		for i := range max(len(prop.As[[]any](prior)), len(prop.As[[]any](planned))) {
			paths = append(paths, changedAt(t.Elem, prop.Item(prior, i), prop.Item(planned, i), names, at.With(i))...)
		}
	case t.Elem != nil:
		if !slices.Equal(valuesAt(t, prior, names), valuesAt(t, planned, names)) {
			return []tf.Path{at}
		}
	case t.Attr(names[0]) != nil:
		return changedAt(t.Attr(names[0]).Type, tf.Get(prior, names[0]), tf.Get(planned, names[0]), names[1:], at.With(names[0]))
	}
	return paths
}

// valuesAt spells, in order, the values that an attribute has in the elements of a set or map.
func valuesAt(t *tf.Type, v tf.Value, names []string) (keys []string) {
	if len(names) == 0 || tf.IsUnknown(v) {
		return []string{tf.Key(t, v)}
	}
	tf.MapObjects(t, v, func(t *tf.Type, o tf.Object) tf.Value {
		if a := t.Attr(names[0]); a != nil && o[a.Name] != nil {
			keys = append(keys, valuesAt(a.Type, o[a.Name], names[1:])...)
		}
		return o
	})
	slices.Sort(keys)
	return keys
}

// deletesFirst reports whether the new object may be the same remote object as the old, so
// that creating it first would collide, or overwrite the old one and then be deleted with it.
func (r *request) deletesFirst(plan *lifecycle.Plan, c change) bool {
	rule := r.member.Rule
	if rule.Replace != "" {
		return rule.Replace == mapping.DeleteFirst
	}
	fresh := prop.As[[]any](c.news[convert.DefaultsKey])
	id := scalarText(tf.Get(plan.Prior.Value, "id"))
	identity, _ := plan.Prior.Identity.(tf.Object)
	if r.keepsNestedName(c, id, fresh) {
		return true
	}
	// The name of an item in a list is not the object's own.
	renamed := slices.ContainsFunc(fresh, func(path any) bool { return !strings.Contains(prop.As[string](path), "[") })
	collides := false
	for _, f := range r.member.Object.Fields {
		name := f.Attr.Name
		value := tf.Get(plan.Config, name)
		kept := value != nil && !tf.IsUnknown(value) && (tf.Equal(value, tf.Get(plan.Prior.Value, name)) || prop.Equal(c.oldInputs[f.Name], c.news[f.Name]))
		text, isText := value.(string)
		switch {
		case !kept || slices.Contains(fresh, any(f.Name)):
		case f.AutoName != nil || slices.Contains(slices.Concat(rule.UniqueNames...), name):
			return true
		case isText && text != "":
			collides = collides || f.Attr.Required || name == "name" || strings.Contains(id, text) || identity[name] != nil ||
				slices.ContainsFunc(slices.Collect(maps.Values(identity)), func(part any) bool { return tf.Equal(part, value) })
		}
	}
	return collides && !renamed
}

// keepsNestedName reports whether the program fixes, as it did before, a nested name that could
// have been generated, or one that the id ends in, as the name in a Kubernetes object's metadata is.
func (r *request) keepsNestedName(c change, id string, fresh []any) (kept bool) {
	convert.Rewrite(r.member.Object, c.news, func(s convert.Slot) any {
		name := prop.As[string](s.Value)
		inID := len(s.Path) == 2 && s.Field.Attr.Name == "name" && name != "" && strings.HasSuffix("/"+id, "/"+name)
		if (s.Field.AutoName != nil || inID) && len(s.Path) > 1 && s.Value != nil && !slices.Contains(fresh, freshKey(s.Path)) {
			kept = kept || prop.Equal(s.Value, s.Path.Get(c.oldInputs))
		}
		return s.Value
	})
	return kept
}
