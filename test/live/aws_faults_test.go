//go:build live

package live

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestAWSFaults runs the real AWS provider against one moto. Each test keeps to a region of its own.
func TestAWSFaults(t *testing.T) {
	t.Parallel()
	moto := stack.StartMoto(t)
	for _, test := range []struct {
		name, region string
		run          func(*testing.T, awsRegion)
	}{
		{"replacements", "ap-south-1", testAWSReplacements},
		{"replacing objects", "us-east-1", testReplacingObjects},
		{"an object changes its type", "us-east-1", testObjectChangesType},
		{"a run fails after a delete-first", "us-east-1", testFailureAfterDeleteFirst},
		{"an ignored value has changed", "ap-northeast-2", testIgnoredValueHasChanged},
		{"a setting is deleted beside drift", "us-east-1", testDriftBesideDelete},
		{"a group moves between memberships", "us-east-1", testGroupMoves},
		{"order-3 a collision", "us-east-2", testCollision},
		{"stale-2", "us-west-1", testLastDefaultTag},
		{"stale-3", "us-west-2", testIgnoredTag},
		{"id-3", "eu-west-1", testSecretName},
		{"leak-4", "sa-east-1", testShortSecretTag},
		{"an API key in a usage plan", "ap-southeast-2", testUsagePlanKey},
		{"name-4", "eu-west-2", testNameRefusedInPlan},
		{"name-5", "eu-west-3", testNameWithoutHyphen},
		{"name-6", "eu-north-1", testUnknownPrefix},
		{"released stack", "eu-central-1", testReleasedAWSStack},
		{"id-3 in a released stack", "ca-central-1", testStoredMissingID},
		{"an API key in a released stack", "ap-southeast-1", testStoredUsagePlanKey},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(t, awsRegion{moto, test.region})
		})
	}
}

// An awsRegion is one test's part of moto.
type awsRegion struct {
	moto stack.Moto
	name string
}

// newStack returns a stack for the region, whose package has these types, with commas between them.
func (r awsRegion) newStack(t *testing.T, plugin stack.Plugin, types string) *stack.Stack {
	t.Helper()
	s := stack.New(t, plugin)
	r.moto.Configure(s, r.name, "apigateway", "backup", "dynamodb", "ec2", "ecr", "ecs", "elbv2", "iam", "logs", "s3",
		"s3control", "secretsmanager", "sns", "ssm")
	s.Add(stack.Provider(t, "aws"), "--include", types)
	return s
}

// query calls a service that takes a form, such as "Action=DescribeVpcs".
func (r awsRegion) query(t *testing.T, service, form string) string {
	t.Helper()
	return r.moto.Do(t, stack.Call{Service: service, Region: r.name, Body: form})
}

// call calls an operation of a service that takes JSON.
func (r awsRegion) call(t *testing.T, service, operation, body string) string {
	t.Helper()
	return r.moto.Do(t, stack.Call{Service: service, Region: r.name, Target: operation, Body: body})
}

func (r awsRegion) s3(t *testing.T, path string) string {
	t.Helper()
	return r.moto.Do(t, stack.Call{Service: "s3", Region: r.name, Method: http.MethodGet, Path: path})
}

func (r awsRegion) parameter(t *testing.T, name string) string {
	t.Helper()
	return r.call(t, "ssm", "AmazonSSM.GetParameter", fmt.Sprintf(`{"Name": %q}`, name))
}

func (r awsRegion) tags(t *testing.T, id string) string {
	t.Helper()
	return r.query(t, "ec2", "Action=DescribeTags&Filter.1.Name=resource-id&Filter.1.Value.1="+id)
}

func testLastDefaultTag(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Trestle, "aws_vpc")
	s.Pulumi("config", "set", "--path", "aws:defaultTags[0].tags.team", "billing")
	s.Program(`resources: {vpc: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16}}}`)
	s.Up()
	id := s.State().Named("vpc").ID
	wantText(t, "moto's tags", aws.tags(t, id), "billing")

	s.Pulumi("config", "set", "--path", "aws:defaultTags[0].tags.team", "sales")
	changed := s.Up().Want(each("update", "vpc"))
	wantEqual(t, "what a changed default tag changes", changed.Step("vpc").Diffs, []string{"tagsAll"})
	wantText(t, "the messages", changed.Messages(), `tagsAll.team: "billing" => "sales"`, "release or config has changed")
	wantText(t, "moto's tags", aws.tags(t, id), "sales")

	s.Pulumi("config", "rm", "aws:defaultTags")
	s.Up().Want(each("update", "vpc"))
	wantNoText(t, "moto's tags", aws.tags(t, id), "sales")
	s.Preview().Want(nil)
}

func testIgnoredTag(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Trestle, "aws_vpc")
	s.Program(`
resources:
  vpc: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16}, options: {ignoreChanges: [tags.owner]}}
`)
	s.Up()
	id := s.State().Named("vpc").ID
	aws.query(t, "ec2", "Action=CreateTags&Tag.1.Key=owner&Tag.1.Value=another-tool&ResourceId.1="+id)

	s.Refresh()
	up := s.Up()
	wantText(t, "moto's tags", aws.tags(t, id), "another-tool")
	up.Want(nil)
}

// secretNameProgram passes on the id of a bucket whose name is a secret. BUCKET stands for the name.
const secretNameProgram = `
resources:
  bucket:
    type: aws:S3Bucket
    properties: {bucket: {"fn::secret": BUCKET}}
  pointer:
    type: aws:SsmParameter
    properties: {name: pointer, type: String, insecureValue: "${bucket.id}"}
`

func testSecretName(t *testing.T, aws awsRegion) {
	const name = "discreet-bucket"
	s := aws.newStack(t, stack.Trestle, "aws_s3_bucket,aws_s3_bucket_policy,aws_ssm_parameter")
	s.Program(edited(t, secretNameProgram, "BUCKET", name) + `
  policy:
    type: aws:S3BucketPolicy
    properties:
      bucket: ${bucket.id}
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{Effect: Allow, Principal: "*", Action: "s3:*", Resource: "arn:aws:s3:::${bucket.id}/*"}]
`)
	up := s.Try("up", "--continue-on-error")
	wantEqual(t, "the bucket's id", s.State().Named("bucket").ID, name)
	wantText(t, "moto's parameter", aws.parameter(t, "pointer"), name)
	wantText(t, "moto's policy", aws.s3(t, "/"+name+"?policy"), "arn:aws:s3:::"+name+"/*")
	if up.Err != nil {
		t.Fatalf("the update failed: %v\n%s", up.Err, up.Messages())
	}
	wantEqual(t, "the warnings about the bucket", strings.Count(up.Messages(), "warning: bucket: "), 1)
	s.Preview().Want(nil)
}

// testNameRefusedInPlan leaves out the name of a FIFO topic. The provider wants ".fifo" at the end of a name, but
// says so only when it plans.
func testNameRefusedInPlan(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Trestle, "aws_sns_topic")
	s.Program(`resources: {events: {type: "aws:SnsTopic", properties: {fifoTopic: true}}}`)
	s.Up().Want(each("create", "events"))
	wantText(t, "moto's topics", aws.query(t, "sns", "Action=ListTopics"), s.State().Named("events").ID, ".fifo<")
	s.Preview().Want(nil)
}

// testNameWithoutHyphen only previews, because moto has no restore testing plans. The provider judges the name.
func testNameWithoutHyphen(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Trestle, "aws_backup_restore_testing_plan")
	s.Program(`
resources:
  drill:
    type: aws:BackupRestoreTestingPlan
    properties:
      scheduleExpression: cron(0 12 ? * * *)
      recoveryPointSelections: [{algorithm: LATEST_WITHIN_WINDOW, includeVaults: ["*"], recoveryPointTypes: [SNAPSHOT]}]
`)
	name := fmt.Sprint(s.Preview().Want(each("create", "drill")).Step("drill").New.Inputs["name"])
	if !regexp.MustCompile(`^drill\w+$`).MatchString(name) {
		t.Errorf("the generated name is %q, want the resource's name and then letters, digits or underscores", name)
	}
}

// testUnknownPrefix saves a plan while a name's prefix is unknown, and holds the update to that plan.
func testUnknownPrefix(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Trestle, "aws_vpc,aws_iam_role")
	s.Setenv("PULUMI_EXPERIMENTAL", "true")
	s.Program(`
resources:
  vpc: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16}}
  role: {type: "aws:IamRole", properties: {namePrefix: "${vpc.id}", assumeRolePolicy: '` + trustPolicy + `'}}
`)
	s.Preview("--save-plan", "plan.json")
	s.Up("--plan", "plan.json").Want(each("create", "vpc", "role"))
	wantText(t, "moto's roles", aws.query(t, "iam", "Action=ListRoles"), "<RoleName>"+s.State().Named("vpc").ID)
}
