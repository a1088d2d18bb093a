package sharing

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Trait is a hash of one of an object's settings together with its value, such as group = "admins".
type Trait uint64

// Traits are those of one object. The ones made of a secret go to other processes only encrypted.
type Traits struct {
	Public []Trait
	Secret []Trait `json:"-"`
}

func (t Traits) all() []Trait { return slices.Concat(t.Public, t.Secret) }

// TraitsOf returns a trait for each property that a program may set, and for each entry of a map, item of a plain list
// or single block inside one. It takes the values from the outputs, where the provider has filled in its defaults.
func TraitsOf(o *mapping.Object, outputs prop.Map) Traits {
	var t Traits
	for _, f := range o.Fields {
		if f.Attr.IsInput() && !f.IsID {
			t.add(hashOf(0, f.Attr.Name), outputs[f.Name], false)
		}
	}
	return t
}

// add records the traits of the value at a place. It returns the trait of the whole, and whether that has a secret.
func (t *Traits) add(place Trait, v any, inSecret bool) (_ Trait, hasSecret bool) {
	v, isSecret := prop.Unwrap(v)
	inSecret = inSecret || isSecret
	hasSecret = inSecret
	var parts []Trait
	addPart := func(into *Traits, place Trait, part any) {
		trait, partHasSecret := into.add(place, part, inSecret)
		hasSecret = hasSecret || partHasSecret
		if !prop.IsZero(part) {
			parts = append(parts, trait)
		}
	}
	switch v := v.(type) {
	case prop.Map:
		for key, entry := range v {
			addPart(t, hashOf(place, key), entry)
		}
	case []any:
		for _, item := range v {
			// One rule among many says nothing of which object this is. One of the tables that a grant names does.
			into := t
			if len(v) > 1 && prop.As[prop.Map](item) != nil {
				into = new(Traits)
			}
			addPart(into, hashOf(place, "[]"), item)
		}
	case prop.Asset:
		parts = append(parts, hashOf(0, v.Hash()))
	default:
		if !prop.IsZero(v) { // SDKv2 does not tell an empty value from an absent one.
			parts = append(parts, hashOf(0, v))
		}
	}

	slices.Sort(parts) // A set's elements may come in any order.
	whole := hashOf(place, parts)
	if hasSecret {
		t.Secret = append(t.Secret, whole)
	} else {
		t.Public = append(t.Public, whole)
	}
	return whole, hasSecret
}

func hashOf(place Trait, v any) Trait {
	h := fnv.New64a()
	_, _ = h.Write(binary.BigEndian.AppendUint64(nil, uint64(place)))
	_, _ = fmt.Fprint(h, v)
	return Trait(h.Sum64())
}
