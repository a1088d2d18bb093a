package install_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/test/registry"
)

const binary = "terraform-provider-demo"

func TestMain(m *testing.M) {
	// Trust the certificate that all test servers share, and reach nothing else.
	server := httptest.NewTLSServer(nil)
	transport := server.Client().Transport.(*http.Transport)
	server.Close()
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.HasPrefix(address, "127.0.0.1:") {
			return nil, fmt.Errorf("%s is not on loopback", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	http.DefaultTransport = transport

	if source := os.Getenv("INSTALL_AND_RUN"); source != "" {
		installAndRun(source)
		return
	}
	os.Exit(m.Run())
}

// installAndRun is the whole life of a process that a test started.
func installAndRun(source string) {
	p, err := install.Resolve(context.Background(), install.Request{Source: source})
	if err == nil {
		cmd := exec.Command(p.Path)
		cmd.Stdout = os.Stdout
		err = cmd.Run()
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// machine is an empty home and working directory, and a registry that offers acme/demo 1.0.0 on two platforms.
type machine struct {
	testing.TB
	*registry.Registry
	home, demo string
	warnings   []string
}

func newMachine(t testing.TB) *machine {
	m := &machine{TB: t, Registry: registry.New(t), home: t.TempDir()}
	m.demo = m.Host + "/acme/demo"
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"TF_", "TERRAFORM_", "OPENTOFU_", "PULUMI_", "TRESTLE_CACHE", "XDG_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_DATA_DIRS"} {
		t.Setenv(name, m.home)
	}
	t.Setenv("TF_REGISTRY_DISCOVERY_RETRY", "0")
	t.Chdir(m.home)
	m.publish("1.0.0", "one")
	m.Publish("acme/demo", "1.0.0", "plan9_arm", m.archive("another platform"))
	return m
}

func (m *machine) archive(contents string) []byte {
	return registry.Zip(m, map[string]string{binary: contents, "LICENSE": "terms"})
}

func (m *machine) publish(version, contents string) {
	m.Publish("acme/demo", version, registry.Platform, m.archive(contents))
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(name, contents string) string {
	m.Helper()
	path := filepath.Join(m.home, name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(contents), 0o755))
	return path
}

// unpack lays out the files of an archive as a mirror or a cache does.
func (m *machine) unpack(root, address, version, contents string) string {
	dir := filepath.Join(root, address, version, registry.Platform)
	m.write(filepath.Join(dir, "LICENSE"), "terms")
	return m.write(filepath.Join(dir, binary), contents)
}

func (m *machine) configure(format string, args ...any) {
	m.Setenv("TF_CLI_CONFIG_FILE", m.write("config.tfrc", fmt.Sprintf(format, args...)))
}

func (m *machine) emptyCache() { m.must(os.RemoveAll(filepath.Join(m.home, ".pulumi"))) }

func (m *machine) resolve(r install.Request) (install.Provider, error) {
	if r.Source == "" {
		r.Source = m.demo
	}
	m.warnings = nil
	r.Warn = func(warning string) { m.warnings = append(m.warnings, warning) }
	return install.Resolve(m.Context(), r)
}

// gets checks that a request gives an executable with these contents.
func (m *machine) gets(r install.Request, want string) install.Provider {
	m.Helper()
	p, err := m.resolve(r)
	m.must(err)
	got, err := os.ReadFile(p.Path)
	m.must(err)
	if string(got) != want || !filepath.IsAbs(p.Path) {
		m.Fatalf("%s holds %q, want %q", p.Path, got, want)
	}
	return p
}

func (m *machine) fails(r install.Request, want string) string {
	m.Helper()
	p, err := m.resolve(r)
	if err == nil || !strings.Contains(err.Error(), want) {
		m.Fatalf("got %q and the error %v, want an error with %q", p.Path, err, want)
	}
	return err.Error()
}

func (m *machine) warned(want string) {
	m.Helper()
	if got := strings.Join(m.warnings, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
		m.Fatalf("the warnings are %q, want %q", got, want)
	}
}

func (m *machine) wantNoRequests() {
	m.Helper()
	if requests := m.Requests(); len(requests) > 0 {
		m.Fatalf("want no requests, got %v", requests)
	}
}

// pinned is the request that a plugin makes when it starts.
func pinned(p install.Provider) install.Request {
	return install.Request{Source: p.Address, Constraint: p.Version, Hashes: p.Hashes}
}

var (
	newest = install.Request{}
	add    = install.Request{Pin: true}
	exact  = install.Request{Constraint: "1.0.0"}
)
