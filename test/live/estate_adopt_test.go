//go:build live

package live

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// heir returns an empty project that can reach the estate's moto. Its stack has no config: all of that must come
// from the .tf files (adopt-8).
func (e estate) heir(t *testing.T) heir {
	t.Helper()
	s := stack.New(t, stack.Trestle)
	useMoto(s, e.moto)
	return newHeir(t, s, e.root)
}

func (h heir) in(t *testing.T) heir { return heir{sdkProject{h.In(t), t}, h.from} }

func (e estate) testYAML(t *testing.T) {
	h := e.heir(t)
	shown := h.adopt("", "--yes", "--only-used")
	program := h.Read("Main.yaml")
	copied, empty := copyOnEmptyMoto(t, h.Stack)

	t.Run("adopt-12 no secret is stored or shown", func(t *testing.T) {
		password := e.root.attributes()["random_password"]["result"].(string)
		wantNoText(t, "what is stored or shown", stored(t, h.Stack)+shown, "planted-secret", "12345678901234567891", password)
	})
	t.Run("adopt-2 no id is a literal", func(t *testing.T) {
		wantEqual(t, "the ids in the program", assignedID.FindAllString(program+h.Read("Pulumi.test.yaml"), -1), []string(nil))
	})
	sideBySide(t, map[string]func(*testing.T){
		"adopt-8 previews are empty": func(t *testing.T) { wantEmptyPreviews(t, h.Stack) },
		"new stack":                  func(t *testing.T) { e.testNewStack(t, copied.In(t), empty) },
		"second workspace":           func(t *testing.T) { e.testSecondWorkspace(h.in(t), program) },
	})
}

var assignedID = regexp.MustCompile(`\b(vpc|subnet|rtb|acl|sg|igw)-[0-9a-f]{8,}|key/[0-9a-f-]{36}`)

// wantEmptyPreviews checks the first preview, and one after a refresh. Not even a provider may change.
func wantEmptyPreviews(t *testing.T, s *stack.Stack) {
	t.Helper()
	s = s.In(t)
	steps := s.Preview().Want(nil).Steps
	s.Refresh()
	for _, step := range append(steps, s.Preview().Want(nil).Steps...) {
		wantEqual(t, "the step of "+step.URN, step.Op, "same")
	}
}

// testNewStack deploys the adopted program, with the first stack's config, where there is nothing yet.
func (e estate) testNewStack(t *testing.T, s *stack.Stack, empty stack.Moto) {
	s.Up()
	made := objectsIn(t, empty)
	t.Run("adopt-3 adopt-6 its objects equal the originals", func(t *testing.T) {
		wantChanged(t, "the new stack", environmentIn(t, e.objects, "production"), environmentIn(t, made, "production"))
		wantNoText(t, "the new objects", strings.Join(made, "\n"), e.root.attributes()["random_password"]["result"].(string))
	})

	state := s.State()
	t.Run("adopt-4 an equal name is no reference", func(t *testing.T) {
		references := only(t, state, "aws_lambda_function").PropertyDependencies
		wantEqual(t, "what the name and the role refer to", []int{len(references["functionName"]), len(references["role"])}, []int{0, 1})
	})
	t.Run("adopt-5 lifecycle rules", func(t *testing.T) {
		wantEqual(t, "whether the table is protected", only(t, state, "aws_dynamodb_table").Protect, true)
		wantEqual(t, "what the default ACL ignores", only(t, state, "aws_default_network_acl").IgnoreChanges, []string{"subnetIds"})
		wantText(t, "the program", s.Read("Main.yaml"), "deleteBeforeReplace: false")
	})
	t.Run("outputs", func(t *testing.T) {
		outputs := s.In(t).Outputs()
		wantEqual(t, "the VPC", outputs["vpc_id"], only(t, state, "aws_vpc").ID)
		wantEqual(t, "the URL", outputs["assets_url"], "s3://shop-production-assets/site")
		wantText(t, "the new objects", strings.Join(made, "\n"), "app:"+outputs["database_password"].(string)+"@")
		wantNoText(t, "the checkpoint", s.Checkpoint(), outputs["database_password"].(string))
	})
}

// only returns the one resource of a Terraform type.
func only(t *testing.T, state stack.State, tfName string) stack.Resource {
	t.Helper()
	var found []stack.Resource
	for _, resource := range state {
		if resource.Type == awsToken(tfName) {
			found = append(found, resource)
		}
	}
	if len(found) != 1 {
		t.Fatalf("want one %s, found %d", tfName, len(found))
	}
	return found[0]
}

// testSecondWorkspace takes staging into another stack of the project, and then edits one value there. Both
// workspaces are in one moto, so a value of production's in the program would show as a change to production.
func (e estate) testSecondWorkspace(first heir, program string) {
	t := first.t
	h := first
	h.Stack = first.Sibling("staging")
	h.from.dir = filepath.Join(e.root.dir, "terraform.tfstate.d", "staging")
	if !t.Run("adopt-7 one program serves both", func(t *testing.T) {
		h := h.in(t)
		h.adopt("", "--yes", "--var-file", filepath.Join(e.root.dir, "staging.tfvars"))
		wantEqual(t, "the program", h.Read("Main.yaml"), program)
	}) {
		return
	}

	t.Run("adopt-1 an edit changes only what was edited", func(t *testing.T) {
		// The first stack's previews still read the project's program.
		s := h.In(t)
		s.Dir = filepath.Join(t.TempDir(), "project")
		noError(t, os.CopyFS(s.Dir, os.DirFS(h.Dir)))
		s.Program(edited(t, program, "prefix: access/", "prefix: requests/"))
		rules := only(t, s.State(), "aws_s3_bucket_lifecycle_configuration")
		s.Up().Want(each("update", rules.Name()))
		wantChanged(t, "the moto of both workspaces", e.objects, objectsIn(t, e.moto),
			"- global bucket shop-staging-logs lifecycle: Rule.Filter.Prefix = access/",
			"+ global bucket shop-staging-logs lifecycle: Rule.Filter.Prefix = requests/")
	})
}

// The preview has the resources, the alias's provider and the stack itself.
const estateAllSame = `{"same":105}` + "\n"

func (e estate) packages(t *testing.T) packages {
	t.Helper()
	byPackage := packages{}
	for _, name := range typesOf(e.instances(t)) {
		pkg, _, _ := strings.Cut(name, "_")
		byPackage[pkg] = append(byPackage[pkg], name)
	}
	return byPackage
}

// An empty preview in another language shows that its program gives each resource the same inputs as YAML's.
func (e estate) testTypeScript(t *testing.T) {
	wantText(t, "the preview", e.heir(t).previewInNode(e.packages(t)), estateAllSame)
}

func (e estate) testGo(t *testing.T) {
	wantText(t, "the preview", e.heir(t).previewInGo(e.packages(t)), estateAllSame)
}
