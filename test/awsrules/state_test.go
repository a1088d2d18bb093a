//go:build live

package awsrules

import (
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// testIDs is section 7. Each output that is a part of the id holds its own name.
func (p *plugin) testIDs(t *testing.T) {
	hasRow := map[string]bool{}
	for _, row := range p.table(t, "## 7.") {
		attributes, separator, resources := codes(row[0]), strings.Join(codes(row[1]), ""), codes(row[2])
		test := func(resource string, attributes []string) {
			hasRow[resource] = true
			outputs := prop.Map{"region": region}
			if strings.HasPrefix(row[0], "None") {
				p.wantID(t, resource, outputs, "id")
				return
			}
			var parts []string
			for _, attribute := range attributes {
				parts = append(parts, "the-"+attribute)
				outputs[nameIn(t, p.schema.Resources[p.tokens[resource]].Properties, attribute)] = "the-" + attribute
			}
			p.wantID(t, resource, outputs, strings.Join(parts, separator))
			if len(parts) > 1 {
				delete(outputs, nameIn(t, p.schema.Resources[p.tokens[resource]].Properties, attributes[0]))
				p.wantID(t, resource, outputs, strings.Join(parts[1:], separator))
			}
		}

		if !strings.Contains(row[2], "for X in") {
			for _, resource := range resources {
				test(resource, attributes)
			}
			continue
		}
		for _, x := range resources[1:] {
			named := slices.Clone(attributes)
			named[0] = strings.Replace(named[0], "X", x, 1)
			test(strings.Replace(resources[0], "X", x, 1), named)
		}
	}

	// The provider drops an output that its schema lacks, so the id shows which resources have one upstream.
	missing := 0
	for resource, token := range p.tokens {
		if p.sdkv2[token] || hasRow[resource] {
			continue
		}
		outputs := prop.Map{"id": "own"}
		if resource == "batch_job_queue" { // The provider cannot upgrade this one's state from version 0.
			outputs["__meta"] = `{"schema_version":"2"}`
		}
		switch id, _ := p.refresh(t, resource, outputs); id {
		case "missing ID":
			missing++
		case "own":
		default:
			t.Errorf("%s has the id %q, though the rules give it none", resource, id)
		}
	}
	sentence, _, _ := strings.Cut(p.after(t, "has the id `missing ID`"), ".")
	if missing != lastNumber(t, sentence) {
		t.Errorf("%d resources have no id; the rules say%s", missing, sentence)
	}
}

func (p *plugin) wantID(t *testing.T, resource string, outputs prop.Map, want string) {
	t.Helper()
	if id, _ := p.refresh(t, resource, outputs); id != want {
		t.Errorf("%s: the id is %q, want %q", resource, id, want)
	}
}

// testState is section 8, and the rows of the other sections that are about outputs.
func (p *plugin) testState(t *testing.T) {
	const emptyBlocks = `stickiness: {}, targetFailovers: [{}], targetGroupHealth: {}, targetHealthStates: [null]`
	const noBlocks = `stickiness: null, targetFailovers: [], targetGroupHealth: null, targetHealthStates: []`
	for _, c := range []struct{ resource, stored, want string }{
		{"db_instance", `name: shop`, `dbName: shop, name: null`},
		{"db_instance", `name: shop, dbName: store`, `dbName: store, name: null`},
		{"eks_cluster", ``, `bootstrapSelfManagedAddons: true`},
		{"eks_cluster", `bootstrapSelfManagedAddons: false`, `bootstrapSelfManagedAddons: false`},
		{"fsx_openzfs_file_system", `subnetIds: a`, `subnetIds: [a]`},
		{"batch_compute_environment", `computeResources: {ec2Configuration: {imageType: a}}`,
			`computeResources: {ec2Configurations: [{imageType: a}]}`},
		{"s3_bucket", `versionings: [{enabled: true}]`, `versioning: {enabled: true}`},
		{"BucketV2", `versioning: {enabled: true}`, `versionings: [{enabled: true}]`},
		{"autoscaling_group", `forceDelete: null, ignoreFailedScailingActivities: false`,
			`forceDelete: false, forceDeleteWarmPool: false, waitForCapacityTimeout: 10m`},
		{"autoscaling_group", `forceDelete: true, waitForCapacityTimeout: 1m`, `forceDelete: true, waitForCapacityTimeout: 1m`},
		{"lb_target_group", emptyBlocks, noBlocks},
		{"alb_target_group", emptyBlocks, noBlocks},
		{"lb_target_group", `stickiness: {enabled: false}`, `stickiness: {enabled: false}`},
		{"controltower_landing_zone", `manifestJson: '{"retentionDays":"60"}'`, `manifestJson: '{"retentionDays":60}'`},

		{"elasticache_replication_group", `atRestEncryptionEnabled: true, autoMinorVersionUpgrade: ""`,
			`atRestEncryptionEnabled: true, autoMinorVersionUpgrade: null`},
		{"mq_broker", `logs: {audit: "false"}`, `logs: {audit: false}`},
		{"lb_target_group", `deregistrationDelay: "300"`, `deregistrationDelay: 300`},
		{"alb_target_group", `deregistrationDelay: 300`, `deregistrationDelay: 300`},
		{"appautoscaling_scheduled_action", `scalableTargetAction: {minCapacity: "1", maxCapacity: ""}`,
			`scalableTargetAction: {minCapacity: 1}`},

		// State without a version is at the present one, and is stored in the layout for SDKv2.
		{"vpc", ``, `id: old, __meta: '{"schema_version":"1"}'`},
		{"kms_key", `__meta: '{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":120000000000}}'`,
			`__meta: '{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"create":120000000000},"schema_version":"0"}'`},
	} {
		_, outputs := p.refresh(t, c.resource, with(values(t, c.stored), prop.Map{"id": "old"}))
		want(t, c.resource, withoutEmptyLists(outputs), c.want)
	}

	for _, blocks := range []string{emptyBlocks, noBlocks} {
		diff := p.diff(t, goal{resource: "lb_target_group", inputs: values(t, `targetType: lambda`),
			oldOutputs: values(t, `id: old, name: a, targetType: lambda, `+blocks)})
		for name := range values(t, blocks) {
			if change := changeOf(diff, name); change != "" {
				t.Errorf("a target group with %s: %s of %s", blocks, change, name)
			}
		}
	}
}

// withoutEmptyLists takes out of nested objects the empty lists that SDKv2 gives for absent blocks.
func withoutEmptyLists(outputs prop.Map) prop.Map {
	for name, output := range outputs {
		outputs[name] = prop.Transform(output, func(v any) any {
			members, _ := v.(prop.Map)
			for key, member := range members {
				if items, isList := member.([]any); isList && len(items) == 0 {
					delete(members, key)
				}
			}
			return v
		})
	}
	return outputs
}
