package sharing

import (
	"encoding/json"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func TestNothingOfASecretIsSentToAnotherProcess(t *testing.T) {
	sent := func(password string) string {
		outputs := prop.Map{"spec": prop.Map{"login": []any{prop.Map{"user": "ann", "password": prop.MakeSecret(password)}}}}
		traits := TraitsOf(fields("spec"), outputs)
		text, err := json.Marshal(traits)
		if err != nil || len(traits.Public) != 1 {
			t.Fatalf("got %v, %v, and want the trait of the user alone", traits.Public, err)
		}
		return string(text)
	}
	if a, b := sent("a"), sent("b"); a != b {
		t.Errorf("%s and %s differ", a, b)
	}
}
