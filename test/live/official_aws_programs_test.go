//go:build live

package live

import (
	"fmt"
	"net/http"
	"regexp"

	"github.com/trestle-dev/trestle/test/stack"
)

var sdkPrograms = []sdkProgram{
	{name: "website", region: "us-east-1", check: checkWebsite, edits: stack.Changes{
		"index.html": "update", "first.html": "delete", "second.html": "create", "policy": "update", "logs": "update",
	}},
	{name: "archive", region: "us-east-2", check: checkArchive, edits: each("update", "worker")},
	{name: "closure", region: "us-west-1", check: checkClosure, edits: each("update", "handler", "uploaded")},
	{name: "gateways", region: "us-west-2", check: checkGateways, edits: stack.Changes{
		"rest": "update", "deployment": "replace", "stage": "update", "route": "update",
	}},
	{name: "fifo", region: "eu-west-1", check: checkFIFO, edits: each("update", "jobs", "events")},
	{name: "database", region: "eu-west-2", check: checkDatabase, edits: each("update", "orders")},
	{name: "table", region: "eu-west-3", check: checkTable, edits: each("update", "scores", "item")},
	{name: "dns", region: "eu-north-1", check: checkDNS, edits: each("update", "www")},
	{name: "regions", region: "ap-south-1", check: checkRegions, edits: each("update", "abroad", "moved")},
	{name: "fargate", region: "eu-central-1", check: checkFargate, edits: stack.Changes{
		"task": "replace", "app": "update",
	}},
	{name: "go", region: "ca-central-1", check: checkGo, edits: stack.Changes{"images": "update", "expiry": "replace"}},
}

// restCall, formCall and jsonCall make a request in each of the three styles that AWS services have.
func restCall(service, path string) stack.Call {
	return stack.Call{Service: service, Method: http.MethodGet, Path: path}
}

func formCall(service, action string) stack.Call {
	return stack.Call{Service: service, Body: "Action=" + action}
}

func jsonCall(service, target, body string, args ...any) stack.Call {
	return stack.Call{Service: service, Target: target, Body: fmt.Sprintf(body, args...)}
}

// generatedName returns an output that must be a name of this form, in which # stands for seven hex digits.
func (r *remote) generatedName(name, path, form string) string {
	r.t.Helper()
	got := r.output(name, path)
	wantEqual(r.t, "the form of "+got, regexp.MustCompile(`[0-9a-f]{7}\b`).ReplaceAllString(got, "#"), form)
	return got
}

func checkWebsite(r *remote) {
	site := "/" + r.generatedName("Site", "bucket", "site-#")
	r.want(restCall("s3", site+"?website"), "<Suffix>index.html<")
	r.want(restCall("s3", site+"?policy"), `"Sid":"EDITION"`)
	r.want(restCall("s3", site+"/index.html"), "<h1>The EDITION edition")
	r.want(restCall("s3", site+"/style.css"), "teal")
	r.want(restCall("s3", site+"/"+r.edition+".html"), "Only in the EDITION edition")
	r.want(restCall("s3", "/"+r.id("logs")+"?versioning"), ">Enabled<")
	r.want(restCall("s3", "/"+r.id("logs")+"?cors"), ">EDITION.shop.example<")
}

func checkArchive(r *remote) {
	worker := r.generatedName("worker", "name", "worker-#")
	r.want(restCall("lambda", "/2015-03-31/functions/"+worker), `"LOG_LEVEL": "debug"`, r.output("role", "arn"))
	r.want(formCall("iam", "ListAttachedRolePolicies&RoleName="+r.id("role")), "AWSLambdaBasicExecutionRole")
	r.wantCode(worker, "index.js", "the EDITION answer")
	r.wantCode(worker, "site/style.css", "teal")
}

func checkClosure(r *remote) {
	bucket, handler := r.id("uploads"), r.output("handler", "arn")
	r.wantCode(r.id("handler"), "__index.js", `"EDITION"`, bucket)
	r.want(restCall("s3", "/"+bucket+"?notification"), handler, ">EDITION/<")
	r.want(restCall("lambda", "/2015-03-31/functions/"+r.id("handler")+"/policy"), "s3.amazonaws.com", "sns.amazonaws.com")
	r.want(formCall("sns", "ListSubscriptions"), handler)
	r.want(jsonCall("events", "AWSEvents.ListRules", "{}"), "rate(1 day)")
	r.want(restCall("lambda", "/2015-03-31/functions"), `"FunctionName": "nightly-`)
}

func checkGateways(r *remote) {
	rest, http, backend := "/restapis/"+r.id("rest"), "/v2/apis/"+r.id("http"), r.output("backend", "invokeArn")
	r.want(restCall("apigateway", rest), "the EDITION REST API")
	r.want(restCall("apigateway", rest+"/resources/"+r.id("orders")+"/methods/GET/integration"), backend)
	r.want(restCall("apigateway", rest+"/stages/live"), `"deploymentId": "`+r.id("deployment"))
	r.want(restCall("lambda", "/2015-03-31/functions/"+r.id("backend")+"/policy"), r.id("rest")+"/*/*")
	r.want(restCall("apigateway", http+"/routes"), "GET /EDITION", "integrations/"+r.id("integration"))
	r.want(restCall("apigateway", http+"/integrations"), backend)
}

func checkFIFO(r *remote) {
	r.want(jsonCall("sqs", "AmazonSQS.ListQueues", "{}"), r.generatedName("jobs", "name", "jobs-#.fifo"))
	r.want(jsonCall("sqs", "AmazonSQS.ListQueueTags", `{"QueueUrl": %q}`, r.id("jobs")), `"EDITION"`)
	r.want(formCall("sns", "ListTopics"), r.generatedName("events", "name", "events-#.fifo"))
	r.want(formCall("sns", "GetTopicAttributes&TopicArn="+r.id("events")), "the EDITION events")
	r.want(formCall("sns", "ListSubscriptions"), r.output("jobs", "arn"))
}

func checkDatabase(r *remote) {
	identifier := r.generatedName("orders", "identifier", "orders#")
	r.want(formCall("rds", "DescribeDBInstances"), identifier, "<DBName>shop<", r.id("parameters"), r.id("subnets"))
	r.want(formCall("rds", "ListTagsForResource&ResourceName="+r.output("orders", "arn")), ">EDITION<")
	r.want(formCall("rds", "DescribeDBSubnetGroups"), "Managed by Pulumi", r.id("subnet0"), r.id("subnet1"))
	r.want(formCall("rds", "DescribeDBParameterGroups"), r.id("parameters"), "Managed by Pulumi")
}

func checkTable(r *remote) {
	const api = "DynamoDB_20120810."
	table := r.generatedName("scores", "name", "scores-#")
	r.want(jsonCall("dynamodb", api+"DescribeTable", `{"TableName": %q}`, table), "byGame", "PAY_PER_REQUEST")
	r.want(jsonCall("dynamodb", api+"DescribeTimeToLive", `{"TableName": %q}`, table), "expires")
	r.want(jsonCall("dynamodb", api+"ListTagsOfResource", `{"ResourceArn": %q}`, r.output("scores", "arn")), `"EDITION"`)
	r.want(jsonCall("dynamodb", api+"Scan", `{"TableName": %q}`, table), "the EDITION game")
}

func checkDNS(r *remote) {
	zone := "/2013-04-01/hostedzone/" + r.id("zone")
	r.want(restCall("route53", zone), "Managed by Pulumi")
	r.want(restCall("route53", zone+"/rrset"), ">www.shop.example.<", "EDITION.shop.example")
}

func checkRegions(r *remote) {
	for name, where := range map[string]struct{ region, value string }{
		"home": {r.region, "at home"}, "abroad": {"ap-northeast-1", "in Tokyo"}, "moved": {"ap-northeast-2", "in Seoul"},
	} {
		value := jsonCall("ssm", "AmazonSSM.GetParameter", `{"Name": %q}`, r.id(name))
		tags := jsonCall("ssm", "AmazonSSM.ListTagsForResource", `{"ResourceType": "Parameter", "ResourceId": %q}`, r.id(name))
		value.Region, tags.Region = where.region, where.region
		r.want(value, where.value)
		r.want(tags, `"own"`)
		if name != "home" {
			r.want(tags, `"EDITION"`)
		}
		if name != "home" && r.edition == "first" {
			r.want(tags, `"firstOnly"`)
		}
	}
}

func checkFargate(r *remote) {
	const api = "AmazonEC2ContainerServiceV20141113."
	task, group := r.outputOfType("TaskDefinition", "arn"), r.outputOfType("TargetGroup", "arn")
	balancer := r.outputOfType("LoadBalancer", "arn")
	r.want(formCall("ec2", "DescribeVpcs"), "10.3.0.0/16")
	r.want(formCall("ec2", "DescribeRouteTables"), r.outputOfType("NatGateway", "id"))
	r.want(formCall("elasticloadbalancing", "DescribeLoadBalancers&Version=2015-12-01"), balancer)
	r.want(formCall("elasticloadbalancing", "DescribeListeners&Version=2015-12-01&LoadBalancerArn="+balancer), group)

	// ECS goes on describing what has been deleted, and only changes its status.
	service := jsonCall("ecs", api+"DescribeServices", `{"cluster": %q, "services": [%q]}`,
		r.outputOfType("Cluster", "name"), r.outputOfType("Service", "name"))
	definition := jsonCall("ecs", api+"DescribeTaskDefinition", `{"taskDefinition": %q}`, task)
	r.want(service, `"status": "ACTIVE"`)
	r.want(definition, `"status": "ACTIVE"`)
	wantText(r.t, "moto's service", r.ask(service), task, group, `"desiredCount": 2`)
	wantText(r.t, "moto's task definition", r.ask(definition), "nginx:"+r.edition)
}

func checkGo(r *remote) {
	const api = "AmazonEC2ContainerRegistry_V20150921."
	name := r.generatedName("images", "name", "images-#")
	r.want(jsonCall("ecr", api+"DescribeRepositories", "{}"), name, `"scanOnPush": true`)
	r.want(jsonCall("ecr", api+"ListTagsForResource", `{"resourceArn": %q}`, r.output("images", "arn")), `"EDITION"`)
	r.want(jsonCall("ecr", api+"GetLifecyclePolicy", `{"repositoryName": %q}`, name), "the EDITION rule")
}
