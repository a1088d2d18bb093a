package secrets

import (
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// markPlaces marks an output at each place where the source is secret, whatever value the output has there.
// If the input rules[1].password is secret, so is the output rules[1].password.
func markPlaces(at mapping.Cursor, output, source any) any {
	_, isOutputSecret := output.(prop.Secret)
	if output == nil || isOutputSecret || !hasOwnMark(at, source) {
		return output
	}
	_, isSourceSecret := source.(prop.Secret)
	items, isArray := output.([]any)
	members, isKeyed := output.(prop.Map)
	sourceMembers := prop.As[prop.Map](source)
	switch {
	case isSourceSecret:
	case isArray && at.Type.Kind != tf.KindSet && len(items) == len(prop.As[[]any](source)):
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = markPlaces(at.Elem(), item, prop.Item(source, i))
		}
		return items
	case isKeyed && sourceMembers != nil:
		members = maps.Clone(members)
		for key, sourceMember := range sourceMembers {
			inner, field := at.StoredKey(key)
			if field != nil {
				key = field.Name
			}
			if _, isPresent := members[key]; isPresent {
				members[key] = markPlaces(inner, members[key], sourceMember)
			}
		}
		return members
	}
	// Where elements cannot be told apart for certain, as in a set, all are secret.
	return prop.MakeSecret(output)
}

// hasOwnMark reports whether v has a secret outside its sensitive fields, which the schema makes secret anyway.
func hasOwnMark(at mapping.Cursor, v any) bool {
	switch v := v.(type) {
	case prop.Secret:
		return true
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return hasOwnMark(at.Elem(), item) })
	case prop.Map:
		for key, member := range v {
			inner, field := at.StoredKey(key)
			isSensitive := field != nil && field.Secret
			if !isSensitive && hasOwnMark(inner, member) {
				return true
			}
		}
	}
	return false
}
