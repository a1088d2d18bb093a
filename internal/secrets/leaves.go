package secrets

import (
	"cmp"
	"strconv"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// role says whether a text among some properties is secret, and why.
type role int

const (
	// plain is shown in the clear.
	plain role = iota
	// single is secret by itself, or is a field of a secret object.
	single
	// element is in a list, a map or a dynamic value that is secret as a whole. One secret element
	// makes a program's collection secret, so the others are often words such as the name of a region.
	element
	// mapKey is a key of a map that is secret as a whole.
	mapKey
)

// leaf is a string, a number or a secret map's key among some properties.
type leaf struct {
	entry
	role role
}

// leavesOf lists the leaves of properties, without the bookkeeping among outputs. The object may be nil.
func leavesOf(o *mapping.Object, properties prop.Map) []leaf {
	t := tf.Any
	if o != nil {
		t = o.Type
	}
	return appendLeaves(nil, t, o, "", convert.Visible(properties), plain)
}

func appendLeaves(leaves []leaf, t *tf.Type, o *mapping.Object, key string, v any, r role) []leaf {
	v, isMarked := prop.Unwrap(v)
	if isMarked {
		r = single
	}
	switch v := v.(type) {
	case []any:
		if r != plain {
			r = element
		}
		for _, item := range v {
			leaves = appendLeaves(leaves, cmp.Or(t.Elem, t), o, key, item, r)
		}
	case prop.Map:
		for k, item := range v {
			itemType, inner, field := memberOf(t, o, k)
			itemRole := r
			if field == nil && r != plain {
				leaves = append(leaves, leaf{entry{text: k}, mapKey})
				itemRole = element
			}
			leaves = appendLeaves(leaves, itemType, inner, k, item, itemRole)
		}
	default:
		if text := textOf(v); text != "" {
			leaves = append(leaves, leaf{entry{key, text}, r})
		}
	}
	return leaves
}

// textOf returns a string, or the digits of a number. Any other value has no text that could be searched for.
func textOf(v any) string {
	switch v := v.(type) {
	case string:
		if v != convert.WriteOnlyPlaceholder && v != convert.MissingID { // A placeholder is public, however it is marked.
			return v
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return ""
}

// memberOf returns what lies under a key of a map, an object or a dynamic value. Only an object's key has a field.
func memberOf(t *tf.Type, o *mapping.Object, key string) (*tf.Type, *mapping.Object, *mapping.Field) {
	if t.Kind == tf.KindMap {
		return t.Elem, o, nil
	}
	f := o.Stored(key)
	if f == nil {
		return tf.Any, nil, nil
	}
	return f.Type(), f.Object(), f
}

// publicEntries returns what these leaves show in the clear.
func publicEntries(leaves []leaf) (entries []entry) {
	for _, l := range leaves {
		if l.role == plain {
			entries = append(entries, l.entry)
		}
	}
	return entries
}
