//go:build live

package manual

import (
	"strings"

	"github.com/trestle-dev/trestle/test/stack"
)

func followSecrets(r *reader) {
	r.Add(stack.Provider(r.t, "time"))
	r.Add(stack.Provider(r.t, "random"))
	r.Program(r.block("fn::secret"))
	r.Up()
	if strings.Contains(r.Checkpoint(), "spring-2031") {
		r.t.Error("the checkpoint has the secret in the clear")
	}
	outputs := r.Decrypted().Named("suffix").Outputs
	if !outputs.Secret("keepers.rotation") || outputs.Secret("hex") {
		r.t.Errorf("want keepers.rotation secret and hex plain: %v", outputs)
	}

	r.typeCheck(sdks{"random": "hashicorp/random", "time": "hashicorp/time"})
}
