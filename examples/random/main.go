// Command random is a provider that can take the place of Pulumi's random plugin.
package main

import (
	"context"
	_ "embed"

	"github.com/trestle-dev/trestle"
)

//go:embed trestle.yaml
var mapping []byte

func main() {
	trestle.Main(trestle.Provider{Mapping: mapping, Resources: map[string]trestle.Resource{
		"random_bytes":  {ID: bytesID},
		"random_string": {FromState: fromVersionOne},
	}})
}

// bytesID is the id that programs and stacks have had. Pulumi cannot encrypt an id, so
// these bytes are readable in the stack: a new package should not follow this.
func bytesID(_ context.Context, outputs trestle.Properties) (string, error) {
	id, _ := outputs["base64"].(string)
	return id, nil
}

// fromVersionOne reads a string that was stored without a schema version as one of
// version 1, which is what it was. The provider has no upgrade from version 0.
func fromVersionOne(_ context.Context, outputs trestle.Properties) (trestle.Properties, error) {
	if meta := outputs["__meta"]; meta == nil || meta == `{"schema_version":"0"}` {
		outputs["__meta"] = `{"schema_version":"1"}`
	}
	return outputs, nil
}
