//go:build unix

package upstream

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// processGroup keeps a provider, and the processes that it starts, from outliving this process.
//
// The group's first member is a watchdog, which reads a pipe from this process. The kernel closes
// that pipe when this process dies, even by SIGKILL. The watchdog then removes the provider's
// socket folder and kills the whole group.
type processGroup struct {
	watchdog *exec.Cmd
	pipe     io.Closer
}

const (
	watchdogName   = "trestle-watchdog"
	watchdogScript = `read -r _; rm -rf "$1"; kill -KILL 0`
)

// shell runs the watchdog where it exists, since it takes far less time and memory than a Go program.
var shell = "/bin/sh"

// init does the work of watchdogScript, if this program was started as a watchdog.
func init() {
	if len(os.Args) != 2 || os.Args[0] != watchdogName {
		return
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = os.RemoveAll(os.Args[1])
	_ = syscall.Kill(0, syscall.SIGKILL)
	os.Exit(1)
}

// newProcessGroup starts a group, and sets cmd up to start inside it.
func newProcessGroup(cmd *exec.Cmd, socketDir string) (*processGroup, error) {
	g, shellErr := startWatchdog(exec.Command(shell, "-c", watchdogScript, watchdogName, socketDir))
	if shellErr != nil {
		// A container image may have no shell. A second copy of this program watches instead.
		self, err := os.Executable()
		if err == nil {
			g, err = startWatchdog(&exec.Cmd{Path: self, Args: []string{watchdogName, socketDir}})
		}
		if err != nil {
			return nil, errors.Join(shellErr, err)
		}
	}
	// In this group the provider is also spared the signals that the engine sends to the plugin's group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.watchdog.Process.Pid}
	return g, nil
}

func startWatchdog(watchdog *exec.Cmd) (*processGroup, error) {
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	return &processGroup{watchdog: watchdog, pipe: pipe}, nil
}

// add has nothing left to do here: the process joined the group as it started.
func (*processGroup) add(*os.Process) error { return nil }

// kill ends every process in the group.
func (g *processGroup) kill() {
	_ = g.pipe.Close()
	_ = g.watchdog.Wait()
}
