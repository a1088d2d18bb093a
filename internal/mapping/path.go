package mapping

import (
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// PulumiPath converts a Terraform path to the one that a program would write: rule[2].from_port
// becomes rules[2].fromPort. It stops at a set, whose elements the provider orders differently from the program.
func (o *Object) PulumiPath(path tf.Path) (converted prop.Path) {
	at := o.Cursor()
	for i := 0; i < len(path) && at.Type.Kind != tf.KindSet; i++ {
		if at.hasFreeKeys() {
			at = at.Elem()
			converted = append(converted, path[i])
			continue
		}
		name, isName := path[i].(string)
		if !isName {
			name = tf.TupleName(path[i].(int))
		}
		f := at.Object().ByAttr(name)
		if f == nil {
			break
		}
		at = f.Cursor()
		converted = append(converted, f.Name)
		if f.Flatten && i+1 < len(path) && path[i+1] == 0 {
			i++ // The program sees the one element without an index.
		}
	}
	return converted
}

// TerraformPaths converts a Pulumi path to Terraform's. There is none if the path leads nowhere, and there are
// several if a wildcard stands for a property. A wildcard for a key or an index becomes the step every:
// rules[*].fromPort gives rule[every].from_port.
func (o *Object) TerraformPaths(path prop.Path, every tf.Selector) []tf.Path {
	return terraformPaths(o.Cursor(), path, nil, every)
}

func terraformPaths(at Cursor, path prop.Path, converted tf.Path, every tf.Selector) (found []tf.Path) {
	if len(path) == 0 {
		return []tf.Path{converted}
	}
	step, rest := path[0], path[1:]
	isWildcard := step == prop.Wildcard
	switch {
	case at.Type.Kind == tf.KindSet && isWildcard && len(rest) == 0:
		return []tf.Path{converted}
	case at.Type.Kind == tf.KindSet:
		return nil // Terraform cannot name an element of a set.
	case at.hasFreeKeys() && isWildcard:
		return terraformPaths(at.Elem(), rest, converted.With(every), every)
	case at.hasFreeKeys():
		return terraformPaths(at.Elem(), rest, converted.With(step), every)
	case at.Object() == nil:
		return nil
	}
	for i, f := range at.Object().Fields {
		if step != f.Name && !isWildcard {
			continue
		}
		next := converted.With(f.Attr.Name)
		if at.Type.Kind == tf.KindTuple {
			next = converted.With(i)
		}
		if f.Flatten && len(rest) > 0 {
			next = next.With(0)
		}
		found = append(found, terraformPaths(f.Cursor(), rest, next, every)...)
	}
	return found
}
