package lifecycle

import (
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// reportReply is report for a reply that may hold a value. A diagnostic can quote that value,
// such as a token that the provider has just issued, so [Client.Quotable] gets the value first.
func (c *Client) reportReply(reply diagnosed) error {
	if c.Quotable == nil || len(reply.GetDiagnostics()) == 0 {
		return c.report(reply.GetDiagnostics())
	}
	for _, encoded := range valuesIn(reply) {
		value, err := decode(c.Schema.Type, encoded)
		if err != nil {
			value = salvage(c.Schema.Type, encoded)
		}
		c.Quotable(value)
	}
	return c.report(reply.GetDiagnostics())
}

// valuesIn returns the states and results in a reply.
func valuesIn(reply diagnosed) (values []*wire.Value) {
	switch reply := reply.(type) {
	case interface{ GetState() *wire.Value }:
		values = append(values, reply.GetState())
	case *wire.ValueReply:
		values = append(values, reply.GetValue())
	case *wire.PlanReply:
		values = append(values, reply.GetPlanned())
	case *wire.OpenReply:
		values = append(values, reply.GetResult())
	case *wire.ImportReply:
		for _, imported := range reply.GetImported() {
			values = append(values, imported.GetState())
		}
	}
	return values
}
