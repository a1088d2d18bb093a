//go:build live

package awsrules

import (
	"encoding/json"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// dotNetNames returns section 12 by path, such as "iam_policy.policy".
func (p *plugin) dotNetNames(t *testing.T) map[string]string {
	names := map[string]string{}
	for _, row := range p.table(t, "## 12.") {
		given, spans := codes(row[0]), codes(row[1])
		switch {
		case row[0] == "Others": // Paths and names take turns.
			for i := 0; i < len(spans); i += 2 {
				names[spans[i]] = spans[i+1]
			}
		case strings.Contains(row[1], " of "): // "`a` of `b` and `c`; of `d`" has a name for each part.
			for i, part := range strings.Split(row[1], ";") {
				_, resources, _ := strings.Cut(part, " of ")
				for _, resource := range codes(resources) {
					names[resource+"."+spans[0]] = given[i]
				}
			}
		default:
			for _, path := range spans {
				names[path] = given[0]
				if strings.HasPrefix(row[0], "Its own name and") {
					own := mapping.Camel(strings.Split(path, ".")[1])
					names[path] = strings.ToUpper(own[:1]) + own[1:] + given[0]
				}
			}
		}
	}
	return names
}

// testDotNetNames also has the plugin check its whole mapping against the provider, which it does for its schema.
func (p *plugin) testDotNetNames(t *testing.T) {
	text, err := p.Schema(t.Context())
	noError(t, err)
	var served packageSchema
	noError(t, json.Unmarshal([]byte(text), &served))

	for dotted, name := range p.dotNetNames(t) {
		path := strings.Split(dotted, ".")
		if path[0] == "msk_replicator" && p.schema.Resources[p.tokens[path[0]]].Properties["logDelivery"] == (property{}) {
			continue // The rules were read from a later release than the schema.
		}
		holder := served.Resources[p.tokens[path[0]]]
		var found property
		for _, attribute := range path[1:] {
			found = holder.Properties[nameIn(t, holder.Properties, attribute)]
			holder, _ = served.typeOf(found)
		}
		if found.Language.CSharp.Name != name {
			t.Errorf("%s is %q in .NET, want %q", dotted, found.Language.CSharp.Name, name)
		}
	}
}

// testFeatures tries what Trestle adds to the official package, as far as that goes without AWS.
func (p *plugin) testFeatures(t *testing.T) {
	secret := p.check(t, goal{resource: "ssm_parameter", inputs: values(t, `type: SecureString, valueWo: unseen, valueWoVersion: 1`)})
	if stored, _ := json.Marshal(prop.Plain(secret.inputs)); secret.refusals != "" || strings.Contains(string(stored), "unseen") {
		t.Errorf("a write-only value is stored as %s; %s", stored, secret.refusals)
	}

	// An authentication token for EKS is a signed URL, which takes no call to AWS.
	const openToken = "aws:eks/openClusterAuth:openClusterAuth"
	opened, err := p.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: openToken, Args: prop.Encode(prop.Map{"name": "a"})})
	noError(t, err)
	result, err := prop.Decode(opened.GetReturn())
	noError(t, err)
	if !prop.HasSecret(result["token"]) || !strings.HasPrefix(prop.As[string](result["token"]), "k8s-aws-v1.") {
		t.Errorf("the ephemeral resource gives %v; %s", result, refusals(opened.GetFailures()))
	}

	const action = "aws:lambda/invokeAction:InvokeAction"
	reply, err := p.Check(t.Context(), &pulumirpc.CheckRequest{
		Urn: enginetest.URN(action, "a"), Type: action, Name: "a", News: prop.Encode(values(t, `functionName: a, payload: "{}"`)),
	})
	noError(t, err)
	if refused := refusals(reply.GetFailures()); refused != "" {
		t.Errorf("the action is refused: %s", refused)
	}

	rules := func(port string) prop.Map {
		rule := `{protocol: tcp, cidrBlocks: [10.0.0.0/8], fromPort: `
		return values(t, `name: a, ingress: [`+rule+`22, toPort: 22}, `+rule+`80, toPort: `+port+`}]`)
	}
	old := p.check(t, goal{resource: "security_group", inputs: rules("80")}).inputs
	planned := p.preview(t, goal{resource: "security_group", inputs: rules("80")})
	state := with(old, prop.Map{"id": "old", "ingress": planned["ingress"], "revokeRulesOnDelete": false})
	diff := p.diff(t, goal{resource: "security_group", inputs: rules("81"), oldInputs: old, oldOutputs: state}).GetDetailedDiff()
	if len(diff) != 1 || diff["ingress[1].toPort"] == nil {
		t.Errorf("the change of one port previews as %v", diff)
	}
}
