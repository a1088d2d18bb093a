//go:build unix

package stack

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// StartWatched starts a command. Once it has ended, allEnded reports whether every process descended from it has too.
func StartWatched(t testing.TB, cmd *exec.Cmd) (allEnded func() bool) {
	t.Helper()
	// Each descendant inherits the writing end, so the pipe closes when the last of them is gone.
	reader, writer, err := os.Pipe()
	check(t, err)
	t.Cleanup(func() { reader.Close() })
	defer writer.Close()
	cmd.ExtraFiles = []*os.File{writer}
	check(t, cmd.Start())

	return func() bool {
		check(t, reader.SetReadDeadline(time.Now().Add(20*time.Second)))
		_, err := reader.Read(make([]byte, 1))
		return errors.Is(err, io.EOF)
	}
}

// dropRoot hands a command and its folder to an unprivileged user, if it would otherwise run as root.
func dropRoot(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	const nobody = 65534
	if os.Geteuid() == 0 {
		check(t, os.Chown(cmd.Dir, nobody, nobody))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
}
