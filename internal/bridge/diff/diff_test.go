package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type (
	obj  = tf.Object
	list = tf.List
)

// catalog has one resource, of this type.
type catalog struct{ t *tf.Type }

func (catalog) Names(class upstream.Class) []string {
	if class == upstream.Resource {
		return []string{"demo_box"}
	}
	return nil
}

func (c catalog) Schema(upstream.Class, string) (*upstream.Schema, error) {
	return &upstream.Schema{Type: c.t}, nil
}

func resource(t *testing.T, box *tf.Type) *mapping.Object {
	t.Helper()
	p, err := mapping.New(&mapping.File{Name: "demo"}, catalog{box})
	if err != nil {
		t.Fatal(err)
	}
	member, err := p.Lookup("demo:index/box:Box", upstream.Resource)
	if err != nil {
		t.Fatal(err)
	}
	return member.Object
}

// describe gives the diff of two states as text. The program sets every attribute but the computed one, object.
func describe(t *testing.T, prior, planned obj, causes ...tf.Path) string {
	t.Helper()
	box := tf.NewObject([]*tf.Attr{
		{Name: "tags", Type: &tf.Type{Kind: tf.KindMap, Elem: tf.String}, Form: tf.Plain, Optional: true},
		{Name: "zones", Type: &tf.Type{Kind: tf.KindList, Elem: tf.String}, Form: tf.Plain, Optional: true},
		{Name: "hosts", Type: &tf.Type{Kind: tf.KindSet, Elem: tf.String}, Form: tf.Plain, Optional: true},
		{Name: "manifest", Type: tf.Any, Form: tf.Plain, Optional: true},
		{Name: "object", Type: tf.Any, Form: tf.Plain, Computed: true},
	})
	o := resource(t, box)
	var c convert.Converter
	inputs := func(state obj) prop.Map {
		shown := c.ToPulumi(o, state, nil)
		delete(shown, "object")
		return shown
	}
	return format(Changes(Plan{
		Object: o, Prior: prior, Planned: planned, Causes: causes, ToPulumi: c.ValueToPulumi,
		OldOutputs: c.ToPulumi(o, prior, nil), OldInputs: inputs(prior), Inputs: inputs(planned),
	}))
}

func format(changes []Change, undrawn []Undrawn) string {
	var lines []string
	for _, change := range changes {
		line := map[Kind]string{Update: "~", Add: "+", Delete: "-"}[change.Kind] + change.Path.String()
		if change.Replaces {
			line += " replaces"
		}
		lines = append(lines, line)
	}
	for _, u := range undrawn {
		lines = append(lines, fmt.Sprintf("%s: %v => %v", u.Path, u.Old, u.New))
	}
	return strings.Join(lines, ", ")
}

func TestChanges(t *testing.T) {
	service := func(port, target string) obj {
		manifest := obj{"kind": "Service", "ports": list{obj{"port": port}}}
		object := obj{"kind": "Service", "ports": list{obj{"port": port, "target": target}}}
		return obj{"manifest": tf.NewDynamic(tf.Any, manifest), "object": tf.NewDynamic(tf.Any, object)}
	}
	tags := func(key, value string) obj { return obj{"tags": obj{key: value}} }
	for name, c := range map[string]struct {
		prior, planned obj
		causes         []tf.Path
		want           string
	}{
		"a key is renamed":    {tags("a", "x"), tags("b", "x"), nil, "-tags.a, +tags.b"},
		"a cause":             {tags("a", "x"), tags("a", "y"), []tf.Path{{"tags"}}, "~tags.a replaces"},
		"an item is inserted": {obj{"zones": list{"a", "c"}}, obj{"zones": list{"a", "b", "c"}}, nil, "+zones[1]"},
		"a set shrinks":       {obj{"hosts": list{"a", "b"}}, obj{"hosts": list{"b"}}, nil, "-hosts[0]"},
		"an unknown follows":  {obj{}, obj{"zones": list{"a"}, "object": tf.Unknown{}}, nil, "+zones"},

		"fail-3 a final backslash":     {tags(`a\`, "x"), tags(`a\`, "y"), nil, `~tags.a\`},
		"fail-3 a key without a path":  {tags(`a.b\`, "x"), tags(`a.b\`, "y"), nil, "~tags"},
		"fail-7 the edit shows it all": {service("80", "1"), service("81", "1"), nil, "~manifest.ports[0].port"},
		"fail-7 the provider changes more": {
			service("80", "1"), service("81", "2"), nil, "~manifest.ports[0].port, object.ports[0].target: 1 => 2",
		},
	} {
		if got := describe(t, c.prior, c.planned, c.causes...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUndrawnLeavesNameNothingInsideASecret(t *testing.T) {
	v := providerValue{
		Undrawn: Undrawn{prop.Path{"object"}, prop.Map{"data": prop.Map{"key": "a"}}, prop.Map{"data": prop.Map{"key": "b"}}},
		stored:  []any{prop.Map{"data": prop.MakeSecret(prop.Map{"key": "a"})}},
	}
	leaves := v.leaves()
	if len(leaves) != 1 || leaves[0].Path.String() != "object.data" || !isSecret(leaves[0].New) {
		t.Errorf("got %v", leaves)
	}
}

func TestAReadThatMovesADefaultTagShowsNoRemoval(t *testing.T) {
	tags := &tf.Type{Kind: tf.KindMap, Elem: tf.String}
	o := resource(t, tf.NewObject([]*tf.Attr{
		{Name: "tags", Type: tags, Form: tf.Plain, Optional: true},
		{Name: "tags_all", Type: tags, Form: tf.Plain, Optional: true, Computed: true},
	}))
	var c convert.Converter
	for name, test := range map[string]struct {
		stored, read, planned obj
		want                  string
	}{
		"the program has no tags": {
			obj{"tags_all": obj{"team": "red"}},
			obj{"tags": obj{"team": "red"}, "tags_all": obj{"team": "red"}},
			obj{"tags_all": obj{"team": "blue"}},
			"~tagsAll, tagsAll.team: red => blue",
		},
		"it has others": {
			obj{"tags": obj{"a": "x"}, "tags_all": obj{"a": "x", "team": "red"}},
			obj{"tags": obj{"a": "x", "team": "red"}, "tags_all": obj{"a": "x", "team": "red"}},
			obj{"tags": obj{"a": "x"}, "tags_all": obj{"a": "x", "team": "blue"}},
			"~tagsAll, tagsAll.team: red => blue",
		},
		"a tag that was added by hand is shown": {
			obj{"tags": obj{"a": "x"}, "tags_all": obj{"a": "x"}},
			obj{"tags": obj{"a": "x", "b": "y"}, "tags_all": obj{"a": "x", "b": "y"}},
			obj{"tags": obj{"a": "x"}, "tags_all": obj{"a": "x"}},
			"-tags.b, tagsAll.b: y => <nil>",
		},
	} {
		inputs := c.ToPulumi(o, obj{"tags": test.planned["tags"]}, nil)
		got := format(Changes(Plan{
			Object: o, Prior: test.read, Planned: test.planned, ToPulumi: c.ValueToPulumi,
			OldOutputs: c.ToPulumi(o, test.stored, nil), OldInputs: inputs, Inputs: inputs,
		}))
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
