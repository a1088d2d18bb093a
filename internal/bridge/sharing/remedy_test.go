package sharing

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestRemedy(t *testing.T) {
	for name, c := range map[string]struct {
		harm Harm
		want Remedy
	}{
		"only outputs differ":           {Harm{Action: lifecycle.NoOp, CanApply: true}, NoHarm},
		"settings were reset":           {Harm{Action: lifecycle.Update, CanApply: true}, UpdateAgain},
		"gone, and the id is its key":   {Harm{Action: lifecycle.Create, CanApply: true, KeepsID: true}, CreateAgain},
		"gone, and the id is assigned":  {Harm{Action: lifecycle.Create, CanApply: true}, NoRemedy},
		"beyond an update":              {Harm{Action: lifecycle.Replace, CanApply: true, KeepsID: true}, CreateAgain},
		"beyond an update, in a part":   {Harm{Action: lifecycle.Replace, CanApply: true, KeepsID: true, MustStay: true}, NoRemedy},
		"replaced in every plan":        {Harm{Action: lifecycle.Replace, CanApply: true, AlwaysReplaced: true}, NoHarm},
		"it differed before the delete": {Harm{Action: lifecycle.Update, CanApply: true, IsDrift: true}, NoHarm},
		"an input is not at hand":       {Harm{Action: lifecycle.Update, KeepsID: true}, NoRemedy},
	} {
		if got := c.harm.Remedy(); got != c.want {
			t.Errorf("%s: got remedy %d, want %d", name, got, c.want)
		}
	}
}

func TestUndoesDelete(t *testing.T) {
	key := tf.NewObject([]*tf.Attr{{Name: "policy", Type: tf.String}, {Name: "enabled", Type: tf.Bool}})
	before, after := tf.Object{"policy": "own", "enabled": false}, tf.Object{"policy": "default", "enabled": false}
	for name, c := range map[string]struct {
		planned tf.Object
		want    bool
	}{
		"the policy is put back":           {tf.Object{"policy": "own", "enabled": true}, true},
		"only the key is enabled":          {tf.Object{"policy": "default", "enabled": true}, false},
		"the policy is left to the server": {tf.Object{"policy": tf.Unknown{}, "enabled": true}, false},
	} {
		if got := UndoesDelete(key, before, after, c.planned); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestLacksWanted(t *testing.T) {
	in := func(groups ...tf.Value) tf.Value { return tf.Object{"groups": tf.List(groups)} }
	for name, c := range map[string]struct {
		before, after, planned tf.Value
		want                   bool
	}{
		"a wanted group is lost":         {in("a", "b"), in("b"), in("a"), true},
		"another resource's one is lost": {in("a", "b"), in("a"), in("a"), false},
		"none is wanted":                 {in("a", "b"), in("b"), in(), false},
		"it was lacking before":          {in("b"), in(), in("a"), false},
	} {
		if got := LacksWanted(c.before, c.after, c.planned); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
