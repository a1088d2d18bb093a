package adopt

import (
	"regexp"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// instance is one object of the state that can be adopted.
type instance struct {
	address   string
	block     string   // the address without any keys, which is how a state names a dependency
	words     []string // the names and keys in the address, of which its Pulumi name is made
	provider  providerConfig
	dependsOn []string // blocks
	stored    bridge.Adoptee
}

// providerConfig names one configuration of a provider. The alias is empty for the default one.
type providerConfig struct{ address, alias string }

// instancesOf returns the objects of a state that can be adopted, and a line for the user about each other thing in it.
func instancesOf(state *statefile.State) (instances []*instance, left []string) {
	for _, resource := range state.Resources {
		if resource.Mode != statefile.Managed {
			left = append(left, resource.Address()+": it is not read again; the program has what it last gave")
			continue
		}
		for _, in := range resource.Instances {
			if reason := whyLeft(in); reason != "" {
				left = append(left, in.Address+": "+reason)
			} else {
				instances = append(instances, newInstance(resource, in))
			}
		}
	}
	return instances, left
}

// whyLeft says why an object cannot be adopted, or returns "" if it can.
func whyLeft(in statefile.Instance) string {
	switch {
	case in.Deposed != "":
		return "an old object that still waits to be deleted (deposed " + in.Deposed + "); `tofu apply` deletes it"
	case in.Provider.IsBuiltIn():
		return "built into Terraform, so no provider serves it"
	}
	return ""
}

func newInstance(resource statefile.Resource, in statefile.Instance) *instance {
	aliasWords := wordsOf(in.Provider.Module + "." + in.Provider.Alias)
	return &instance{
		address:   in.Address,
		block:     resource.Block(),
		words:     wordsOf(resource.Module + "." + resource.Name + " " + in.Key),
		provider:  providerConfig{address: in.Provider.Address, alias: strings.Join(aliasWords, "-")},
		dependsOn: in.DependsOn,
		stored:    bridge.Adoptee{Stored: in.Stored, Sensitive: in.Sensitive},
	}
}

var (
	modulePattern = regexp.MustCompile(`(^|\.)module\.`)
	wordPattern   = regexp.MustCompile(`[\pL\pN_]+`)
)

// wordsOf returns the names and keys in part of an address: net, eu and main for module.net["eu"].main.
func wordsOf(address string) []string {
	return wordPattern.FindAllString(modulePattern.ReplaceAllString(address, "."), -1)
}
