package mapped

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/framework"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/linked"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/sdkv2"
)

const (
	cart = "shop:index/cart:Cart"
	line = "shop:index/orderLine:OrderLine"
)

// world is a stack with one resource, and a package over one of the two shops.
type world struct {
	*testing.T
	provider trestle.Provider
	config   string
	stack    enginetest.Single
	heard    sync.Map // what shop was last given: "config", the "inputs" and "meta" of an apply, and the "state" of a read
}

func onBothSDKs(t *testing.T, name string, test func(*world)) {
	for sdk, upstream := range map[string]trestle.Upstream{"SDKv2": sdkv2.Provider(SDKv2), "Framework": framework.Provider(Framework)} {
		t.Run(strings.TrimPrefix(name+"/"+sdk, "/"), func(t *testing.T) {
			for _, variable := range []string{"TMPDIR", "TMP"} { // Assets are written there.
				t.Setenv(variable, t.TempDir())
			}
			w := &world{T: t}
			w.provider.Upstream = []trestle.Upstream{func() linked.Part {
				part := upstream()
				part.Server = listener{part.Server, w}
				return part
			}}
			w.use("")
			test(w)
		})
	}
}

func (w *world) use(mapping string) {
	w.provider.Mapping = []byte("name: shop\nversion: 2.0.0\n" + mapping)
}

func cartFields(rules string) string { return "resources: {shop_cart: {fields: {" + rules + "}}}\n" }

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// current returns the stack, with the provider and its config as they now are.
func (w *world) current() *enginetest.Single {
	w.stack.Plugin, w.stack.Config = enginetest.Compiled("shop", w.provider), w.values(w.config)
	w.stack.Plugin.Version = "2.0.0"
	return &w.stack
}

func (w *world) goal(token, inputs string) enginetest.Resource {
	return enginetest.Resource{Type: cmp.Or(token, cart), Name: "My_Cart", Inputs: w.values(inputs)}
}

func (w *world) tryUp(goal enginetest.Resource) (step enginetest.Outcome, err error) {
	w.Helper()
	if step, err = w.current().Preview(w.Context(), goal); err != nil {
		return step, err
	}
	return w.stack.Up(w.Context(), goal)
}

// up deploys, and sees that neither a refresh nor a preview then finds anything to change.
func (w *world) up(goal enginetest.Resource) enginetest.Outcome {
	w.Helper()
	step, err := w.tryUp(goal)
	w.must(err)
	unchanged := func(what string, step enginetest.Outcome, err error) {
		w.Helper()
		if w.must(err); step.Op != enginetest.Same {
			w.Fatalf("%s: %s %v, want no change", what, step.Op, step.Changes)
		}
	}
	deployed := w.stack
	refresh, err := w.stack.Refresh(w.Context())
	unchanged("refresh", refresh, err)
	if before, after := deployed.State, w.stack.State; after.ID != before.ID || !prop.Equal(after.Inputs, before.Inputs) {
		w.Errorf("a refresh made %q %v of %q %v", after.ID, after.Inputs, before.ID, before.Inputs)
	}
	for _, stack := range []enginetest.Single{deployed, w.stack} {
		preview, err := stack.Preview(w.Context(), goal)
		unchanged("preview", preview, err)
	}
	return step
}

// schema returns the package schema, which Pulumi must take without a warning.
func (w *world) schema() (tree any) {
	w.Helper()
	text, err := w.current().Plugin.Schema(w.Context())
	w.must(err)
	var spec schema.PackageSpec
	w.must(cmp.Or(json.Unmarshal([]byte(text), &spec), json.Unmarshal([]byte(text), &tree)))
	_, diags, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	w.must(err)
	if len(diags) > 0 {
		w.Errorf("Pulumi objects to the schema: %v", diags)
	}
	return tree
}

// values reads YAML, in which {secret: X}, {asset: TEXT} and {archive: TEXT} are what they say.
func (w *world) values(text string) prop.Map {
	w.Helper()
	var tree any
	w.must(yaml.Unmarshal([]byte("{"+text+"}"), &tree))
	return prop.Transform(tree, func(v any) any {
		m, _ := v.(prop.Map)
		contents, err := asset.FromText(cmp.Or(prop.As[string](m["asset"]), prop.As[string](m["archive"])))
		w.must(err)
		switch n, isInt := v.(int); {
		case isInt:
			return float64(n)
		case len(m) != 1:
		case m["secret"] != nil:
			return prop.MakeSecret(m["secret"])
		case m["asset"] != nil:
			return prop.Asset(contents.Serialize())
		case m["archive"] != nil:
			packed, err := archive.FromAssets(map[string]any{"file.txt": contents})
			w.must(err)
			return prop.Asset(packed.Serialize())
		}
		return v
	}).(prop.Map)
}

// want checks that got has all that the YAML says. Null there stands for absent, and /text/ is a regular expression.
func (w *world) want(what string, got any, text string) {
	w.Helper()
	for _, problem := range mismatches(got, w.values(text), what) {
		w.Error(problem)
	}
}

func (w *world) wantHeard(what, text string) {
	w.Helper()
	got, _ := w.heard.Load(what)
	w.want("shop's "+what, got, text)
}

func mismatches(got, want any, at string) (problems []string) {
	matches := prop.Equal(got, want) && prop.HasSecret(got) == prop.HasSecret(want)
	switch want := want.(type) {
	case prop.Map:
		members, isKeyed := got.(prop.Map)
		for key, member := range want {
			problems = append(problems, mismatches(members[key], member, at+"."+key)...)
		}
		matches = isKeyed
	case []any:
		items, isArray := got.([]any)
		for i, item := range want {
			problems = append(problems, mismatches(prop.Item(items, i), item, at+"."+strconv.Itoa(i))...)
		}
		matches = isArray && len(items) == len(want)
	case float64:
		matches = matches || got == json.Number(strconv.FormatFloat(want, 'f', -1, 64))
	case string:
		if pattern, ok := strings.CutPrefix(want, "/"); ok {
			matches = got != nil && regexp.MustCompile("^(?s:"+strings.TrimSuffix(pattern, "/")+")$").MatchString(fmt.Sprint(got))
		}
	}
	if !matches {
		return []string{fmt.Sprintf("%s is %#v, want %#v", at, got, want)}
	}
	return problems
}

// listener notes what reaches the provider.
type listener struct {
	tfprotov6.ProviderServer
	world *world
}

func (l listener) note(ctx context.Context, what string, v *tfprotov6.DynamicValue, of func(*tfprotov6.GetProviderSchemaResponse) *tfprotov6.Schema) {
	schemas, _ := l.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	spelt, _ := json.Marshal(of(schemas).ValueType())
	t, err := tf.ParseType(spelt)
	var value tf.Value
	if err == nil && v != nil {
		value, err = tf.Decode(t, v.MsgPack)
	}
	if l.world.heard.Store(what, plainTree(value)); err != nil {
		l.world.Errorf("shop cannot read its %s: %v", what, err)
	}
}

// plainTree copies a value into the slices and maps in which the cases write what they expect.
func plainTree(v tf.Value) any {
	switch v := v.(type) {
	case tf.List:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plainTree(item)
		}
		return items
	case tf.Object:
		entries := make(map[string]any, len(v))
		for key, item := range v {
			entries[key] = plainTree(item)
		}
		return entries
	}
	return v
}

func (l listener) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	l.note(ctx, "config", req.Config, func(s *tfprotov6.GetProviderSchemaResponse) *tfprotov6.Schema { return s.Provider })
	return l.ProviderServer.ConfigureProvider(ctx, req)
}

func (l listener) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	l.note(ctx, "inputs", req.Config, func(s *tfprotov6.GetProviderSchemaResponse) *tfprotov6.Schema { return s.ResourceSchemas[req.TypeName] })
	l.note(ctx, "meta", req.ProviderMeta, func(s *tfprotov6.GetProviderSchemaResponse) *tfprotov6.Schema { return s.ProviderMeta })
	return l.ProviderServer.ApplyResourceChange(ctx, req)
}

func (l listener) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	l.note(ctx, "state", req.CurrentState, func(s *tfprotov6.GetProviderSchemaResponse) *tfprotov6.Schema { return s.ResourceSchemas[req.TypeName] })
	return l.ProviderServer.ReadResource(ctx, req)
}
