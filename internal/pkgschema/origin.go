package pkgschema

import (
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Origin says what a resource or function is to Terraform.
type Origin struct {
	Class upstream.Class `json:"class"`
	Name  string         `json:"name"`
	// SameID holds if the Pulumi id is the attribute called id.
	SameID bool `json:"sameId,omitempty"`
}

// GenerateWithOrigins is [Generate] with the Terraform name of each member and property left in. That is all that
// it takes to add the provider's docs, which another program may then do, and which takes the names out.
func GenerateWithOrigins(p *mapping.Package, parameterization *Parameterization) (*Package, error) {
	return generate(p, parameterization, true)
}

func (g *generator) origin(m *mapping.Member, token string) *Origin {
	if !g.withOrigins || token != m.Token {
		return nil
	}
	id := m.Object.ByAttr("id")
	sameID := id != nil && id.Attr.Type == tf.String && !id.Secret && m.Rule.ID == nil && m.Rule.ComputeID == nil
	return &Origin{Class: m.Class, Name: m.TFName, SameID: sameID}
}
