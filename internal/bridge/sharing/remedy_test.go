package sharing

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

func TestRemedy(t *testing.T) {
	for name, c := range map[string]struct {
		harm Harm
		want Remedy
	}{
		"only outputs differ":          {Harm{Action: lifecycle.NoOp, CanApply: true}, NoHarm},
		"settings were reset":          {Harm{Action: lifecycle.Update, CanApply: true}, UpdateAgain},
		"gone, and the id is its key":  {Harm{Action: lifecycle.Create, CanApply: true, KeepsID: true}, CreateAgain},
		"gone, and the id is assigned": {Harm{Action: lifecycle.Create, CanApply: true}, NoRemedy},
		"beyond an update":             {Harm{Action: lifecycle.Replace, CanApply: true, KeepsID: true}, CreateAgain},
		"replaced in every plan":       {Harm{Action: lifecycle.Replace, CanApply: true, AlwaysReplaced: true}, NoHarm},
		"an input is not at hand":      {Harm{Action: lifecycle.Update, KeepsID: true}, NoRemedy},
	} {
		if got := c.harm.Remedy(); got != c.want {
			t.Errorf("%s: got remedy %d, want %d", name, got, c.want)
		}
	}
}
