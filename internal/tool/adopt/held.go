package adopt

import (
	"context"
	"fmt"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// An import must fit in with the resources that the stack holds already. This file is about those.

// heldResources returns the resources that the stack manages with a provider's package, and all that earlier imports
// declare in a growing program. Their inputs and outputs are the stack's, without secret marks.
func (a *Adoption) heldResources(ctx context.Context, own *provider, growing *growingProgram) ([]*resource, error) {
	var held []*resource
	for _, entry := range a.stack.entries {
		urn := urnOf(entry)
		name := string(urn.Type().Package())
		isManaged := prop.Get(entry, "custom") == true && prop.Get(entry, "external") != true
		if !isManaged || prop.Get(entry, "delete") == true || name != own.pkg.name && !growing.declares(urn) {
			continue
		}
		p := own
		if name != own.pkg.name {
			var err error
			p, err = a.provider(ctx, providerConfig{address: addressOfPackage(name)}, statefile.Provider{})
			if err != nil {
				return nil, err
			}
		}
		r, err := heldResource(p, entry)
		if err != nil && growing.declares(urn) {
			return nil, fmt.Errorf("%s, which an earlier import took: %w", urn.Name(), err)
		}
		// Any other is only looked at, so it may well be of a type that the package no longer has.
		if err == nil {
			held = append(held, r)
		}
	}
	return held, nil
}

func heldResource(p *provider, entry any) (*resource, error) {
	urn := urnOf(entry)
	member, err := p.pkg.Package.Resource(string(urn.Type()))
	if err != nil {
		return nil, err
	}
	r := &resource{instance: &instance{}, member: member, provider: p, held: urn}
	r.Object = bridge.Object{
		ID:      prop.As[string](prop.Get(entry, "id")),
		Inputs:  prop.As[prop.Map](decodeExported(prop.Get(entry, "inputs"))),
		Outputs: prop.As[prop.Map](decodeExported(prop.Get(entry, "outputs"))),
	}
	r.setName(urn.Name())
	r.stored, err = p.Held(member.Token, r.Object)
	return r, err
}

// withoutHeld leaves out the objects that the stack manages already, and those that were asked for twice.
// If two resources managed one object, deleting either would take it from the other.
func (a *Adoption) withoutHeld(found, held []*resource) []*resource {
	type key struct{ resourceType, id string }
	known := map[key][]*resource{}
	for _, r := range held {
		k := key{r.member.TFName, r.ID}
		known[k] = append(known[k], r)
	}
	return slices.DeleteFunc(found, func(r *resource) bool {
		k := key{r.member.TFName, r.ID}
		i := slices.IndexFunc(known[k], r.isSameObject)
		switch {
		case i < 0:
			known[k] = append(known[k], r)
		case known[k][i].held != "":
			a.left = append(a.left, known[k][i].address+": the stack holds it already")
		}
		return i >= 0
	})
}

// isSameObject compares two resources that have one type and id. They may still be in two regions, which their
// identities tell. Or the id may say nothing: every random_password has the id "none".
func (r *resource) isSameObject(other *resource) bool {
	identity, _ := r.stored.Identity.(tf.JSONObject)
	for name, part := range identity {
		own, others := prop.As[string](part), prop.As[string](tf.GetJSON(other.stored.Identity, name))
		if own != "" && others != "" && own != others {
			return false
		}
	}
	if r.ID == convert.MissingID || r.ID == "none" {
		return prop.Equal(prop.Plain(convert.Visible(r.Outputs)), prop.Plain(convert.Visible(other.Outputs)))
	}
	return true
}

// warnOfSharedInputs names the inputs of the user's own code that the new resources now manage too, such as the
// routes of a route table once an aws_route is imported. In a growing program they are simply left out.
func (a *Adoption) warnOfSharedInputs(held, found []*resource, growing *growingProgram) {
	const advice = "%s: take its input %s out of your program, or it and %s will undo each other's changes"
	newcomers, newType := neighboursOf(found), found[0].member.TFName
	for _, r := range held {
		managedBy := r.member.ImportRule().ManagedBy
		if growing.declares(r.held) || len(managedBy) == 0 {
			continue
		}
		state, _ := tf.FromJSON(r.member.Schema.Type, r.stored.State) // Nothing manages a part of a nil state.
		isNew := func(manager mapping.Manager) bool { return newcomers.Manage(manager, state) }
		for _, f := range r.member.Object.Fields {
			if !prop.IsZero(r.Inputs[f.Name]) && slices.ContainsFunc(managedBy[f.Attr.Name], isNew) {
				a.warnings = append(a.warnings, fmt.Sprintf(advice, r.address, f.Name, newType))
			}
		}
	}
}
