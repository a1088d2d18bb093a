// Package statefile reads the files that Terraform and OpenTofu keep beside a configuration: its state, and the lock
// file that names its providers' versions. No error quotes a state, since that holds secrets in the clear.
package statefile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// State is what a state file holds.
type State struct {
	Resources []Resource
	Outputs   map[string]Output // of the root module
}

// Output is the value that an output had when the state was written.
type Output struct {
	Value     tf.JSON
	Sensitive bool
}

// Managed is the mode of a resource whose objects Terraform creates. It only reads those of the other modes,
// which are "data" and "ephemeral".
const Managed = "managed"

// Resource is one block of the configuration, in one instance of its module.
type Resource struct {
	Module           string // such as module.net["eu"]; empty for the root module
	Mode, Type, Name string
	Instances        []Instance
}

// Instance is one object of a resource. A block with count or for_each has several.
type Instance struct {
	Address  string // such as module.net["eu"].shop_cart.main[0]
	Key      string // the index or the key of for_each, without quotes; empty if the block has neither
	Provider Provider
	// Deposed is set for an old object that a replacement has not deleted yet.
	Deposed string
	// DependsOn lists the blocks that it depends on, directly or not, each as [Resource.Block] returns it.
	DependsOn []string
	// Sensitive lists the values that the configuration made sensitive, whatever the provider's schema says.
	Sensitive []tf.Path
	Stored    lifecycle.Stored

	// CreateBeforeDestroy is set by the block's lifecycle rule, or by that of a block which depends on it.
	CreateBeforeDestroy bool
	// SkipDestroy is set by OpenTofu's lifecycle rule `destroy = false`: the object outlives its resource.
	SkipDestroy bool
}

// Provider names one configuration of a provider. A state writes module.net.provider["example.com/acme/shop"].west.
type Provider struct {
	Module  string // module.net
	Address string // example.com/acme/shop
	Alias   string // west; it has a key too, as in west["a"], if the provider block has for_each
}

// IsBuiltIn reports whether Terraform itself is the provider, as it is for terraform_data.
func (p Provider) IsBuiltIn() bool { return strings.HasPrefix(p.Address, "terraform.io/builtin/") }

var (
	providerPattern = regexp.MustCompile(`^(.*?)\.?provider\["([^"]+)"\]\.?(.*)$`)
	keyPattern      = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)
)

// Address returns the resource's address, such as module.net["eu"].data.shop_cart.main.
func (r Resource) Address() string {
	address := r.Type + "." + r.Name
	if r.Mode != Managed {
		address = r.Mode + "." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	return address
}

// Block returns the address without its modules' keys, such as module.net.shop_cart.main.
func (r Resource) Block() string { return WithoutKeys(r.Address()) }

// WithoutKeys returns an address without its keys: module.net.shop_cart.main for module.net["eu"].shop_cart.main[0].
func WithoutKeys(address string) string { return keyPattern.ReplaceAllString(address, "") }

// Read reads a state of format 4, which Terraform has written since version 0.12.
func Read(r io.Reader) (*State, error) {
	file, err := decode(r)
	if err != nil {
		return nil, err
	}
	state := &State{Outputs: file.Outputs}
	for _, stored := range file.Resources {
		resource, err := stored.parse()
		if err != nil {
			return nil, err
		}
		state.Resources = append(state.Resources, resource)
	}
	return state, nil
}

func (stored resourceJSON) parse() (Resource, error) {
	r := Resource{Module: stored.Module, Mode: Managed, Type: stored.Type, Name: stored.Name}
	switch stored.Mode {
	case Managed:
	case "data", "ephemeral":
		r.Mode = stored.Mode
	default:
		return Resource{}, fmt.Errorf("%s has the unknown mode %q", r.Address(), stored.Mode)
	}
	for _, in := range stored.Instances {
		instance, err := in.parse(r, stored.Provider)
		switch {
		case err == nil:
			r.Instances = append(r.Instances, instance)
		case r.Mode == Managed: // No object is lost with a data source that cannot be read.
			return Resource{}, err
		}
	}
	return r, nil
}

func (in instanceJSON) parse(r Resource, blockProvider string) (Instance, error) {
	address, key := r.Address(), ""
	switch index := in.IndexKey.(type) {
	case nil:
	case json.Number:
		key = index.String()
		address += "[" + key + "]"
	default:
		key = fmt.Sprint(index)
		address += fmt.Sprintf("[%q]", key)
	}
	provider := providerPattern.FindStringSubmatch(cmp.Or(in.Provider, blockProvider))
	if provider == nil || in.Attributes == nil {
		return Instance{}, fmt.Errorf(
			"%s is damaged, or as Terraform 0.12 or older wrote it; `tofu apply -refresh-only` upgrades it", address)
	}
	var sensitive []tf.Path
	for _, steps := range in.Sensitive {
		if path := parsePath(steps); len(path) > 0 {
			sensitive = append(sensitive, path)
		}
	}
	return Instance{
		Address:   address,
		Key:       key,
		Provider:  Provider{Module: provider[1], Address: provider[2], Alias: provider[3]},
		Deposed:   in.Deposed,
		DependsOn: in.Dependencies,
		Sensitive: sensitive,
		Stored: lifecycle.Stored{
			Type:            r.Type,
			Version:         in.SchemaVersion,
			State:           in.Attributes,
			Private:         in.Private,
			Identity:        in.Identity,
			IdentityVersion: in.IdentityVersion,
			Tainted:         in.Status == "tainted",
		},
		CreateBeforeDestroy: in.CreateBeforeDestroy,
		SkipDestroy:         in.SkipDestroy,
	}, nil
}

// parsePath converts the path of a sensitive value. It stops at a set, whose elements have no index, so that the
// whole set counts as sensitive.
func parsePath(steps []stepJSON) tf.Path {
	var path tf.Path
	for _, step := range steps {
		if attribute, isAttribute := step.Value.(string); isAttribute {
			path = append(path, attribute)
			continue
		}
		switch key := tf.GetJSON(step.Value, "value").(type) {
		case string:
			path = append(path, key)
		case json.Number:
			index, _ := key.Int64()
			path = append(path, int(index))
		default:
			return path
		}
	}
	return path
}
