package bridge

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
)

func TestRemedy(t *testing.T) {
	for name, c := range map[string]struct {
		harm harm
		want remedy
	}{
		"only outputs differ":          {harm{action: lifecycle.NoOp, canApply: true}, noHarm},
		"settings were reset":          {harm{action: lifecycle.Update, canApply: true}, updateAgain},
		"gone, and the id is its key":  {harm{action: lifecycle.Create, canApply: true, keepsID: true}, createAgain},
		"gone, and the id is assigned": {harm{action: lifecycle.Create, canApply: true}, noRemedy},
		"beyond an update":             {harm{action: lifecycle.Replace, canApply: true, keepsID: true}, createAgain},
		"replaced in every plan":       {harm{action: lifecycle.Replace, canApply: true, alwaysReplaced: true}, noHarm},
		"an input is not at hand":      {harm{action: lifecycle.Update, keepsID: true}, noRemedy},
	} {
		if got := c.harm.remedy(); got != c.want {
			t.Errorf("%s: got remedy %d, want %d", name, got, c.want)
		}
	}
}
