//go:build live

package live

import (
	"net/http"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func testObjectChangesType(t *testing.T, aws awsRegion) {
	aws.moto.Do(t, stack.Call{Service: "s3", Region: aws.name, Method: http.MethodPut, Path: "/retyped"})
	s := aws.newStack(t, stack.Trestle, "aws_s3_object,aws_s3_bucket_object")
	for _, token := range []string{"aws:S3BucketObject", "aws:S3Object"} {
		s.Program(`resources: {page: {type: "` + token + `", properties: {bucket: retyped, key: page, content: hello}}}`)
		s.Up()
		wantEqual(t, "moto's object", aws.s3(t, "/retyped/page"), "hello")
	}
}

func testFailureAfterDeleteFirst(t *testing.T, aws awsRegion) {
	const program = `
resources:
  role:
    type: aws:IamRole
    properties:
      name: remade
      path: /first/
      assumeRolePolicy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"ec2.amazonaws.com"}}]}'
  between:
    type: aws:IamRolePolicy
    properties:
      role: ${role.name}
      policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}'
  profile:
    type: aws:IamInstanceProfile
    properties: {name: servers, role: "${role.name}"}
    options: {dependsOn: ["${between}"]}
`
	profile := func() string {
		return aws.query(t, "iam", "Action=GetInstanceProfile&Version=2010-05-08&InstanceProfileName=servers")
	}
	s := aws.newStack(t, stack.Trestle, "aws_iam_role,aws_iam_role_policy,aws_iam_instance_profile")
	s.Program(program)
	s.Up()

	moved := edited(t, program, "/first/", "/second/")
	s.Program(edited(t, moved, `"Effect":"Allow","Action":"s3`, `"Effect":"Maybe","Action":"s3`))
	if s.Try("up").Err == nil {
		t.Fatal("moto accepted a malformed policy")
	}
	wantNoText(t, "moto's profile", profile(), "role/")

	s.Program(moved)
	s.Up()
	wantText(t, "moto's profile", profile(), "role/second/remade")
	s.Preview().Want(nil)
}

func testIgnoredValueHasChanged(t *testing.T, aws awsRegion) {
	const program = `
resources:
  release:
    type: aws:SsmParameter
    properties: {name: release, type: String, value: first-release, description: monday}
    options: {ignoreChanges: [value]}
`
	s := aws.newStack(t, stack.Trestle, "aws_ssm_parameter")
	s.Program(program)
	s.Up()
	aws.call(t, "ssm", "AmazonSSM.PutParameter",
		`{"Name": "release", "Type": "String", "Value": "second-release", "Overwrite": true}`)

	s.Program(edited(t, program, "monday", "tuesday"))
	s.Up().Want(each("update", "release"))
	wantText(t, "moto's parameter", aws.parameter(t, "release"), "second-release")
	s.Preview().Want(nil)
}

// testDriftBesideDelete takes a bucket's CORS rules out of the program, after somebody has closed and tagged the bucket.
func testDriftBesideDelete(t *testing.T, aws awsRegion) {
	const kept = `
resources:
  bucket: {type: "aws:S3Bucket", properties: {bucket: closed}}
  public:
    type: aws:S3BucketPolicy
    properties:
      bucket: ${bucket.id}
      policy: '{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"s3:GetObject","Resource":"${bucket.arn}/*"}]}'
`
	const removed = `
  cors:
    type: aws:S3BucketCorsConfiguration
    properties: {bucket: "${bucket.id}", corsRules: [{allowedMethods: [GET], allowedOrigins: ["*"]}]}
`
	ask := func(method, setting, body string) stack.Answer {
		return aws.moto.Ask(t, stack.Call{Service: "s3", Region: aws.name, Method: method, Path: "/closed?" + setting, Body: body})
	}
	s := aws.newStack(t, stack.Trestle, "aws_s3_bucket,aws_s3_bucket_policy,aws_s3_bucket_cors_configuration")
	s.Program(kept + removed)
	s.Up()
	ask(http.MethodDelete, "policy", "")
	ask(http.MethodPut, "tagging", "<Tagging><TagSet><Tag><Key>backup</Key><Value>daily</Value></Tag></TagSet></Tagging>")
	wantText(t, "moto's tags beforehand", ask(http.MethodGet, "tagging", "").Body, "backup")

	s.Program(kept)
	run := s.Up()
	run.Want(each("delete", "cors"))
	wantNoText(t, "the update's messages", run.Messages(), "harmed")
	wantEqual(t, "the status of moto's CORS rules", ask(http.MethodGet, "cors", "").Status, http.StatusNotFound)
	wantEqual(t, "the status of moto's policy", ask(http.MethodGet, "policy", "").Status, http.StatusNotFound)
	wantText(t, "moto's tags", ask(http.MethodGet, "tagging", "").Body, "backup")
}

// testGroupMoves has the membership that drops a group come after the one that takes it.
func testGroupMoves(t *testing.T, aws awsRegion) {
	const program = `
resources:
  user: {type: "aws:IamUser", properties: {name: mover}}
  readers: {type: "aws:IamGroup", properties: {name: readers}}
  writers: {type: "aws:IamGroup", properties: {name: writers}}
  oncall: {type: "aws:IamGroup", properties: {name: oncall}}
  taker:
    type: aws:IamUserGroupMembership
    properties: {user: "${user.name}", groups: ["${readers.name}"]}
  giver:
    type: aws:IamUserGroupMembership
    properties: {user: "${user.name}", groups: ["${writers.name}", "${oncall.name}"]}
    options: {dependsOn: ["${taker}"]}
`
	s := aws.newStack(t, stack.Trestle, "aws_iam_user,aws_iam_group,aws_iam_user_group_membership")
	s.Program(program)
	s.Up()

	dropped := edited(t, program, `, "${oncall.name}"]`, `]`)
	s.Program(edited(t, dropped, `["${readers.name}"]`, `["${readers.name}", "${oncall.name}"]`))
	s.Up().Want(each("update", "taker", "giver"))
	groups := aws.query(t, "iam", "Action=ListGroupsForUser&Version=2010-05-08&UserName=mover")
	wantText(t, "moto's user", groups, "group/oncall")
	s.Preview().Want(nil)
}
