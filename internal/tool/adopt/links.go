package adopt

import (
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// findDependencies notes which imported objects depend on which. No state tells that, so their inputs must.
func findDependencies(resources []*resource) {
	ids := newIdentities()
	byID := map[string][]*resource{}
	for _, r := range resources {
		ids.add(r)
		byID[r.ID] = append(byID[r.ID], r)
	}
	for _, r := range resources {
		var sources []*resource
		for _, f := range r.member.Object.Fields {
			for node := range prop.Nodes(r.Inputs[f.Name]) {
				text, _ := node.(string)
				sources = append(sources, ids.ownersIn(text)...)
				// An equal name makes no reference, but a new stack must still make the role before its policy.
				for _, other := range byID[text] {
					if namesType(f.Attr.Name, other.member.TFName) {
						sources = append(sources, other)
					}
				}
			}
		}
		for _, other := range sources {
			if other != r {
				r.instance.dependsOn = append(r.instance.dependsOn, other.block)
			}
		}
		slices.Sort(r.instance.dependsOn)
		r.instance.dependsOn = slices.Compact(r.instance.dependsOn)
	}
}

// ownersIn returns the resources whose assigned values a text holds. If several have one value among their outputs,
// as a VPC and its load balancer have the VPC's id, the owner is the one that has it as its own id or ARN.
func (ids *identities) ownersIn(text string) (owners []*resource) {
	for _, p := range ids.split(text) {
		outputs := ids.assigned[p.text]
		_, identifies := slices.BinarySearch(ids.patterns, p.text)
		if !p.isAssigned || !identifies {
			continue
		}
		own := slices.IndexFunc(outputs, func(o output) bool { return o.property == "id" || o.property == "arn" })
		if own >= 0 || outputs[0].resource == outputs[len(outputs)-1].resource {
			owners = append(owners, outputs[max(own, 0)].resource)
		}
	}
	return owners
}

// namesType reports whether an attribute is named for a resource type: role, roles and role_name for aws_iam_role.
func namesType(attribute, resourceType string) bool {
	for _, suffix := range []string{"", "s", "_name", "_names", "_id", "_identifier"} {
		if stem, found := strings.CutSuffix(attribute, suffix); found && strings.HasSuffix(resourceType, "_"+stem) {
			return true
		}
	}
	return false
}
