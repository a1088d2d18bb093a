package lifecycle

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/tf"
)

// propose returns the state that a plan starts from: the config, with the prior
// value of each computed attribute that the config leaves null.
func propose(t *tf.Type, prior, config tf.Value) tf.Value {
	if prior == nil {
		return config
	}
	switch config := config.(type) {
	case []any:
		priors, _ := prior.([]any)
		if t.Kind == tf.KindSet {
			priors = matchPriors(t.Elem, priors, config)
		}
		items := slices.Clone(config)
		for i := range min(len(items), len(priors)) {
			items[i] = propose(t.Elem, priors[i], items[i])
		}
		return tf.NewSequence(t, items)
	case tf.Object:
		proposed := make(tf.Object, len(config))
		if t.Kind == tf.KindMap {
			for k, item := range config {
				proposed[k] = propose(t.Elem, tf.Get(prior, k), item)
			}
		}
		for _, a := range t.Attrs {
			tf.Put(proposed, a.Name, proposeAttr(a, tf.Get(prior, a.Name), config[a.Name]))
		}
		return proposed
	}
	return config
}

func proposeAttr(a *tf.Attr, prior, config tf.Value) tf.Value {
	switch {
	case a.Computed && config == nil:
		if a.Optional && !a.IsLeaf() && wasConfigured(a.Type, prior) {
			return nil // The user has removed it.
		}
		return prior
	case a.IsLeaf():
		return config
	}
	return propose(a.Type, prior, config)
}

// wasConfigured reports whether v holds anything that only a config can have put there.
func wasConfigured(t *tf.Type, v tf.Value) (configured bool) {
	tf.MapAttrs(t, v, func(a *tf.Attr, v tf.Value) tf.Value {
		configured = configured || v != nil && !a.Computed
		return v
	})
	return configured
}

// matchPriors gives each element of a set's config the first free prior element that
// could have come from it, or nil.
func matchPriors(t *tf.Type, priors, configs []any) []any {
	free := groupByConfigured(t, priors)
	matched := make([]any, len(configs))
	for i, config := range configs {
		key := configuredKey(t, config)
		group := free[key]
		if j := slices.IndexFunc(group, func(prior any) bool { return derives(t, prior, config) }); j >= 0 {
			matched[i] = group[j]
			copy(group[1:], group[:j]) // Closing the gap from the front is cheap when j is small, as it mostly is.
			free[key] = group[1:]
		}
	}
	return matched
}

// groupByConfigured groups set elements so that those which may correspond need no search of the whole set.
func groupByConfigured(t *tf.Type, items []any) map[string][]any {
	groups := make(map[string][]any, len(items))
	for _, item := range items {
		key := configuredKey(t, item)
		groups[key] = append(groups[key], item)
	}
	return groups
}

// configuredKey spells the part of a set element that the provider has no say in.
func configuredKey(t *tf.Type, v tf.Value) string {
	return tf.Key(t, tf.MapAttrs(t, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if a.Computed {
			return nil
		}
		return v
	}))
}

// derives reports whether prior differs from config only in computed leaves that config leaves null.
func derives(t *tf.Type, prior, config tf.Value) bool {
	if t.Kind == tf.KindSet || prior == nil || config == nil || tf.IsUnknown(config) {
		return tf.Equal(prior, config)
	}
	if priors, ok := prior.([]any); ok {
		return slices.EqualFunc(priors, config.([]any), func(p, c any) bool { return derives(t.Elem, p, c) })
	}
	if t.Kind == tf.KindMap {
		return maps.EqualFunc(prior.(tf.Object), config.(tf.Object), func(p, c any) bool { return derives(t.Elem, p, c) })
	}
	return !slices.ContainsFunc(t.Attrs, func(a *tf.Attr) bool {
		p, c := tf.Get(prior, a.Name), tf.Get(config, a.Name)
		if a.IsLeaf() {
			return (c != nil || !a.Computed) && !tf.Equal(p, c)
		}
		return !derives(a.Type, p, c)
	})
}
