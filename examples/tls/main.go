// Command tls is a provider that can take the place of Pulumi's tls plugin.
package main

import (
	"context"
	_ "embed"
	"maps"

	"github.com/trestle-dev/trestle"
)

//go:embed trestle.yaml
var mapping []byte

func main() {
	trestle.Main(trestle.Provider{Mapping: mapping, Resources: map[string]trestle.Resource{
		"tls_self_signed_cert": {FromState: fromVersionThree},
	}})
}

// fromVersionThree keeps a certificate that upstream's version 3 made. That version stored null for a flag that
// was not set and "" for a part of the subject, and later ones replace the certificate to store false and null.
func fromVersionThree(_ context.Context, outputs trestle.Properties) (trestle.Properties, error) {
	old := false
	for _, flag := range []string{"isCaCertificate", "setAuthorityKeyId", "setSubjectKeyId"} {
		if outputs[flag] == nil {
			outputs[flag], old = false, true
		}
	}
	subjects, _ := outputs["subjects"].([]any) // Its name while it was a list.
	for _, subject := range append(subjects, outputs["subject"]) {
		if parts, ok := subject.(trestle.Properties); ok && old {
			maps.DeleteFunc(parts, func(_ string, part any) bool { return part == "" })
		}
	}
	return outputs, nil
}
