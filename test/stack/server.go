package stack

import (
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// freePort returns a loopback port that stays free for the test's server.
//
// A port that the system picks would not do: it may give the same one to any connection before the server has started.
// So the port is below the range that the system picks from. It is even, because Vault takes the next one too.
func freePort(t testing.TB) string {
	t.Helper()
	const lowest, pairs = 20000, 5000
	for range pairs {
		port := strconv.Itoa(lowest + 2*rand.IntN(pairs))
		if claimPort(t, net.JoinHostPort("127.0.0.1", port)) {
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

// claimPort holds the UDP port of the same number until the test ends, which tells other tests that the port is taken.
func claimPort(t testing.TB, address string) bool {
	claim, err := net.ListenPacket("udp", address)
	if err != nil {
		return false
	}
	t.Cleanup(func() { check(t, claim.Close()) })
	listener, err := net.Listen("tcp", address)
	return err == nil && listener.Close() == nil
}

// serve runs a server until the test ends, and returns once ready succeeds.
func serve(t testing.TB, cmd *exec.Cmd, ready func() error) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "server.log"))
	check(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	check(t, cmd.Start())
	t.Cleanup(func() {
		check(t, cmd.Process.Signal(os.Interrupt))
		_ = cmd.Wait() // It reports the interrupt.
	})

	for deadline := time.Now().Add(2 * time.Minute); ready() != nil; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			output, _ := os.ReadFile(log.Name())
			t.Fatalf("%s did not start: %v\n%s", cmd, ready(), output)
		}
	}
}
