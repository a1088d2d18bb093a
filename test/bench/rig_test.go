//go:build live && linux

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	regaddr "github.com/opentofu/registry-address/v2"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
	"github.com/trestle-dev/trestle/test/stack"
)

var (
	contenders = []string{incumbent, trestle}
	plugins    = map[string]stack.Plugin{incumbent: stack.Incumbent, trestle: stack.InPlace}
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// A rig is one provider binary and its config, ready to be served by either plugin.
type rig struct {
	b          *testing.B
	name, path string
	home       string
	config     prop.Map
	// release, if set, has Trestle find the provider by its address and version, and not by its path.
	release *source.Remote
}

func newRig(b *testing.B, name, binary string, config prop.Map) *rig {
	r := &rig{b: b, name: name, home: b.TempDir(), config: config}
	// The incumbent names a package after the whole of the file's name.
	r.path = filepath.Join(r.home, "terraform-provider-"+name)
	check(os.Symlink(binary, r.path))
	return r
}

// realRig serves a real provider. AWS is pointed at endpoint, where nothing need listen for a preview.
func realRig(b *testing.B, name, endpoint string) *rig {
	configs := map[string]prop.Map{
		"aws": {
			"region": "us-east-1", "skipMetadataApiCheck": "true", "skipCredentialsValidation": "true", "skipRequestingAccountId": "true",
			"s3UsePathStyle": "true",
			"endpoints":      fmt.Sprintf(`[{"sts":%[1]q,"ec2":%[1]q,"wafv2":%[1]q,"ssm":%[1]q,"iam":%[1]q}]`, endpoint),
		},
		"google": {"project": "bench", "accessToken": "none"},
	}
	return newRig(b, name, stack.Provider(b, name), configs[name])
}

// mirrorIn puts the real providers where Trestle looks for them if there is no CLI config.
func mirrorIn(b *testing.B, home string) {
	mirror := filepath.Join(home, ".terraform.d", "plugins")
	check(os.MkdirAll(mirror, 0o700))
	registry := filepath.Join(mirror, regaddr.DefaultProviderRegistryHost.String())
	check(os.Symlink(stack.Tool(b, "env/plugins/*"), registry))
}

func providerVersion(b *testing.B, name string) string {
	_, version, _ := strings.Cut(filepath.Base(stack.Provider(b, name)), "_v")
	return version
}

// installInMirror has Trestle find the provider by its address and version.
func (r *rig) installInMirror() {
	mirrorIn(r.b, r.home)
	r.release = &source.Remote{URL: "hashicorp/" + r.name, Version: providerVersion(r.b, r.name)}
}

func (r *rig) emptyCache() { check(os.RemoveAll(filepath.Join(r.home, "trestle"))) }

// A plugin is a running contender.
type plugin struct {
	*client
	process
}

func (r *rig) exec(program string, pkg *enginetest.Package) plugin {
	cmd := exec.Command(program)
	cmd.Env = append(stack.OfflineEnv(r.home), "PULUMI_HOME="+r.home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	binary := enginetest.Plugin{Command: func() *exec.Cmd { return cmd }, Package: pkg}
	connected := must(binary.Connect(r.b.Context()))
	return plugin{&client{Client: connected}, process(cmd.Process.Pid)}
}

// source returns what a stack stores to name the provider, and its package's version.
func (r *rig) source(contender string) (_ source.Parameter, version string) {
	if contender == trestle && r.release != nil {
		return source.Parameter{Remote: r.release}, r.release.Version
	}
	return source.Parameter{Local: &source.Local{Path: r.path}}, "0.0.0"
}

func (r *rig) start(contender string, includes ...string) plugin {
	parameter, version := r.source(contender)
	parameter.Includes = includes
	value := must(json.Marshal(parameter))
	return r.exec(plugins[contender].Binary(r.b), &enginetest.Package{Name: r.name, Version: version, Parameter: value})
}

// configured starts a plugin for a stack that has stored, if anything, for its config.
func (r *rig) configured(contender string, stored prop.Map) (plugin, prop.Map) {
	p := r.start(contender)
	_, version := r.source(contender)
	inputs := prop.Map{"version": version}
	for key, value := range r.config {
		inputs[key] = value
	}
	return p, p.configure(r.b.Context(), r.name, stored, inputs)
}

// close also ends the plugin's process group, as the engine does: the incumbent leaves its provider behind when it is killed.
func (p plugin) close() {
	check(p.Close())
	_ = syscall.Kill(-int(p.process), syscall.SIGKILL)
}

// bare is the floor: the provider called straight from this process, with values that are converted in advance.
type bare struct {
	*source.Source
	b *testing.B
}

func (r *rig) bare() bare {
	for _, variable := range append(stack.OfflineEnv(r.home), "PULUMI_HOME="+r.home) {
		if name, value, _ := strings.Cut(variable, "="); name != "HOME" && !strings.HasPrefix(name, "XDG_") {
			r.b.Setenv(name, value)
		}
	}
	parameter := source.Parameter{Local: &source.Local{Path: r.path}}
	return bare{must(parameter.Open(r.b.Context(), source.Host{})), r.b}
}

func (f bare) member(m *mapping.Member, inputs prop.Map) (*lifecycle.Client, tf.Value) {
	return must(f.Core.Client(m.Class, m.TFName)), must(new(convert.Converter).Config(m.Object, inputs))
}

func (f bare) resource(goal enginetest.Resource) (*lifecycle.Client, tf.Value) {
	return f.member(must(f.Package.Lookup(goal.Type, upstream.Resource)), goal.Inputs)
}

// load returns the object that Trestle has stored.
func (f bare) load(state enginetest.State) lifecycle.Instance {
	m := must(f.Package.Lookup(state.Type, upstream.Resource))
	stored, _, err := new(convert.Converter).State(m, state.ID, state.Outputs)
	check(err)
	return must(must(f.Core.Client(m.Class, m.TFName)).Load(f.b.Context(), stored))
}

func (f bare) configure(config prop.Map, validate bool) {
	typed := prop.Map{}
	for key, value := range config {
		if typed[key] = value; key == "endpoints" {
			typed[key] = must(tf.ParseJSON([]byte(value.(string))))
		}
	}
	m, value := f.member(must(f.Package.Provider()), typed)
	if validate {
		check(m.Validate(f.b.Context(), value))
	}
	check(m.Configure(f.b.Context(), value))
}
