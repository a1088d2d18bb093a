package infer

import (
	"fmt"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Knowledge is what is known of an object besides its state and its schema. All of it is optional.
type Knowledge struct {
	Rule       mapping.ImportRule
	Configured Configured // nil if the .tf files are not known
	Neighbours Neighbours // nil if it is not known which other resources there are
	// Emptied names the top-level attributes that the .tf files set to an empty list. With `ingress = []` an update
	// removes the rules that somebody has added, and without it they stay.
	Emptied []string
	// Written holds the top-level strings as the .tf files give them. A state may have one in a form that the provider
	// does not take back, such as a hash, or a URL without its scheme.
	Written map[string]string
	// Preferred names those of Written that make a better program than the state's form does.
	Preferred []string
	// Wanted picks the inputs that stay even if the provider or the server would fill them in.
	Wanted func(f *mapping.Field, v tf.Value) bool
}

// Configured is the tree of the attributes and blocks that a Terraform configuration sets, by their Terraform names.
// It has no indexes or keys: the entry of a repeated or dynamic block holds what any of its elements sets.
// A nil entry stands for a whole value, with all that is inside it.
//
//	name = "logs"
//	rule { expiration { days = 30 } }    {"name": nil, "rule": {"expiration": {"days": nil}, "filter": {}}}
//	rule { filter {} }
type Configured map[string]Configured

// find returns the entry of an input. An input inside a whole value has that value's nil entry.
func (c Configured) find(in *input) (entry Configured, found bool) {
	if !in.isTopLevel() {
		c, found = c.find(in.parent)
		if !found || c == nil {
			return nil, found
		}
	}
	entry, found = c[in.field.Attr.Name]
	return entry, found
}

// names reports whether the configuration sets the input by its name, and not only as a part of a whole value.
func (c Configured) names(in *input) bool {
	if !in.isTopLevel() {
		c, _ = c.find(in.parent)
	}
	_, found := c[in.field.Attr.Name]
	return found
}

// Neighbours are the other resources that are managed together with an object, as far as they are known.
// They tell whether an input is left to another resource, as a route table's routes may be.
type Neighbours map[mention][]map[string]any

// mention says that a resource of this type has this text in a top-level attribute, by itself or in a list.
type mention struct{ resourceType, text string }

// Add records a resource by its Terraform type and its top-level attributes, under their Terraform names.
func (n Neighbours) Add(resourceType string, attributes map[string]any) {
	for _, value := range attributes {
		for _, text := range textsIn(value) {
			key := mention{resourceType, text}
			n[key] = append(n[key], attributes)
		}
	}
}

func textsIn(value tf.JSON) (texts []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if text, _ := item.(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Manage reports whether a neighbour is such a manager of a part of the object with this state.
func (n Neighbours) Manage(manager mapping.Manager, state tf.Value) bool {
	for _, key := range []string{"id", "arn", "name", manager.Link} {
		text := tf.Text(tf.Get(state, key))
		for _, attributes := range n[mention{manager.Type, text}] {
			if slices.Contains(textsIn(attributes[manager.Link]), text) && hasAll(attributes, manager.Where) {
				return true
			}
		}
	}
	return false
}

func hasAll(attributes map[string]any, wanted map[string]string) bool {
	for name, text := range wanted {
		if fmt.Sprint(attributes[name]) != text {
			return false
		}
	}
	return true
}

// hold reports whether neighbours of a type hold a text, or each text of a list.
func (n Neighbours) hold(resourceType string, v tf.Value) bool {
	texts, isList := v.(tf.List)
	if !isList {
		texts = tf.List{v}
	}
	isForeign := func(text tf.Value) bool { return n[mention{resourceType, tf.Text(text)}] == nil }
	return !slices.ContainsFunc(texts, isForeign)
}
