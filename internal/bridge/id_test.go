package bridge

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/convert"
)

func TestChooseID(t *testing.T) {
	const placeholder = convert.MissingID
	for name, c := range map[string]struct {
		facts       idFacts
		id, warning string
	}{
		"a plain id":                     {idFacts{id: "k1"}, "k1", ""},
		"no id":                          {idFacts{}, placeholder, ""},
		"an id that a read leaves out":   {idFacts{known: "k1"}, "k1", ""},
		"an id that a read changes":      {idFacts{id: "k2", known: "k1"}, "k2", ""},
		"a secret name":                  {idFacts{id: "k1", holdsSecret: true}, "k1", warnSecretInID},
		"a sensitive value":              {idFacts{id: "k1", holdsSensitive: true, holdsSecret: true}, placeholder, warnWithheldID},
		"an id that is stored already":   {idFacts{id: "k1", known: "k1", holdsSensitive: true}, "k1", ""},
		"withheld for a sensitive value": {idFacts{id: "k1", known: placeholder, holdsSensitive: true}, placeholder, ""},
		"withheld for a value that is lost": {
			idFacts{id: "k1", known: placeholder, mayHoldForgotten: true}, placeholder, "",
		},
		"withheld for a secret name": {idFacts{id: "k1", known: placeholder, holdsSecret: true}, "k1", warnSecretInID},
	} {
		if id, warning := chooseID(c.facts); id != c.id || warning != c.warning {
			t.Errorf("%s: got %q with the warning %q", name, id, warning)
		}
	}
}

func TestHoldsPlaceholder(t *testing.T) {
	for text, want := range map[string][2]bool{ // as a rule, and once an id has been withheld
		"missing ID":                {true, true},
		"arn:aws:s3:::missing ID/*": {true, true},
		`{"bucket": "missing ID"}`:  {true, true},
		"bucket: missing ID":        {true, true},
		"logs-missing ID":           {true, true},
		"Alert on missing ID":       {false, true},
		"missing ID cards":          {false, true},
		"missing IDs":               {false, false},
		"missing id":                {false, false},
	} {
		if got := [2]bool{holdsPlaceholder(text, false), holdsPlaceholder(text, true)}; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
