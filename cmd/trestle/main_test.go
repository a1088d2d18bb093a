package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/trestle-dev/trestle/test/mapped"
	"github.com/trestle-dev/trestle/test/registry"
)

func TestMain(m *testing.M) {
	testscript.Main(
		m,
		map[string]func(){
			"trestle":                 main,
			"terraform-provider-shop": mapped.ServeTerraform,
			"pulumi-resource-shop":    mapped.ServePulumi,
		},
	)
}

// TestScripts runs the transcripts in testdata, each with a home folder of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("USERPROFILE", env.WorkDir)
			env.Setenv("PULUMI_HOME", filepath.Join(env.WorkDir, ".pulumi"))
			env.Setenv("PLATFORM", registry.Platform)
			program, err := exec.LookPath("trestle")
			env.Setenv("TRESTLE", program)
			env.Setenv("PROGRAMS", filepath.Dir(program))
			return err
		},
	})
}
