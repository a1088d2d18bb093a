//go:build live

package awsrules

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/stack"
)

const region = "eu-west-1"

func TestAWSRules(t *testing.T) {
	p := start(t)
	// The config comes first, since it configures the provider for the rest.
	if !t.Run("config", p.testConfig) {
		t.FailNow()
	}
	t.Run("every resource", p.testEveryResource)
	t.Run("region and tags", p.testRegionAndTags)
	t.Run("names", p.testNames)
	t.Run("naming configuration", p.testNamingConfiguration)
	t.Run("order", p.testOrder)
	t.Run("defaults", p.testDefaults)
	t.Run("assets", p.testAssets)
	t.Run("policies", p.testPolicies)
	t.Run("inputs", p.testInputs)
	t.Run("ids", p.testIDs)
	t.Run("state", p.testState)
	t.Run("warnings", p.testWarnings)
	t.Run("features", p.testFeatures)
	t.Run("names in .NET", p.testDotNetNames)
}

// plugin is the one process that all the rules are tried on.
type plugin struct {
	*enginetest.Client
	official
	serial atomic.Int64
}

func start(t *testing.T) *plugin {
	p := &plugin{official: readOfficial(t)}
	// A few plans ask AWS. A refusal ends them at once, where a closed port would be tried again and again.
	aws := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
	}))
	t.Cleanup(aws.Close)
	home := t.TempDir()
	env := append(stack.OfflineEnv(home), "PULUMI_HOME="+home, "AWS_ENDPOINT_URL="+aws.URL, "AWS_DEFAULT_REGION="+region)
	env = append(env, "TF_REATTACH_PROVIDERS="+stack.EchoReads(t, "hashicorp/aws", stack.Provider(t, "aws"), env))

	var err error
	p.Client, err = enginetest.Binary(stack.Binary(t, "pulumi-resource-aws"), env).Connect(t.Context())
	noError(t, err)
	t.Cleanup(func() { _ = p.Close() }) // The end of the test has stopped it already.
	return p
}

// values reads the inside of a YAML table, in which "?" is an unknown and {secret: X} a secret.
func values(t *testing.T, text string) prop.Map {
	t.Helper()
	var tree any
	noError(t, yaml.Unmarshal([]byte("{"+text+"}"), &tree))
	return prop.Transform(tree, func(v any) any {
		number, isInt := v.(int)
		members, _ := v.(prop.Map)
		switch {
		case isInt:
			return float64(number)
		case v == "?":
			return prop.Unknown{}
		case members["secret"] != nil:
			return prop.MakeSecret(members["secret"])
		}
		return v
	}).(prop.Map)
}

// want checks the top-level properties that the YAML names. Null there stands for absent.
func want(t *testing.T, what string, got prop.Map, text string) {
	t.Helper()
	for name, wanted := range values(t, text) {
		if !prop.Equal(got[name], wanted) || prop.HasSecret(got[name]) != prop.HasSecret(wanted) {
			t.Errorf("%s: %s is %#v, want %#v", what, name, got[name], wanted)
		}
	}
}

func with(base, more prop.Map) prop.Map {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}

func isListed(object prop.Map, name string) bool {
	return slices.Contains(prop.As[[]any](object["__defaults"]), any(name))
}

// goal is one resource of a program, with what the stack holds of it.
type goal struct {
	resource                      string // as the rules name it
	name                          string // by default, "app"
	inputs, oldInputs, oldOutputs prop.Map
	naming                        *pulumirpc.CheckRequest_AutonamingOptions
}

// identify gives each call a URN of its own, so that the plugin does not take it for the next step of another.
func (p *plugin) identify(t *testing.T, resource string) (urn, token string) {
	t.Helper()
	token = p.tokens[resource]
	if token == "" {
		t.Fatalf("the official package has no resource %s", resource)
	}
	return enginetest.URN(token, fmt.Sprint("r", p.serial.Add(1))), token
}

type checked struct {
	urn      string
	inputs   prop.Map
	refusals string
}

func (p *plugin) check(t *testing.T, g goal) checked {
	t.Helper()
	urn, token := p.identify(t, g.resource)
	reply, err := p.Check(t.Context(), &pulumirpc.CheckRequest{
		Urn: urn, Type: token, Name: cmp.Or(g.name, "app"), RandomSeed: make([]byte, 32), Autonaming: g.naming,
		News: prop.Encode(g.inputs), Olds: prop.Encode(g.oldInputs), OldOutputs: prop.Encode(g.oldOutputs),
	})
	if err != nil {
		return checked{urn: urn, refusals: err.Error()}
	}
	inputs, err := prop.Decode(reply.GetInputs())
	noError(t, err)
	return checked{urn: urn, inputs: inputs, refusals: refusals(reply.GetFailures())}
}

func refusals(failures []*pulumirpc.CheckFailure) string {
	var lines []string
	for _, failure := range failures {
		lines = append(lines, failure.GetProperty()+": "+failure.GetReason())
	}
	return strings.Join(lines, "\n")
}

// diff checks a goal's inputs and compares them with its old outputs.
func (p *plugin) diff(t *testing.T, g goal) *pulumirpc.DiffResponse {
	t.Helper()
	c := p.check(t, g)
	reply, err := p.Diff(t.Context(), &pulumirpc.DiffRequest{
		Urn: c.urn, Type: p.tokens[g.resource], Name: "app", Id: "old",
		Olds: prop.Encode(g.oldOutputs), OldInputs: prop.Encode(g.oldInputs), News: prop.Encode(c.inputs),
	})
	if err != nil {
		t.Errorf("%s: %v", g.resource, err)
	}
	return reply
}

// changeOf returns "replace", "update" or "" for what a diff says of a top-level property and its parts.
func changeOf(diff *pulumirpc.DiffResponse, name string) (change string) {
	for text, entry := range diff.GetDetailedDiff() {
		path, _ := prop.ParsePath(text)
		switch {
		case len(path) == 0 || path[0] != name:
		case strings.HasSuffix(entry.GetKind().String(), "REPLACE"):
			return "replace"
		default:
			change = "update"
		}
	}
	return change
}

// refresh returns the id and the outputs that the plugin stores for an object that is still as these outputs say.
func (p *plugin) refresh(t *testing.T, resource string, outputs prop.Map) (id string, refreshed prop.Map) {
	t.Helper()
	urn, token := p.identify(t, resource)
	reply, err := p.Read(t.Context(), &pulumirpc.ReadRequest{
		Urn: urn, Type: token, Name: "app", Id: "missing ID", Properties: prop.Encode(outputs),
	})
	if err != nil {
		t.Errorf("%s: %v", resource, err)
	}
	refreshed, err = prop.Decode(reply.GetProperties())
	noError(t, err)
	return reply.GetId(), refreshed
}

// preview returns the planned outputs of a new object, whose inputs must be valid.
func (p *plugin) preview(t *testing.T, g goal) prop.Map {
	t.Helper()
	c := p.check(t, g)
	if c.refusals != "" {
		t.Fatalf("%s: %s", g.resource, c.refusals)
	}
	reply, err := p.Create(t.Context(), &pulumirpc.CreateRequest{
		Urn: c.urn, Type: p.tokens[g.resource], Name: "app", Properties: prop.Encode(c.inputs), Preview: true,
	})
	noError(t, err)
	outputs, err := prop.Decode(reply.GetProperties())
	noError(t, err)
	return outputs
}
