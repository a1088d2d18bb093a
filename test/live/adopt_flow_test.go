//go:build live

package live

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// watchedPulumi stands before the Pulumi CLI. It notes each command, and first runs the script in the file before-COMMAND.
const watchedPulumi = `#!/bin/sh
here=$(dirname "$0")
echo "$*" >> "$here/commands"
hook="$here/before-$2${3:+-$3}"
if [ -f "$hook" ]; then . "$hook"; fi
exec "$REAL_PULUMI" "$@"
`

// A flow is a project in which the steps of `trestle adopt` can be watched and disturbed.
type flow struct {
	*stack.Stack
	t *testing.T
}

func newFlow(t *testing.T) flow {
	f := flow{stack.New(t, stack.Trestle), t}
	mirrorIn(t, filepath.Dir(f.Dir))
	f.Write("../watch/pulumi", watchedPulumi)
	watch := filepath.Join(f.Dir, "..", "watch")
	noError(t, os.Chmod(filepath.Join(watch, "pulumi"), 0o700))
	f.Setenv("REAL_PULUMI", stack.Tool(t, "bin/pulumi"))
	// The plugin is on PATH too, which is not enough for `pulumi install`.
	path := []string{watch, stack.Tool(t, "bin"), filepath.Dir(stack.Binary(t, "trestle")), os.Getenv("PATH")}
	f.Setenv("PATH", strings.Join(path, string(os.PathListSeparator)))
	return f
}

// adopt runs the command, which must succeed or fail as wanted, and show each of the texts.
func (f flow) adopt(succeeds bool, args []string, texts ...string) {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), stack.Binary(f.t, "trestle"), append([]string{"adopt", "--yes"}, args...)...)
	cmd.Dir, cmd.Env = f.Dir, f.Env()
	output, err := cmd.CombinedOutput()
	if (err == nil) != succeeds {
		f.t.Fatalf("trestle adopt %s: %v\n%s", args, err, output)
	}
	wantText(f.t, "what it shows", string(output), texts...)
}

// files returns the project's files and folders.
func (f flow) files() map[string]string {
	files := map[string]string{}
	noError(f.t, fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		files[name] = ""
		if err == nil && !entry.IsDir() {
			files[name] = f.Read(name)
		}
		return err
	}))
	return files
}

func TestAdoptFlow(t *testing.T) {
	t.Parallel()
	from := applied(t, "adopt/flow")
	inWorkspace := func(name, variable string) string {
		in := from
		in.env = append(slices.Clone(from.env), "TF_WORKSPACE="+name)
		in.tofu("apply", "-auto-approve", "-var", variable)
		return filepath.Join(from.dir, "terraform.tfstate.d", name, "terraform.tfstate")
	}
	staging, wide := inWorkspace("staging", "prefix=true"), inWorkspace("wide", "copies=2")
	for name, test := range map[string]func(flow){
		"again and undo": func(f flow) { f.testAgainAndUndo(from.stateFile()) },
		"adopt-11":       func(f flow) { f.testUpdateMeanwhile(from.stateFile()) },
		"adopt-7":        func(f flow) { f.testWorkspaces(from.stateFile(), staging, wide) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newFlow(t))
		})
	}
}

func (f flow) testAgainAndUndo(state string) {
	t := f.t
	noError(t, os.RemoveAll(filepath.Join(f.Home, "plugins")))
	before := f.files()
	f.adopt(true, []string{state, "--dry-run"}, "take 1 resource", "nothing was changed")
	wantEqual(t, "the project after a dry run", f.files(), before)

	f.Write("../watch/before-install---no-plugins", `echo "the disk is full" >&2; exit 1`)
	f.adopt(false, []string{state, "--only-used"}, "Installing the plugin", "the disk is full", "run this command again")
	f.Write("../watch/before-install---no-plugins", "")
	f.adopt(true, []string{state, "--only-used"}, "Adopted")
	f.Preview("--expect-no-changes")
	wantText(t, "the project file", f.Read("Pulumi.yaml"), "--include", "random_pet")
	wantText(t, "the state", f.Checkpoint(), `"protect":true`, `"pet":"1.30-`)
	wantNoText(t, "the commands (grow-5)", f.Read("../watch/commands"), "config set", "package add")
	wantNoText(t, "what is stored", stored(t, f.Stack), "planted-secret")

	program := f.Read("Main.yaml")
	f.Program(program + "# mine\n")
	f.adopt(false, []string{"--undo"}, "Main.yaml has been edited")
	f.Program(program)
	f.adopt(true, []string{"--undo"}, "forget 1 resource")
	wantEqual(t, "the project after undoing", f.files(), before)
	wantEqual(t, "the number of resources", len(f.State()), 0)
}

func (f flow) testUpdateMeanwhile(state string) {
	f.Program("outputs: {mine: kept}\n")
	f.Write("../watch/before-stack-import", `"$REAL_PULUMI" up --yes --skip-preview < /dev/null`)
	f.adopt(false, []string{state}, "the stack has been updated meanwhile")
	wantEqual(f.t, "the other update's output", f.Outputs()["mine"], "kept")
}

func (f flow) testWorkspaces(state, staging, wide string) {
	f.adopt(true, []string{state})
	program := f.Read("Main.yaml")

	f.Pulumi("stack", "init", "staging")
	f.adopt(false, []string{wide}, "random_pet.main[1]: the program does not have it")
	f.adopt(true, []string{staging}, "use the program that is in")
	wantEqual(f.t, "the program", f.Read("Main.yaml"), program)
	f.Preview("--expect-no-changes")
}
