package lifecycle

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// propose returns the state that a plan starts from: the config, with the prior
// value of each computed attribute that the config leaves null.
func propose(t *tf.Type, block bool, prior, config tf.Value) tf.Value {
	if prior == nil && tf.IsKnown(config) {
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
			items[i] = propose(t.Elem, block, priors[i], opened(t.Elem, block, items[i]))
		}
		return tf.NewSequence(t, items)
	case tf.Object:
		proposed := make(tf.Object, len(config))
		if t.Kind == tf.KindMap {
			for k, item := range config {
				if _, _, old, had := tf.Step(t, prior, k); had {
					item = propose(t.Elem, block, old, opened(t.Elem, block, item))
				}
				proposed[k] = item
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
	return propose(a.Type, a.IsBlock(), prior, config)
}

// opened gives an unknown element of a nested attribute as core does: as an object of unknowns.
// Only then does the provider look inside it, and find what would force a replacement.
func opened(t *tf.Type, block bool, item tf.Value) tf.Value {
	if block || !tf.IsUnknown(item) {
		return item
	}
	o := make(tf.Object, len(t.Attrs))
	for _, a := range t.Attrs {
		o[a.Name] = item
	}
	return o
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
	free := groupBy(ownKey, t, priors)
	matched := make([]any, len(configs))
	for i, config := range configs {
		key := ownKey(t, config)
		group := free[key]
		if j := slices.IndexFunc(group, func(prior any) bool { return derives(t, prior, config) }); j >= 0 {
			matched[i] = group[j]
			copy(group[1:], group[:j]) // Closing the gap from the front is cheap when j is small, as it mostly is.
			free[key] = group[1:]
		}
	}
	return matched
}

// groupBy groups set elements so that those which may correspond need no search of the whole set.
func groupBy(keyOf func(*tf.Type, tf.Value) string, t *tf.Type, items []any) map[string][]any {
	groups := make(map[string][]any, len(items))
	for _, item := range items {
		key := keyOf(t, item)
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

// ownKey spells the part of a set element in which derives allows no difference at all.
func ownKey(t *tf.Type, v tf.Value) string {
	own := tf.Object{}
	for _, a := range t.Attrs {
		if a.Type.Kind == tf.KindSet || a.IsLeaf() && !a.Computed {
			own[a.Name] = tf.Get(v, a.Name)
		}
	}
	return tf.Key(t, own)
}

// derives reports whether all that is in prior is in config too, but for computed leaves that
// config leaves null. Core does not look into a set for this, even a computed one.
func derives(t *tf.Type, prior, config tf.Value) bool {
	switch {
	case t.Kind == tf.KindSet:
		return tf.Equal(prior, config)
	case prior == nil:
		return true
	case t.Kind != tf.KindObject:
		return !slices.ContainsFunc(stepsOf(prior), func(step any) bool {
			_, _, item, found := tf.Step(t, config, step)
			return !found || !derives(t.Elem, partOf(t, prior, step), item)
		})
	}
	return config != nil && !slices.ContainsFunc(t.Attrs, func(a *tf.Attr) bool {
		p, c := tf.Get(prior, a.Name), partOf(t, config, a.Name)
		if a.IsLeaf() && a.Type.Kind != tf.KindSet {
			return (c != nil || !a.Computed) && !tf.Equal(p, c)
		}
		return !derives(a.Type, p, c)
	})
}
