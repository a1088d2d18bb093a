package install_test

import (
	"slices"
	"strings"
	"testing"

	regaddr "github.com/opentofu/registry-address/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/trestle-dev/trestle/internal/terraform/install"
)

const (
	defaultHost = string(regaddr.DefaultProviderRegistryHost)
	otherHost   = string(regaddr.TransitionalDefaultProviderRegistryHost)
)

func TestConfigSpellings(t *testing.T) {
	const native = `disable_checkpoint = true
provider_installation { # a comment
  filesystem_mirror {
    path    = "miroir-é"
    include = ["Example.COM/*/*"]
  }
  direct {}
}
`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(native)
	if err != nil {
		t.Fatal(err)
	}
	const mirror = `{"path": "miroir-\u00e9", "include": ["example.com/*/*"]}`
	for name, text := range map[string]string{
		"native":       native,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(native, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(native, "\n", "\r"),
		"UTF-16":       wide,
		"JSON objects": `{"provider_installation": {"filesystem_mirror": ` + mirror + `, "direct": {}}}`,
		"JSON lists":   `{"provider_installation": [{"filesystem_mirror": [` + mirror + `], "direct": [{}]}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.configure("%s", text)
			setup, err := install.Describe(func(string) {})
			m.must(err)
			want := []string{"filesystem_mirror miroir-é +example.com/*/*", "direct"}
			if !slices.Equal(setup.Methods, want) {
				t.Errorf("the methods are %q, want %q", setup.Methods, want)
			}
		})
	}
}

func TestConfigErrors(t *testing.T) {
	m := newMachine(t)
	for text, want := range map[string]string{
		"credentials \"a.example\" {\n token = s3cret\n}":           "config.tfrc:2: this is not valid HCL",
		"credentials {\n token = \"s3cret\"\n}":                     "config.tfrc:1: credentials: want a host name",
		"{\"credentials\":\n{\"a.example\": {\"token\": \"s3cret\"": "config.tfrc:2: this is not valid JSON",
		"provider_installation {\n filesystem_mirror {}\n}": "config.tfrc:2: filesystem_mirror: " +
			"the argument path is missing",
		"provider_installation {\n file_mirror {}\n}":                   "config.tfrc:2: file_mirror: unknown method",
		`provider_installation { direct { include = "a/b" } }`:          "include: want a list of strings",
		`provider_installation { direct { exclude = ["a/b*"] } }`:       `"b*" in the pattern "a/b*"`,
		`provider_installation { network_mirror { url = "http://a" } }`: "starts with https://",
		`provider_installation { oci_mirror { include = ["*/*/*"] } }`:  "oci_mirror, which is not supported",
		`provider_installation { direct { include = ["*/*"] } }`:        "no method of provider_installation in",
		strings.Repeat(" ", 2<<20):                                      "larger than the limit of 1 MiB",
	} {
		m.configure("%s", text)
		if message := m.fails(newest, want); strings.Contains(message, "s3cret") {
			t.Errorf("the error shows a secret: %s", message)
		}
	}
	m.wantNoRequests()
}

func TestInstall13DeepConfigIsRefused(t *testing.T) {
	m := newMachine(t)
	for _, start := range []string{"a = ", `{"a": `} {
		m.configure("%s", start+strings.Repeat("[", 1_000_000))
		m.fails(newest, "config.tfrc:1: nested deeper than the limit")
	}
}

func TestMirrorUnderTheOtherHost(t *testing.T) {
	m := newMachine(t)
	m.unpack("disk", otherHost+"/acme/demo", "1.0.0", "mirrored")
	m.configure(`provider_installation { filesystem_mirror { path = "disk" } }`)
	m.fails(install.Request{Source: "acme/demo"}, "name it as "+otherHost+"/acme/demo")
	m.gets(install.Request{Source: otherHost + "/acme/demo"}, "mirrored")
}

func TestAdviceOnTheOtherHostSuitsACompiledPlugin(t *testing.T) {
	m := newMachine(t)
	m.unpack("disk", otherHost+"/acme/demo", "1.0.0", "mirrored")
	m.configure(`provider_installation { filesystem_mirror { path = "disk" } }`)
	request := install.Request{Source: "acme/demo", IsBuiltIn: true}
	if message := m.fails(request, "copy or link that folder to "); strings.Contains(message, "name it as") {
		t.Errorf("the error asks for another address: %s", message)
	}
}

func TestNetworkMirrorGetsItsOwnToken(t *testing.T) {
	m := newMachine(t)
	m.Token = "s3cret"
	m.configure(`credentials %q { token = "s3cret" }
		provider_installation { network_mirror { url = %q } }`, m.Host, m.MirrorURL)
	if p := m.gets(install.Request{Source: "acme/demo", Pin: true}, "one"); len(p.Hashes) != 3 {
		t.Errorf("want two zips and one folder pinned, got %v", p.Hashes)
	}
}

func TestDevOverride(t *testing.T) {
	m := newMachine(t)
	p := m.gets(add, "one")
	m.write("build/"+binary, "work in progress")
	m.configure(`provider_installation { dev_overrides { %q = "build" } }`, m.demo)
	if got := m.gets(pinned(p), "work in progress"); got.Version != p.Version {
		t.Errorf("the version is %s, want the pinned %s", got.Version, p.Version)
	}
	m.warned("dev_overrides")
}

func TestReattach(t *testing.T) {
	for _, variable := range []string{"TF_REATTACH_PROVIDERS", "PULUMI_BRIDGE_REATTACH_PROVIDERS"} {
		t.Run(variable, func(t *testing.T) {
			m := newMachine(t)
			t.Setenv(variable, `{"acme/debugged": {"Protocol": "grpc", "ProtocolVersion": 6, "Pid": 7, "Test": true,
				"Addr": {"Network": "unix", "String": "plugin.sock"}}}`)
			p, err := m.resolve(install.Request{Source: defaultHost + "/acme/debugged"})
			m.must(err)
			if r := p.Reattach; r == nil || r.ProtocolVersion != 6 || r.Pid != 7 || !r.Test ||
				r.Addr.String() != "plugin.sock" {
				t.Errorf("got %+v", r)
			}
			m.gets(newest, "one")
			t.Setenv(variable, "{")
			m.fails(newest, variable)
		})
	}
}

func BenchmarkWarmStart(b *testing.B) {
	m := newMachine(b)
	m.configure(`provider_installation { direct {} }`)
	r := pinned(m.gets(add, "one"))
	for b.Loop() {
		_, err := m.resolve(r)
		m.must(err)
	}
}
