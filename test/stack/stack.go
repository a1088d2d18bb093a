// Package stack drives the real Pulumi CLI in tests, on a throwaway home and file backend with no way off the machine.
// It also finds the tools and provider binaries that `make test-live` installs, and starts the servers that
// providers talk to: moto, PostgreSQL, Vault and Kubernetes.
//
//	s := stack.New(t, stack.Trestle)
//	s.Add(stack.Provider(t, "random"))
//	s.Program(`resources: {pet: {type: "random:Pet"}}`)
//	s.Up().Want(stack.Changes{"pet": "create"})
//	s.Preview().Want(nil)
//	s.Destroy()
//
// A method fails the test when anything goes wrong, unless its name starts with Try.
package stack

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/version"
)

// A Plugin is a program that can serve a stack's providers.
type Plugin int

const (
	// Trestle is Trestle's plugin under its own name.
	Trestle Plugin = iota
	// InPlace is Trestle's plugin installed where the incumbent would be.
	InPlace
	// Incumbent is the "terraform-provider" plugin of pulumi-terraform-bridge.
	Incumbent
	// Released is Trestle's plugin as it was at the commit in tools/released-commit.
	Released
)

// IncumbentVersion is the version of the "terraform-provider" plugin that tools/install builds.
const IncumbentVersion = "1.2.0"

func (p Plugin) String() string {
	return [...]string{"trestle", "trestle in place", "incumbent", "released trestle"}[p]
}

// Source returns the name and version that Pulumi knows the plugin by.
func (p Plugin) Source() (name, release string) {
	if p == Trestle || p == Released {
		return "trestle", version.Version
	}
	return "terraform-provider", IncumbentVersion
}

// Binary returns the plugin's program.
func (p Plugin) Binary(t testing.TB) string {
	t.Helper()
	switch p {
	case Incumbent:
		return Tool(t, "bin/incumbent/pulumi-resource-terraform-provider")
	case Released:
		return Tool(t, "bin/released/pulumi-resource-trestle")
	default:
		name, _ := p.Source()
		return Binary(t, "pulumi-resource-"+name)
	}
}

// A Stack is the stack "test" of a YAML project called "project".
type Stack struct {
	Dir  string // The project's folder, where commands run.
	Home string // PULUMI_HOME.

	t       testing.TB
	name    string
	backend string
	env     []string
	plugin  Plugin
}

// New returns an empty stack whose packages the plugin will serve.
func New(t testing.TB, plugin Plugin) *Stack {
	t.Helper()
	root := t.TempDir()
	s := &Stack{
		Dir:     filepath.Join(root, "project"),
		Home:    filepath.Join(root, ".pulumi"),
		t:       t,
		name:    "test",
		backend: filepath.Join(root, "backend"),
	}
	s.env = append(OfflineEnv(root),
		"PULUMI_BACKEND_URL=file://"+filepath.ToSlash(s.backend),
		"PULUMI_CONFIG_PASSPHRASE=test",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		"PULUMI_IGNORE_AMBIENT_PLUGINS=true",
		"PULUMI_ENABLE_STREAMING_JSON_PREVIEW=true",
	)
	check(t, os.Mkdir(s.backend, 0o700))
	s.Write("Pulumi.yaml", "name: project\nruntime: yaml\n")
	s.Use(plugin)
	s.Pulumi("stack", "init", s.name)
	return s
}

// In returns the same stack for use in a subtest, which its failures then stop.
func (s *Stack) In(t testing.TB) *Stack {
	same := *s
	same.t, same.env = t, s.Env()
	return &same
}

// Sibling returns another, empty stack of the same project.
func (s *Stack) Sibling(name string) *Stack {
	s.t.Helper()
	s.Pulumi("stack", "init", "--no-select", name)
	sibling := s.In(s.t)
	sibling.name = name
	sibling.Setenv("PULUMI_STACK", name)
	return sibling
}

// OfflineEnv returns an environment for a program that must see none of the user's settings or credentials, and
// reach nothing but loopback: a stray call meets a proxy that is not there.
func OfflineEnv(home string) []string {
	return []string{
		"HOME=" + home,
		"PULUMI_HOME=" + filepath.Join(home, ".pulumi"), // Pulumi ignores HOME.
		"PATH=" + os.Getenv("PATH"),
		"TMPDIR=" + os.TempDir(),
		"HTTP_PROXY=http://127.0.0.1:9",
		"HTTPS_PROXY=http://127.0.0.1:9",
		"NO_PROXY=127.0.0.1,localhost",
		"CHECKPOINT_DISABLE=1",
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=test",
		"AWS_SECRET_ACCESS_KEY=test",
	}
}

// Env returns the environment that the stack's commands run in, as KEY=value.
func (s *Stack) Env() []string { return slices.Clone(s.env) }

// Setenv sets a variable for the commands that follow.
func (s *Stack) Setenv(key, value string) { s.env = append(s.env, key+"="+value) }

// Use installs a plugin, and has Add use it from now on. InPlace and Incumbent take each other's place, as do Trestle
// and Released, so going from one to the other hands over the packages that are already there.
func (s *Stack) Use(plugin Plugin) {
	s.t.Helper()
	s.plugin = plugin
	name, release := plugin.Source()
	s.Install(name, release, plugin.Binary(s.t))
}

// Install makes a program the resource plugin of that name and version.
func (s *Stack) Install(name, release, binary string) {
	s.t.Helper()
	s.link(binary, filepath.Join(s.Home, "plugins", "resource-"+name+"-v"+release, "pulumi-resource-"+name))
}

// Add adds a provider binary to the project as a package, with flags such as "--include".
func (s *Stack) Add(binary string, flags ...string) {
	s.t.Helper()
	if output, err := s.TryAdd(s.Link(binary), flags...); err != nil {
		s.t.Fatalf("pulumi package add: %v\n%s", err, output)
	}
}

// TryAdd runs `pulumi package add` with the source and arguments as given.
func (s *Stack) TryAdd(source string, args ...string) (string, error) {
	s.t.Helper()
	name, release := s.plugin.Source()
	return s.TryPulumi(append([]string{"package", "add", name + "@" + release, "--", source}, args...)...)
}

// Link gives a provider binary a path in the project that has no version in it, and returns that path. The incumbent
// needs one to name the package well, and linking another version in its place upgrades the provider.
func (s *Stack) Link(binary string) string {
	s.t.Helper()
	name, _, _ := strings.Cut(filepath.Base(binary), "_v")
	link := filepath.Join(s.Dir, "providers", name)
	s.link(binary, link)
	return link
}

func (s *Stack) link(target, link string) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(link), 0o700))
	check(s.t, os.RemoveAll(link))
	check(s.t, os.Symlink(target, link))
}

// Program sets the YAML program: its resources, variables and outputs.
func (s *Stack) Program(yaml string) {
	s.t.Helper()
	s.Write("Main.yaml", yaml)
}

// Write writes a file in the project's folder.
func (s *Stack) Write(name, content string) {
	s.t.Helper()
	file := filepath.Join(s.Dir, filepath.FromSlash(name))
	check(s.t, os.MkdirAll(filepath.Dir(file), 0o700))
	check(s.t, os.WriteFile(file, []byte(content), 0o600))
}

// Read returns a file in the project's folder.
func (s *Stack) Read(name string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.Dir, filepath.FromSlash(name)))
	check(s.t, err)
	return string(content)
}
