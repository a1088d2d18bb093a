package mapping

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Resource finds a resource by its token or its Terraform name.
func (p *Package) Resource(name string) (*Member, error) {
	if strings.Contains(name, ":") {
		return p.Lookup(name, upstream.Resource)
	}
	for _, e := range p.Entries {
		if e.Class == upstream.Resource && e.TFName == name {
			return p.Member(e)
		}
	}
	names := p.catalog.Names(upstream.Resource)
	if slices.Contains(names, name) {
		return nil, fmt.Errorf("the package's filter leaves out %s: add the package again with it included", name)
	}
	return nil, fmt.Errorf("package %s has no resource %s%s", p.Name, name, Suggest(name, names))
}
