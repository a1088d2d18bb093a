//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/test/stack"
)

// officialInputs is what the official plugin would store for testdata/aws/layout.js, going by its sources.
// It could not be run here. An ID stands for a remote id, and # for the random part of a name.
const officialInputs = `
default_7_31_0: # A provider's settings are all text, and two of them are there by default.
  region: sa-east-1
  defaultTags: '{"tags":{"team":"shop"}}'
  endpoints: '[{"sts":"MOTO"}]'
  s3UsePathStyle: "true"
  skipCredentialsValidation: "true"
  skipMetadataApiCheck: "true"
  skipRegionValidation: "true"
  skipRequestingAccountId: "true"
  version: 7.31.0
vpc: # Upstream's defaults are stored too, unless they are false, 0 or "".
  __defaults: [enableDnsSupport, instanceTenancy]
  cidrBlock: 10.4.0.0/16
  enableDnsSupport: true
  instanceTenancy: default
  region: sa-east-1
  tags: {own: tag}
  tagsAll: {own: tag, team: shop}
group: # The SDK itself fills in the description.
  __defaults: [name]
  description: Managed by Pulumi
  egress: [{__defaults: [], cidrBlocks: [10.4.0.0/16], fromPort: 443, protocol: tcp, toPort: 443}]
  name: group-#
  region: sa-east-1
  tagsAll: {team: shop}
  vpcId: ID
rule: # A Plugin Framework resource has neither __defaults nor tagsAll.
  ipProtocol: "-1"
  cidrIpv4: 10.4.1.0/24
  region: sa-east-1
  securityGroupId: ID
role: # IAM has no regions, and a policy is stored as text with sorted keys.
  __defaults: [maxSessionDuration, name, path]
  assumeRolePolicy: >-
    {"Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"}}],"Version":"2012-10-17"}
  maxSessionDuration: 3600
  name: role-#
  path: /
  tagsAll: {team: shop}
exclusive:
  policyNames: []
  roleName: role-#
Files:
  __defaults: [bucket]
  bucket: files-#
  region: sa-east-1
  tagsAll: {team: shop}
note.txt: # A resource is stored as its id, and an asset as itself.
  __defaults: [key]
  bucket: files-#
  key: note.txt
  region: sa-east-1
  source:
    4dabf18193072939515e22adb298388d: c44067f5952c0a294b673a41bacd8c17
    hash: HASH
    text: a note
  tagsAll: {team: shop}
`

// leftOut lists the two ways in which Trestle stores less, both of which docs/aws.md gives. The protocol does not tell
// upstream's own defaults, so they are not stored. A name that has no random part is stored, but not in __defaults.
var leftOut = map[string]struct{ unstored, unlisted []string }{
	"vpc":      {unstored: []string{"enableDnsSupport", "instanceTenancy"}},
	"role":     {unstored: []string{"maxSessionDuration", "path"}},
	"note.txt": {unlisted: []string{"key"}},
}

// wantedInputs returns officialInputs less leftOut, by the resource's name.
func wantedInputs(t *testing.T) (wanted map[string]map[string]any) {
	t.Helper()
	noError(t, yaml.Unmarshal([]byte(officialInputs), &wanted))
	for name, left := range leftOut {
		inputs := wanted[name]
		for _, key := range left.unstored {
			delete(inputs, key)
		}
		inputs["__defaults"] = slices.DeleteFunc(inputs["__defaults"].([]any), func(key any) bool {
			return slices.Contains(slices.Concat(left.unstored, left.unlisted), key.(string))
		})
	}
	return wanted
}

func testOfficialLayout(t *testing.T, cloud awsCloud) {
	s := cloud.newStack(t, "sa-east-1")
	s.Pulumi("config", "set", "--path", "aws:defaultTags.tags.team", "shop")
	runAWSProgram(t, s, "layout", "first", "up")
	wantOfficialLayout(t, cloud, s.Decrypted())
	s.Refresh()
	wantOfficialLayout(t, cloud, s.Decrypted())
	s.Destroy()
}

func wantOfficialLayout(t *testing.T, cloud awsCloud, state stack.State) {
	t.Helper()
	for name, inputs := range wantedInputs(t) {
		stored := state.Named(name).Inputs
		delete(stored, "__internal") // The engine's own.
		text := strings.ReplaceAll(string(jsonOf(stored)), cloud.moto.URL, "MOTO")
		text = regexp.MustCompile(`\b[0-9a-f]{64}\b`).ReplaceAllString(text, "HASH")
		text = regexp.MustCompile(`\b(vpc|sg)-[0-9a-f]{8,}\b`).ReplaceAllString(text, "ID")
		text = regexp.MustCompile(`-[0-9a-f]{7}\b`).ReplaceAllString(text, "-#")
		var got map[string]any
		noError(t, yaml.Unmarshal([]byte(text), &got))
		wantEqual(t, name+"'s stored inputs", got, inputs)
	}

	vpc, rule, note := state.Named("vpc"), state.Named("rule"), state.Named("note.txt")
	wantEqual(t, "the VPC's id among its outputs", vpc.Outputs["id"], vpc.ID)
	wantEqual(t, "the VPC's own tags", vpc.Outputs["tags"], map[string]any{"own": "tag"})
	wantEqual(t, "all the VPC's tags", vpc.Outputs["tagsAll"], map[string]any{"own": "tag", "team": "shop"})
	wantEqual(t, "all the rule's tags", rule.Outputs["tagsAll"], map[string]any{"team": "shop"})
	wantEqual(t, "the rule's region", rule.Outputs["region"], "sa-east-1")
	wantEqual(t, "the id of a resource that has none upstream", state.Named("exclusive").ID, state.Named("role").ID)
	wantEqual(t, "the asset among the outputs", note.Outputs["source"], note.Inputs["source"])

	// For SDKv2, __meta is the provider's own private state as text: the timeouts under a fixed key, and the version.
	var meta map[string]any
	noError(t, json.Unmarshal([]byte(fmt.Sprint(state.Named("group").Outputs.Get("__meta"))), &meta))
	wantEqual(t, "the group's __meta", meta, map[string]any{
		"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0": map[string]any{"create": 600e9, "delete": 900e9},
		"schema_version":                       "1",
	})
}
