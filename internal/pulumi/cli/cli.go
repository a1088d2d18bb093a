// Package cli runs the pulumi command.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// Run runs pulumi in dir and returns its standard output. Other users of the machine can see the arguments, and
// errors quote them, so a secret must go in stdin.
func Run(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "pulumi", append([]string{"--non-interactive"}, args...)...)
	cmd.Dir = dir
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		cause := cmp.Or(strings.TrimSpace(stderr.String()), err.Error())
		return nil, fmt.Errorf("`pulumi %s` failed: %s", strings.Join(args, " "), cause)
	}
	return out, nil
}
