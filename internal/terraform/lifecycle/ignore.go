package lifecycle

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Every is the step of an ignored path that stands for each attribute, key or index.
type Every struct{}

// ignoreChanges puts prior's values into config at each path, as core does for ignore_changes.
//
// A path that either side lacks is skipped: ignoring zones[1] does not add a second zone.
// The exception is a map key at the end of a path, which is added or removed to match the prior map:
// ignoring tags.owner keeps a tag that another tool added, even if the config has no tags at all.
func ignoreChanges(t *tf.Type, prior, config tf.Value, paths []tf.Path) tf.Value {
	for _, path := range paths {
		config = ignore(t, prior, config, path)
	}
	return config
}

func ignore(t *tf.Type, prior, config tf.Value, path tf.Path) tf.Value {
	switch {
	case len(path) == 0:
		return prior
	case tf.IsUnknown(config):
		return config
	case t.Kind == tf.KindDynamic:
		return ignoreInDynamic(prior, config, path)
	case t.Kind == tf.KindMap && len(path) == 1:
		return ignoreKeys(prior, config, path[0])
	case prior == nil || config == nil:
		return config
	case t.Kind == tf.KindMap:
		return ignoreInMap(t, prior.(tf.Object), config.(tf.Object), path)
	case t.Kind == tf.KindObject:
		return ignoreInObject(t, prior.(tf.Object), config.(tf.Object), path)
	case t.IsSequence() || t.Kind == tf.KindTuple:
		return ignoreInSequence(t, prior.(tf.List), config.(tf.List), path)
	}
	return config
}

// selects reports whether a step of an ignored path stands for this attribute, key or index.
func selects(ignored, step tf.Selector) bool { return ignored == step || ignored == Every{} }

func ignoreInObject(t *tf.Type, prior, config tf.Object, path tf.Path) tf.Value {
	result := maps.Clone(config)
	for _, a := range t.Attrs {
		if !selects(path[0], a.Name) || !a.IsInput() || a.WriteOnly {
			continue
		}
		if a.Computed && config[a.Name] == nil && len(path) > 1 {
			// The whole prior map stays as it is. Core would give the config the
			// one ignored key, and the provider would then remove all the others.
			continue
		}
		tf.Put(result, a.Name, ignore(a.Type, prior[a.Name], config[a.Name], path[1:]))
	}
	return result
}

func ignoreInSequence(t *tf.Type, prior, config tf.List, path tf.Path) tf.Value {
	// An index means nothing in a set, unless each side has just one element.
	if t.Kind == tf.KindSet && (len(prior) != 1 || len(config) != 1) {
		return config
	}
	result := slices.Clone(config)
	for i := range min(len(config), len(prior)) {
		if selects(path[0], i) {
			result[i] = ignore(t.Item(i), prior[i], config[i], path[1:])
		}
	}
	return result
}

// ignoreInMap follows a path through the keys that both maps have.
func ignoreInMap(t *tf.Type, prior, config tf.Object, path tf.Path) tf.Value {
	result := maps.Clone(config)
	for key, item := range config {
		if priorItem, found := prior[key]; found && selects(path[0], key) {
			result[key] = ignore(t.Elem, priorItem, item, path[1:])
		}
	}
	return result
}

// ignoreKeys makes the selected keys of a map what they are in the prior one. Either map may be null.
func ignoreKeys(prior, config tf.Value, ignored tf.Selector) tf.Value {
	priorItems, _ := prior.(tf.Object)
	configItems, _ := config.(tf.Object)
	result := tf.Object{}
	for key, item := range configItems {
		if !selects(ignored, key) {
			result[key] = item
		}
	}
	for key, item := range priorItems {
		if selects(ignored, key) {
			result[key] = item
		}
	}
	if config == nil && len(result) == 0 {
		return nil
	}
	return result
}

// ignoreInDynamic treats each part of a dynamic value as dynamic too, since the prior part may have another type.
func ignoreInDynamic(prior, config tf.Value, path tf.Path) tf.Value {
	priorType, priorParts := openDynamic(prior)
	t, configParts := openDynamic(config)
	if config == nil {
		t = priorType
	}
	sameKind := prior == nil || priorType.Kind == t.Kind
	if !sameKind || t.Elem == nil {
		return config
	}
	return tf.NewDynamic(tf.Any, ignore(t, priorParts, configParts, path))
}

func openDynamic(v tf.Value) (*tf.Type, tf.Value) {
	if d, ok := v.(tf.Dynamic); ok {
		return d.Open()
	}
	return tf.Any, nil
}
