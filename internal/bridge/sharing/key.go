// Package sharing holds the rules about two resources that turn out to have one remote object.
//
// Some APIs overwrite on create. A replacement that creates first then makes no second object, and deleting the
// old one deletes the new one. The rules tell which live objects a delete may harm, when a delete is left out,
// and how harm is repaired. A live object is one that the program still wants.
package sharing

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Key is something that two objects have in common when they may be the same remote object.
// It is a hash, because it may be made of a secret and is sent to other processes.
type Key string

func keyOf(resourceType, kind string, value any) Key {
	text, _ := json.Marshal([]any{resourceType, kind, prop.Plain(value)})
	return Key(fmt.Sprintf("%x", sha256.Sum256(text)))
}

// TypeKey is shared by all the live objects of a type.
func TypeKey(resourceType string) Key { return keyOf(resourceType, "type", nil) }

// CreatedKey is shared by a deleted object and every new object of its type, since nothing need show what an API
// goes by: attaching one policy to one group twice gives two ids.
func CreatedKey(resourceType string) Key { return keyOf(resourceType, "created", nil) }

// IDKey is shared by the objects that have one id. For an object without an id, all the outputs stand in for it.
func IDKey(resourceType, id string, outputs prop.Map) Key {
	if id == convert.MissingID {
		return keyOf(resourceType, "outputs", convert.Visible(outputs))
	}
	return keyOf(resourceType, "id", id)
}

// AnyTypeKey is shared by a provider's objects that have one id, whatever their type. Two types can manage one remote
// object, as when a provider has an old and a new type for a file in a bucket.
func AnyTypeKey(provider, id string) Key { return keyOf(provider, "id of any type", id) }

// Stored is an object as a stack records it.
type Stored struct {
	URN, Provider, Type, ID string
	Outputs                 prop.Map
	// UniqueKeys are those of the type. Attribute returns the value of an attribute that one of them names.
	UniqueKeys []mapping.UniqueKey
	Attribute  func(name string) any
}

// Keys returns the keys of the object's resource, its id, its name and each of its type's unique keys.
func (s Stored) Keys() []Key {
	keys := []Key{keyOf("", "urn", s.URN), IDKey(s.Type, s.ID, s.Outputs)}
	if s.ID != convert.MissingID {
		keys = append(keys, AnyTypeKey(s.Provider, s.ID))
	}
	for _, attributes := range append([]mapping.UniqueKey{{"name"}}, s.UniqueKeys...) {
		values := make([]any, len(attributes))
		for i, attribute := range attributes {
			values[i] = s.Attribute(attribute)
		}
		if len(values) > 0 && !prop.IsZero(values[0]) {
			keys = append(keys, keyOf(s.Type, attributes[0], values))
		}
	}
	return keys
}
