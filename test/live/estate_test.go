//go:build live

package live

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
	"github.com/trestle-dev/trestle/test/stack/inventory"
)

// An estate is testdata/estate, which OpenTofu has applied in both of its workspaces on one moto.
type estate struct {
	root    infrastructure
	moto    stack.Moto
	objects inventory.Inventory // As OpenTofu left them.
}

// TestEstate moves a root of over 100 resources to Pulumi, and judges the result by the objects in moto.
func TestEstate(t *testing.T) {
	t.Parallel()
	e := applyEstate(t)
	sideBySide(t, map[string]func(*testing.T){
		"inventory":          e.testInventory,
		"import":             e.testImport,
		"yaml":               e.testYAML,
		"adopt-9 typescript": e.testTypeScript,
		"go":                 e.testGo,
	})
}

// sideBySide runs subtests at once. With t.Parallel only two would run at a time on two cores, and these spend most
// of their time idle: the provider waits 55 seconds whenever it has written a bucket's lifecycle.
func sideBySide(t *testing.T, tests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func emptyMoto(t *testing.T) stack.Moto {
	t.Helper()
	return stack.StartMoto(t, "MOTO_EC2_LOAD_DEFAULT_AMIS=false")
}

func applyEstate(t *testing.T) estate {
	t.Helper()
	moto := emptyMoto(t)
	root := initialized(t, "estate", motoEnv(moto)...)
	apply := func(workspace string, flags ...string) {
		in := root
		in.env = append(slices.Clone(root.env), "TF_WORKSPACE="+workspace)
		in.tofu(append([]string{"apply", "-auto-approve", "-parallelism=50"}, flags...)...)
	}
	var applying sync.WaitGroup
	applying.Go(func() { apply("default") })
	applying.Go(func() { apply("staging", "-var-file=staging.tfvars") })
	applying.Wait()
	if t.Failed() {
		t.FailNow()
	}
	return estate{root: root, moto: moto, objects: objectsIn(t, moto)}
}

func objectsIn(t *testing.T, moto stack.Moto) inventory.Inventory {
	t.Helper()
	return inventory.Take(t, moto, "eu-central-1", "eu-north-1")
}

// environmentIn returns the objects of "production" or "staging", with a placeholder for the generated password.
func environmentIn(t *testing.T, objects inventory.Inventory, environment string) inventory.Inventory {
	t.Helper()
	objects = objects.Matching("shop-" + environment)
	password := objects.Matching("/database/password value")
	if len(password) != 1 {
		t.Fatalf("want one password for %s, found %v", environment, password)
	}
	_, text, _ := strings.Cut(password[0], " = ")
	return objects.Replace(text, "<password>")
}

// wantChanged checks that two inventories differ in just these facts, given as inventory.Diff gives them.
func wantChanged(t *testing.T, what string, before, after inventory.Inventory, changes ...string) {
	t.Helper()
	if got := inventory.Diff(before, after); !slices.Equal(got, changes) {
		t.Errorf("%s differs in:\n%s\nwant:\n%s", what, strings.Join(got, "\n"), strings.Join(changes, "\n"))
	}
}

// An instance is one object of a Terraform state.
type instance struct {
	Type         string
	Block        string // Its address without keys, as Dependencies spells it.
	Attributes   stack.Values
	Dependencies []string
}

// instances returns the objects of the production workspace.
func (e estate) instances(t *testing.T) []instance {
	t.Helper()
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []instance
		}
	}
	text, err := os.ReadFile(e.root.stateFile())
	noError(t, err)
	noError(t, json.Unmarshal(text, &state))
	var all []instance
	for _, resource := range state.Resources {
		if resource.Mode != "managed" {
			continue
		}
		block := instanceKey.ReplaceAllString(resource.Module+"."+resource.Type+"."+resource.Name, "")
		for _, one := range resource.Instances {
			one.Type, one.Block = resource.Type, strings.TrimPrefix(block, ".")
			all = append(all, one)
		}
	}
	return all
}

var instanceKey = regexp.MustCompile(`\[.*?\]`)

func typesOf(instances []instance) []string {
	var types []string
	for _, one := range instances {
		types = append(types, one.Type)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// testInventory shows that the other tests' judge sees through ids, and yet sees real differences. The two workspaces
// have no id in common, and must differ in just what their variables say.
func (e estate) testInventory(t *testing.T) {
	instances := e.instances(t)
	wantEqual(t, "the numbers of resources and types", []int{len(instances), len(typesOf(instances))}, []int{103, 58})

	production := environmentIn(t, e.objects, "production")
	staging := environmentIn(t, e.objects, "staging").Replace("staging", "production")
	wantChanged(t, "staging", production, staging,
		"- eu-central-1 log group /service/shop-production-web: retentionInDays = 90",
		"- eu-central-1 log group /service/shop-production-worker: retentionInDays = 90",
		"- eu-central-1 log group /shop-production/flow/<eu-central-1 vpc shop-production>: retentionInDays = 90",
		"- eu-central-1 parameter /shop-production/payment/account value:  = 12345678901234567891",
		"- eu-central-1 parameter /shop-production/payment/settings value: retries = 3",
		"- eu-central-1 parameter /shop-production/payment/settings value: token = planted-secret-one",
		"- eu-north-1 log group /shop-production/audit tags: tags.Workspace = default",
		"+ eu-central-1 log group /service/shop-production-web: retentionInDays = 7",
		"+ eu-central-1 log group /service/shop-production-worker: retentionInDays = 7",
		"+ eu-central-1 log group /shop-production/flow/<eu-central-1 vpc shop-production>: retentionInDays = 7",
		"+ eu-central-1 parameter /shop-production/payment/account value:  = 98765432109876543211",
		"+ eu-central-1 parameter /shop-production/payment/settings value: retries = 1",
		"+ eu-central-1 parameter /shop-production/payment/settings value: token = planted-secret-two",
		"+ eu-north-1 log group /shop-production/audit tags: tags.Workspace = production",
	)

	t.Log("It sees each value that adopt once left out (adopt-3), and which object a reference is to.")
	wantText(t, "the inventory", strings.Join(production, "\n"),
		"metadataOptions.httpTokens = required",
		"Condition.StringEquals.aws:SourceVpc = <eu-central-1 vpc shop-production>",
		"eks cluster shop-production settings: version = 1.31",
		"groups.item.groupId = <eu-central-1 security group shop-production-nodes of",
		"KeySchema[0].AttributeName = customer",
		"enableDnsHostnames.value = true",
		"site/index.html content: type = text/html",
		"cidrBlock = 10.20.12.0/24",
		"route table shop-production-private-1 of <eu-central-1 vpc shop-production>: "+
			"associationSet.item.subnetId = <eu-central-1 subnet 10.20.11.0/24 of",
		"database/url value:  = postgres://app:<password>@",
	)
}
