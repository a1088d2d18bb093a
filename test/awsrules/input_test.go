//go:build live

package awsrules

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func (p *plugin) testDefaults(t *testing.T) {
	for _, row := range p.table(t, "### Defaults") {
		var value, other any = codes(row[0])[0], "Managed by Terraform"
		if value == "false" {
			value, other = false, true
		}
		// A place is "`description` of `a`, `b`★" or "`c.comment`". The star says that another value replaces.
		for place := range strings.SplitSeq(row[1], ";") {
			attribute, resources, isList := strings.Cut(place, " of ")
			if !isList {
				resources = place
			}
			for item := range strings.SplitSeq(resources, ",") {
				path := strings.Split(codes(item)[0], ".")
				if isList {
					path = append(path, codes(attribute)[0])
				}
				if len(path) == 3 {
					p.testNestedDefault(t, path, value)
				} else {
					p.testDefault(t, path[0], mapping.Camel(path[1]), value, other, strings.Contains(item, "★"))
				}
			}
		}
	}
}

func (p *plugin) testDefault(t *testing.T, resource, name string, value, other any, replaces bool) {
	inputs := p.requiredInputs(p.tokens[resource])
	filled := p.check(t, goal{resource: resource, inputs: inputs}).inputs
	if filled[name] != value || !isListed(filled, name) {
		t.Errorf("%s: %s is %v and the list is %v, want %v in both", resource, name, filled[name], filled["__defaults"], value)
		return
	}

	kind := map[bool]string{true: "replace", false: "update"}[replaces]
	for _, c := range []struct {
		what      string
		old, list any
		want      string
	}{
		{"the default", value, []any{name}, ""},
		{"an older default", other, []any{name}, ""},
		{"an imported value", other, nil, ""},
		{"a value that the program has dropped", other, []any{}, kind},
	} {
		oldInputs := with(filled, prop.Map{name: c.old, "__defaults": c.list})
		diff := p.diff(t, goal{resource: resource, inputs: inputs, oldInputs: oldInputs, oldOutputs: with(oldInputs, prop.Map{"id": "old"})})
		if got := changeOf(diff, name); got != c.want {
			t.Errorf("%s: from %s, the change of %s is %q, want %q", resource, c.what, name, got, c.want)
		}
	}
}

// testNestedDefault takes a resource, a list of blocks and an attribute.
func (p *plugin) testNestedDefault(t *testing.T, path []string, value any) {
	list, name := nameIn(t, p.schema.Resources[p.tokens[path[0]]].InputProperties, path[1]), mapping.Camel(path[2])
	inputs := p.check(t, goal{resource: path[0], inputs: prop.Map{list: []any{prop.Map{}}}}).inputs
	if item := prop.As[prop.Map](prop.Item(inputs[list], 0)); item[name] != value || !isListed(item, name) {
		t.Errorf("%s: an empty item becomes %v, want the default %v", path, item, value)
	}
}

func (p *plugin) testAssets(t *testing.T) {
	text, err := asset.FromText("text")
	noError(t, err)
	packed, err := archive.FromAssets(map[string]any{"index.js": text})
	noError(t, err)
	file, zip := prop.Asset(text.Serialize()), prop.Asset(packed.Serialize())
	required := map[string]string{
		"lambda_function":      `role: "arn:aws:iam::123456789012:role/a", handler: index.run, runtime: nodejs22.x`,
		"lambda_layer_version": `layerName: a`,
		"s3_object":            `bucket: a`,
		"s3_bucket_object":     `bucket: a`,
	}

	for _, row := range p.table(t, "### Assets and archives") {
		name := codes(row[1])[0]
		for _, resource := range codes(row[0])[1:] {
			given := func(v any) goal {
				return goal{resource: resource, inputs: with(values(t, required[resource]), prop.Map{name: v})}
			}
			accepted := []any{zip, file, "a/path"}
			if strings.Contains(row[2], "an asset is an error") {
				accepted = []any{zip, "a/path"}
				if refused := p.check(t, given(file)).refusals; !strings.Contains(refused, "must be an archive") {
					t.Errorf("%s: an asset gives %q", resource, refused)
				}
			}
			for _, v := range accepted {
				stored, planned := p.check(t, given(v)).inputs, p.preview(t, given(v))
				if !prop.Equal(stored[name], v) || !prop.Equal(planned[name], v) || stored["sourceCodeHash"] != nil {
					t.Errorf("%s: %v is stored as %v and planned as %v", resource, v, stored[name], planned[name])
				}
			}
		}
	}
}

func (p *plugin) testPolicies(t *testing.T) {
	for _, row := range p.table(t, "### An object in place of JSON text") {
		name := mapping.Camel(codes(row[0])[0])
		for _, resource := range codes(row[1]) {
			for given, text := range map[string]string{
				`{Version: "1", Statement: [{Sid: "<&>"}]}`: `'{"Statement":[{"Sid":"\u003c\u0026\u003e"}],"Version":"1"}'`,
				`{Statement: [{Sid: "?"}]}`:                 `"?"`,
				`{Id: {secret: hidden}}`:                    `{secret: '{"Id":"hidden"}'}`,
				`'{ "Id": 1 }'`:                             `'{ "Id": 1 }'`,
			} {
				got := p.check(t, goal{resource: resource, inputs: values(t, name+": "+given)})
				if resource != "BucketV2" {
					want(t, resource, got.inputs, name+": "+text)
				} else if given[0] == '{' && !strings.Contains(got.refusals, "must be a string") {
					t.Errorf("BucketV2 takes an object, which the rules say that it does not: %v", got.inputs)
				}
			}
		}
	}
}

// testInputs holds the rows of sections 1, 6, 10 and 11 that are prose.
func (p *plugin) testInputs(t *testing.T) {
	const role = `role: "arn:aws:iam::123456789012:role/a"`
	for _, c := range []struct{ resource, inputs, oldOutputs, want, refusal string }{
		{resource: "vpc", inputs: `cidrBlock: null, tags: {a: null, b: 1}`, want: `cidrBlock: null, tags: {b: 1}`},
		{resource: "instance", inputs: `ami: a, instanceType: b, securityGroups: one`, want: `securityGroups: [one]`},
		{resource: "sqs_queue", inputs: `delaySeconds: "5"`},
		{resource: "db_instance", inputs: `instanceClass: a, name: shop`, want: `dbName: shop, name: null`},
		{resource: "db_instance", inputs: `instanceClass: a, name: shop, dbName: store`, refusal: "both are set"},
		{
			resource: "iam_role", inputs: `assumeRolePolicy: "{}", inlinePolicies: [{name: a, policy: ""}, {name: b}]`,
			want: `inlinePolicies: [{name: b, __defaults: []}]`,
		},
		{
			resource: "db_parameter_group",
			inputs: `family: f, parameters: [{name: a, value: "1", applyMethod: immediate},
				{name: b, value: "2", applyMethod: immediate}]`,
			oldOutputs: `id: old, parameters: [{name: b, value: "1", applyMethod: pending-reboot},
				{name: a, value: "1", applyMethod: pending-reboot}]`,
			want: `parameters: [{name: a, value: "1", applyMethod: pending-reboot, __defaults: []},
				{name: b, value: "2", applyMethod: immediate, __defaults: []}]`,
		},
		{resource: "lambda_function", inputs: role + `, handler: a, runtime: nodejs22.x`},
		{resource: "lambda_function", inputs: role + `, code: a, imageUri: b`, refusal: "only one of"},
		{
			resource: "controltower_landing_zone", inputs: `version: "3", manifestJson: '{"retentionDays": "60"}'`,
			want: `manifestJson: '{"retentionDays": 60}'`,
		},
		{
			resource: "key_pair", inputs: `publicKey: "ssh-rsa AAAAB me@host\n"`,
			oldOutputs: `id: old, publicKey: ssh-rsa AAAAB`, want: `publicKey: ssh-rsa AAAAB`,
		},
		{
			resource: "key_pair", inputs: `publicKey: ssh-rsa AAAAC me@host`,
			oldOutputs: `id: old, publicKey: ssh-rsa AAAAB me@host`, want: `publicKey: ssh-rsa AAAAC me@host`,
		},
		{
			resource: "sqs_queue_redrive_policy", inputs: `queueUrl: a, redrivePolicy: '{"b": 1, "a": 2}'`,
			oldOutputs: `id: old, redrivePolicy: '{"a":2,"b":1}'`, want: `redrivePolicy: '{"a":2,"b":1}'`,
		},
		{
			resource: "sqs_queue_redrive_policy", inputs: `queueUrl: a, redrivePolicy: '{"a":3}'`,
			oldOutputs: `id: old, redrivePolicy: '{"a":2}'`, want: `redrivePolicy: '{"a":3}'`,
		},
	} {
		got := p.check(t, goal{resource: c.resource, inputs: values(t, c.inputs), oldOutputs: values(t, c.oldOutputs)})
		if !strings.Contains(got.refusals, c.refusal) || c.refusal == "" && got.refusals != "" {
			t.Errorf("%s with %s: the refusals are %q, want %q", c.resource, c.inputs, got.refusals, c.refusal)
		}
		want(t, c.resource, got.inputs, c.want)
	}

	cluster := `roleArn: "arn:aws:iam::123456789012:role/a", vpcConfig: {subnetIds: [a]}, defaultAddonsToRemoves: [coredns]`
	planned := p.preview(t, goal{resource: "eks_cluster", inputs: values(t, cluster)})
	want(t, "eks_cluster", planned, `defaultAddonsToRemoves: [coredns]`)
}

// testWarnings is the deprecations that sections 10 and 11 take away, and some warnings that must stay.
func (p *plugin) testWarnings(t *testing.T) {
	for _, c := range []struct{ resource, inputs, want string }{
		{"iam_role", `assumeRolePolicy: "{}", inlinePolicies: [{policy: "{}"}], managedPolicyArns: ["arn:aws:iam::aws:policy/a"]`, ""},
		{"s3_bucket_object", `bucket: a, key: b`, ""},
		{"s3_bucket", `acl: private`, "deprecated"},
		{"db_instance", `instanceClass: a, name: shop`, "dbName"},
	} {
		got := p.check(t, goal{resource: c.resource, inputs: values(t, c.inputs)})
		warnings := got.refusals
		for _, d := range p.Output().Diagnostics {
			if d.URN == got.urn {
				warnings += d.Message
			}
		}
		if !strings.Contains(warnings, c.want) || c.want == "" && warnings != "" {
			t.Errorf("%s: the warnings are %q, want %q", c.resource, warnings, c.want)
		}
	}
}
