package install

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/opentofu/svchost"
)

// token returns the bearer token for host, or "" if the user has none.
func (c *config) token(ctx context.Context, host svchost.Hostname) (string, error) {
	if token, ok := environmentTokens()[host]; ok {
		return token, nil
	}
	if token, ok := c.tokens[host]; ok || c.helper == nil {
		return token, nil
	}
	name := "terraform-credentials-" + c.helper[0]
	program, found := findHelper(name)
	if !found {
		// OpenTofu goes on too. A CLI config is often shared with machines that lack the helper and need no token.
		c.warn("the credentials helper " + name + " is not installed, so it gives no tokens")
		c.helper = nil
		return "", nil
	}
	token, err := askHelper(ctx, program, c.helper[1:], host)
	if err != nil {
		return "", fmt.Errorf("credentials helper %q: %w", c.helper[0], err)
	}
	c.tokens[host] = token // A helper may prompt the user, so it is asked only once.
	return token, nil
}

// environmentTokens reads variables such as TF_TOKEN_my__registry_example_com, for my-registry.example.com.
func environmentTokens() map[svchost.Hostname]string {
	tokens := map[svchost.Hostname]string{}
	for _, variable := range os.Environ() {
		variable, ok := strings.CutPrefix(variable, "TF_TOKEN_")
		if !ok {
			continue
		}
		name, token, _ := strings.Cut(variable, "=")
		name = strings.NewReplacer("__", "-", "_", ".").Replace(name)
		if host, err := svchost.ForComparison(svchost.ForDisplay(name)); err == nil && token != "" {
			tokens[host] = strings.TrimSpace(token)
		}
	}
	return tokens
}

func askHelper(ctx context.Context, program string, args []string, host svchost.Hostname) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, slices.Concat(args, []string{"get", host.String()})...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, strings.TrimSpace(stderr.String()))
	}
	var answer struct{ Token string }
	if json.Unmarshal(output, &answer) != nil {
		return "", fmt.Errorf("%s did not print a JSON object", program)
	}
	return answer.Token, nil
}

func findHelper(program string) (path string, found bool) {
	for _, plugins := range pluginDirs() {
		for _, dir := range []string{plugins, filepath.Join(plugins, platform)} {
			for _, name := range slices.Backward(namesIn(dir)) {
				if strings.TrimSuffix(name, ".exe") == program || strings.HasPrefix(name, program+"_v") {
					return filepath.Join(dir, name), true
				}
			}
		}
	}
	return "", false
}
