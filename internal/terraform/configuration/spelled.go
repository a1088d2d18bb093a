package configuration

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// The keys in a sensitive variable may be secret too. One that the .tf files spell out, as var.db.password does,
// is not.

// SpellsPath reports whether the files show each name in the path of an input, in an expression or in the
// variable's type.
func (c *Configuration) SpellsPath(input *Source) bool {
	declared := cty.DynamicPseudoType
	if input.Variable.block != nil {
		declared, _ = typeOf(input.Variable.block)
	}
	for _, step := range input.Path {
		name, isName := step.(string)
		switch {
		case declared.IsObjectType() && declared.HasAttribute(name):
			declared = declared.AttributeType(name)
		case isName && !c.labels.spelled[name]:
			return false
		case declared.IsCollectionType():
			declared = declared.ElementType()
		default:
			declared = cty.DynamicPseudoType
		}
	}
	return true
}

// noteSpelled records the names in the steps of a reference.
func (l *labels) noteSpelled(steps hcl.Traversal) {
	for i := range steps {
		l.spelled[stepName(steps, i)] = true
	}
}
