package bridge

import (
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge/naming"
	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// order returns the order that a change would have as a replacement.
func (c *call) order(plan *lifecycle.Plan, inputs prop.Map) replacement.Order {
	change := replacement.Change{
		Type: c.member.Schema.Type, Habits: c.member.Habits,
		Prior: plan.Prior.Value, PriorIdentity: plan.Prior.Identity, Tainted: plan.Prior.Tainted,
		Config: plan.Config, Planned: plan.Planned.Value, Successor: plan.Successor,
	}
	if c.terraform.Identity != nil {
		change.IdentityType = c.terraform.Identity.Type
	}
	convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		switch {
		case s.Value == nil || !isName(s, tf.Text(tf.Get(plan.Prior.Value, "id"))):
		case naming.IsRenewed(inputs, s.Path):
			change.Regenerated = append(change.Regenerated, c.dottedPath(s.Path))
		case s.Field.AutoName != nil && s.Field.AutoName.Weak:
		case !naming.IsInList(s.Path): // The name of an item in a list is not the object's own.
			change.Names = append(change.Names, c.dottedPath(s.Path))
		}
		return s.Value
	})
	return replacement.Decide(change)
}

// isName reports whether a property names the object. A name inside a block does so only if the id ends in it.
// For example, metadata.name "web" names the Kubernetes object with the id "default/web".
func isName(s convert.Slot, id string) bool {
	switch {
	case s.Field.AutoName != nil:
		return true
	case s.Field.Attr.Name != "name":
		return false
	}
	return len(s.Path) == 1 || len(s.Path) == 2 && strings.HasSuffix("/"+id, "/"+prop.As[string](s.Value))
}

// dottedPath returns a property's path as a mapping writes it: rules[2].fromPort becomes rule.from_port.
func (c *call) dottedPath(path prop.Path) string {
	var names []string
	at := c.member.Object.Cursor()
	for _, step := range path {
		key, isKey := step.(string)
		if !isKey {
			at = at.Elem()
			continue
		}
		inner, f := at.Key(key)
		at = inner
		if f != nil {
			names = append(names, f.Attr.Name)
		} else if key != "" {
			names = append(names, key)
		}
	}
	return strings.Join(names, ".")
}

// propertyPath is the reverse of dottedPath, for a path that leads through no list.
func (c *call) propertyPath(dotted string) prop.Path {
	var path prop.Path
	o := c.member.Object
	for name := range strings.SplitSeq(dotted, ".") {
		if f := o.ByAttr(name); f != nil {
			name = f.Name
			o = f.Object()
		}
		path = append(path, name)
	}
	return path
}

// describeOrder says why a replacement deletes first, with the property's name as the program writes it.
func (c *call) describeOrder(order replacement.Order) string {
	if order.Attribute == "" {
		return order.Reason
	}
	return c.propertyPath(order.Attribute).String() + " " + order.Reason
}
