package pkgschema

import (
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// GenerateWithOrigins is [Generate] with the Terraform name of each member and property left in. That is all that
// it takes to add the provider's docs, which another program may then do, and which takes the names out.
func GenerateWithOrigins(p *mapping.Package, parameterization *spec.Parameterization) (*spec.Package, error) {
	return generate(p, parameterization, true)
}

func (g *generator) origin(m *mapping.Member, token string) *spec.Origin {
	if !g.withOrigins || token != m.Token {
		return nil
	}
	id := m.Object.ByAttr("id")
	sameID := id != nil && id.Attr.Type == tf.String && !id.Secret && m.Rule.ID == nil && m.Rule.ComputeID == nil
	return &spec.Origin{Class: int(m.Class), Name: m.TFName, SameID: sameID}
}
