package infer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type obj = tf.Object

// attrs reads "name:flags" words. The flags are r(equired), c(omputed too), o(nly computed), d(eprecated) and w(rite-only).
func attrs(words string, more ...*tf.Attr) *tf.Type {
	for word := range strings.FieldsSeq(words) {
		name, flags, _ := strings.Cut(word, ":")
		has := func(letters string) bool { return strings.ContainsAny(flags, letters) }
		a := &tf.Attr{Name: name, Type: tf.String, Form: tf.Plain, Required: has("r"), Optional: !has("ro"), Computed: has("co"), WriteOnly: has("w")}
		if has("d") {
			a.Deprecation = "Deprecated"
		}
		more = append(more, a)
	}
	return tf.NewObject(more)
}

func blocks(name string, kind tf.Kind, elem *tf.Type) *tf.Attr {
	return &tf.Attr{Name: name, Type: &tf.Type{Kind: kind, Elem: elem}, Form: tf.Block, Optional: true}
}

// provider is a resource type with these rules.
type provider struct {
	schema    *tf.Type
	defaults  obj // by attribute name, at any depth
	replacing string
	validate  func(config obj) error
	generated tf.Value
	calls     int
}

func (p *provider) Names(class upstream.Class) []string {
	return map[upstream.Class][]string{upstream.Resource: {"demo_box"}}[class]
}

func (p *provider) Schema(class upstream.Class, _ string) (*upstream.Schema, error) {
	return map[upstream.Class]*upstream.Schema{upstream.Resource: {Type: p.schema}}[class], nil
}

// plan fills in defaults, keeps what is computed, and takes a null for a zero as the legacy SDK does.
func (p *provider) plan(prior lifecycle.Instance, config obj) (*lifecycle.Plan, error) {
	p.calls++
	if p.validate != nil && p.validate(config) != nil {
		panic("a plan was asked for an invalid config")
	}
	planned := tf.MapAttrs(p.schema, config, func(a *tf.Attr, v tf.Value) tf.Value {
		switch old := tf.Get(prior.Value, a.Name); {
		case a.WriteOnly:
			return nil
		case v != nil:
			return v
		case p.defaults[a.Name] != nil:
			return p.defaults[a.Name]
		case a.Computed || old == "":
			return old
		}
		return a.Absent()
	})
	plan := &lifecycle.Plan{Planned: lifecycle.Instance{Value: planned}}
	if !tf.Equal(tf.Get(planned, p.replacing), tf.Get(prior.Value, p.replacing)) {
		plan.Action = lifecycle.Replace
	} else if !tf.Equal(planned, prior.Value) {
		plan.Action = lifecycle.Update
	}
	return plan, nil
}

func (p *provider) find(t *testing.T, state obj, extras Extras) Result {
	t.Helper()
	pkg, err := mapping.New(&mapping.File{Name: "demo"}, p)
	if err != nil {
		t.Fatal(err)
	}
	member, err := pkg.Resource("demo_box")
	if err != nil {
		t.Fatal(err)
	}
	return Find(Problem{
		Object: member.Object, State: lifecycle.Instance{Value: ordered(p.schema, state)}, Extras: extras, Plan: p.plan,
		Generate: func() tf.Value { return p.generated },
		Validate: func(config obj) error {
			if p.calls++; p.validate == nil {
				return nil
			}
			return p.validate(config)
		},
	})
}

// ordered puts sets in order, and gives absent blocks their value.
func ordered(t *tf.Type, v obj) tf.Value {
	return tf.MapAttrs(t, v, func(a *tf.Attr, v tf.Value) tf.Value {
		if v == nil {
			return a.Absent()
		}
		return v
	})
}

// exactlyOne objects, in these words, unless the config sets just one of the attributes.
func exactlyOne(words string, names ...string) func(obj) error {
	return func(config obj) error {
		if len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return config[name] == nil })) != 1 {
			return errors.New(words)
		}
		return nil
	}
}

// both objects, without saying why, unless the config sets both attributes.
func both(a, b string) func(obj) error {
	return func(config obj) error {
		if config[a] == nil || config[b] == nil {
			return errors.New("not like that")
		}
		return nil
	}
}

func TestFind(t *testing.T) {
	rule := attrs("port:r protocol note")
	for name, c := range map[string]struct {
		provider
		extras      Extras
		state, want obj
		flaws       string
		maxCalls    int
	}{
		"only what differs from the defaults": {
			provider: provider{schema: attrs("id:c arn:o zone:c tier size mode"), defaults: obj{"tier": "basic", "size": "s"}},
			state:    obj{"id": "b1", "arn": "a", "zone": "z", "tier": "basic", "size": "xl", "mode": ""},
			want:     obj{"size": "xl"}, maxCalls: 4,
		},
		"zeros that are required or are not the default": {
			provider: provider{schema: attrs("from:r note"), defaults: obj{"note": "managed"}},
			state:    obj{"from": "", "note": ""}, want: obj{"from": "", "note": ""}, maxCalls: 4,
		},
		"what names the object": {
			provider: provider{schema: attrs("id:c name:c name_prefix:c bucket:c")},
			state:    obj{"id": "b", "name": "n", "name_prefix": "", "bucket": "b"}, want: obj{"name": "n", "bucket": "b"}, maxCalls: 2,
		},
		"the half of a pair that is not deprecated": {
			provider: provider{schema: attrs("a_old:cd b_new:c other:c"), validate: exactlyOne("one of `a_old,b_new` must be specified", "a_old", "b_new")},
			state:    obj{"a_old": "x", "b_new": "x", "other": "y"}, want: obj{"b_new": "x"}, maxCalls: 4,
		},
		"an objection that names nothing": {
			provider: provider{schema: attrs("a:c b:c c:c"), validate: exactlyOne("not like that", "b", "c")},
			state:    obj{"a": "1", "b": "2", "c": "3"}, want: obj{"b": "2"}, maxCalls: 5,
		},
		"a name in conflict with what is needed": {
			provider: provider{schema: attrs("name:c prefix"), validate: exactlyOne("name conflicts with prefix", "name", "prefix")},
			state:    obj{"name": "p1", "prefix": "p"}, want: obj{"prefix": "p"}, maxCalls: 5,
		},
		"a list of blocks": {
			provider: provider{schema: attrs("", blocks("rule", tf.KindList, rule)), defaults: obj{"protocol": "tcp"}},
			state:    obj{"rule": tf.List{obj{"port": "1", "protocol": "tcp", "note": "n"}, obj{"port": "2", "protocol": "udp"}}},
			want:     obj{"rule": tf.List{obj{"port": "1", "note": "n"}, obj{"port": "2", "protocol": "udp"}}}, maxCalls: 6,
		},
		"a set whose required parts are all alike": {
			provider: provider{schema: attrs("", blocks("rule", tf.KindSet, rule)), defaults: obj{"protocol": "tcp"}},
			state:    obj{"rule": tf.List{obj{"port": "1", "protocol": "tcp"}, obj{"port": "1", "protocol": "udp"}}},
			want:     obj{"rule": tf.List{obj{"port": "1"}, obj{"port": "1", "protocol": "udp"}}}, maxCalls: 10,
		},
		"the provider's own config": {
			provider: provider{schema: attrs("key:c b:c"), generated: obj{"key": "k", "b": "2"}, validate: both("key", "b")},
			state:    obj{"key": "k", "b": "2"}, want: obj{"key": "k", "b": "2"}, maxCalls: 9,
		},
		"a value that the state lacks": {
			provider: provider{schema: attrs("pass pass_wo:w size"), validate: exactlyOne("pass or pass_wo", "pass", "pass_wo")},
			state:    obj{"size": "xl"}, want: obj{"size": "xl"}, flaws: "[[pass_wo]] [] <nil>", maxCalls: 7,
		},
		"a default that the state lacks": {
			provider: provider{schema: attrs("force size"), defaults: obj{"force": "no"}},
			state:    obj{"size": "xl"}, want: obj{"size": "xl"}, flaws: "[] [[force]] <nil>", maxCalls: 4,
		},
		"a provider that accepts nothing": {
			provider: provider{schema: attrs("size zone:c"), validate: func(obj) error { return errors.New("no") }},
			state:    obj{"size": "xl", "zone": "z"}, want: obj{"size": "xl"}, flaws: "[] [] no", maxCalls: 4,
		},
		"what a replacement would need": {
			provider: provider{schema: attrs("range:c tier:c"), replacing: "range"}, extras: Extras{Defining: true},
			state: obj{"range": "10/8", "tier": "basic"}, want: obj{"range": "10/8"}, maxCalls: 9,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.find(t, c.state, c.extras)
			if diff := cmp.Diff(ordered(c.schema, c.want), ordered(c.schema, got.Config)); diff != "" {
				t.Errorf("config (-want +got):\n%s", diff)
			}
			if flaws := strings.TrimPrefix(fmt.Sprint(got.Missing, got.Changed, got.Objection), "[] [] <nil>"); flaws != c.flaws {
				t.Errorf("flaws are %q, want %q", flaws, c.flaws)
			}
			if c.calls > c.maxCalls {
				t.Errorf("%d calls, want at most %d", c.calls, c.maxCalls)
			}
		})
	}
}

func TestLargeSetTakesFewCalls(t *testing.T) {
	var rules tf.List
	for i := range 400 {
		rules = append(rules, obj{"port": fmt.Sprint(i), "protocol": "tcp", "note": fmt.Sprint("n", i)})
	}
	p := provider{schema: attrs("", blocks("rule", tf.KindSet, attrs("port:r protocol note"))), defaults: obj{"protocol": "tcp"}}
	got := p.find(t, obj{"rule": rules}, Extras{})
	if text, _ := json.Marshal(got); strings.Contains(string(text), "tcp") || got.Changed != nil || p.calls > 12 {
		t.Errorf("after %d calls, got %.200s", p.calls, text)
	}
}

func TestCallsAreBounded(t *testing.T) {
	var words string
	state := obj{}
	for i := range 400 {
		words += fmt.Sprintf("a%d:c ", i)
		state[fmt.Sprint("a", i)] = "x"
	}
	p := provider{schema: attrs(words), validate: func(obj) error { return errors.New("no") }}
	if got := p.find(t, state, Extras{}); got.Objection == nil || p.calls > maxTrials+1 {
		t.Errorf("%d calls ended with the objection %v", p.calls, got.Objection)
	}
}
