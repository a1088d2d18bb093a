package install_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/pkg/term/termios"
	"golang.org/x/sys/unix"

	"github.com/trestle-dev/trestle/internal/terraform/install"
)

func TestProgressBarOnlyOnATerminal(t *testing.T) {
	m := newMachine(t)
	screen, terminal, err := termios.Pty()
	m.must(err)
	m.must(unix.IoctlSetWinsize(int(terminal.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 100}))
	reader, pipe, err := os.Pipe()
	m.must(err)
	for out, in := range map[*os.File]*os.File{terminal: screen, pipe: reader} {
		m.emptyCache()
		m.gets(install.Request{Progress: out}, "one")
		m.must(out.Close())
		shown, _ := io.ReadAll(in) // a terminal ends with an error
		m.must(in.Close())
		if strings.Contains(string(shown), "acme/demo [===") != (out == terminal) {
			t.Errorf("%s shows %q", out.Name(), shown)
		}
	}
}
