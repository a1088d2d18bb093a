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
	fills     obj // the defaults that only a new object gets
	replacing string
	validate  func(config obj) error
	warn      func(config obj) error
	refuseNew func(config obj) error
	stored    map[tf.Value]tf.Value // the form in which the state has a value
	ownBlock  string                // a block that the provider makes by itself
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
	if p.refuseNew != nil && prior.Value == nil && p.refuseNew(config) != nil {
		return nil, p.refuseNew(config)
	}
	planned := tf.MapAttrs(p.schema, config, func(a *tf.Attr, v tf.Value) tf.Value {
		switch old := tf.Get(prior.Value, a.Name); {
		case a.WriteOnly:
			return nil
		case a.Name == p.ownBlock && tf.IsZero(v) && old != nil:
			return old
		case tf.Text(v) != "" && p.stored[v] != nil:
			return p.stored[v]
		case a.Required && old == nil && prior.Value != nil && tf.IsZero(v):
			return nil
		case v != nil:
			return v
		case p.defaults[a.Name] != nil:
			return p.defaults[a.Name]
		case prior.Value == nil && p.fills[a.Name] != nil:
			return p.fills[a.Name]
		case a.Computed && prior.Value == nil:
			return tf.Unknown{}
		case a.Computed || old != nil && tf.IsZero(old):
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

func (p *provider) find(t *testing.T, state obj, problem Problem) Result {
	t.Helper()
	pkg, err := mapping.New(&mapping.File{Name: "demo"}, p)
	if err != nil {
		t.Fatal(err)
	}
	member, err := pkg.Resource("demo_box")
	if err != nil {
		t.Fatal(err)
	}
	problem.Object, problem.State, problem.Plan = member.Object, lifecycle.Instance{Value: ordered(p.schema, state)}, p.plan
	problem.Generate = func() tf.Value { return p.generated }
	problem.Validate = func(config obj) (_ obj, warnings, err error) {
		p.calls++
		if p.warn != nil {
			warnings = p.warn(config)
		}
		if p.validate != nil {
			err = p.validate(config)
		}
		return config, warnings, err
	}
	return Find(problem)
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

// without objects, in these words, if the config sets the attribute.
func without(name, words string) func(obj) error {
	return func(config obj) error {
		if config[name] != nil {
			return errors.New(words)
		}
		return nil
	}
}

func neighbour(resourceType string, attributes map[string]any) Neighbours {
	n := Neighbours{}
	n.Add(resourceType, attributes)
	return n
}

// summary gives what a result tells besides its config.
func summary(r Result) string {
	var parts []string
	for label, paths := range map[string][]tf.Path{"missing": r.Missing, "changed": r.Changed, "assumed": r.Assumed} {
		if paths != nil {
			parts = append(parts, fmt.Sprint(label, " ", paths))
		}
	}
	for _, d := range r.Deviations {
		parts = append(parts, fmt.Sprint(map[bool]string{true: "differs ", false: "uncertain "}[d.IsCertain], d.Path))
	}
	if err := errors.Join(r.Objection, r.Refusal); err != nil {
		parts = append(parts, err.Error())
	}
	slices.Sort(parts)
	return strings.Join(parts, "; ")
}

// In these schemas, "id:c" marks a resource as one of SDKv2's.
func TestFind(t *testing.T) {
	rule := attrs("port:r protocol note")
	managed := mapping.ImportRule{ManagedBy: map[string][]mapping.Manager{
		"routes": {{Type: "demo_route", Link: "box_id", Where: map[string]string{"outward": "true"}}},
	}}
	route := func(attributes map[string]any) Knowledge {
		return Knowledge{Rule: managed, Neighbours: neighbour("demo_route", attributes)}
	}
	for name, c := range map[string]struct {
		provider
		known       Knowledge
		justRead    bool
		state, want obj
		summary     string
		maxCalls    int
	}{
		"adopt-3: all but the defaults and the outputs": {
			provider: provider{schema: attrs("id:c arn:o range:c region:c tier size mode"), defaults: obj{"tier": "basic", "size": "s", "region": "eu"}},
			state:    obj{"id": "b1", "arn": "a", "range": "10/8", "region": "eu", "tier": "basic", "size": "xl", "mode": ""},
			want:     obj{"range": "10/8", "size": "xl"}, maxCalls: 8,
		},
		"adopt-1: a computed value in a block": {
			provider: provider{schema: attrs("", blocks("expiration", tf.KindList, attrs("days:c date")))},
			state:    obj{"expiration": tf.List{obj{"days": "30"}}}, want: obj{"expiration": tf.List{obj{"days": "30"}}}, maxCalls: 5,
		},
		"zeros that are required, computed or not the default": {
			provider: provider{schema: attrs("id:c from:r note encrypted:c public"), defaults: obj{"note": "managed"}},
			state:    obj{"from": "", "note": "", "encrypted": false, "public": false},
			want:     obj{"from": "", "note": "", "encrypted": false}, maxCalls: 14,
		},
		"the Plugin Framework's zeros": {
			provider: provider{schema: attrs("note public")},
			state:    obj{"note": "", "public": false}, want: obj{"note": "", "public": false}, maxCalls: 3,
		},
		"a zero that is warned of": {
			provider: provider{schema: attrs("days:c marker:c"), warn: without("marker", "set days or marker")},
			state:    obj{"days": "30", "marker": false}, want: obj{"days": "30"}, maxCalls: 8,
		},
		"a generated name": {
			provider: provider{schema: attrs("id:c name:c name_prefix:c")},
			state:    obj{"name": "web-123", "name_prefix": "web-"}, want: obj{"name_prefix": "web-"}, maxCalls: 5,
		},
		"what a rule calls assigned or usual": {
			provider: provider{schema: attrs("id:c ip:c tenancy:c class:c")},
			known:    Knowledge{Rule: mapping.ImportRule{Assigned: []string{"ip"}, Usual: map[string]string{"tenancy": "shared", "class": "a"}}},
			state:    obj{"ip": "10.0.0.7", "tenancy": "shared", "class": "b"}, want: obj{"class": "b"}, maxCalls: 5,
		},
		"what is called assigned, and would change": {
			provider: provider{schema: attrs("id:c region:c"), defaults: obj{"region": "eu"}, replacing: "region"},
			known:    Knowledge{Rule: mapping.ImportRule{Assigned: []string{"region"}}},
			state:    obj{"region": "us"}, want: obj{"region": "us"}, maxCalls: 11,
		},
		"what is called assigned, and would differ only in a new object": {
			provider: provider{schema: attrs("id:c region:c"), fills: obj{"region": "eu"}},
			known:    Knowledge{Rule: mapping.ImportRule{Assigned: []string{"region"}}},
			state:    obj{"region": "us"}, want: obj{"region": "us"}, maxCalls: 11,
		},
		"a block that the provider does not read": {
			provider: provider{schema: attrs("id:c", blocks("failover", tf.KindList, attrs("mode:r"))), ownBlock: "failover"},
			state:    obj{"failover": tf.List{obj{}}}, want: obj{}, maxCalls: 3,
		},
		"a neighbour's default": {
			provider: provider{schema: attrs("id:c group:c other:c")},
			known: Knowledge{
				Rule:       mapping.ImportRule{InheritedFrom: map[string]string{"group": "demo_net", "other": "demo_net"}},
				Neighbours: neighbour("demo_net", map[string]any{"default_group": "g1"}),
			},
			state: obj{"group": "g1", "other": "g2"}, want: obj{"other": "g2"}, maxCalls: 5,
		},
		"what a neighbour manages": {
			provider: provider{schema: attrs("id:c routes:c")}, known: route(map[string]any{"box_id": "b1", "outward": true}),
			state: obj{"id": "b1", "routes": "r"}, want: obj{}, maxCalls: 3,
		},
		"a neighbour that manages something else": {
			provider: provider{schema: attrs("id:c routes:c")}, known: route(map[string]any{"box_id": "b1", "outward": false}),
			state: obj{"id": "b1", "routes": "r"}, want: obj{"routes": "r"}, maxCalls: 5,
		},
		"a deprecated input whose manager only mentions the object": {
			provider: provider{schema: attrs("id:c routes:cd")}, known: route(map[string]any{"box_id": "b2", "peer": "b1", "outward": true}),
			state: obj{"id": "b1", "routes": "r"}, want: obj{"routes": "r"}, maxCalls: 5,
		},
		"deprecated inputs, one of which repeats another": {
			provider: provider{schema: attrs("id:c key:cd keys:c old:cd")},
			state:    obj{"key": "k", "keys": "k", "old": "x"}, want: obj{"keys": "k"}, summary: "uncertain [old]", maxCalls: 5,
		},
		"what the configuration sets": {
			provider: provider{schema: attrs("id:c ip:c zone:c tier public mode", blocks("rule", tf.KindList, attrs("port:r weight:c"))), defaults: obj{"tier": "basic"}},
			known: Knowledge{
				Rule:       mapping.ImportRule{Assigned: []string{"ip"}},
				Configured: Configured{"ip": nil, "tier": nil, "public": nil, "mode": nil, "rule": {"port": nil}},
			},
			state: obj{"ip": "10.0.0.7", "zone": "z", "tier": "basic", "public": false, "mode": "", "rule": tf.List{obj{"port": "1"}}},
			want:  obj{"ip": "10.0.0.7", "tier": "basic", "public": false, "rule": tf.List{obj{"port": "1"}}}, maxCalls: 3,
		},
		"the plainer of two that conflict": {
			provider: provider{schema: attrs("id:c zone:c zone_id:c"), validate: exactlyOne("zone conflicts with zone_id", "zone", "zone_id")},
			state:    obj{"zone": "a", "zone_id": "z1"}, want: obj{"zone": "a"}, summary: "uncertain [zone_id]", maxCalls: 5,
		},
		"an objection that names nothing": {
			provider: provider{schema: attrs("a:c b:c c:c"), validate: exactlyOne("not like that", "a", "b")},
			state:    obj{"a": "1", "b": "1", "c": "3"}, want: obj{"a": "1", "c": "3"}, maxCalls: 6,
		},
		"what is refused only for a new object": {
			provider: provider{schema: attrs("id:c iops:c size:c"), refuseNew: without("iops", "'iops' must not be set")},
			state:    obj{"iops": "100", "size": "8"}, want: obj{"size": "8"}, summary: "uncertain [iops]", maxCalls: 8,
		},
		"a set whose required parts are all alike": {
			provider: provider{schema: attrs("id:c", blocks("rule", tf.KindSet, rule)), defaults: obj{"protocol": "tcp"}},
			state:    obj{"rule": tf.List{obj{"port": "1", "protocol": "tcp"}, obj{"port": "1", "protocol": "udp"}}},
			want:     obj{"rule": tf.List{obj{"port": "1"}, obj{"port": "1", "protocol": "udp"}}}, maxCalls: 8,
		},
		"a block of defaults, or of a false": {
			provider: provider{schema: attrs("id:c", blocks("check", tf.KindList, attrs("path")), blocks("log", tf.KindList, attrs("on"))), defaults: obj{"path": "/"}},
			state:    obj{"check": tf.List{obj{"path": "/"}}, "log": tf.List{obj{"on": false}}},
			want:     obj{"check": tf.List{obj{"path": "/"}}, "log": tf.List{obj{"on": false}}}, maxCalls: 5,
		},
		"empty blocks, one of which has a meaning": {
			provider: provider{schema: attrs("id:c", blocks("allow", tf.KindList, attrs("header")), blocks("credit", tf.KindList, attrs("kind"))), ownBlock: "credit"},
			state:    obj{"allow": tf.List{obj{}}, "credit": tf.List{obj{}}}, want: obj{"allow": tf.List{obj{}}}, maxCalls: 9,
		},
		"the provider's own config": {
			provider: provider{schema: attrs("key"), generated: obj{"key": "k"}, validate: func(config obj) error {
				return map[bool]error{false: errors.New("not like that")}[config["key"] == "k"]
			}, stored: map[tf.Value]tf.Value{"k": "K"}},
			state: obj{"key": "K"}, want: obj{"key": "k"}, maxCalls: 9,
		},
		"a value that the provider does not take back": {
			provider: provider{
				schema: attrs("id:c url size"), stored: map[tf.Value]tf.Value{"https://a": "a"},
				validate: func(config obj) error {
					return map[bool]error{true: errors.New("url needs a scheme")}[config["url"] == "a"]
				},
			},
			known: Knowledge{Configured: Configured{"url": nil, "size": nil}, Written: map[string]string{"url": "https://a", "size": "edited"}},
			state: obj{"url": "a", "size": "xl"}, want: obj{"url": "https://a", "size": "xl"}, maxCalls: 20,
		},
		"a value that the state has only as a hash": {
			provider: provider{schema: attrs("id:c script"), stored: map[tf.Value]tf.Value{"run": "1f", "1f": "2e"}},
			known:    Knowledge{Configured: Configured{"script": nil}, Written: map[string]string{"script": "run"}},
			state:    obj{"script": "1f"}, want: obj{"script": "run"}, maxCalls: 12,
		},
		"files that have changed since the last apply": {
			provider: provider{schema: attrs("id:c size"), refuseNew: without("size", "sold out")},
			known:    Knowledge{Configured: Configured{"size": nil}, Written: map[string]string{"size": "s"}},
			state:    obj{"size": "xl"}, want: obj{"size": "xl"}, summary: "sold out", maxCalls: 20,
		},
		"an empty list that the server has filled": {
			provider: provider{schema: attrs("id:c group:c rule:c")},
			known: Knowledge{
				Rule:       mapping.ImportRule{InheritedFrom: map[string]string{"group": "demo_net"}},
				Neighbours: neighbour("demo_net", map[string]any{"default_group": "g1"}),
				Configured: Configured{"group": nil, "rule": nil}, Emptied: []string{"group", "rule"},
			},
			state: obj{"group": "g1", "rule": "r"}, want: obj{"rule": "r"}, maxCalls: 3,
		},
		"a string that is preferred as the files give it": {
			provider: provider{schema: attrs("id:c name note"), stored: map[tf.Value]tf.Value{"a.": "a"}},
			known:    Knowledge{Configured: Configured{"name": nil}, Written: map[string]string{"name": "a."}, Preferred: []string{"name"}},
			state:    obj{"name": "a"}, want: obj{"name": "a."}, maxCalls: 6,
		},
		"a preferred string that would change the object": {
			provider: provider{schema: attrs("id:c name")},
			known:    Knowledge{Configured: Configured{"name": nil}, Written: map[string]string{"name": "b"}, Preferred: []string{"name"}},
			state:    obj{"name": "a"}, want: obj{"name": "a"}, maxCalls: 12,
		},
		"a write-only value that the files tell": {
			provider: provider{schema: attrs("pass pass_wo:w size"), validate: exactlyOne("pass or pass_wo", "pass", "pass_wo")},
			known:    Knowledge{Configured: Configured{"pass_wo": nil, "size": nil}, Written: map[string]string{"pass_wo": "p"}},
			state:    obj{"size": "xl"}, want: obj{"size": "xl", "pass_wo": "p"}, maxCalls: 3,
		},
		"a value that the state lacks": {
			provider: provider{schema: attrs("pass pass_wo:w size"), validate: exactlyOne("pass or pass_wo", "pass", "pass_wo")},
			state:    obj{"size": "xl"}, want: obj{"size": "xl"}, summary: "missing [[pass_wo]]", maxCalls: 7,
		},
		"a default that an old state lacks": {
			provider: provider{schema: attrs("force size"), defaults: obj{"force": "no"}},
			state:    obj{"size": "xl"}, want: obj{"size": "xl"}, summary: "changed [[force]]", maxCalls: 3,
		},
		"a default that the provider does not read": {
			provider: provider{schema: attrs("force size"), defaults: obj{"force": "no"}}, justRead: true,
			state: obj{"size": "xl"}, want: obj{"size": "xl"}, summary: "assumed [[force]]", maxCalls: 6,
		},
		"a required list that the files leave empty": {
			provider: provider{schema: attrs("id:c users:r")},
			known:    Knowledge{Configured: Configured{"users": nil}, Emptied: []string{"users"}},
			state:    obj{}, want: obj{"users": tf.List{}}, maxCalls: 3,
		},
		"a deprecated list that the files leave empty": {
			provider: provider{schema: attrs("id:c grants:cd"), warn: without("grants", "grants is deprecated")},
			known:    Knowledge{Configured: Configured{"grants": nil}, Emptied: []string{"grants"}},
			state:    obj{"grants": tf.List{}}, want: obj{"grants": tf.List{}}, maxCalls: 3,
		},
		"a block that the files leave empty": {
			provider: provider{schema: attrs("id:c", blocks("policy", tf.KindList, attrs("name"))), ownBlock: "policy"},
			known:    Knowledge{Configured: Configured{"policy": {}}},
			state:    obj{"policy": tf.List{obj{}}}, want: obj{"policy": tf.List{obj{}}}, maxCalls: 3,
		},
		"a switch that only the importer has turned on": {
			provider: provider{schema: attrs("id:c skip_copy public"), defaults: obj{"skip_copy": false}}, justRead: true,
			known: Knowledge{Rule: mapping.ImportRule{Unread: []string{"skip_copy"}}},
			state: obj{"skip_copy": true, "public": true}, want: obj{"public": true}, maxCalls: 5,
		},
		"such a switch that a user has turned on": {
			provider: provider{schema: attrs("id:c skip_copy"), defaults: obj{"skip_copy": false}},
			known:    Knowledge{Rule: mapping.ImportRule{Unread: []string{"skip_copy"}}},
			state:    obj{"skip_copy": true}, want: obj{"skip_copy": true}, maxCalls: 5,
		},
		"bytes that the provider has read as text": {
			provider: provider{schema: attrs("id:c script")}, justRead: true,
			state: obj{"script": "\x1f\ufffd"}, want: obj{"script": "\x1f\ufffd"}, summary: "missing [[script]]", maxCalls: 5,
		},
		"a provider that accepts nothing": {
			provider: provider{schema: attrs("size zone:c"), validate: func(obj) error { return errors.New("no") }},
			state:    obj{"size": "xl", "zone": "z"}, want: obj{"size": "xl", "zone": "z"}, summary: "no", maxCalls: 3,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.find(t, c.state, Problem{Knowledge: c.known, JustRead: c.justRead})
			if diff := cmp.Diff(ordered(c.schema, c.want), ordered(c.schema, got.Config)); diff != "" {
				t.Errorf("config (-want +got):\n%s", diff)
			}
			if summary(got) != c.summary {
				t.Errorf("the result tells %q, want %q", summary(got), c.summary)
			}
			if c.calls > c.maxCalls {
				t.Errorf("%d calls, want at most %d", c.calls, c.maxCalls)
			}
		})
	}
}

func TestBlankThatOnlyPassesValidation(t *testing.T) {
	p := provider{
		schema: attrs("id:c file image note"), defaults: obj{"note": "managed"},
		validate: exactlyOne("one of file and image must be set", "file", "image"),
	}
	got := p.find(t, obj{"image": "", "note": ""}, Problem{})
	if fmt.Sprint(got.Blank) != "[[image]]" || got.Config["note"] != "" {
		t.Errorf("got the blanks %v in %v, want image and not note", got.Blank, got.Config)
	}
}

func TestDefaultsAreLearnedOnce(t *testing.T) {
	p := provider{schema: attrs("id:c tier"), defaults: obj{"tier": "basic"}}
	shared := Problem{Defaults: &Defaults{}}
	p.find(t, obj{"tier": "gold"}, shared)
	p.calls = 0
	if got := p.find(t, obj{"tier": "silver"}, shared); p.calls != 3 || got.Config["tier"] != "silver" {
		t.Errorf("%d calls gave %v", p.calls, got.Config)
	}
	p.defaults["tier"] = "free" // What was learned does not hold for this object.
	if got := p.find(t, obj{"tier": "basic"}, shared); got.Config["tier"] != "basic" {
		t.Errorf("got %v, which leaves out a value that is not the default", got.Config)
	}
}

func TestCompareFindsWhatOtherInputsLose(t *testing.T) {
	p := provider{schema: attrs("id:c range:c size tier"), defaults: obj{"size": "s"}}
	found := p.find(t, obj{"range": "10/8", "size": "xl", "tier": "gold"}, Problem{})
	config := obj{"tier": tf.Unknown{}}
	plan, _ := p.plan(lifecycle.Instance{}, config)
	got := summary(Result{Deviations: found.Compare(config, plan.Planned.Value)})
	if want := "differs [size]; uncertain [range]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLargeSetTakesFewCalls(t *testing.T) {
	var rules tf.List
	for i := range 400 {
		rules = append(rules, obj{"port": fmt.Sprint(i), "protocol": "tcp", "note": fmt.Sprint("n", i)})
	}
	p := provider{schema: attrs("id:c", blocks("rule", tf.KindSet, attrs("port:r protocol note"))), defaults: obj{"protocol": "tcp"}}
	got := p.find(t, obj{"rule": rules}, Problem{})
	if text, _ := json.Marshal(got.Config); strings.Contains(string(text), "tcp") || got.Changed != nil || p.calls > 12 {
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
	if got := p.find(t, state, Problem{}); got.Objection == nil || p.calls > maxTrials+1 {
		t.Errorf("%d calls ended with the objection %v", p.calls, got.Objection)
	}
}
