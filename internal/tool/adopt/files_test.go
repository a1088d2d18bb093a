package adopt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

func TestAdopt10FindsWhatBelongsToAState(t *testing.T) {
	const empty = `{"version": 4}`
	inTerraforms := install.InOtherRegistry("acme/shop")
	inOpenTofus := install.InOtherRegistry(inTerraforms)
	t.Setenv("TF_WORKSPACE", "")
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"infra/main.tf":                                    "",
		"infra/" + statefile.LockName:                      `provider "` + inOpenTofus + `" { version = "2.1.0" }`,
		"infra/.terraform/environment":                     "selected",
		"infra/terraform.tfstate":                          empty,
		"infra/terraform.tfstate.d/prod/terraform.tfstate": empty,
		"copies/pulled.json":                               empty,
	} {
		ok(t, disk.Create(name, []byte(content)))
	}
	for _, c := range []struct {
		files                StateFiles
		configDir, workspace string
	}{
		{StateFiles{State: "infra/terraform.tfstate"}, "infra", "default"},
		{StateFiles{State: "infra/terraform.tfstate.d/prod/terraform.tfstate"}, "infra", "prod"},
		{StateFiles{State: "copies/pulled.json", ConfigDir: "infra", Workspace: "named"}, "infra", "named"},
		{StateFiles{State: "-", Stdin: strings.NewReader(empty), ConfigDir: "infra"}, "infra", "selected"},
		{StateFiles{State: "copies/pulled.json", Lock: "infra/" + statefile.LockName}, ".", "default"},
	} {
		s, err := ReadState(c.files)
		ok(t, err)
		locked, _ := findLocked(s.lock, inTerraforms)
		if filepath.Base(s.configDir) != c.configDir || s.workspace != c.workspace || locked.Version != "2.1.0" {
			t.Errorf("%+v: got the folder %q, the workspace %q and %+v", c.files, s.configDir, s.workspace, locked)
		}
	}

	ok(t, os.Mkdir("other", 0o700))
	if _, err := ReadState(StateFiles{State: "copies/pulled.json", ConfigDir: "other"}); err == nil {
		t.Error("a folder without .tf files was taken")
	}
}
