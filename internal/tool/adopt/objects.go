package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Objects are existing objects of one type as an [Origin]. The provider reads them, under the stack's config.
type Objects struct {
	Type     string // a Terraform name or a Pulumi token
	Provider string // an address; optional
	IDs      []string
	Name     string // for the resource, if there is one id; optional
	// Query and Limit choose among the objects that the provider lists, if there are no ids.
	Query prop.Map
	Limit int64
}

// maxReads is how many objects are read at a time.
const maxReads = 10

func (o *Objects) declare(ctx context.Context, a *Adoption) error {
	p, member, err := o.open(ctx, a)
	if err != nil {
		return err
	}
	growing, err := a.findGrowingProgram()
	if err != nil {
		return err
	}
	held, err := a.heldResources(ctx, p, growing)
	if err != nil {
		return err
	}
	a.left = nil // What the providers have noted there is about a state.

	found, err := o.read(ctx, a, p, member)
	if err != nil {
		return err
	}
	neighbours := neighboursOf(slices.Concat(held, found))
	a.progress("Working out the inputs of %s", count(len(found), "object"))
	if err := adoptEach(ctx, found, neighbours); err != nil {
		return err
	}
	found = a.withoutHeld(found, held)
	if len(found) == 0 {
		return nil
	}
	if err := a.nameObjects(found, o.Name); err != nil {
		return err
	}

	earlier := slices.DeleteFunc(slices.Clone(held), func(r *resource) bool { return !growing.declares(r.held) })
	if err := adoptEach(ctx, earlier, neighbours); err != nil {
		return err
	}
	a.warnOfSharedInputs(held, found, growing)
	a.placeImport(growing, found[0])
	all := slices.Concat(earlier, found)
	findDependencies(all)
	for _, r := range inOrder(all) {
		a.add(r)
	}
	a.declareResources()
	return nil
}

// open starts the provider of the type: the project's package of that name, or else the newest release.
func (o *Objects) open(ctx context.Context, a *Adoption) (*provider, *mapping.Member, error) {
	name, _, isToken := strings.Cut(o.Type, ":")
	if !isToken {
		name, _, _ = strings.Cut(o.Type, "_")
	}
	address := addressOfPackage(name)
	if o.Provider != "" {
		given, err := regaddr.ParseProviderSource(o.Provider)
		if err != nil || !given.HasKnownNamespace() {
			return nil, nil, fmt.Errorf("--provider %s is no address such as hashicorp/aws", o.Provider)
		}
		address = given.String()
		if pluginOfPackage(a.project.Packages[given.Type]) == a.Plugin.Name {
			address = addressOfPackage(given.Type)
		}
	}
	if a.OnlyUsed && isToken {
		return nil, nil, errors.New("with --only-used, give the type by its Terraform name")
	}
	a.types = map[string][]string{address: {o.Type}}
	p, err := a.provider(ctx, providerConfig{address: address}, statefile.Provider{})
	if err != nil {
		return nil, nil, err
	}
	member, err := p.pkg.Package.Resource(o.Type)
	return p, member, err
}

// addressOfPackage returns the address that a package's name stands for.
// If the project has a package of that name, it is used whatever the rest of the address is.
func addressOfPackage(name string) string {
	return regaddr.DefaultProviderRegistryHost.String() + "/hashicorp/" + name
}

// read has the provider read the objects. One that was listed and cannot be read is left, as it may just have gone.
func (o *Objects) read(ctx context.Context, a *Adoption, p *provider, member *mapping.Member) ([]*resource, error) {
	ids := o.IDs
	if len(ids) == 0 {
		a.progress("Listing %s", member.TFName)
		request := bridge.ListRequest{Token: member.Token, Query: o.Query, Limit: o.Limit}
		err := p.List(ctx, request, func(id, _ string) error {
			ids = append(ids, id)
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("%w\nName the objects by their ids, if they cannot be listed", p.Redact(err))
		}
		if len(ids) == 0 {
			a.left = append(a.left, member.TFName+": the provider lists none")
		}
	}

	a.progress("Reading %s", count(len(ids), "object"))
	resources, errs := make([]*resource, len(ids)), make([]error, len(ids))
	var reading sync.WaitGroup
	slots := make(chan struct{}, maxReads)
	for i, id := range ids {
		slots <- struct{}{}
		reading.Go(func() {
			defer func() { <-slots }()
			stored, exists, err := p.Import(ctx, member.Token, id)
			switch {
			case err != nil:
				errs[i] = fmt.Errorf("%s: %w", id, err)
			case !exists:
				errs[i] = fmt.Errorf("%s: there is no such %s", id, member.TFName)
			default:
				resources[i] = &resource{instance: &instance{stored: stored}, member: member, provider: p}
			}
		})
	}
	reading.Wait()

	resources = slices.DeleteFunc(resources, func(r *resource) bool { return r == nil })
	if err := errors.Join(errs...); err != nil && (len(o.IDs) > 0 || len(resources) == 0 || ctx.Err() != nil) {
		return nil, err
	}
	for _, err := range errs {
		if err != nil {
			a.left = append(a.left, err.Error())
		}
	}
	return resources, nil
}

func neighboursOf(resources []*resource) bridge.Neighbours {
	neighbours := bridge.Neighbours{}
	for _, r := range resources {
		attributes, _ := r.stored.State.(tf.JSONObject)
		neighbours.Add(r.stored.Type, attributes)
	}
	return neighbours
}

func adoptEach(ctx context.Context, resources []*resource, neighbours bridge.Neighbours) (err error) {
	for _, r := range resources {
		r.stored.Neighbours = neighbours
		r.Adopted, err = r.provider.Adopt(ctx, r.member.Token, r.stored)
		if err != nil {
			return fmt.Errorf("%s: %w", r.member.TFName, err)
		}
	}
	return nil
}

// nameObjects gives each object a name that no resource of its type has in the stack.
func (a *Adoption) nameObjects(found []*resource, given string) error {
	named := map[string]bool{}
	for _, r := range found {
		isTaken := func(name string) bool {
			return named[name] || a.stack.byURN[a.project.urn(r.member.Token, name)] != nil
		}
		switch {
		case given == "":
			r.setName(mapping.Unused(nameOf(r.Object), isTaken))
		case isTaken(given):
			return fmt.Errorf("the stack has another %s named %s", r.member.TFName, given)
		case strings.Join(wordPattern.FindAllString(given, -1), "-") != given:
			return fmt.Errorf("--name %q is not words of letters, digits and _, joined by hyphens", given)
		default:
			r.setName(given)
		}
		named[r.name] = true
	}
	return nil
}

func (r *resource) setName(name string) {
	r.name, r.words = name, strings.Split(name, "-")
	r.address = r.member.TFName + "." + name
	r.block = r.address
}

// nameOf makes a name of what people call an object: its Name tag, its name, or else its id. It uses no secret.
func nameOf(object bridge.Object) string {
	const maxWords = 6
	id := object.ID
	if id == convert.MissingID {
		id = ""
	}
	tags, _ := object.Outputs["tags"].(prop.Map)
	for _, candidate := range []any{tags["Name"], object.Outputs["name"], id} {
		text, _ := candidate.(string)
		// The end of a path or an ARN tells the most.
		if words := wordPattern.FindAllString(text, -1); len(words) > 0 {
			return strings.Join(words[max(0, len(words)-maxWords):], "-")
		}
	}
	return "imported"
}
