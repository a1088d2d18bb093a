package lifecycle

import (
	"encoding/json"
	"strconv"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

func TestPropose(t *testing.T) {
	rules := func(items ...tf.Value) obj { return obj{"rules": tf.NewSet(ruleOf, items)} }
	for name, c := range map[string]struct{ prior, config, want tf.Value }{
		"a computed value stays": {obj{"id": "a", "size": one}, obj{"size": two}, obj{"id": "a", "size": two}},
		"an optional value goes": {obj{"size": one}, obj{}, obj{}},
		"a list pairs by position": {
			obj{"steps": list{obj{"id": "a", "note": "x"}}},
			obj{"steps": list{obj{"note": "y"}}},
			obj{"steps": list{obj{"id": "a", "note": "y"}}},
		},
		"a set pairs by content": {
			rules(obj{"id": "a", "note": "x", "port": one}, obj{"id": "b", "note": "y"}),
			rules(obj{"note": "x"}, obj{"note": "z"}),
			rules(obj{"id": "a", "note": "x", "port": one}, obj{"note": "z"}),
		},
	} {
		same(t, name, propose(boxOf, true, c.prior, c.config), c.want)
	}
}

func TestCheckPlan(t *testing.T) {
	for name, c := range map[string]struct {
		prior, config, planned obj
		accepted               bool
	}{
		"a computed value is filled in":  {obj{}, obj{}, obj{"id": unknown}, true},
		"the prior value means the same": {obj{"size": one}, obj{"size": two}, obj{"size": one}, true},
		"a given value is changed":       {obj{}, obj{"size": two}, obj{"size": one}, false},
		"a plain value is filled in":     {obj{}, obj{}, obj{"size": one}, false},
		"a write-only value is kept":     {obj{}, obj{"token": "t"}, obj{"token": "t"}, false},
		"a block is added":               {obj{}, obj{"steps": list{}}, obj{"steps": list{obj{}}}, false},
	} {
		if err := checkPlan(boxOf, c.prior, c.config, c.planned); (err == nil) != c.accepted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFail2CheckApplied(t *testing.T) {
	body := func(tree tf.JSON) obj { return obj{"body": tf.NewDynamic(tf.Any, tree)} }
	nullText := tf.Dynamic{Type: tf.NewObject([]*tf.Attr{tf.NewBareAttr("k", tf.String)}), Value: obj{}}
	pending := obj{"rules": list{obj{"id": unknown, "port": one}, obj{"id": unknown, "port": two}}}
	for name, c := range map[string]struct {
		planned, actual obj
		accepted        bool
	}{
		"null for no blocks":          {obj{"steps": list{}, "rules": list{}}, obj{}, true},
		"a value for a dynamic null":  {obj{}, body("x"), true},
		"the same, further inside":    {body(obj{"k": nil}), body(obj{"k": "x"}), true},
		"a value for a null string":   {obj{"body": nullText}, body(obj{"k": "x"}), false},
		"null for an empty attribute": {obj{"zones": list{}}, obj{}, false},
		"a dynamic value changes":     {body(list{"x"}), body(list{"y"}), false},
		"a dynamic value vanishes":    {body("x"), obj{}, false},
		"a number changes":            {obj{"size": one}, obj{"size": two}, false},
		"a block is added":            {obj{"steps": list{}}, obj{"steps": list{obj{}}}, false},
		"a set's unknowns settle":     {pending, obj{"rules": list{obj{"port": two}, obj{"port": one}}}, true},
		"a set loses an element":      {pending, obj{"rules": list{obj{"port": one}}}, false},
	} {
		if err := checkApplied(boxOf, c.planned, c.actual); (err == nil) != c.accepted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestStale3IgnoreChanges(t *testing.T) {
	owner, both := obj{"owner": "ops"}, obj{"owner": "ops", "env": "dev"}
	tagsOwner := tf.Path{"tags", "owner"}
	for name, c := range map[string]struct {
		path                tf.Path
		prior, config, want obj
	}{
		"an attribute":            {tf.Path{"size"}, obj{"size": one}, obj{"size": two}, obj{"size": one}},
		"a key of no map":         {tagsOwner, obj{"tags": both}, obj{}, obj{"tags": owner}},
		"a key of no prior map":   {tagsOwner, obj{}, obj{"tags": both}, obj{"tags": obj{"env": "dev"}}},
		"a key that none has":     {tagsOwner, obj{"tags": obj{}}, obj{}, obj{}},
		"a key of an unknown":     {tagsOwner, obj{"tags": both}, obj{"tags": unknown}, obj{"tags": unknown}},
		"every key of no map":     {tf.Path{"tags", Every{}}, obj{"tags": both}, obj{}, obj{"tags": both}},
		"a key of a computed map": {tf.Path{"labels", "owner"}, obj{"labels": both}, obj{}, obj{}},
		"a key of no dynamic value": {
			tf.Path{"body", "owner"}, obj{"body": tf.NewDynamic(tf.Any, both)}, obj{}, obj{"body": tf.NewDynamic(tf.Any, owner)},
		},
		"an index that is gone": {
			tf.Path{"zones", 1}, obj{"zones": list{"a", "b"}}, obj{"zones": list{"c"}}, obj{"zones": list{"c"}},
		},
	} {
		same(t, name, ignoreChanges(boxOf, c.prior, c.config, []tf.Path{c.path}), c.want)
	}
}

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		replacing string
		planned   obj
		want      Action
	}{
		"nothing changes":           {"size", obj{"size": one}, NoOp},
		"another attribute changes": {"size", obj{"size": one, "id": "a"}, Update},
		"the attribute changes":     {"size", obj{"size": two}, Replace},
		"it may change":             {"size", obj{"size": unknown}, Replace},
		"it is write-only":          {"token", obj{"size": one}, Replace},
	} {
		plan := Plan{Prior: Instance{Value: obj{"size": one}}, Planned: Instance{Value: c.planned}}
		path := &wire.Path{Steps: []*wire.Step{{Selector: &wire.Step_Attribute{Attribute: c.replacing}}}}
		if err := plan.decide(boxOf, []*wire.Path{path}); err != nil || plan.Action != c.want {
			t.Errorf("%s: got %v (%v), want %v", name, plan.Action, err, c.want)
		}
	}
}

// Comparing each element with every other would take minutes at this size.
func TestGrow1And2LargeSetsArePairedQuickly(t *testing.T) {
	const n = 20_000
	var planned, actual, others tf.List
	for i := range n {
		port := json.Number(strconv.Itoa(i))
		planned = append(planned, obj{"id": unknown, "port": port})
		actual = append(actual, obj{"id": "a", "port": json.Number(strconv.Itoa(n - 1 - i))})
		others = append(others, obj{"steps": list{obj{"note": string(port)}}})
	}
	start := time.Now()
	if !setFulfils(ruleOf, planned, actual) {
		t.Error("the set does not fulfil its plan")
	}
	matched := matchPriors(boxOf, others[:n/2], others[n/2-1:])
	same(t, "the matches", matched[:2], list{others[n/2-1], nil})
	if took := time.Since(start); took > 10*time.Second {
		t.Errorf("took %s", took)
	}
}
