package adopt

import (
	"maps"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
)

// applyLifecycle gives a declaration the options that stand for a resource's lifecycle rules.
func applyLifecycle(r *resource, declaration *program.Resource) {
	var rules configuration.Resource
	if r.inFiles != nil {
		rules = *r.inFiles
	}
	declaration.Protect = rules.PreventDestroy
	declaration.RetainOnDelete = rules.SkipDestroy || r.inState.SkipDestroy
	if rules.CreateBeforeDestroy || r.inState.CreateBeforeDestroy {
		declaration.DeleteBeforeReplace = new(false)
	}
	for _, path := range rules.IgnoreChanges {
		switch ignored := r.member.Object.PulumiPath(path).Parsable(); {
		case len(path) == 0:
			declaration.IgnoreChanges = append(declaration.IgnoreChanges, prop.Path{prop.Wildcard})
			dropUnsetInputs(r, r.member.Object.InputNames()...)
		case len(ignored) > 0:
			declaration.IgnoreChanges = append(declaration.IgnoreChanges, ignored)
			if len(path) == 1 {
				dropUnsetInputs(r, ignored[0].(string))
			}
		}
	}
	if len(rules.Steps) > 0 {
		r.Flaws = append(r.Flaws, "the program leaves out its "+strings.Join(rules.Steps, ", "))
	}
}

// dropUnsetInputs removes ignored inputs that the files do not set. Such a value is the work of somebody else, as a
// default network ACL's subnets are, and a new stack that gave it would take them from this one.
func dropUnsetInputs(r *resource, names ...string) {
	r.Inputs = maps.Clone(r.Inputs)
	for _, name := range names {
		f := r.member.Object.ByName(name)
		// Without its name among the inputs, a resource would be given a generated one.
		if !f.Required && !f.IsFilled() && r.arguments().Get(f.Attr.Name) == nil {
			delete(r.Inputs, name)
		}
	}
}
