package stack

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
)

// Preview runs `pulumi preview`.
func (s *Stack) Preview(flags ...string) Result { s.t.Helper(); return s.must("preview", flags) }

// Up runs `pulumi up`, with no preview first.
func (s *Stack) Up(flags ...string) Result { s.t.Helper(); return s.must("up", flags) }

// Refresh runs `pulumi refresh`, with no preview first.
func (s *Stack) Refresh(flags ...string) Result { s.t.Helper(); return s.must("refresh", flags) }

// Destroy runs `pulumi destroy`, with no preview first.
func (s *Stack) Destroy(flags ...string) Result { s.t.Helper(); return s.must("destroy", flags) }

func (s *Stack) must(operation string, flags []string) Result {
	s.t.Helper()
	result := s.Try(operation, flags...)
	if result.Err != nil {
		s.t.Fatalf("pulumi %s with %s: %v\n%s", operation, s.plugin, result.Err, result.Messages())
	}
	return result
}

// Try runs "preview", "up", "refresh" or "destroy", which may fail.
func (s *Stack) Try(operation string, flags ...string) Result {
	s.t.Helper()
	return s.Start(operation, flags...).Wait()
}

// Start begins "preview", "up", "refresh" or "destroy" and does not wait for it.
func (s *Stack) Start(operation string, flags ...string) *Running {
	s.t.Helper()
	args := []string{operation, "--json"}
	if operation != "preview" {
		args = append(args, "--yes", "--skip-preview")
	}
	return s.start(append(args, flags...))
}

// Inline runs a program that drives the stack through the Automation API, and prints the engine's events as JSON.
func (s *Stack) Inline(program string, args ...string) Result {
	s.t.Helper()
	result := s.startProgram(program, args).Wait()
	if result.Err != nil {
		s.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), result.Err, result.Messages())
	}
	return result
}

// Pulumi runs any command of the CLI and returns its standard output.
func (s *Stack) Pulumi(args ...string) string {
	s.t.Helper()
	run := s.start(args)
	if err := run.wait(); err != nil {
		s.t.Fatalf("pulumi %s: %v\n%s%s", strings.Join(args, " "), err, &run.stdout, &run.stderr)
	}
	return run.stdout.String()
}

// TryPulumi runs any command of the CLI, which may fail, and returns all that it printed.
func (s *Stack) TryPulumi(args ...string) (string, error) {
	s.t.Helper()
	run := s.start(args)
	err := run.wait()
	return run.stdout.String() + run.stderr.String(), err
}

// Running is a command under way.
type Running struct {
	stack          *Stack
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	allEnded       func() bool
}

func (s *Stack) start(args []string) *Running {
	s.t.Helper()
	return s.startProgram(Tool(s.t, "bin/pulumi"), append([]string{"--non-interactive", "--color=never"}, args...))
}

func (s *Stack) startProgram(program string, args []string) *Running {
	s.t.Helper()
	run := &Running{stack: s, cmd: exec.CommandContext(s.t.Context(), program, args...)}
	run.cmd.Dir, run.cmd.Env = s.Dir, s.env
	run.cmd.Stdout, run.cmd.Stderr = &run.stdout, &run.stderr
	run.allEnded = StartWatched(s.t, run.cmd)
	return run
}

// Interrupt presses Ctrl-C.
func (r *Running) Interrupt() {
	r.stack.t.Helper()
	check(r.stack.t, r.cmd.Process.Signal(os.Interrupt))
}

// Wait waits for the operation to end, well or badly.
func (r *Running) Wait() Result {
	r.stack.t.Helper()
	err := r.wait()
	return parseResult(r.stack.t, r.stdout.String(), r.stderr.String(), err)
}

// wait also holds every command of every test to the promise that no plugin or provider is left running.
func (r *Running) wait() error {
	r.stack.t.Helper()
	err := r.cmd.Wait()
	if r.stack.plugin != Incumbent && !r.allEnded() {
		r.stack.t.Errorf("a process outlived %s", r.cmd)
	}
	return err
}
