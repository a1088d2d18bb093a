//go:build live

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

func TestMakeDemo(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("make", "demo")
	cmd.Dir, cmd.Env = stack.Root(), append(os.Environ(), "TRESTLE_TOOLS="+stack.ToolsDir(t))
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	wantText(t, "the demo", string(output),
		"3 to create", "3 created", "Pancakes need", "- [ ] Read recipe-", "- [ ] Buy flour", "1 updated", "- [x] Buy flour", "3 deleted")
	for line := range strings.Lines(string(output)) {
		// On its way to the YAML host, the CLI respells "#/provider" in a form that it then warns of, for any plugin.
		if strings.Contains(line, "warning") && !strings.Contains(line, "use '#/provider' instead") {
			t.Errorf("the demo warns: %s", line)
		}
	}
}

// TestDemoProvider covers what the demo leaves out: import and drift, in both halves of one binary.
func TestDemoProvider(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Build(t, "examples/demo/terraform-provider-notes"))
	s.Pulumi("config", "set", "notes:folder", "desk")
	s.Write("desk/motto.txt", "Measure twice\n")
	s.Write("desk/chores.md", "- [x] Sweep\n- [ ] Dust\n")

	s.Program(s.Import(
		stack.Import{Type: "notes:index/note:Note", Name: "motto", ID: "motto"},
		stack.Import{Type: "notes:index/checklist:Checklist", Name: "chores", ID: "chores"},
	))
	s.Up().Want(nil)
	wantEqual(t, "the imported items", s.State().Named("chores").Inputs["items"],
		[]any{map[string]any{"text": "Sweep", "done": true}, map[string]any{"text": "Dust"}})

	s.Write("desk/motto.txt", "Cut once\n")
	s.Write("desk/chores.md", "- [x] Sweep\n- [x] Dust\n")
	s.Refresh().Want(each("update", "motto", "chores"))
	s.Up().Want(each("update", "motto", "chores"))
	wantEqual(t, "the repaired files", s.Read("desk/motto.txt")+s.Read("desk/chores.md"), "Measure twice\n- [x] Sweep\n- [ ] Dust\n")

	s.Destroy().Want(each("delete", "motto", "chores"))
	wantEmptyFolder(t, filepath.Join(s.Dir, "desk"))
}
