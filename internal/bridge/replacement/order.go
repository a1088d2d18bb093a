// Package replacement holds the rules for replacing an object: when the mapping forces it, and which half comes first.
// The rules are pure functions of Terraform's values.
package replacement

import (
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Change is an object, and the one that would take its place. An attribute is named by its
// dotted path without indexes, such as metadata.name.
type Change struct {
	Type         *tf.Type
	IdentityType *tf.Type // nil if the resource type has no identity
	Habits       mapping.Habits

	Prior, PriorIdentity tf.Value
	// Tainted says that the prior object's create failed, so its state may lack values that it was given.
	Tainted bool

	Config  tf.Value
	Planned tf.Value // the change as if it were made in place
	// Successor is the plan of the new object. It is nil if the provider planned an update,
	// which a resource option such as replaceOnChanges can still turn into a replacement.
	Successor tf.Value

	// Names are the attributes that name the object.
	Names []string
	// Regenerated are the attributes for which the new object gets a newly generated name.
	Regenerated []string
}

// Order says which half of a replacement comes first: the create or the delete. The zero Order creates first.
type Order struct {
	DeleteFirst bool
	Reason      string // why it deletes first; it quotes no value, since that may be secret
	Attribute   string // the one that the reason is about, if any
}

// Decide returns the order of a replacement.
//
// The two possible mistakes are not equal. A needless delete-first is an outage, and the engine
// then recreates the dependents too. A create-first that collides is only an error. So the new
// object comes first, unless there is evidence that both would be the same remote object.
func Decide(c Change) Order {
	switch c.Habits.Order {
	case mapping.CreateFirst:
		return Order{}
	case mapping.DeleteFirst:
		return Order{
			DeleteFirst: true,
			Reason:      "this type is known not to allow the old and the new object side by side",
		}
	}
	for _, key := range c.Habits.UniqueKeys {
		if c.keepsKey(key) {
			return Order{
				DeleteFirst: true,
				Reason:      "stays the same, and no two objects can share it",
				Attribute:   key[0],
			}
		}
	}
	if c.leavesRegion() || slices.ContainsFunc(c.Habits.UniqueKeys, c.leavesScope) {
		// The id and the identity may be the same again, since they need not tell where the object is.
		return Order{}
	}

	id := c.fateOfText(tf.Text(tf.Get(c.Prior, "id")))
	if c.IdentityType == nil || c.PriorIdentity == nil {
		return c.orderByKey(id, "id")
	}
	identity := c.fateOfIdentity()
	if identity == assigned && (id == kept || c.identityHoldsName()) {
		// The id or the name belongs to a series, and the identity adds the number in it:
		// family "billing", revision 7. The next one can stand beside it.
		return Order{}
	}
	return c.orderByKey(identity, "identity")
}

// orderByKey decides by what becomes of the id or the identity. If the provider assigns that, the name decides:
// a group with the id "sg-123" whose name stays "web" is deleted first, since two groups may not share a name.
func (c Change) orderByKey(key fate, keyName string) Order {
	switch key {
	case kept:
		return Order{DeleteFirst: true, Reason: "its " + keyName + " is made of inputs that stay the same"}
	case changed:
		// Id "blue/web" becomes "green/web": the name is the same, but it is another object.
		return Order{}
	}
	uniqueKeys := slices.Concat(c.Habits.UniqueKeys...)
	for _, name := range c.Names {
		// A unique key that mentions the name has already said when that name collides.
		if !slices.Contains(uniqueKeys, name) && c.keepsKey([]string{name}) {
			return Order{DeleteFirst: true, Reason: "is fixed and stays the same", Attribute: name}
		}
	}
	return Order{}
}

// keepsKey reports whether the program sets the first of the attributes, and none of them changes.
// The others tell where the first is unique, as a namespace does for a name.
func (c Change) keepsKey(attributes []string) bool {
	if len(attributes) == 0 || len(textsAt(c.Type, c.Config, attributes[0]).known) == 0 {
		return false
	}
	return !slices.ContainsFunc(attributes, func(attribute string) bool { return !c.keepsAttribute(attribute) })
}

// leavesRegion reports whether the provider replaces the object to put it in another region. A region that the
// provider can fill in from its config is where the object is, and not one of its settings.
func (c Change) leavesRegion() bool {
	region := c.Type.Attr("region")
	return region != nil && region.Optional && region.Computed && c.Successor != nil &&
		tf.Text(tf.Get(c.Prior, "region")) != "" && !c.keepsAttribute("region")
}

// leavesScope reports whether the object takes its name or id out of the place in which a key says that it is unique,
// as the stage "prod" does when it moves to another API.
func (c Change) leavesScope(key mapping.UniqueKey) bool {
	if len(key) < 2 || !c.keepsKey(key[:1]) || c.keepsKey(key) {
		return false
	}
	isID := slices.Contains(textsAt(c.Type, c.Prior, key[0]).known, tf.Text(tf.Get(c.Prior, "id")))
	return isID || slices.Contains(c.Names, key[0])
}

// fateOfIdentity sums up the parts of the identity: changed if any part is, else assigned if any part is.
func (c Change) fateOfIdentity() fate {
	hasRequired := slices.ContainsFunc(c.IdentityType.Attrs, func(a *tf.Attr) bool { return a.Required })
	whole := kept
	for _, part := range c.IdentityType.Attrs {
		value := tf.Get(c.PriorIdentity, part.Name)
		if value == nil {
			continue
		}
		// An optional part, such as the account or the region, comes from the provider's config unless the program
		// sets it. Where all parts are optional, one that is also an attribute may be the assigned key itself.
		isScope := !part.Required && (hasRequired || c.Type.Attr(part.Name) == nil)
		switch fate := c.fateOfPart(part.Name, tf.Text(value)); {
		case fate == changed:
			return changed
		case fate == assigned && !isScope:
			whole = assigned
		}
	}
	return whole
}

// fateOfPart tells what becomes of one part of the identity. It goes by the attribute
// of the same name if there is one, and otherwise by the inputs that the part is made of.
func (c Change) fateOfPart(name, text string) fate {
	a := c.Type.Attr(name)
	switch {
	case a == nil || name == "id" || tf.Text(tf.Get(c.Prior, name)) != text:
		return c.fateOfText(text)
	case a.IsInput():
		return c.fateOfInput(input{attribute: name, text: text, computed: a.Computed})
	case a.Type == tf.Number:
		return assigned // Revision 1 equals an input of 1 only by chance.
	}
	return c.fateOfText(text)
}

func (c Change) identityHoldsName() bool {
	for _, name := range c.Names {
		names := textsAt(c.Type, c.Prior, name).known
		for _, part := range c.IdentityType.Attrs {
			if slices.Contains(names, tf.Text(tf.Get(c.PriorIdentity, part.Name))) {
				return true
			}
		}
	}
	return false
}
