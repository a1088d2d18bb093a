//go:build live

package manual

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/version"
	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

const module = "github.com/trestle-dev/trestle"

// A world is what all readers share: the tools on PATH, a mirror with the providers that the manual names, and AWS.
type world struct {
	bin  string // Holds what `make build` makes.
	env  map[string]string
	shop string // The binary of acme/shop.
	moto stack.Moto
}

func newWorld(t *testing.T) *world {
	t.Helper()
	w := &world{shop: stack.Build(t, "test/manual/terraform-provider-shop"), moto: stack.StartMoto(t)}
	dir := t.TempDir()
	for release, binary := range map[string]string{
		"acme/shop/2.1.0":            w.shop,
		"cyrilgdn/postgresql/1.26.0": stack.Provider(t, "postgresql"),
		"hashicorp/aws/6.46.0":       stack.Provider(t, "aws"),
		"hashicorp/local/2.9.0":      stack.Provider(t, "local"),
		"hashicorp/random/3.9.0":     stack.Provider(t, "random"),
		"hashicorp/time/0.14.0":      stack.Provider(t, "time"),
	} {
		link(t, filepath.Dir(binary), filepath.Join(dir, "mirror", regaddr.DefaultProviderRegistryHost.String(), release, registry.Platform))
	}
	config := fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", filepath.Join(dir, "mirror"))
	noError(t, os.WriteFile(filepath.Join(dir, "tofurc"), config, 0o600))

	// `trestle install` wants the plugin beside it, and sees through links.
	w.bin = filepath.Join(dir, "bin")
	link(t, stack.Tool(t, "env/bin/tofu"), filepath.Join(w.bin, "tofu"))
	noError(t, exec.Command("cp", stack.Binary(t, "trestle"), stack.Trestle.Binary(t), w.bin).Run())

	w.env = map[string]string{
		"PATH":               strings.Join([]string{w.bin, filepath.Dir(stack.Tool(t, "bin/pulumi")), os.Getenv("PATH")}, string(os.PathListSeparator)),
		"TF_CLI_CONFIG_FILE": filepath.Join(dir, "tofurc"),
		"TRESTLE_CACHE_DIR":  filepath.Join(dir, "cache"),
		"AWS_ENDPOINT_URL":   w.moto.URL,
		"GOPROXY":            "off",
		"GOFLAGS":            "-ldflags=-s",
	}
	// A workspace reads more go.mod files than a build here does, and a reader is offline.
	noError(t, exec.Command("go", "-C", stack.Root(), "mod", "graph").Run())
	for _, key := range []string{"GOCACHE", "GOMODCACHE", "CGO_ENABLED"} { // So that what is compiled already stays so.
		value, err := exec.Command("go", "env", key).Output()
		noError(t, err)
		w.env[key] = strings.TrimSpace(string(value))
	}
	return w
}

// A reader follows one page, in a Pulumi project of its own.
type reader struct {
	*stack.Stack
	*world
	t      *testing.T
	unread []block
}

func (w *world) newReader(t *testing.T, blocks []block) *reader {
	t.Helper()
	r := &reader{Stack: stack.New(t, stack.Trestle), world: w, t: t, unread: blocks}
	for key, value := range w.env {
		r.Setenv(key, value)
	}
	return r
}

// block takes the first block that has this text in it, of those that have not been taken.
func (r *reader) block(text string) string {
	r.t.Helper()
	i := slices.IndexFunc(r.unread, func(b block) bool { return strings.Contains(b.text, text) })
	if i < 0 {
		r.t.Fatalf("no block is left with %q in it", text)
	}
	b := r.unread[i]
	r.unread = slices.Delete(r.unread, i, i+1)
	return b.toRun()
}

// run runs the block that has this text in it, which must print each of want.
func (r *reader) run(text string, want ...string) {
	r.t.Helper()
	r.sh(r.block(text), want...)
}

// sh runs commands in the project's folder, and says yes to a question. They must succeed, and print each of want.
func (r *reader) sh(script string, want ...string) string {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env, cmd.Stdin = r.Dir, r.Env(), strings.NewReader("yes\n")
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s\n%v\n%s", script, err, output)
	}
	r.wantText(string(output), want...)
	return string(output)
}

func (r *reader) wantText(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// filled puts what only a reader can know in the place of an example's own text.
func (r *reader) filled(text, example, actual string) string {
	r.t.Helper()
	r.wantText(text, example)
	return strings.ReplaceAll(text, example, actual)
}

// link puts a file or folder in the project's folder.
func (r *reader) link(target, name string) {
	r.t.Helper()
	link(r.t, target, filepath.Join(r.Dir, name))
}

func link(t *testing.T, target, name string) {
	t.Helper()
	noError(t, os.MkdirAll(filepath.Dir(name), 0o700))
	noError(t, os.Symlink(target, name))
}

// workspace has the Go module that will be in this folder of the project take Trestle from the checkout.
func (r *reader) workspace(dir string) {
	r.t.Helper()
	r.Write("go.work", fmt.Sprintf("go %s\nuse %s\nreplace %s v%s => %q\n",
		strings.TrimPrefix(runtime.Version(), "go"), dir, module, version.Version, stack.Root()))
	r.sh(fmt.Sprintf("cp %q go.work.sum", filepath.Join(stack.Root(), "go.sum")))
}
