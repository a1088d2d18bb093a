package naming

import (
	"regexp"
	"testing"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// slot is an unset top-level name. Only one that is optional and not computed has no settings.
func slot(required, computed bool, randomLength int) convert.Slot {
	field := &mapping.Field{
		Name: "name", Rule: &mapping.FieldRule{},
		Attr: &tf.Attr{Name: "name", Type: tf.String, Required: required, Optional: !required, Computed: computed},
	}
	if required || computed {
		field.AutoName = &mapping.AutoName{MaxLength: 255, RandomLength: &randomLength, Separator: new("-"), Charset: "0123456789abcdef"}
	}
	return convert.Slot{Field: field, Path: prop.Path{"name"}}
}

func TestFill(t *testing.T) {
	required, computed, optionalOnly := slot(true, false, 7), slot(false, true, 7), slot(false, false, 7)
	own := prop.Map{"__trestle": "{}"}
	for name, c := range map[string]struct {
		slot    convert.Slot
		namer   Namer
		want    string // a pattern; empty for no name
		renewed bool
	}{
		"required":                    {required, Namer{}, `^My-Plan_B-[0-9a-f]{7}$`, true},
		"optional and computed":       {computed, Namer{}, `^My-Plan_B-[0-9a-f]{7}$`, true},
		"refused by the provider":     {computed, Namer{RequiredOnly: true}, ``, false},
		"optional only":               {optionalOnly, Namer{}, ``, false},
		"with hyphens":                {required, Namer{Style: Hyphens}, `^my-plan-b-[0-9a-f]{7}$`, true},
		"with underscores":            {required, Namer{Style: Underscores}, `^my_plan_b_[0-9a-f]{7}$`, true},
		"alphanumeric":                {required, Namer{Style: Alphanumeric}, `^myplanb[0-9a-f]{7}$`, true},
		"without a random part":       {slot(true, false, 0), Namer{}, `^My-Plan_B$`, false},
		"proposed":                    {required, Namer{Resource: Resource{Mode: Propose, Proposed: "a-b"}, Style: Underscores}, `^a_b$`, false},
		"enforced":                    {required, Namer{Resource: Resource{Mode: Enforce, Proposed: "a-b"}, Style: Underscores}, `^a-b$`, false},
		"in the old inputs":           {required, Namer{Resource: Resource{OldInputs: prop.Map{"name": "old"}}}, `^old$`, true},
		"in the old outputs":          {computed, Namer{Resource: Resource{OldOutputs: prop.Map{"name": "old"}}}, `^old$`, true},
		"an object without one":       {computed, Namer{Resource: Resource{OldOutputs: own}}, ``, false},
		"an old one that would recur": {slot(true, false, 0), Namer{Resource: Resource{OldInputs: prop.Map{"name": "my_plan_b"}}}, `^my_plan_b$`, false},
		"the incumbent's": {
			optionalOnly, Namer{Resource: Resource{OldInputs: prop.Map{"name": "My-Plan_B-1a2b3c4"}, OldOutputs: own}}, `^My-Plan_B-1a2b3c4$`, true,
		},
		"one that the program has dropped": {optionalOnly, Namer{Resource: Resource{OldInputs: prop.Map{"name": "mine"}, OldOutputs: own}}, ``, false},
	} {
		c.namer.LogicalName = "My-Plan_B"
		got := prop.As[string](c.namer.Fill(c.slot))
		if (got == "") != (c.want == "") || !regexp.MustCompile(c.want).MatchString(got) || c.namer.Err != nil {
			t.Errorf("%s: got %q (%v), want %s", name, got, c.namer.Err, c.want)
		}
		inputs := prop.Map{}
		c.namer.Record(inputs)
		if IsRenewed(inputs, c.slot.Path) != c.renewed {
			t.Errorf("%s: the inputs record %v, want renewed: %t", name, inputs, c.renewed)
		}
	}
}
