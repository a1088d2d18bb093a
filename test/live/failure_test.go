//go:build live

package live

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestBrokenProvider puts things that are no provider where a provider should be: first for `pulumi package add`, then
// under a stack that has resources. As after every command, the harness checks that no process is left.
func TestBrokenProvider(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "random"))
	s.Program(`resources: {pet: {type: "random:Pet"}}`)
	s.Up()
	before, project := s.State(), s.Read("Pulumi.yaml")
	path := filepath.Join(s.Dir, "providers", "terraform-provider-random")

	for _, broken := range []struct {
		name, content string
		mode          os.FileMode
		want          string
	}{
		{name: "nothing", want: "no provider at"},
		{name: "a text file", content: "Dear diary\n", mode: 0o644, want: "did not start as a Terraform provider"},
		{name: "another program", content: "#!/bin/sh\necho 'usage: frobnicate FILE'\n", mode: 0o755, want: "usage: frobnicate FILE"},
		{name: "a program with a child", content: "#!/bin/sh\nsleep 3600 &\necho 'ready for work'\nwait\n", mode: 0o755, want: "ready for work"},
		{name: "a crash", content: "#!/bin/sh\necho 'panic: out of luck' >&2\nexit 2\n", mode: 0o755, want: "panic: out of luck"},
	} {
		noError(t, os.RemoveAll(path))
		if broken.content != "" {
			noError(t, os.WriteFile(path, []byte(broken.content), broken.mode))
		}

		output, err := s.TryAdd(path)
		destroy := s.Try("destroy")
		if err == nil || destroy.Err == nil {
			t.Fatalf("with %s for a provider, adding it gave %v and destroy gave %v", broken.name, err, destroy.Err)
		}
		wantText(t, "the error on adding "+broken.name, output, path, broken.want)
		wantText(t, "the error on destroying with "+broken.name, destroy.Messages(), path, broken.want)
		wantEqual(t, "the project after "+broken.name, s.Read("Pulumi.yaml"), project)
		wantEqual(t, "the state after "+broken.name, s.State(), before)
	}

	s.Link(stack.Provider(t, "random"))
	s.Destroy().Want(each("delete", "pet"))
}
