//go:build live

package awsrules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/test/stack"
)

// TestAWSRulesOnMoto tries the rules whose effect shows only in a remote object, on Pulumi's engine.
func TestAWSRulesOnMoto(t *testing.T) {
	moto, home := stack.StartMoto(t), t.TempDir()
	mirror := filepath.Join(home, ".terraform.d", "plugins") // Without a CLI config, this folder serves as one.
	noError(t, os.MkdirAll(mirror, 0o700))
	registry := filepath.Join(mirror, regaddr.DefaultProviderRegistryHost.String())
	noError(t, os.Symlink(stack.Tool(t, "env/plugins/*"), registry))
	env := append(stack.OfflineEnv(home), "PULUMI_HOME="+home, "AWS_ENDPOINT_URL="+moto.URL)
	binary := enginetest.Binary(stack.Binary(t, "pulumi-resource-aws"), env)
	binary.Name = "aws"

	const config = `region: ` + region + `, skipCredentialsValidation: true, skipMetadataApiCheck: true`
	s := enginetest.Single{Plugin: binary, Config: values(t, config)}
	_, err := s.Configure(t.Context()) // Each copy of this stack is spared the validation of its config.
	noError(t, err)
	up := func(t *testing.T, s *enginetest.Single, token, inputs string, op enginetest.Op) {
		t.Helper()
		step, err := s.Up(t.Context(), enginetest.Resource{Type: token, Name: "app", Inputs: values(t, inputs)})
		noError(t, err)
		if step.Op != op {
			t.Errorf("with {%s}: %s %v, want %s", inputs, step.Op, step.Changes, op)
		}
	}
	wantRemote := func(t *testing.T, call stack.Call, text string, isThere bool) {
		t.Helper()
		call.Region = region
		if answer := moto.Do(t, call); strings.Contains(answer, text) != isThere {
			t.Errorf("%q should be in moto's answer: %v; the answer is %s", text, isThere, answer)
		}
	}

	t.Run("an empty inline policy removes the others", func(t *testing.T) {
		const role, inputs = "aws:iam/role:Role", `name: inline, assumeRolePolicy: {Version: "2012-10-17", Statement: []}, `
		const policy = `'{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:*","Resource":"*"}]}'`
		s, list := s, stack.Call{Service: "iam", Body: "Action=ListRolePolicies&Version=2010-05-08&RoleName=inline"}
		up(t, &s, role, inputs+`inlinePolicies: [{policy: `+policy+`}]`, enginetest.Create)
		wantRemote(t, list, "app-", true)
		up(t, &s, role, inputs+`inlinePolicies: [{}]`, enginetest.Update)
		wantRemote(t, list, "app-", false)
		_, err := s.Refresh(t.Context())
		noError(t, err)
		up(t, &s, role, inputs+`inlinePolicies: [{}]`, enginetest.Same)
	})

	t.Run("a write-only value and the last secret default tag", func(t *testing.T) {
		const parameter = "aws:ssm/parameter:Parameter"
		const inputs = `name: wo, type: String, valueWo: unseen, valueWoVersion: 1`
		tags := stack.Call{
			Service: "ssm", Target: "AmazonSSM.ListTagsForResource", Body: `{"ResourceType":"Parameter","ResourceId":"wo"}`,
		}
		s := s
		s.Config = values(t, config+`, defaultTags: {secret: {tags: {team: crimson}}}`)
		up(t, &s, parameter, inputs, enginetest.Create)
		wantRemote(t, stack.Call{Service: "ssm", Target: "AmazonSSM.GetParameter", Body: `{"Name":"wo"}`}, "unseen", true)
		wantRemote(t, tags, "crimson", true)
		want(t, "the stored inputs", s.State.Inputs, `valueWo: (write-only)`)

		s.Config = values(t, config)
		up(t, &s, parameter, inputs, enginetest.Update)
		wantRemote(t, tags, "crimson", false)
	})

	t.Run("an imported description is not replaced by the default", func(t *testing.T) {
		const group = "aws:ec2/securityGroup:SecurityGroup"
		s := s
		up(t, &s, group, `name: imported, description: Made by hand`, enginetest.Create)
		_, err := s.Import(t.Context(), group, "app", s.State.ID)
		noError(t, err)
		step, err := s.Preview(t.Context(), enginetest.Resource{Type: group, Name: "app", Inputs: values(t, `name: imported`)})
		noError(t, err)
		if step.Op == enginetest.Replace || step.Changes["description"] != "" {
			t.Errorf("the preview is %s %v", step.Op, step.Changes)
		}
	})

	t.Run("an action", func(t *testing.T) {
		const arn = "arn:aws:sns:" + region + ":123456789012:news"
		ask := func(service, body string) { moto.Do(t, stack.Call{Service: service, Region: region, Body: body}) }
		ask("sns", "Action=CreateTopic&Name=news")
		ask("sns", "Action=Subscribe&Protocol=sqs&TopicArn="+arn+"&Endpoint="+strings.Replace(arn, "sns", "sqs", 1))
		moto.Do(t, stack.Call{Service: "sqs", Region: region, Target: "AmazonSQS.CreateQueue", Body: `{"QueueName":"news"}`})
		s := s
		up(t, &s, "aws:sns/publishAction:PublishAction", `topicArn: "`+arn+`", message: deployed`, enginetest.Create)
		wantRemote(t, stack.Call{Service: "sqs", Target: "AmazonSQS.ReceiveMessage", Body: `{"QueueUrl":"news"}`}, "deployed", true)
	})
}
