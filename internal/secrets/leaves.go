package secrets

import (
	"strconv"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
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
	return appendLeaves(nil, o.Cursor(), "", convert.Visible(properties), plain)
}

func appendLeaves(leaves []leaf, at mapping.Cursor, key string, v any, r role) []leaf {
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
			leaves = appendLeaves(leaves, at.Elem(), key, item, r)
		}
	case prop.Map:
		for k, item := range v {
			if k == convert.DefaultsKey && prop.As[[]any](item) != nil {
				continue // It lists properties by name, and a name is no secret.
			}
			inner, field := at.StoredKey(k)
			itemRole := r
			if field == nil && r != plain {
				leaves = append(leaves, leaf{entry{text: k}, mapKey})
				itemRole = element
			}
			leaves = appendLeaves(leaves, inner, k, item, itemRole)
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
		// A placeholder is public, however it is marked.
		if v != convert.WriteOnlyPlaceholder && v != convert.MissingID {
			return v
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return ""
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
