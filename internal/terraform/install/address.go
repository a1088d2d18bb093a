package install

import (
	"fmt"
	"slices"
	"strings"

	regaddr "github.com/opentofu/registry-address/v2"
	"github.com/opentofu/svchost"
)

type address = regaddr.Provider

const defaultHost = regaddr.DefaultProviderRegistryHost

func parseAddress(source string) (address, error) {
	addr, err := regaddr.ParseProviderSource(source)
	if err != nil {
		return address{}, fmt.Errorf(
			"%q is neither [host/]namespace/type nor a path that starts with . or /: %w", source, err)
	}
	if !addr.HasKnownNamespace() {
		addr.Namespace = "hashicorp"
	}
	return addr, nil
}

// otherPublicHost returns the same provider in Terraform's registry if addr is in OpenTofu's, and the reverse.
// For any other host it returns the zero address.
func otherPublicHost(addr address) address {
	switch addr.Hostname {
	case defaultHost:
		addr.Hostname = regaddr.TransitionalDefaultProviderRegistryHost
	case regaddr.TransitionalDefaultProviderRegistryHost:
		addr.Hostname = defaultHost
	default:
		return address{}
	}
	return addr
}

// InOtherRegistry returns the address that a provider has in the other public registry, or "" if it is in neither.
func InOtherRegistry(source string) string {
	addr, err := parseAddress(source)
	if other := otherPublicHost(addr); err == nil && !other.IsZero() {
		return other.String()
	}
	return ""
}

// pattern is an entry of a method's include or exclude: a host, a namespace and a type, any of which may be "*".
type pattern [3]string

func parsePattern(text string) (pattern, error) {
	parts := strings.Split(text, "/")
	if len(parts) == 2 {
		parts = slices.Insert(parts, 0, defaultHost.String())
	}
	if len(parts) != 3 {
		return pattern{}, fmt.Errorf("%q is not [host/]namespace/type, with * for any whole part", text)
	}
	for i, part := range parts {
		var err error
		switch {
		case part == "*":
		case i == 0:
			var host svchost.Hostname
			host, err = svchost.ForComparison(part)
			parts[i] = host.String()
		default:
			parts[i], err = regaddr.ParseProviderPart(part)
		}
		if err != nil {
			return pattern{}, fmt.Errorf("%q in the pattern %q: %w", part, text, err)
		}
	}
	return pattern(parts), nil
}

func (p pattern) matches(addr address) bool {
	return slices.EqualFunc(p[:], []string{addr.Hostname.String(), addr.Namespace, addr.Type},
		func(want, got string) bool { return want == "*" || want == got })
}
