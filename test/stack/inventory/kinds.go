package inventory

import (
	"net/http"

	"github.com/trestle-dev/trestle/test/stack"
)

// A kind says how to list one kind of object. Its name, id and call are templates, in which {path} stands for an
// attribute of the object, or of the one that it is part of. {self} is an object that is only a text.
type kind struct {
	name     string
	id       string // Only for an id that moto assigns.
	call     stack.Call
	items    string // The path of the objects in the answer.
	optional bool   // Moto may answer "not found".
	file     bool   // The answer is a stored file, with its content type.
	parts    []kind // These are listed for each object.
}

// assigned has the attributes that differ between two equal objects, and that no other object refers to.
var assigned = []string{
	// Times.
	"CreateDate", "CreatedDate", "CreatedTimestamp", "CreationDate", "CreationDateTime", "LastChangedDate",
	"LastModified", "LastModifiedDate", "LastModifiedTimestamp", "UpdateDate",
	"createTime", "createdAt", "createdDate", "creationTime", "lastEvaluatedAt",
	// Ids.
	"GroupId", "InstanceProfileId", "PolicyId", "RevisionId", "RoleId", "UserId",
	"associationId", "networkAclAssociationId", "routeTableAssociationId",
	// Other random values.
	"ResponseMetadata", "certificateAuthority", "clientRequestToken", "endpoint", "issuer", "publicIp", "requestId",
	// Moto adds a launch template's own tags to those for its instances.
	"tagSpecificationSet",
}

func query(service, action string) stack.Call {
	return stack.Call{Service: service, Body: "Action=" + action}
}

func get(service, path string) stack.Call {
	return stack.Call{Service: service, Method: http.MethodGet, Path: path}
}

// jsonService returns a function that makes the calls of a service that speaks JSON.
func jsonService(service, prefix string) func(operation, body string) stack.Call {
	return func(operation, body string) stack.Call {
		return stack.Call{Service: service, Target: prefix + "." + operation, Body: body}
	}
}

var (
	dynamodb = jsonService("dynamodb", "DynamoDB_20120810")
	ecr      = jsonService("ecr", "AmazonEC2ContainerRegistry_V20150921")
	ecs      = jsonService("ecs", "AmazonEC2ContainerServiceV20141113")
	events   = jsonService("events", "AWSEvents")
	kms      = jsonService("kms", "TrentService")
	logs     = jsonService("logs", "Logs_20140328")
	secrets  = jsonService("secretsmanager", "secretsmanager")
	sqs      = jsonService("sqs", "AmazonSQS")
	ssm      = jsonService("ssm", "AmazonSSM")
)

func ec2(name, id, action, set string, parts ...kind) kind {
	return kind{name: name, id: id, call: query("ec2", action), items: set + ".item", parts: parts}
}

// iam returns a kind whose objects are at a path under the action's result.
func iam(name, action, parameters, path string, parts ...kind) kind {
	return kind{name: name, call: query("iam", action+parameters), items: action + "Result." + path, parts: parts}
}

func bucketSetting(name string) kind {
	return kind{name: name, call: get("s3", "/{Name}?"+name), optional: true}
}

var regionalKinds = []kind{
	ec2("vpc {Name}", "{vpcId}", "DescribeVpcs", "vpcSet",
		kind{name: "hostnames", call: query("ec2", "DescribeVpcAttribute&Attribute=enableDnsHostnames&VpcId={vpcId}")},
		kind{name: "resolver", call: query("ec2", "DescribeVpcAttribute&Attribute=enableDnsSupport&VpcId={vpcId}")}),
	ec2("subnet {cidrBlock} of {vpcId}", "{subnetId}", "DescribeSubnets", "subnetSet"),
	ec2("gateway {Name}", "{internetGatewayId}", "DescribeInternetGateways", "internetGatewaySet"),
	ec2("address {Name}", "{allocationId}", "DescribeAddresses", "addressesSet"),
	ec2("route table {Name} of {vpcId}", "{routeTableId}", "DescribeRouteTables", "routeTableSet"),
	ec2("network acl {Name} of {vpcId}", "{networkAclId}", "DescribeNetworkAcls", "networkAclSet"),
	ec2("security group {groupName} of {vpcId}", "{groupId}", "DescribeSecurityGroups", "securityGroupInfo",
		ec2("rule {isEgress} {toPort}", "{securityGroupRuleId}",
			"DescribeSecurityGroupRules&Filter.1.Name=group-id&Filter.1.Value.1={groupId}", "securityGroupRuleSet")),
	ec2("launch template {launchTemplateName}", "{launchTemplateId}", "DescribeLaunchTemplates", "launchTemplates",
		ec2("version {versionNumber}", "",
			"DescribeLaunchTemplateVersions&LaunchTemplateId={launchTemplateId}", "launchTemplateVersionSet")),
	{
		name: "target group {TargetGroupName}", id: "{TargetGroupArn}",
		call:  query("elasticloadbalancing", "DescribeTargetGroups&Version=2015-12-01"),
		items: "DescribeTargetGroupsResult.TargetGroups.member",
	},
	{name: "alias {AliasName}", id: "{TargetKeyId}", call: kms("ListAliases", "{}"), items: "Aliases"},
	{name: "key {KeyId}", call: kms("ListKeys", "{}"), items: "Keys", parts: []kind{
		{name: "settings", call: kms("DescribeKey", `{"KeyId": "{KeyId}"}`)},
		{name: "policy", call: kms("GetKeyPolicy", `{"KeyId": "{KeyId}", "PolicyName": "default"}`)},
		{name: "tags", call: kms("ListResourceTags", `{"KeyId": "{KeyId}"}`)},
	}},
	{name: "table {self}", call: dynamodb("ListTables", "{}"), items: "TableNames", parts: []kind{
		{name: "settings", call: dynamodb("DescribeTable", `{"TableName": "{self}"}`), items: "Table", parts: []kind{
			{name: "tags", call: dynamodb("ListTagsOfResource", `{"ResourceArn": "{TableArn}"}`)},
		}},
	}},
	{name: "secret {Name}", id: "{ARN}", call: secrets("ListSecrets", "{}"), items: "SecretList", parts: []kind{
		{name: "value", id: "{VersionId}", call: secrets("GetSecretValue", `{"SecretId": "{Name}"}`), optional: true},
	}},
	{
		name: "parameter {Name}", items: "Parameters",
		call: ssm("DescribeParameters", `{"MaxResults": 50}`),
		parts: []kind{
			{name: "value", call: ssm("GetParameter", `{"Name": "{Name}", "WithDecryption": true}`), items: "Parameter.Value"},
			{name: "tags", call: ssm("ListTagsForResource", `{"ResourceType": "Parameter", "ResourceId": "{Name}"}`)},
		},
	},
	{name: "log group {logGroupName}", call: logs("DescribeLogGroups", "{}"), items: "logGroups", parts: []kind{
		{name: "tags", call: logs("ListTagsLogGroup", `{"logGroupName": "{logGroupName}"}`)},
	}},
	{name: "event rule {Name}", call: events("ListRules", "{}"), items: "Rules", parts: []kind{
		{name: "target {Id}", call: events("ListTargetsByRule", `{"Rule": "{Name}"}`), items: "Targets"},
	}},
	{
		name: "topic {TopicArn}", call: query("sns", "ListTopics"), items: "ListTopicsResult.Topics.member",
		parts: []kind{
			{name: "settings", call: query("sns", "GetTopicAttributes&TopicArn={TopicArn}")},
			{name: "tags", call: query("sns", "ListTagsForResource&ResourceArn={TopicArn}")},
		},
	},
	{
		name: "subscription {Endpoint}", id: "{SubscriptionArn}",
		call: query("sns", "ListSubscriptions"), items: "ListSubscriptionsResult.Subscriptions.member",
		parts: []kind{{name: "settings", call: query("sns", "GetSubscriptionAttributes&SubscriptionArn={SubscriptionArn}")}},
	},
	{name: "queue {self}", call: sqs("ListQueues", "{}"), items: "QueueUrls", parts: []kind{
		{name: "settings", call: sqs("GetQueueAttributes", `{"QueueUrl": "{self}", "AttributeNames": ["All"]}`)},
	}},
	{name: "repository {repositoryName}", call: ecr("DescribeRepositories", "{}"), items: "repositories", parts: []kind{
		{name: "lifecycle", call: ecr("GetLifecyclePolicy", `{"repositoryName": "{repositoryName}"}`), optional: true},
	}},
	{name: "ecs cluster {self}", call: ecs("ListClusters", "{}"), items: "clusterArns", parts: []kind{
		{name: "settings", call: ecs("DescribeClusters", `{"clusters": ["{self}"], "include": ["TAGS"]}`)},
	}},
	{name: "task {self}", call: ecs("ListTaskDefinitions", "{}"), items: "taskDefinitionArns", parts: []kind{
		{name: "settings", call: ecs("DescribeTaskDefinition", `{"taskDefinition": "{self}", "include": ["TAGS"]}`)},
	}},
	{name: "eks cluster {self}", call: get("eks", "/clusters"), items: "clusters", parts: []kind{
		{name: "settings", call: get("eks", "/clusters/{self}"), items: "cluster"},
	}},
	{name: "function {FunctionName}", call: get("lambda", "/2015-03-31/functions"), items: "Functions", parts: []kind{
		{name: "tags", call: get("lambda", "/2015-03-31/functions/{FunctionName}"), items: "Tags"},
		{name: "policy", call: get("lambda", "/2015-03-31/functions/{FunctionName}/policy"), optional: true},
	}},
	{name: "api {name}", id: "{id}", call: get("apigateway", "/restapis"), items: "item", parts: []kind{
		{name: "resource {path}", id: "{id}", call: get("apigateway", "/restapis/{id}/resources"), items: "item"},
	}},
}

var globalKinds = []kind{
	iam("role {RoleName}", "ListRoles", "", "Roles.member",
		iam("tags", "ListRoleTags", "&RoleName={RoleName}", "Tags"),
		iam("attached", "ListAttachedRolePolicies", "&RoleName={RoleName}", "AttachedPolicies"),
		iam("policy {self}", "ListRolePolicies", "&RoleName={RoleName}", "PolicyNames.member",
			iam("document", "GetRolePolicy", "&RoleName={RoleName}&PolicyName={self}", "PolicyDocument"))),
	iam("policy {PolicyName}", "ListPolicies", "&Scope=Local", "Policies.member",
		iam("document", "GetPolicyVersion", "&PolicyArn={Arn}&VersionId={DefaultVersionId}", "PolicyVersion.Document")),
	iam("instance profile {InstanceProfileName}", "ListInstanceProfiles", "", "InstanceProfiles.member"),
	iam("user {UserName}", "ListUsers", "", "Users.member",
		iam("group {GroupName}", "ListGroupsForUser", "&UserName={UserName}", "Groups.member")),
	iam("group {GroupName}", "ListGroups", "", "Groups.member",
		iam("attached", "ListAttachedGroupPolicies", "&GroupName={GroupName}", "AttachedPolicies")),
	{name: "bucket {Name}", call: get("s3", "/"), items: "Buckets.Bucket", parts: []kind{
		bucketSetting("location"), bucketSetting("versioning"), bucketSetting("encryption"), bucketSetting("policy"),
		bucketSetting("publicAccessBlock"), bucketSetting("cors"), bucketSetting("lifecycle"), bucketSetting("tagging"),
		{name: "object {Key}", call: get("s3", "/{Name}?list-type=2"), items: "Contents", parts: []kind{
			{name: "content", call: get("s3", "/{Name}/{Key}"), file: true},
		}},
	}},
}
