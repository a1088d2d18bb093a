//go:build live

package live

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/trestle-dev/trestle/test/stack"
)

// notImported has the types whose content the provider cannot read, and those that cannot be made without them.
var notImported = []string{
	"random_password", "aws_s3_object", "aws_lambda_function", "aws_lambda_permission",
}

// importIDs has the id to import by, where that is not the attribute "id". $name stands for an attribute.
var importIDs = map[string]string{
	"aws_api_gateway_integration":     "$rest_api_id/$resource_id/$http_method",
	"aws_api_gateway_method":          "$rest_api_id/$resource_id/$http_method",
	"aws_api_gateway_resource":        "$rest_api_id/$id",
	"aws_cloudwatch_event_target":     "$rule/$target_id",
	"aws_default_route_table":         "$vpc_id",
	"aws_ecs_cluster":                 "$name",
	"aws_ecs_task_definition":         "$arn",
	"aws_iam_group_policy_attachment": "$group/$policy_arn",
	"aws_iam_role":                    `{"name": "$name"}`, // An identity.
	"aws_iam_user_group_membership":   "$user/${groups.0}",
	"aws_network_acl_rule":            "$network_acl_id:$rule_number:$protocol:$egress",
	"aws_route":                       "${route_table_id}_$destination_cidr_block",
	"aws_security_group_rule":         "${security_group_id}_egress_tcp_443_443_0.0.0.0/0",
	"aws_route_table_association":     "$subnet_id/$route_table_id",
	"aws_sqs_queue":                   "https://sqs.eu-central-1.amazonaws.com/123456789012/$name",
}

// assignedIDs has the outputs that hold an id which the server assigns and other objects refer to.
var assignedIDs = map[string][]string{
	"aws_api_gateway_resource":  {"id"},
	"aws_api_gateway_rest_api":  {"id", "rootResourceId"},
	"aws_internet_gateway":      {"id"},
	"aws_kms_key":               {"keyId"},
	"aws_network_acl":           {"id"},
	"aws_route_table":           {"id"},
	"aws_secretsmanager_secret": {"arn"},
	"aws_security_group":        {"id"},
	"aws_subnet":                {"id"},
	"aws_vpc":                   {"id", "defaultRouteTableId", "defaultNetworkAclId"},
}

// leftToOthers has, by block, the inputs that are also resources of their own. Import sees one object at a time, so
// it keeps them, and tells the user to take them out.
var leftToOthers = map[string][]string{
	"module.network.aws_network_acl.quarantine":              {"ingresses"},
	"module.network.aws_route_table.public":                  {"routes"},
	"module.service.module.firewall.aws_security_group.this": {"ingresses", "egresses"},
}

func importID(one instance) string {
	id := os.Expand(cmp.Or(importIDs[one.Type], "$id"), func(path string) string {
		return fmt.Sprint(one.Attributes.Get(path))
	})
	if one.Attributes["region"] == "eu-north-1" {
		return id + "@eu-north-1"
	}
	return id
}

// testImport imports production's objects by their ids alone, and deploys the written program on an empty moto.
func (e estate) testImport(t *testing.T) {
	instances := slices.DeleteFunc(e.instances(t), func(one instance) bool { return slices.Contains(notImported, one.Type) })
	types := typesOf(instances)
	wantEqual(t, "the number of types", len(types), 54)
	byName := map[string]instance{}
	var imports []stack.Import
	for i, one := range instances {
		name := fmt.Sprint(one.Type, i)
		byName[name] = one
		imports = append(imports, stack.Import{Type: awsToken(one.Type), Name: name, ID: importID(one)})
	}
	s := motoStack(t, e.moto, "eu-central-1", types...)
	program := s.Import(imports...)
	s.Program(program)
	copied, empty := copyOnEmptyMoto(t, s)
	copied.Program(linked(t, program, byName, s.State()))

	sideBySide(t, map[string]func(*testing.T){
		"previews are empty": func(t *testing.T) { wantEmptyPreviews(t, s) },
		"adopt-3 a new stack equals the original": func(t *testing.T) {
			copied.In(t).Up()
			want := slices.DeleteFunc(e.objects.Matching("shop-production"), func(fact string) bool {
				return strings.HasPrefix(fact, "eu-central-1 function ") || strings.Contains(fact, "-assets object ")
			})
			wantChanged(t, "the copy", want, objectsIn(t, empty).Matching("shop-production"))
		},
	})
}

// copyOnEmptyMoto returns a new stack with the same program, packages and config, and the new moto that it points at.
func copyOnEmptyMoto(t *testing.T, s *stack.Stack) (*stack.Stack, stack.Moto) {
	t.Helper()
	copied, empty := stack.New(t, stack.Trestle), emptyMoto(t)
	noError(t, os.RemoveAll(copied.Dir))
	noError(t, os.CopyFS(copied.Dir, os.DirFS(s.Dir)))
	mirrorIn(t, filepath.Dir(copied.Dir))
	useMoto(copied, empty)
	return copied, empty
}

// linked does what import leaves to the user, as it knows nothing of how objects relate: it puts references in
// place of the ids that the server assigned, and gives the resources the order that they had in Terraform.
func linked(t *testing.T, program string, byName map[string]instance, state stack.State) string {
	t.Helper()
	var references []string
	for name, one := range byName {
		for _, output := range assignedIDs[one.Type] {
			id := state.Named(name).ID
			if output != "id" {
				id = state.Named(name).Outputs[output].(string)
			}
			references = append(references, id, "${"+name+"."+output+"}")
		}
	}
	var file struct{ Resources map[string]map[string]any }
	noError(t, yaml.Unmarshal([]byte(strings.NewReplacer(references...).Replace(program)), &file))

	for name, resource := range file.Resources {
		for _, input := range leftToOthers[byName[name].Block] {
			delete(resource["properties"].(map[string]any), input)
		}
		earlier := []string{}
		for _, other := range slices.Sorted(maps.Keys(byName)) {
			if slices.Contains(byName[name].Dependencies, byName[other].Block) {
				earlier = append(earlier, "${"+other+"}")
			}
		}
		resource["options"] = map[string]any{"dependsOn": earlier}
	}
	text, err := yaml.Marshal(file)
	noError(t, err)
	return string(text)
}
