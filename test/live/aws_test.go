//go:build live

package live

import (
	"fmt"
	"maps"
	"net/http"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestAWS runs the real AWS provider against one moto. Each test keeps to a region of its own.
func TestAWS(t *testing.T) {
	t.Parallel()
	moto := stack.StartMoto(t)
	for name, test := range map[string]func(*testing.T, stack.Moto){
		"lifecycle": testAWSLifecycle,
		"handover":  testAWSHandover,
		"old shape": testAWSOldShape,
		"upgrade":   testAWSUpgrade,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, moto)
		})
	}
}

// awsProgram uses both SDKs: the rule is written with the Plugin Framework, and the rest with SDKv2.
// The role and the table get generated names.
const awsProgram = `
resources:
  vpc:
    type: aws:Vpc
    properties: {cidrBlock: 10.1.0.0/16, tags: {stage: first}}
  subnet:
    type: aws:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.1.1.0/24}
  group:
    type: aws:SecurityGroup
    properties:
      name: web
      vpcId: ${vpc.id}
      ingresses:
        - {protocol: tcp, fromPort: 443, toPort: 443, cidrBlocks: [10.1.0.0/16]}
        - {protocol: tcp, fromPort: 8080, toPort: 8080, cidrBlocks: [10.1.0.0/16]}
  rule:
    type: aws:VpcSecurityGroupIngressRule
    properties:
      securityGroupId: ${vpc.defaultSecurityGroupId}
      ipProtocol: tcp
      fromPort: 22
      toPort: 22
      cidrIpv4: 10.1.7.0/24
  role:
    type: aws:IamRole
    properties:
      description: The first description
      assumeRolePolicy: '` + trustPolicy + `'
  bucket:
    type: aws:S3Bucket
    properties:
      corsRules: [{allowedMethods: [GET], allowedOrigins: [first.example.com]}]
  table:
    type: aws:DynamodbTable
    properties:
      billingMode: PAY_PER_REQUEST
      hashKey: customer
      attributes: [{name: customer, type: S}]
      tags: {first: stage}
  parameter:
    type: aws:SsmParameter
    properties: {name: /app/token, type: SecureString, value: first-planted-secret}
`

const trustPolicy = `{"Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"batch.amazonaws.com"}}],"Version":"2012-10-17"}`

const awsTypes = "aws_vpc,aws_subnet,aws_security_group,aws_vpc_security_group_ingress_rule,aws_iam_role,aws_s3_bucket," +
	"aws_dynamodb_table,aws_ssm_parameter"

var awsNames = []string{"vpc", "subnet", "group", "rule", "role", "bucket", "table", "parameter"}

// awsStack returns a stack that is set up for one region of moto.
func awsStack(t *testing.T, plugin stack.Plugin, moto stack.Moto, region string) *stack.Stack {
	t.Helper()
	s := stack.New(t, plugin)
	moto.Configure(s, region, "ec2", "iam", "s3", "s3control", "dynamodb", "ssm", "batch", "ecs")
	return s
}

// editedAWS changes every resource of awsProgram, in ways that awsEdits lists.
func editedAWS(t *testing.T) string {
	t.Helper()
	return edited(t, awsProgram, "first", "second", "8080", "9090", "10.1.1.0", "10.1.2.0", "10.1.7.0", "10.1.8.0")
}

var awsEdits = stack.Changes{
	"subnet": "replace", "vpc": "update", "group": "update", "rule": "update",
	"role": "update", "bucket": "update", "table": "update", "parameter": "update",
}

// What moto says of each resource as first made, and after editedAWS.
var (
	awsCreated = map[string]string{
		"vpc": ">first<", "subnet": ">10.1.1.0/24<", "group": ">8080<", "rule": ">10.1.7.0/24<",
		"role": "The first description", "bucket": ">first.example.com<", "table": `"first"`, "parameter": "first-planted-secret",
	}
	awsEdited = map[string]string{
		"vpc": ">second<", "subnet": ">10.1.2.0/24<", "group": ">9090<", "rule": ">10.1.8.0/24<",
		"role": "The second description", "bucket": ">second.example.com<", "table": `"second"`, "parameter": "second-planted-secret",
	}
)

// describe asks moto's own API about a resource of awsProgram.
func describe(t *testing.T, moto stack.Moto, region string, resource stack.Resource) string {
	t.Helper()
	id := resource.ID
	ec2 := func(action, filter string) stack.Call {
		return stack.Call{Service: "ec2", Body: fmt.Sprintf("Action=%s&Filter.1.Name=%s&Filter.1.Value.1=%s", action, filter, id)}
	}
	call := map[string]stack.Call{
		"vpc":    ec2("DescribeVpcs", "vpc-id"),
		"subnet": ec2("DescribeSubnets", "subnet-id"),
		"group":  ec2("DescribeSecurityGroups", "group-id"),
		"rule":   {Service: "ec2", Body: "Action=DescribeSecurityGroupRules&SecurityGroupRuleId.1=" + id},
		"role":   {Service: "iam", Body: "Action=GetRole&RoleName=" + id},
		"bucket": {Service: "s3", Method: http.MethodGet, Path: "/" + id + "?cors"},
		"table": {
			Service: "dynamodb", Target: "DynamoDB_20120810.ListTagsOfResource",
			Body: fmt.Sprintf(`{"ResourceArn": %q}`, resource.Outputs["arn"]),
		},
		"parameter": {Service: "ssm", Target: "AmazonSSM.GetParameter", Body: fmt.Sprintf(`{"Name": %q, "WithDecryption": true}`, id)},
	}[resource.Name()]
	call.Region = region
	return moto.Do(t, call)
}

// wantInAWS checks that moto's account of each resource holds one text and not the other.
func wantInAWS(t *testing.T, moto stack.Moto, region string, state stack.State, want, unwanted map[string]string) {
	t.Helper()
	for _, name := range awsNames {
		account := describe(t, moto, region, state.Named(name))
		if want != nil {
			wantText(t, "moto's "+name, account, want[name])
		}
		wantNoText(t, "moto's "+name, account, unwanted[name])
	}
}

func testAWSLifecycle(t *testing.T, moto stack.Moto) {
	const region = "us-east-1"
	s := awsStack(t, stack.Trestle, moto, region)
	s.Add(stack.Provider(t, "aws"), "--include", awsTypes)
	s.Program(awsProgram)

	s.Preview().Want(each("create", awsNames...))
	wantNoText(t, "moto after a preview", moto.Do(t, stack.Call{Service: "ec2", Region: region, Body: "Action=DescribeVpcs"}), "10.1.0.0/16")
	s.Up().Want(each("create", awsNames...))
	created := s.State()
	wantInAWS(t, moto, region, created, awsCreated, awsEdited)
	s.Preview().Want(nil)

	t.Log("Refresh finds a change made behind Pulumi's back, and nothing else.")
	moto.Do(t, stack.Call{
		Service: "ec2", Region: region,
		Body: "Action=CreateTags&Tag.1.Key=stage&Tag.1.Value=drifted&ResourceId.1=" + created.Named("vpc").ID,
	})
	s.Refresh().Want(each("update", "vpc"))
	wantEqual(t, "the refreshed tag", s.State().Named("vpc").Outputs.Get("tags.stage"), "drifted")

	t.Log("Edits update and replace.")
	s.Program(editedAWS(t))
	up := s.Up().Want(awsEdits)
	updated := s.State()
	wantEqual(t, "the cause of the replacement", up.Step("subnet").Keys, []string{"cidrBlock"})
	wantInAWS(t, moto, region, updated, awsEdited, awsCreated)
	wantNoText(t, "moto's replaced subnet", describe(t, moto, region, created.Named("subnet")), awsCreated["subnet"])
	wantNoText(t, "what is stored or shown", s.Checkpoint()+up.Output, "planted-secret")

	t.Log("Another stack imports everything, and the program that import wrote changes nothing.")
	adopter := awsStack(t, stack.Trestle, moto, region)
	adopter.Add(stack.Provider(t, "aws"), "--include", awsTypes)
	var imports []stack.Import
	for _, name := range awsNames {
		imports = append(imports, stack.Import{Type: updated.Named(name).Type, Name: name, ID: updated.Named(name).ID})
	}
	adopter.Program(adopter.Import(imports...))
	adopter.Preview().Want(nil)
	subnet := adopter.State().Named("subnet")
	wantEqual(t, "the imported subnet's range", subnet.Outputs["cidrBlock"], "10.1.2.0/24")
	wantEqual(t, "the imported subnet's VPC", subnet.Inputs["vpcId"], updated.Named("vpc").ID)
	wantNoText(t, "the importing stack's checkpoint", adopter.Checkpoint(), "planted-secret")

	s.Destroy().Want(each("delete", awsNames...))
	wantInAWS(t, moto, region, updated, nil, awsEdited)
}

// testAWSOldShape loads state from when ec2_configuration held one block at most and so was stored as an object.
func testAWSOldShape(t *testing.T, moto stack.Moto) {
	const region = "us-west-2"
	s := awsStack(t, stack.Trestle, moto, region)
	s.Add(stack.Provider(t, "aws"), "--include", awsTypes+",aws_batch_compute_environment")
	s.Program(`
resources:
  vpc: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16}}
  subnet: {type: "aws:Subnet", properties: {vpcId: "${vpc.id}", cidrBlock: 10.1.1.0/24}}
  role: {type: "aws:IamRole", properties: {assumeRolePolicy: '` + trustPolicy + `'}}
  batch:
    type: aws:BatchComputeEnvironment
    properties:
      type: MANAGED
      serviceRole: ${role.arn}
      computeResources:
        type: FARGATE
        maxVcpus: 4
        subnets: ["${subnet.id}"]
        securityGroupIds: ["${vpc.defaultSecurityGroupId}"]
        ec2Configurations: [{imageType: ECS_AL2023, imageIdOverride: ami-12345678}]
`)
	s.Up()
	made := s.State().Named("batch").Outputs
	wantEqual(t, "the stored image", made.Get("computeResources.ec2Configurations.0.imageIdOverride"), "ami-12345678")

	s.Edit("batch", func(inputs, outputs stack.Values) {
		for _, values := range []stack.Values{inputs, outputs} {
			resources := values["computeResources"].(map[string]any)
			resources["ec2Configuration"] = values.Get("computeResources.ec2Configurations.0")
			delete(resources, "ec2Configurations")
			maps.DeleteFunc(values, func(key string, _ any) bool { return isBookkeeping(key) })
		}
	})
	// The block forces a replacement, so a clean preview shows that the provider got all of it.
	s.Preview().Want(nil)
	s.Refresh()
	for name, value := range made["computeResources"].(map[string]any) {
		if value == nil {
			continue // SDKv2 reads an unset collection as an empty one.
		}
		path := "computeResources." + name
		wantEqual(t, "the refreshed "+path, s.State().Named("batch").Outputs.Get(path), made.Get(path))
	}
}
