//go:build live

package awsrules

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// nameRule is what a row of section 4 says of one resource.
type nameRule struct {
	resource  string
	path      prop.Path
	inputs    prop.Map // that the rule needs
	maxLength int      // 0 for none
	isLower   bool
	isWeak    bool

	prefix, separator, charset, suffix string
	randomLength                       int
}

func (r nameRule) pattern(logicalName string) *regexp.Regexp {
	if r.isLower {
		logicalName = strings.ToLower(logicalName)
	}
	random := r.charset + "{" + strconv.Itoa(r.randomLength) + "}"
	stem := regexp.QuoteMeta(r.prefix + logicalName + r.separator)
	return regexp.MustCompile("^" + stem + random + regexp.QuoteMeta(r.suffix) + "$")
}

func generalRule(resource string) nameRule {
	return nameRule{
		resource: resource, path: prop.Path{"name"}, inputs: prop.Map{}, maxLength: 255,
		separator: "-", charset: "[0-9a-f]", randomLength: 7,
	}
}

var sqlServerRule = regexp.MustCompile("If `engine` contains `(\\w+)`, in any case: (\\d+) digits, max (\\d+)")

func (p *plugin) nameRules(t *testing.T) (rules []nameRule) {
	for _, row := range p.table(t, "## 4.") {
		attributes, other := codes(row[1]), row[3]
		for _, resource := range codes(row[0]) {
			r := generalRule(resource)
			r.path = prop.Path{mapping.Camel(attributes[len(attributes)-1])}
			if attributes[0] == "inline_policy.name" {
				r.path, r.inputs = prop.Path{"inlinePolicies", 0, "name"}, values(t, `name: a, inlinePolicies: [{policy: "{}"}]`)
			}
			r.maxLength, _ = strconv.Atoi(row[2]) // It is 0 for "none".
			r.isLower = strings.Contains(strings.ToLower(other), "lower case")
			r.isWeak = strings.Contains(other, "weak")
			switch {
			case strings.HasPrefix(other, "`_`"):
				r.separator = "_"
			case strings.Contains(other, "No separator"):
				r.separator = ""
			case strings.HasPrefix(other, "The logical name alone"):
				r.separator, r.randomLength = "", 0
			case strings.HasPrefix(other, "Prefix"):
				r.prefix = codes(other)[0]
			}
			if strings.Contains(other, "8 letters a to z") {
				r.charset, r.randomLength = "[a-z]", 8
			}
			rules = append(rules, r)

			if strings.HasPrefix(other, "Suffix") {
				r.suffix, r.inputs = codes(other)[0], prop.Map{codes(other)[1]: true}
				rules = append(rules, r)
			}
			if match := sqlServerRule.FindStringSubmatch(other); match != nil {
				r.inputs = prop.Map{"engine": "custom-" + strings.ToUpper(match[1]) + "-ee"}
				r.randomLength, _ = strconv.Atoi(match[2])
				r.maxLength, _ = strconv.Atoi(match[3])
				rules = append(rules, r)
			}
		}
	}
	return rules
}

func (p *plugin) testNames(t *testing.T) {
	for _, r := range p.nameRules(t) {
		check := func(logicalName string, inputs prop.Map) (string, string) {
			c := p.check(t, goal{resource: r.resource, name: logicalName, inputs: with(inputs, r.inputs)})
			return prop.As[string](r.path.Get(c.inputs)), c.refusals
		}
		if name, _ := check("MyApp", prop.Map{}); !r.pattern("MyApp").MatchString(name) {
			t.Errorf("%s: the name is %q, want %s", r.resource, name, r.pattern("MyApp"))
		}
		// With all that it requires, the resource gets as far as the provider's own validation.
		name, refused := check("app", p.requiredInputs(p.tokens[r.resource]))
		if !r.pattern("app").MatchString(name) || strings.Contains(refused, "generated name") {
			t.Errorf("%s: the provider does not take the name %q: %s", r.resource, name, refused)
		}

		longest := strings.Repeat("a", 300)
		if r.maxLength > 0 {
			longest = longest[:r.maxLength-len(r.separator)-r.randomLength]
			if _, refused := check(longest+"a", prop.Map{}); !strings.Contains(refused, "is longer than") {
				t.Errorf("%s: a name of more than %d characters gives %q", r.resource, r.maxLength, refused)
			}
		}
		if _, refused := check(longest, prop.Map{}); strings.Contains(refused, "is longer than") {
			t.Errorf("%s: a name that is just short enough gives %s", r.resource, refused)
		}
	}

	for _, c := range []struct{ resource, name, inputs, property, want string }{
		{"kms_alias", "alias/key", `targetKeyId: k`, "name", "^alias/key-[0-9a-f]{7}$"},
		{"sqs_queue", "app", `namePrefix: p`, "name", "^$"},
		{"security_group", "app", `namePrefix: p`, "name", "^$"},
		{"security_group", strings.Repeat("a", 300), `namePrefix: p`, "name", "^$"},
		{"s3_bucket", strings.Repeat("a", 100), `bucketPrefix: p`, "bucket", "^$"},
	} {
		got := p.check(t, goal{resource: c.resource, name: c.name, inputs: values(t, c.inputs)})
		if name := prop.As[string](got.inputs[c.property]); !regexp.MustCompile(c.want).MatchString(name) || got.refusals != "" {
			t.Errorf("%s with %s: the name is %q, want %s; %s", c.resource, c.inputs, name, c.want, got.refusals)
		}
	}
	undecided := p.check(t, goal{resource: "sqs_queue", inputs: values(t, `fifoQueue: "?"`)})
	want(t, "a queue that may be FIFO", undecided.inputs, `name: "?"`)
	old := values(t, `bucket: was-1234567, __defaults: [bucket]`)
	existing := p.check(t, goal{resource: "s3_bucket", oldInputs: old, oldOutputs: values(t, `id: a, bucket: was-1234567`)})
	want(t, "an existing bucket", existing.inputs, `bucket: was-1234567, __defaults: [bucket]`)
}

func (p *plugin) testNamingConfiguration(t *testing.T) {
	const (
		propose = pulumirpc.CheckRequest_AutonamingOptions_PROPOSE
		enforce = pulumirpc.CheckRequest_AutonamingOptions_ENFORCE
	)
	for _, c := range []struct {
		mode                   pulumirpc.CheckRequest_AutonamingOptions_Mode
		resource, inputs, want string
	}{
		{propose, "s3_bucket", ``, `bucket: my-name`},
		{propose, "sqs_queue", `fifoQueue: true`, `name: My-Name.fifo`},
		{propose, "kms_alias", ``, `name: alias/My-Name`},
		{enforce, "kms_alias", ``, `name: My-Name`},
	} {
		naming := &pulumirpc.CheckRequest_AutonamingOptions{Mode: c.mode, ProposedName: "My-Name"}
		want(t, c.resource, p.check(t, goal{resource: c.resource, inputs: values(t, c.inputs), naming: naming}).inputs, c.want)
	}
	disabled := &pulumirpc.CheckRequest_AutonamingOptions{Mode: pulumirpc.CheckRequest_AutonamingOptions_DISABLE}
	if refused := p.check(t, goal{resource: "s3_bucket", naming: disabled}).refusals; !strings.Contains(refused, "disabled") {
		t.Errorf("with naming disabled, a bucket without a name gives %q", refused)
	}
}

// testEveryResource checks the general rule for names, and which resources get region, tagsAll and __defaults.
func (p *plugin) testEveryResource(t *testing.T) {
	_, exceptions, _ := strings.Cut(p.after(t, "## 4."), "The exceptions with no generated name are")
	exceptions, _, _ = strings.Cut(exceptions, ".")
	unnamed := codes(exceptions)
	hasRow := map[string]bool{}
	for _, r := range p.nameRules(t) {
		hasRow[r.resource] = hasRow[r.resource] || r.path[0] == "name"
	}

	regions, tagged := 0, 0
	for _, resource := range slices.Sorted(maps.Keys(p.tokens)) {
		token := p.tokens[resource]
		schema, inputs := p.schema.Resources[token], p.check(t, goal{resource: resource}).inputs

		isNamed := schema.InputProperties["name"].Type == "string" && !slices.Contains(unnamed, resource)
		switch name := prop.As[string](inputs["name"]); {
		case hasRow[resource]:
		case isNamed != (name != ""):
			t.Errorf("%s: the name is %q, and it should have one: %v", resource, name, isNamed)
		case isNamed && !generalRule(resource).pattern("app").MatchString(name):
			// Another form is right only where the official package's would fail.
			if p.check(t, goal{resource: resource, inputs: prop.Map{"name": "app-1234abc"}}).refusals == "" {
				t.Errorf("%s: the name is %q, though the provider takes the usual form", resource, name)
			}
		}

		regionInput, hasRegion := schema.InputProperties["region"]
		hasRegion = hasRegion && regionInput.DeprecationMessage == "" && token != bucketV2
		if hasRegion != (inputs["region"] == region) || isListed(inputs, "region") {
			t.Errorf("%s: the region is %v, and it should have one: %v", resource, inputs["region"], hasRegion)
		}
		_, hasTags := schema.Properties["tagsAll"]
		hasTags = hasTags && p.sdkv2[token] && token != bucketV2
		if hasTags != (inputs["tagsAll"] != nil) || isListed(inputs, "tagsAll") {
			t.Errorf("%s: tagsAll is %v, and it should have that: %v", resource, inputs["tagsAll"], hasTags)
		}
		if p.sdkv2[token] && inputs["__defaults"] == nil {
			t.Errorf("%s: there is no list of defaults", resource)
		}
		// This count also takes in BucketV2, and one resource whose region is an output only.
		if output, found := schema.Properties["region"]; found && output.DeprecationMessage == "" {
			regions++
		}
		if hasTags {
			tagged++
		}
	}
	counts := p.table(t, "## 3.")[0]
	if regions != lastNumber(t, counts[1]) || tagged != lastNumber(t, counts[2]) {
		t.Errorf("%d resources have a region and %d have tagsAll; the rules say %q", regions, tagged, counts[1:])
	}
}

// changes holds an edit for each resource that would otherwise show no change, or that the provider could not plan.
var changes = map[string]string{
	"appsync_function":            `description: new`,
	"athena_database":             `comment: new`,
	"backup_restore_testing_plan": `recoveryPointSelection: ` + selection,
	"kms_alias":                   `targetKeyId: new`,
	"lambda_function":             `handler: new, runtime: nodejs22.x`,
	"lambda_permission":           `action: "lambda:New"`,
	"lb_target_group":             `targetType: lambda`,
	"lex_bot_alias":               `description: new`,
	"lex_intent":                  `description: new`,
}

const selection = `{algorithm: LATEST_WITHIN_WINDOW, includeVaults: ["*"], recoveryPointTypes: [SNAPSHOT]}`

// testOrder is section 5.
func (p *plugin) testOrder(t *testing.T) {
	list, _, _ := strings.Cut(p.after(t, "**Always:**"), "\n")
	for _, resource := range codes(list) {
		// Every input is new to this object, so nothing but its type can say that the two would collide.
		g := goal{resource: resource, inputs: p.requiredInputs(p.tokens[resource]), oldOutputs: prop.Map{"id": "old"}}
		if diff := p.diff(t, g); !diff.GetDeleteBeforeReplace() {
			t.Errorf("%s does not delete first: %v", resource, diff)
		}
	}

	// These are weak, but a preset knows that their names are unique, and Trestle goes by that.
	knownUnique := []string{"codedeploy_deployment_config", "s3_bucket_object", "s3_object"}
	for _, r := range p.nameRules(t) {
		if len(r.path) > 1 || len(r.inputs) > 0 {
			continue
		}
		fixed := prop.Map{r.path[0].(string): r.prefix + "fixed"}
		inputs := with(p.requiredInputs(p.tokens[r.resource]), fixed)
		// The id tells nothing, so the name decides. Some change is needed, or the diff has no order.
		old := with(inputs, prop.Map{"id": "assigned", "region": region})
		delete(old, "recoveryPointSelection") // Its stand-in is no valid state.
		inputs = with(inputs, values(t, changes[r.resource]))
		if _, isTagged := p.schema.Resources[p.tokens[r.resource]].InputProperties["tags"]; isTagged {
			inputs["tags"] = prop.Map{"new": "tag"}
		}
		diff := p.diff(t, goal{resource: r.resource, inputs: inputs, oldOutputs: old})
		deletesFirst := !r.isWeak || slices.Contains(knownUnique, r.resource)
		if len(diff.GetDetailedDiff()) == 0 || diff.GetDeleteBeforeReplace() != deletesFirst {
			t.Errorf("%s with a fixed name should delete first: %v; the diff is %v", r.resource, deletesFirst, diff)
		}
	}

	old := values(t, `id: sg-1, name: web-1234567, description: old, region: `+region)
	for inputs, deletesFirst := range map[string]bool{`name: web-1234567`: true, ``: false} {
		diff := p.diff(t, goal{resource: "security_group", inputs: values(t, inputs), oldOutputs: old})
		if changeOf(diff, "description") != "replace" || diff.GetDeleteBeforeReplace() != deletesFirst {
			t.Errorf("a security group with {%s}: %v", inputs, diff)
		}
	}
}
