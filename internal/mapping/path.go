package mapping

import (
	"cmp"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// PulumiPath spells a Terraform path as the user would. It stops at a set, whose
// elements the provider counts in another order than the program.
func (o *Object) PulumiPath(path tf.Path) (out prop.Path) {
	t := o.Type
	for i := 0; i < len(path) && t.Kind != tf.KindSet; i++ {
		step := path[i]
		if t.Elem != nil || t.Kind == tf.KindDynamic {
			t, out = cmp.Or(t.Elem, t), append(out, step)
			continue
		}
		name, isName := step.(string)
		if !isName {
			name = tf.TupleName(step.(int))
		}
		f := o.ByAttr(name)
		if f == nil {
			break
		}
		o, t, out = f.Object(), f.Type(), append(out, f.Name)
		if f.Flatten && i+1 < len(path) && path[i+1] == 0 {
			i++
		}
	}
	return out
}

// TerraformPaths returns the attributes that a Pulumi path names: none if it leads nowhere,
// several if a wildcard stands for a property. A wildcard key or index becomes every.
func (o *Object) TerraformPaths(path prop.Path, every tf.Selector) []tf.Path {
	return o.terraformPaths(o.Type, path, nil, every)
}

func (o *Object) terraformPaths(t *tf.Type, path prop.Path, at tf.Path, every tf.Selector) (found []tf.Path) {
	if len(path) == 0 {
		return []tf.Path{at}
	}
	step, rest := path[0], path[1:]
	wildcard := step == prop.Wildcard
	switch {
	case t.Kind == tf.KindSet && wildcard && len(rest) == 0:
		return []tf.Path{at}
	case t.Kind == tf.KindSet: // An index means nothing here. The engine has done what it can.
		return nil
	case t.Elem != nil || t.Kind == tf.KindDynamic:
		if wildcard {
			step = every
		}
		return o.terraformPaths(cmp.Or(t.Elem, t), rest, at.With(step), every)
	case o == nil:
		return nil
	}
	for i, f := range o.Fields {
		if step != f.Name && !wildcard {
			continue
		}
		next := at.With(f.Attr.Name)
		if t.Kind == tf.KindTuple {
			next = at.With(i)
		}
		if f.Flatten && len(rest) > 0 {
			next = next.With(0)
		}
		found = append(found, f.Object().terraformPaths(f.Type(), rest, next, every)...)
	}
	return found
}
