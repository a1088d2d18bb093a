//go:build live

package awsrules

import (
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// testConfig is section 2. It leaves the provider configured, with default tags and ignored ones.
func (p *plugin) testConfig(t *testing.T) {
	urn := enginetest.URN("pulumi:providers:aws", "default")
	check := func(inputs string) (prop.Map, string) {
		reply, err := p.CheckConfig(t.Context(), &pulumirpc.CheckRequest{Urn: urn, News: prop.Encode(values(t, inputs))})
		noError(t, err)
		stored, err := prop.Decode(reply.GetInputs())
		noError(t, err)
		return stored, refusals(reply.GetFailures())
	}

	// Each of these has a key that is refused, which spares the provider seconds of validation.
	stored, refused := check(`assumeRole: {roleArn: a}`)
	if !strings.Contains(refused, "assumeRoles") {
		t.Errorf("the key of version 6 gives %q, which does not name the new one", refused)
	}
	want(t, "the defaults", stored, `region: `+region+`, skipCredentialsValidation: "false", skipRegionValidation: "true"`)
	stored, refused = check(`unheardOf: 1, region: us-west-2, skipRegionValidation: false, maxRetries: 3,
		assumeRoles: [{roleArn: a}], endpoints: '[{"s3":"b"}]', assumeRoleWithWebIdentity: {roleArn: c}`)
	if strings.Contains(refused, "\n") {
		t.Errorf("more is refused than the one unknown key: %s", refused)
	}
	want(t, "config as text", stored, `region: us-west-2, skipRegionValidation: "false", maxRetries: "3",
		assumeRoles: '[{"roleArn":"a"}]', endpoints: '[{"s3":"b"}]', assumeRoleWithWebIdentity: '{"roleArn":"c"}'`)

	stored, refused = check(`version: 7.31.0, accessKey: key-id, secretKey: key-text, token: key-token,
		skipCredentialsValidation: true, skipRequestingAccountId: true, skipMetadataApiCheck: true, maxRetries: 1,
		defaultTags: {tags: {team: red, stage: dev, "auto:by": me}}, ignoreTags: {keys: [owner], keyPrefixes: ["auto:"]}`)
	if refused != "" {
		t.Fatal(refused)
	}
	want(t, "stored config", stored, `version: 7.31.0, skipMetadataApiCheck: "true",
		accessKey: {secret: key-id}, secretKey: {secret: key-text}, token: {secret: key-token}`)

	moved := prop.Encode(with(stored, prop.Map{"region": "us-west-2"}))
	diff, err := p.DiffConfig(t.Context(), &pulumirpc.DiffRequest{Urn: urn, Olds: prop.Encode(stored), News: moved})
	noError(t, err)
	if change := changeOf(diff, "region"); change != "update" {
		t.Errorf("a new region is %q for the provider, want an update", change)
	}

	reply, err := p.Configure(t.Context(), &pulumirpc.ConfigureRequest{
		Args: prop.Encode(stored), AcceptSecrets: true, AcceptResources: true, SendsOldInputs: true,
	})
	noError(t, err)
	// The engine sends a resource's id in its place only to a plugin that takes no references.
	if reply.GetAcceptResources() || !reply.GetSupportsPreview() || !reply.GetSupportsAutonamingConfiguration() {
		t.Errorf("the plugin answers %v", reply)
	}
}

// testRegionAndTags is the values of section 3.
func (p *plugin) testRegionAndTags(t *testing.T) {
	for _, c := range []struct{ resource, inputs, want string }{
		{"vpc", `region: us-west-2`, `region: us-west-2`},
		{"vpc", `region: null`, `region: ` + region},
		{"vpc", `tags: {stage: prod, owner: me, "auto:x": y}`,
			`tagsAll: {team: red, stage: prod}, tags: {stage: prod, owner: me, "auto:x": y}, __defaults: []`},
		{"vpc", `tagsAll: {mine: a}`, `tagsAll: {team: red, stage: dev}, tags: null`},
		{"vpc", `tags: "?"`, `tagsAll: "?"`},
		{"vpc", `tags: {secret: {a: hidden}}`, `tagsAll: {secret: {a: hidden, team: red, stage: dev}}`},
		{"vpc", `tags: {a: {secret: hidden}}`, `tagsAll: {a: {secret: hidden}, team: red, stage: dev}`},
		{"BucketV2", `tags: {a: b}`, `tagsAll: null, region: null`},
	} {
		got := p.check(t, goal{resource: c.resource, inputs: values(t, c.inputs)})
		if got.refusals != "" {
			t.Errorf("%s: %s", c.inputs, got.refusals)
		}
		want(t, c.inputs, got.inputs, c.want)
	}

	planned := p.preview(t, goal{resource: "vpc", inputs: values(t, `cidrBlock: 10.0.0.0/16, tags: {a: b}`)})
	want(t, "the plan", planned, `region: `+region+`, tags: {a: b}, tagsAll: {a: b, team: red, stage: dev}`)

	old := values(t, `id: old, region: us-west-2, tagsAll: {team: blue, stage: dev}`)
	diff := p.diff(t, goal{resource: "vpc", oldOutputs: old})
	if changeOf(diff, "region") != "replace" || changeOf(diff, "tagsAll") != "update" {
		t.Errorf("another region and another default tag give %v", diff.GetDetailedDiff())
	}
}
