//go:build live

package live

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func testAWSReplacements(t *testing.T, aws awsRegion) {
	s := aws.newStack(t, stack.Trestle, "aws_lb_target_group,aws_lb_listener,aws_ecs_task_definition,"+
		"aws_cloudwatch_log_group,aws_vpc,aws_subnet,aws_network_interface,aws_secretsmanager_secret,"+
		"aws_secretsmanager_secret_version,aws_iam_account_alias,aws_eip,aws_nat_gateway,"+
		"aws_security_group,aws_ecr_repository,aws_ecr_lifecycle_policy")
	subnets := elements(t, aws.query(t, "ec2", "Action=DescribeSubnets"), "subnetId")
	runReplacements(t, s,
		aws.targetGroupInUse(t, subnets),
		aws.taskDefinition(),
		aws.subnetRange(),
		aws.secretVersion(),
		aws.vpcWithRegion(),
		aws.securityGroups(),
		aws.lifecyclePolicy(),
		aws.accountAlias(),
		aws.natGateway(subnets),
	)
}

// testReplacingObjects runs in us-east-1, where a bucket is made with no further settings.
func testReplacingObjects(t *testing.T, aws awsRegion) {
	aws.moto.Do(t, stack.Call{Service: "s3", Region: aws.name, Method: http.MethodPut, Path: "/objects"})
	objects := overwritable{
		token: "aws:S3Object", properties: "{bucket: objects, key: KEY, content: CONTENT}", content: "content",
		read: func(t *testing.T, key string) string { return aws.s3(t, "/objects/"+key) },
	}
	runReplacements(t, aws.newStack(t, stack.Trestle, "aws_s3_object"), objects.askedReplacements()...)
}

// elements returns the text of each XML element of that name. There must be one at least.
func elements(t *testing.T, xml, name string) (texts []string) {
	t.Helper()
	for _, match := range regexp.MustCompile("<"+name+">([^<]*)<").FindAllStringSubmatch(xml, -1) {
		texts = append(texts, match[1])
	}
	if texts == nil {
		t.Fatalf("moto's answer has no %s:\n%s", name, xml)
	}
	return texts
}

func (r awsRegion) targetGroupInUse(t *testing.T, subnets []string) replacement {
	t.Helper()
	// The provider would wait a minute for a load balancer of its own.
	answer := r.query(t, "elasticloadbalancing", "Action=CreateLoadBalancer&Version=2015-12-01&Name=front"+
		"&Subnets.member.1="+subnets[0]+"&Subnets.member.2="+subnets[1])
	balancer, vpc := elements(t, answer, "LoadBalancerArn")[0], elements(t, answer, "VpcId")[0]
	return replacement{
		name: "order-1",
		resources: `
  group:
    type: aws:LbTargetGroup
    properties: {namePrefix: web-, port: 8080, protocol: HTTP, vpcId: ` + vpc + `}
  listener:
    type: aws:LbListener
    properties:
      loadBalancerArn: ` + balancer + `
      port: 80
      defaultActions: [{type: forward, targetGroupArn: "${group.arn}"}]
`,
		edits: []string{"port: 8080", "port: 9090"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "group", createFirst...)
			run.wantOps(t, "listener", "update")
			const version = "&Version=2015-12-01"
			groups := r.query(t, "elasticloadbalancing", "Action=DescribeTargetGroups"+version)
			wantEqual(t, "the ports of moto's groups", elements(t, groups, "Port"), []string{"9090"})
			listeners := r.query(t, "elasticloadbalancing", "Action=DescribeListeners&LoadBalancerArn="+balancer+version)
			wantText(t, "moto's listener", listeners, run.after.Named("group").ID)
		},
	}
}

func (r awsRegion) taskDefinition() replacement {
	const group = `{"logGroupName": "/ecs/billing"}`
	return replacement{
		name: "order-2",
		resources: `
  task:
    type: aws:EcsTaskDefinition
    properties: {family: billing, containerDefinitions: '[{"name":"app","image":"app:1","memory":64}]'}
  logs:
    type: aws:CloudwatchLogGroup
    properties: {name: "/ecs/${task.family}"}
`,
		edits: []string{"app:1", "app:2"},
		meanwhile: func(t *testing.T) {
			r.call(t, "logs", "Logs_20140328.CreateLogStream", `{"logGroupName": "/ecs/billing", "logStreamName": "history"}`)
		},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "task", createFirst...)
			run.wantOps(t, "logs", "same")
			wantText(t, "moto's log streams", r.call(t, "logs", "Logs_20140328.DescribeLogStreams", group), "history")
			task := r.call(t, "ecs", "AmazonEC2ContainerServiceV20141113.DescribeTaskDefinition",
				`{"taskDefinition": "billing:2"}`)
			wantText(t, "moto's task definition", task, "app:2", `"ACTIVE"`)
		},
	}
}

func (r awsRegion) subnetRange() replacement {
	return replacement{
		name: "order-3 a subnet's range",
		resources: `
  network: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16}}
  subnet: {type: "aws:Subnet", properties: {vpcId: "${network.id}", cidrBlock: 10.1.1.0/24}}
  interface: {type: "aws:NetworkInterface", properties: {subnetId: "${subnet.id}"}}
`,
		edits: []string{"10.1.1.0", "10.1.2.0"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "subnet", createFirst...)
			run.wantOps(t, "interface", createFirst...)
			subnets := r.query(t, "ec2",
				"Action=DescribeSubnets&Filter.1.Name=vpc-id&Filter.1.Value.1="+run.after.Named("network").ID)
			wantEqual(t, "the ranges of moto's subnets", elements(t, subnets, "cidrBlock"), []string{"10.1.2.0/24"})
		},
	}
}

func (r awsRegion) secretVersion() replacement {
	return replacement{
		name: "order-3 a secret's value",
		resources: `
  secret: {type: "aws:SecretsmanagerSecret", properties: {name: login}}
  version: {type: "aws:SecretsmanagerSecretVersion", properties: {secretId: "${secret.id}", secretString: first-word}}
`,
		edits: []string{"first-word", "second-word"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "version", createFirst...)
			value := r.call(t, "secretsmanager", "secretsmanager.GetSecretValue", `{"SecretId": "login"}`)
			wantText(t, "moto's secret", value, "second-word")
		},
	}
}

func (r awsRegion) vpcWithRegion() replacement {
	return replacement{
		name:      "order-3 the range of a VPC that sets its region",
		resources: "\n  regional: {type: \"aws:Vpc\", properties: {cidrBlock: 10.2.0.0/16, region: " + r.name + "}}\n",
		edits:     []string{"10.2.0.0", "10.3.0.0"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "regional", createFirst...)
			vpcs := r.query(t, "ec2", "Action=DescribeVpcs")
			wantText(t, "moto's VPCs", vpcs, "10.3.0.0/16")
			wantNoText(t, "moto's VPCs", vpcs, "10.2.0.0/16")
		},
	}
}

// securityGroups keeps the names of two groups. A name is unique in a VPC, so only the one that stays would collide.
func (r awsRegion) securityGroups() replacement {
	return replacement{
		name: "a name that is unique in its parent",
		resources: `
  blue: {type: "aws:Vpc", properties: {cidrBlock: 10.4.0.0/16}}
  green: {type: "aws:Vpc", properties: {cidrBlock: 10.5.0.0/16}}
  stays: {type: "aws:SecurityGroup", properties: {name: stays, description: first-use}}
  moves: {type: "aws:SecurityGroup", properties: {name: moves, vpcId: "${blue.id}"}}
`,
		edits: []string{"first-use", "second-use", "blue.id", "green.id"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "stays", deleteFirst...)
			run.wantOps(t, "moves", createFirst...)
			const named = "Action=DescribeSecurityGroups&Filter.1.Name=group-name&Filter.1.Value.1="
			wantText(t, "moto's group that stays", r.query(t, "ec2", named+"stays"), "second-use")
			wantEqual(t, "the VPCs of moto's group that moves",
				elements(t, r.query(t, "ec2", named+"moves"), "vpcId"), []string{run.after.Named("green").ID})
		},
	}
}

func (r awsRegion) lifecyclePolicy() replacement {
	return replacement{
		name: "order-4 a repository's one lifecycle policy",
		resources: `
  images: {type: "aws:EcrRepository", properties: {name: images}}
  expiry:
    type: aws:EcrLifecyclePolicy
    properties:
      repository: ${images.name}
      policy: >-
        {"rules":[{"rulePriority":1,"description":"first-rule","action":{"type":"expire"},
        "selection":{"tagStatus":"any","countType":"imageCountMoreThan","countNumber":9}}]}
`,
		edits: []string{"first-rule", "second-rule"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "expiry", deleteFirst...)
			policy := r.call(t, "ecr", "AmazonEC2ContainerRegistry_V20150921.GetLifecyclePolicy",
				`{"repositoryName": "images"}`)
			wantText(t, "moto's lifecycle policy", policy, "second-rule")
		},
	}
}

func (r awsRegion) accountAlias() replacement {
	return replacement{
		name:      "order-6 the account's alias",
		resources: "\n  alias: {type: \"aws:IamAccountAlias\", properties: {accountAlias: first-alias}}\n",
		edits:     []string{"first-alias", "second-alias"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "alias", deleteFirst...)
			wantText(t, "moto's aliases", r.query(t, "iam", "Action=ListAccountAliases"), "second-alias")
		},
	}
}

func (r awsRegion) natGateway(subnets []string) replacement {
	return replacement{
		name: "order-6 a NAT gateway moves with its address",
		resources: `
  address: {type: "aws:Eip", properties: {domain: vpc}}
  nat: {type: "aws:NatGateway", properties: {allocationId: "${address.id}", subnetId: ` + subnets[0] + `}}
`,
		edits: []string{subnets[0], subnets[1]},
		// AWS frees the address when its gateway is deleted. Moto never does, so the test frees it beforehand.
		meanwhile: func(t *testing.T) {
			association := elements(t, r.query(t, "ec2", "Action=DescribeAddresses"), "associationId")[0]
			r.query(t, "ec2", "Action=DisassociateAddress&AssociationId="+association)
		},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "nat", deleteFirst...)
			gateways := r.query(t, "ec2", "Action=DescribeNatGateways&Filter.1.Name=state&Filter.1.Value.1=available")
			wantEqual(t, "the subnets of moto's gateways", elements(t, gateways, "subnetId"), subnets[1:2])
			wantText(t, "moto's gateway", gateways, run.before.Named("address").ID)
		},
	}
}

// testCollision widens a subnet, so that the new one overlaps the old. Nothing in the schema or the id shows that.
func testCollision(t *testing.T, aws awsRegion) {
	const program = `
resources:
  vpc: {type: "aws:Vpc", properties: {cidrBlock: 10.1.0.0/16}}
  subnet:
    type: aws:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.1.0.0/%d}
    options: {%s}
`
	s := aws.newStack(t, stack.Trestle, "aws_vpc,aws_subnet")
	s.Program(fmt.Sprintf(program, 24, ""))
	s.Up()
	inVPC := "Action=DescribeSubnets&Filter.1.Name=vpc-id&Filter.1.Value.1=" + s.State().Named("vpc").ID
	ranges := func() []string { return elements(t, aws.query(t, "ec2", inVPC), "cidrBlock") }

	s.Program(fmt.Sprintf(program, 23, ""))
	up := s.Try("up")
	if up.Err == nil {
		t.Fatalf("the update succeeded, with the steps %v", up.Ops("subnet"))
	}
	wantText(t, "the failure", up.Messages(), "InvalidSubnet.Conflict", "deleteBeforeReplace")
	wantEqual(t, "moto's subnets after the failure", ranges(), []string{"10.1.0.0/24"})

	s.Program(fmt.Sprintf(program, 23, "deleteBeforeReplace: true"))
	s.Up().Want(each("replace", "subnet"))
	wantEqual(t, "moto's subnets", ranges(), []string{"10.1.0.0/23"})
}
