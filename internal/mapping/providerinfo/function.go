package providerinfo

import (
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type function struct {
	Token string `json:"tok"`
}

// signature describes a provider's function. Its types are in Terraform's JSON form, such as ["list","string"].
// The package schema cannot stand in for it: there, a variadic parameter looks like any other array.
type signature struct {
	Parameters []parameter `json:"parameters,omitempty"`
	Variadic   *parameter  `json:"variadicParameter,omitempty"`
	Return     *tf.Type    `json:"return"`
}

type parameter struct {
	Name      string   `json:"name"`
	Type      *tf.Type `json:"type"` // of each argument, if the parameter is variadic
	AllowNull bool     `json:"allowNullValue"`
}

func signatureOf(schema *upstream.Schema) signature {
	s := signature{Return: schema.Returns}
	for _, p := range schema.Parameters {
		described := parameter{Name: p.Name, Type: p.Type, AllowNull: p.AllowNull}
		if p.Variadic {
			s.Variadic = &described
		} else {
			s.Parameters = append(s.Parameters, described)
		}
	}
	return s
}
