package lifecycle

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Every is the step of an ignored path that stands for each attribute, key or index.
type Every struct{}

// ignoreChanges puts prior's values into config at each path that both have.
func ignoreChanges(t *tf.Type, prior, config tf.Value, paths []tf.Path) tf.Value {
	for _, path := range paths {
		config = ignore(t, prior, config, path)
	}
	return config
}

func ignore(t *tf.Type, prior, config tf.Value, path tf.Path) tf.Value {
	if len(path) == 0 {
		return prior
	}
	if prior == nil {
		return config
	}
	matches := func(step any) bool { return path[0] == step || path[0] == Every{} }
	switch config := config.(type) {
	case tf.Dynamic:
		return ignoreDynamic(prior, config, path)
	case []any:
		priors, _ := prior.([]any)
		items := slices.Clone(config)
		for i := range min(len(items), len(priors)) {
			if (t.Kind != tf.KindSet || len(items) == 1 && len(priors) == 1) && matches(i) {
				items[i] = ignore(t.Item(i), priors[i], items[i], path[1:])
			}
		}
		return items
	case tf.Object:
		priors, _ := prior.(tf.Object)
		o := maps.Clone(config)
		for _, a := range t.Attrs {
			if matches(a.Name) && a.IsInput() && !a.WriteOnly {
				tf.Put(o, a.Name, ignore(a.Type, priors[a.Name], o[a.Name], path[1:]))
			}
		}
		if t.Kind == tf.KindMap {
			last := len(path) == 1 // A final key is added or removed to match the prior map.
			maps.DeleteFunc(o, func(k string, _ any) bool { return last && matches(k) })
			for k, item := range priors {
				if current, has := o[k]; matches(k) && (has || last) {
					o[k] = ignore(t.Elem, item, current, path[1:])
				}
			}
		}
		return o
	}
	return config
}

// ignoreDynamic treats the parts of a dynamic value as dynamic too, since the prior ones may have other types.
func ignoreDynamic(prior tf.Value, config tf.Dynamic, path tf.Path) tf.Value {
	old, ok := prior.(tf.Dynamic)
	if !ok {
		return config
	}
	_, oldParts := old.Open()
	t, parts := config.Open()
	return tf.Infer(ignore(t, oldParts, parts, path))
}
