package main

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle"
)

// resources holds what trestle.yaml cannot say of single resources.
var resources = map[string]trestle.Resource{
	"aws_alb_target_group":       {Outputs: dropEmptyTargetGroupBlocks},
	"aws_api_gateway_deployment": {BeforeCheck: dropBlankStageName},
	"aws_autoscaling_group":      {Outputs: fillAutoscalingOutputs},
	"aws_controltower_landing_zone": {
		BeforeCheck: numberRetentionDays, FromState: numberRetentionDays, Outputs: numberRetentionDays,
	},
	"aws_db_instance":              {Inputs: renameDatabaseName, FromState: renameStoredDatabaseName},
	"aws_db_parameter_group":       {Inputs: keepApplyMethods},
	"aws_eks_cluster":              {FromState: assumeSelfManagedAddons},
	"aws_iam_role":                 {BeforeCheck: dropBlankInlinePolicies},
	"aws_key_pair":                 {Inputs: keepEquivalent("publicKey", isSameKey)},
	"aws_lb_target_group":          {Outputs: dropEmptyTargetGroupBlocks},
	"aws_sqs_queue_redrive_policy": {Inputs: keepEquivalent("redrivePolicy", isSameJSON)},

	"aws_cloudwatch_contributor_insight_rule":                          {ID: wordID},
	"aws_elasticache_reserved_cache_node":                              {ID: wordID},
	"aws_lakeformation_opt_in":                                         {ID: wordID},
	"aws_macie2_organization_configuration":                            {ID: wordID},
	"aws_networkfirewall_firewall_transit_gateway_attachment_accepter": {ID: wordID},
	"aws_ssmquicksetup_configuration_manager":                          {ID: wordID},
	"aws_vpc_route_server_propagation":                                 {ID: wordID},
	"aws_vpc_security_group_vpc_association":                           {ID: wordID},
}

// wordID is the id that the official package gives these resources, because it looks for outputs that they lack.
func wordID(context.Context, trestle.Properties) (string, error) { return "id", nil }

// dropBlankStageName takes stageName: "", with which programs for version 6 asked for no stage.
// Any other value stays an error, because version 7 would not make that stage.
func dropBlankStageName(_ context.Context, inputs trestle.Properties) (trestle.Properties, error) {
	if inputs["stageName"] == "" {
		delete(inputs, "stageName")
	}
	return inputs, nil
}

// renameDatabaseName takes the input of version 5 of the package.
func renameDatabaseName(ctx context.Context, r trestle.InputsRequest) (trestle.Properties, error) {
	switch {
	case r.Inputs["name"] == nil:
		return r.Inputs, nil
	case r.Inputs["dbName"] != nil:
		return nil, errors.New("name is the former spelling of dbName, and both are set: remove name")
	}
	r.Warn("name is the former spelling of dbName: use that instead")
	return renameStoredDatabaseName(ctx, r.Inputs)
}

func renameStoredDatabaseName(_ context.Context, properties trestle.Properties) (trestle.Properties, error) {
	if properties["dbName"] == nil && properties["name"] != nil {
		properties["dbName"] = properties["name"]
	}
	delete(properties, "name")
	return properties, nil
}

// keepApplyMethods leaves a parameter's applyMethod as it is unless its value changes too.
// AWS ignores a change of the method alone, so that change would show in every preview.
func keepApplyMethods(_ context.Context, r trestle.InputsRequest) (trestle.Properties, error) {
	stored := map[string]trestle.Properties{}
	for _, item := range as[[]any](r.OldOutputs["parameters"]) {
		parameter := as[trestle.Properties](item)
		stored[as[string](parameter["name"])] = parameter
	}
	for _, item := range as[[]any](r.Inputs["parameters"]) {
		parameter := as[trestle.Properties](item)
		old := stored[as[string](parameter["name"])]
		value, _ := reveal(parameter["value"])
		if as[string](old["applyMethod"]) != "" && value == as[string](old["value"]) {
			parameter["applyMethod"] = as[string](old["applyMethod"])
		}
	}
	return r.Inputs, nil
}

// dropBlankInlinePolicies drops each item whose policy is "". One with no policy stays: [{}] means "remove them all".
// An item whose policy is unknown stays too, so that the preview shows the change that the update will make.
func dropBlankInlinePolicies(_ context.Context, inputs trestle.Properties) (trestle.Properties, error) {
	policies := as[[]any](inputs["inlinePolicies"])
	if policies == nil {
		return inputs, nil
	}
	policies = slices.DeleteFunc(policies, func(item any) bool {
		policy, _ := reveal(as[trestle.Properties](item)["policy"])
		return policy == ""
	})
	inputs["inlinePolicies"] = markedLike(policies, inputs["inlinePolicies"])
	return inputs, nil
}

// keepEquivalent returns a hook that gives a string input its stored spelling, if the two mean the same.
func keepEquivalent(name string, isSame func(a, b string) bool) trestle.InputsHook {
	return func(_ context.Context, r trestle.InputsRequest) (trestle.Properties, error) {
		old := as[string](r.OldOutputs[name])
		if isSame(old, as[string](r.Inputs[name])) {
			r.Inputs[name] = markedLike(old, r.Inputs[name])
		}
		return r.Inputs, nil
	}
}

// isSameKey compares public keys such as "ssh-ed25519 AAAA me@host" without their comments.
// The official package stores a key as AWS returns it, and another spelling would replace the key pair.
func isSameKey(a, b string) bool {
	left, right := strings.Fields(a), strings.Fields(b)
	// A key in the form of RFC 4716 starts with dashes, and its first two words are the same for all keys.
	isOpenSSH := len(left) >= 2 && len(right) >= 2 && strings.HasPrefix(left[1], "AAAA")
	return isOpenSSH && slices.Equal(left[:2], right[:2])
}

func isSameJSON(a, b string) bool {
	var left, right any
	return json.Unmarshal([]byte(a), &left) == nil && json.Unmarshal([]byte(b), &right) == nil &&
		reflect.DeepEqual(left, right)
}

var quotedRetentionDays = regexp.MustCompile(`("retentionDays"\s*:\s*)"([1-9][0-9]*)"`)

// numberRetentionDays writes "retentionDays": "60" in a manifest as a number. AWS returns it either way.
func numberRetentionDays(_ context.Context, properties trestle.Properties) (trestle.Properties, error) {
	manifest := properties["manifestJson"]
	if text := as[string](manifest); text != "" {
		properties["manifestJson"] = markedLike(quotedRetentionDays.ReplaceAllString(text, "$1$2"), manifest)
	}
	return properties, nil
}

// assumeSelfManagedAddons gives state from before this input existed its default. Otherwise the cluster is replaced.
func assumeSelfManagedAddons(_ context.Context, outputs trestle.Properties) (trestle.Properties, error) {
	return withDefaults(outputs, trestle.Properties{"bootstrapSelfManagedAddons": true}), nil
}

// fillAutoscalingOutputs adds the settings that AWS does not store, so that an imported group previews no change.
func fillAutoscalingOutputs(_ context.Context, outputs trestle.Properties) (trestle.Properties, error) {
	return withDefaults(outputs, trestle.Properties{
		"forceDelete": false, "forceDeleteWarmPool": false, "ignoreFailedScalingActivities": false,
		"waitForCapacityTimeout": "10m",
	}), nil
}

func withDefaults(properties, defaults trestle.Properties) trestle.Properties {
	for name, value := range defaults {
		if properties[name] == nil {
			properties[name] = value
		}
	}
	return properties
}

// dropEmptyTargetGroupBlocks shows a block that does not apply to the group's type as absent, and not as an empty one.
func dropEmptyTargetGroupBlocks(_ context.Context, outputs trestle.Properties) (trestle.Properties, error) {
	for _, name := range []string{"stickiness", "targetGroupHealth"} {
		if isEmptyBlock(outputs[name]) {
			delete(outputs, name)
		}
	}
	for _, name := range []string{"targetFailovers", "targetHealthStates"} {
		if blocks, isList := outputs[name].([]any); isList {
			outputs[name] = slices.DeleteFunc(blocks, isEmptyBlock)
		}
	}
	return outputs, nil
}

func isEmptyBlock(v any) bool {
	switch v := v.(type) {
	case trestle.Properties:
		return isEmptyBlock(slices.Collect(maps.Values(v)))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !isEmptyBlock(item) })
	}
	return v == nil
}
