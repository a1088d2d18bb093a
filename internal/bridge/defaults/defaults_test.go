package defaults

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/test/mapped/catalog"
)

func TestKeepsOld(t *testing.T) {
	tier := func(listed ...any) prop.Map {
		return prop.Map{"tier": "basic", convert.DefaultsKey: append([]any{}, listed...)}
	}
	unlisted := prop.Map{"tier": "basic"}
	top, inArray := prop.Path{"tier"}, prop.Path{"disks", 0, "tier"}
	fixed, fromConfig := &mapping.Default{Value: "gold"}, &mapping.Default{Config: "tier"}
	for name, c := range map[string]struct {
		rule *mapping.Default
		path prop.Path
		old  prop.Map
		want bool
	}{
		"it was a default":                   {fixed, top, tier("tier"), true},
		"the program had set it":             {fixed, top, tier(), false},
		"it had no value":                    {fixed, top, prop.Map{}, false},
		"an import left no list":             {fixed, top, unlisted, true},
		"it follows the provider's config":   {fromConfig, top, tier("tier"), false},
		"it was a default in an array":       {fixed, inArray, prop.Map{"disks": []any{tier("tier")}}, true},
		"an import left no list in an array": {fixed, inArray, prop.Map{"disks": []any{unlisted}}, false},
	} {
		s := convert.Slot{Field: &mapping.Field{Rule: &mapping.FieldRule{Default: c.rule}}, Path: c.path}
		if got := KeepsOld(s, c.old); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestRestore(t *testing.T) {
	schema := catalog.New(t, "resources: {demo_box: {tier: string, name: string}}")
	p, err := mapping.New(&mapping.File{Name: "demo"}, schema)
	if err != nil {
		t.Fatal(err)
	}
	box, err := p.Resource("demo_box")
	if err != nil {
		t.Fatal(err)
	}
	old := func(listed ...any) prop.Map {
		return prop.Map{"tier": "basic", "name": "box-1", convert.DefaultsKey: listed}
	}
	for name, c := range map[string]struct {
		inputs, old, want prop.Map
	}{
		"it was a default":          {prop.Map{}, old("tier"), prop.Map{"tier": "basic"}},
		"the program had set it":    {prop.Map{}, old(), prop.Map{}},
		"the program sets it now":   {prop.Map{"tier": "gold"}, old("tier"), prop.Map{"tier": "gold"}},
		"a name is left for naming": {prop.Map{}, old("name"), prop.Map{}},
	} {
		if got, _ := Restore(box.Object, c.inputs, c.old); !prop.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestHelps(t *testing.T) {
	plan := func(tier string, causes int) *lifecycle.Plan {
		return &lifecycle.Plan{
			Prior:   lifecycle.Instance{Value: tf.Object{"tier": "basic"}},
			Planned: lifecycle.Instance{Value: tf.Object{"tier": tier}},
			Causes:  make([]tf.Path, causes),
		}
	}
	for name, c := range map[string]struct {
		with, without *lifecycle.Plan
		want          bool
	}{
		"the attribute stays":       {plan("basic", 0), plan("gold", 0), true},
		"it changes, but in place":  {plan("silver", 0), plan("gold", 1), true},
		"it changes either way":     {plan("silver", 0), plan("gold", 0), false},
		"it is replaced either way": {plan("silver", 1), plan("gold", 1), false},
	} {
		if got := Helps(c.with, c.without, "tier"); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
