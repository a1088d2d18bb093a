//go:build unix

package upstream

import (
	"context"
	"os/exec"
	"syscall"
)

// watchdog waits for its input to end, which the kernel sees to when this process
// dies, even by SIGKILL. Then it kills its own process group.
const watchdog = `read -r _; rm -rf "$1"; kill -KILL 0`

// tether keeps the provider that cmd will start, and its children, from outliving
// this process. Call bind once it runs, and release to end them.
func tether(cmd *exec.Cmd, dir string) (bind func() error, release func(), err error) {
	dog := exec.CommandContext(context.Background(), "/bin/sh", "-c", watchdog, "trestle-watchdog", dir)
	dog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := dog.StdinPipe()
	if err == nil {
		err = dog.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	// In the watchdog's group the provider is also spared the signals that the engine sends to the plugin's.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: dog.Process.Pid}
	release = func() {
		_ = leash.Close()
		_ = dog.Wait()
	}
	return func() error { return nil }, release, nil
}
