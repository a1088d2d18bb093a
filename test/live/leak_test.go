//go:build live

package live

import (
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// testShortSecretTag gives a parameter a secret tag of four characters, which the provider repeats in tagsAll.
func testShortSecretTag(t *testing.T, aws awsRegion) {
	const pin = "z_9@"
	s := aws.newStack(t, stack.Trestle, "aws_ssm_parameter")
	s.Program(`
resources:
  setting:
    type: aws:SsmParameter
    properties: {name: tagged, type: String, value: x, tags: {pin: {fn::secret: "` + pin + `"}, team: web}}
`)
	s.Up().Want(each("create", "setting"))
	tags := aws.call(t, "ssm", "AmazonSSM.ListTagsForResource", `{"ResourceType":"Parameter","ResourceId":"tagged"}`)
	wantText(t, "moto's tags", tags, pin)
	wantNoText(t, "the checkpoint", s.Checkpoint(), pin)
	outputs := s.Decrypted().Named("setting").Outputs
	wantEqual(t, "tagsAll.pin", outputs.Get("tagsAll.pin"), pin)
	wantEqual(t, "whether the ARN is secret", outputs.Secret("arn"), false)
	s.Preview().Want(nil)
}

const apiKey = "key4the8partner15of16ours23"

// usagePlanStack has the provider read an API key back into another resource, where it is not sensitive.
func usagePlanStack(t *testing.T, aws awsRegion, plugin stack.Plugin) *stack.Stack {
	t.Helper()
	s := aws.newStack(t, plugin, "aws_api_gateway_api_key,aws_api_gateway_usage_plan,aws_api_gateway_usage_plan_key")
	s.Program(`
resources:
  key: {type: "aws:ApiGatewayApiKey", properties: {value: ` + apiKey + `}}
  plan: {type: "aws:ApiGatewayUsagePlan"}
  link:
    type: aws:ApiGatewayUsagePlanKey
    properties: {keyId: "${key.id}", keyType: API_KEY, usagePlanId: "${plan.id}"}
`)
	s.Up()
	return s
}

func testUsagePlanKey(t *testing.T, aws awsRegion) {
	s := usagePlanStack(t, aws, stack.Trestle)
	wantEqual(t, "the link's value", s.Decrypted().Named("link").Outputs.Get("value"), apiKey)
	wantNoText(t, "the checkpoint", s.Checkpoint(), apiKey)
	s.Preview().Want(nil)
}

// testStoredUsagePlanKey follows the changelog's step for a key that the released version stored in the clear.
func testStoredUsagePlanKey(t *testing.T, aws awsRegion) {
	s := usagePlanStack(t, aws, stack.Released)
	wantText(t, "the released checkpoint", s.Checkpoint(), apiKey)

	s.Use(stack.Trestle)
	s.Preview().Want(nil)
	s.Refresh()
	wantEqual(t, "the link's value", s.Decrypted().Named("link").Outputs.Get("value"), apiKey)
	wantNoText(t, "the checkpoint", s.Checkpoint(), apiKey)
	s.Preview().Want(nil)
}

// testSecretHelmValues gives a release secret values in YAML, which the provider repeats as JSON in metadata.values.
func testSecretHelmValues(t *testing.T, cluster stack.Kubernetes) {
	const program = `
resources:
  release:
    type: helm:Release
    properties: {name: discreet, chart: ./chart, values: [{fn::secret: "db:\n  password: swordfish\n"}]}
`
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "helm"))
	cluster.Configure(s)
	s.Write("chart/Chart.yaml", "apiVersion: v2\nname: discreet\nversion: 1.0.0\n")
	s.Write("chart/templates/map.yaml", `
apiVersion: v1
kind: ConfigMap
metadata: {name: discreet}
data: {password: "{{ .Values.db.password }}"}
`)
	s.Program(program)
	said := s.Up().Want(each("create", "release")).Messages()
	wantNoText(t, "the checkpoint", s.Checkpoint(), "swordfish")
	s.Preview().Want(nil)

	s.Program(edited(t, program, "swordfish", "marlinspike"))
	said += s.Up().Want(each("update", "release")).Messages()
	configMap := cluster.Get(t, "/api/v1/namespaces/default/configmaps/discreet")
	wantText(t, "the chart's config map", configMap, `"password":"marlinspike"`)
	wantNoText(t, "the checkpoint and the messages", s.Checkpoint()+said, "swordfish", "marlinspike")
	wantEqual(t, "metadata.values", s.Decrypted().Named("release").Outputs.Get("metadata.values"),
		`{"db":{"password":"marlinspike"}}`)
}
