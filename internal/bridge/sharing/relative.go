package sharing

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// Providers often have several types for one thing. A role's policy can be a resource of its own, or a setting of the
// role. When a program goes from the one to the other, the engine deletes the old resource last, which takes the policy
// off the role. A live object that may be hit like this is a relative of the deleted one. It has another type, and:
//
//   - its id ends like the deleted object's, as "kv/data/db" and "kv/db" do, or
//   - the two have two values in common, of which one identifies the live object: the role's name and the policy's.
//
// One value is not enough, or a bucket would be read for each file that is deleted from it.

// WithTies adds the traits by which a deleted object's relatives are found: the end of its id, and the texts that the
// program gave it directly or in a plain list. Tags and the region are left out, since unrelated objects share those.
func (t Traits) WithTies(o *mapping.Object, id string, inputs prop.Map) Traits {
	if id != convert.MissingID {
		t.Public = append(t.Public, idEndTrait(id))
	}
	for _, f := range o.Fields {
		if f.Attr.Name == "region" {
			continue
		}
		input := inputs[f.Name]
		for _, item := range append([]any{input}, prop.As[[]any](input)...) {
			switch text := prop.As[string](item); {
			case text == "":
			case prop.HasSecret(input):
				t.Secret = append(t.Secret, textTrait(text))
			default:
				t.Public = append(t.Public, textTrait(text))
			}
		}
	}
	return t
}

// Ties are what makes a live object a relative of others.
type Ties struct {
	resourceType string
	idEnd        Trait
	// identifying are its id, its name, its ARN and its required inputs, which say what it is or what it belongs to.
	identifying map[Trait]bool
	// texts are those, and every text among its inputs.
	texts map[Trait]bool
}

// TiesOf returns the ties of a live object.
func TiesOf(resourceType string, o *mapping.Object, id string, inputs, outputs prop.Map) Ties {
	ties := Ties{resourceType: resourceType, idEnd: idEndTrait(id), identifying: map[Trait]bool{textTrait(id): true}}
	for _, f := range o.Fields {
		text := prop.As[string](outputs[f.Name])
		if text != "" && (f.Attr.Required || f.Attr.Name == "name" || f.Attr.Name == "arn") {
			ties.identifying[textTrait(text)] = true
		}
	}
	ties.texts = maps.Clone(ties.identifying)
	for node := range prop.Nodes(inputs) {
		if text, isText := node.(string); isText {
			ties.texts[textTrait(text)] = true
		}
	}
	return ties
}

func textTrait(text string) Trait { return hashOf(hashOf(0, "any text"), text) }

func idEndTrait(id string) Trait {
	return hashOf(hashOf(0, "end of id"), id[strings.LastIndex(id, "/")+1:])
}

// agreement returns the positions of those traits of a deleted object that this one has too, if the two are relatives.
func (t Ties) agreement(deleted []Trait) (positions []int) {
	endsAlike, isIdentified := false, false
	for position, trait := range deleted {
		endsAlike = endsAlike || trait == t.idEnd
		isIdentified = isIdentified || t.identifying[trait]
		if trait == t.idEnd || t.texts[trait] {
			positions = append(positions, position)
		}
	}
	if endsAlike || isIdentified && len(positions) >= 2 {
		return positions
	}
	return nil
}

// Tied is a live object. Its ties are only asked for once a resource is removed from the program.
type Tied interface {
	comparable
	Ties() Ties
}

// Relatives finds the relatives of deleted objects. The zero Relatives is empty, and it is safe for concurrent use.
type Relatives[T Tied] struct {
	mu      sync.Mutex
	objects []T
	// holders numbers the objects by type and by the traits that can make them relatives, among the first indexed ones.
	holders map[string]map[Trait][]int
	indexed int
}

// Add adds a live object.
func (x *Relatives[T]) Add(object T) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.objects = append(x.objects, object)
}

// Reset empties the index.
func (x *Relatives[T]) Reset() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.objects, x.holders, x.indexed = nil, nil, 0
}

// Of returns the closest relatives of each type for an object to delete, among the objects that are still live.
func (x *Relatives[T]) Of(deletion Deletion, isLive func(T) bool) (relatives []T) {
	if !deletion.IsRemoved {
		return nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.catchUp()
	traits := distinct(deletion.Traits.all())
	for _, resourceType := range slices.Sorted(maps.Keys(x.holders)) {
		if resourceType == deletion.Type {
			continue
		}
		agreements := map[int][]int{}
		for _, trait := range traits {
			for _, n := range x.holders[resourceType][trait] {
				if agreement := x.objects[n].Ties().agreement(traits); agreement != nil && isLive(x.objects[n]) {
					agreements[n] = agreement
				}
			}
		}
		for _, n := range closestRelatives(agreements) {
			relatives = append(relatives, x.objects[n])
		}
	}
	return relatives
}

// closestRelatives leaves out an object if another has all that it has in common with the deleted one, and more.
// As in a [crowd], that other one is harmed whenever this one is. Of objects that agree alike, it keeps [maxReads].
func closestRelatives(agreements map[int][]int) (objects []int) {
	for _, object := range closestFirst(agreements) {
		alike, isCovered := 0, false
		for _, other := range objects {
			if slices.Equal(agreements[object], agreements[other]) {
				alike++
			} else if isSubset(agreements[object], agreements[other]) {
				isCovered = true
			}
		}
		if !isCovered && alike < maxReads {
			objects = append(objects, object)
		}
	}
	return objects
}

func (x *Relatives[T]) catchUp() {
	if x.holders == nil {
		x.holders = map[string]map[Trait][]int{}
	}
	for ; x.indexed < len(x.objects); x.indexed++ {
		ties := x.objects[x.indexed].Ties()
		if x.holders[ties.resourceType] == nil {
			x.holders[ties.resourceType] = map[Trait][]int{}
		}
		holders := x.holders[ties.resourceType]
		for _, trait := range append(slices.Collect(maps.Keys(ties.identifying)), ties.idEnd) {
			holders[trait] = append(holders[trait], x.indexed)
		}
	}
}
