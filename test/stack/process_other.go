//go:build !unix

package stack

import (
	"os/exec"
	"testing"
)

// StartWatched skips the test: only on Unix can it follow a command's descendants.
func StartWatched(t testing.TB, _ *exec.Cmd) (allEnded func() bool) {
	t.Skip("the live tests need Unix")
	return nil
}

func dropRoot(testing.TB, *exec.Cmd) {}
