package lifecycle

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// propose returns the state that a plan starts from: the config, with the prior value of each
// computed attribute that the config leaves null.
//
// For example, prior {id: "a", size: 1} and config {size: 2} give {id: "a", size: 2}.
func propose(t *tf.Type, isBlock bool, prior, config tf.Value) tf.Value {
	if prior == nil && tf.IsKnown(config) {
		return config
	}
	switch config := config.(type) {
	case tf.List:
		return proposeSequence(t, isBlock, prior, config)
	case tf.Object:
		if t.Kind == tf.KindMap {
			return proposeMap(t, isBlock, prior, config)
		}
		proposed := make(tf.Object, len(config))
		for _, a := range t.Attrs {
			tf.Put(proposed, a.Name, proposeAttr(a, tf.Get(prior, a.Name), config[a.Name]))
		}
		return proposed
	}
	return config
}

// proposeSequence pairs the elements of a list by position, and those of a set by content.
func proposeSequence(t *tf.Type, isBlock bool, prior tf.Value, config tf.List) tf.Value {
	priors, _ := prior.(tf.List)
	if t.Kind == tf.KindSet {
		priors = matchPriors(t.Elem, priors, config)
	}
	items := slices.Clone(config)
	for i := range min(len(items), len(priors)) {
		items[i] = propose(t.Elem, isBlock, priors[i], expandUnknown(t.Elem, isBlock, items[i]))
	}
	return tf.NewSequence(t, items)
}

func proposeMap(t *tf.Type, isBlock bool, prior tf.Value, config tf.Object) tf.Value {
	proposed := make(tf.Object, len(config))
	for key, item := range config {
		if _, _, priorItem, found := tf.Step(t, prior, key); found {
			item = propose(t.Elem, isBlock, priorItem, expandUnknown(t.Elem, isBlock, item))
		}
		proposed[key] = item
	}
	return proposed
}

func proposeAttr(a *tf.Attr, prior, config tf.Value) tf.Value {
	switch {
	case a.Computed && config == nil:
		if a.Optional && !a.IsLeaf() && wasConfigured(a.Type, prior) {
			return nil // An earlier config set it and this one does not, so the user has removed it.
		}
		return prior
	case a.IsLeaf():
		return config
	}
	return propose(a.Type, a.IsBlock(), prior, config)
}

// expandUnknown turns an unknown element of a nested attribute into an object of unknowns, as core does:
// [unknown] becomes [{port: unknown}]. Only then does the provider see that port may force a replacement.
func expandUnknown(t *tf.Type, isBlock bool, item tf.Value) tf.Value {
	if isBlock || !tf.IsUnknown(item) {
		return item
	}
	o := make(tf.Object, len(t.Attrs))
	for _, a := range t.Attrs {
		o[a.Name] = item
	}
	return o
}

// wasConfigured reports whether v holds an attribute that is not computed, which only a config can have set.
func wasConfigured(t *tf.Type, v tf.Value) (configured bool) {
	tf.MapAttrs(t, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if v != nil && !a.Computed {
			configured = true
		}
		return v
	})
	return configured
}
