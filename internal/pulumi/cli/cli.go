// Package cli runs the pulumi command.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// Run runs pulumi in dir and returns its standard output. Other users of the machine can see the arguments, and
// errors quote them, so a secret must go in stdin.
func Run(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	if err := Stream(ctx, dir, bytes.NewReader(stdin), &stdout, args...); err != nil {
		return nil, err
	}
	return stdout.Bytes(), nil
}

// Stream is like [Run], but passes the input and the output on as they come. Either may be nil.
func Stream(ctx context.Context, dir string, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "pulumi", append([]string{"--non-interactive"}, args...)...)
	cmd.Dir = dir
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		cause := cmp.Or(strings.TrimSpace(stderr.String()), err.Error())
		return fmt.Errorf("`pulumi %s` failed: %s", strings.Join(args, " "), cause)
	}
	return nil
}
