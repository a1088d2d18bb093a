//go:build unix

package install_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/test/registry"
)

func TestInstall1EightAtOnceAndOneKilled(t *testing.T) {
	m := newMachine(t)
	m.publish("1.0.0", "#!/bin/sh\nexec tail -c 5 \"$0\"\n"+strings.Repeat("#", 96<<20)+"whole")
	downloading, asked, proceed := make(chan bool, 8), make(chan bool, 8), make(chan bool)
	release := sync.OnceFunc(func() { close(proceed) })
	defer release()
	m.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		switch filepath.Ext(r.URL.Path) {
		case ".sig":
			asked <- true
		case ".zip":
			downloading <- true
			<-proceed
		}
		return false
	}
	processes, outputs := make([]*exec.Cmd, 8), make([]strings.Builder, 8)
	for i := range processes {
		processes[i] = exec.CommandContext(t.Context(), os.Args[0])
		processes[i].Env = append(os.Environ(), "INSTALL_AND_RUN="+m.demo)
		processes[i].Stdout = &outputs[i]
		m.must(processes[i].Start())
		<-asked
		if i == 0 {
			<-downloading // so the first holds the lock
		}
	}
	release()

	unpacking := filepath.Join(m.home, ".pulumi/trestle/providers/*/acme/demo/1.0.0/*.partial/contents", binary)
	for found := []string(nil); found == nil; found, _ = filepath.Glob(unpacking) {
		time.Sleep(time.Millisecond)
	}
	m.must(processes[0].Process.Kill())
	for i, process := range processes {
		if err := process.Wait(); i > 0 && (err != nil || outputs[i].String() != "whole") {
			t.Errorf("process %d: %v: %s", i, err, &outputs[i])
		}
	}
	if len(downloading) != 1 {
		t.Errorf("the other seven made %d downloads, want 1", len(downloading))
	}
	if left, _ := filepath.Glob(unpacking); left != nil {
		t.Errorf("%v was left behind", left)
	}
}

func TestInstall2MirrorsAndAWarmCache(t *testing.T) {
	m := newMachine(t)
	mirror := registry.New(t)
	mirror.Publish("acme/demo", "1.0.0", registry.Platform, m.archive("from the network"))
	m.write("disk/"+m.demo+"/"+binary+"_1.0.0_"+registry.Platform+".zip", string(m.archive("second in line")))
	m.write("disk/"+m.demo+"/"+binary+"_1.1.0_"+registry.Platform+".zip", string(m.archive("packed")))
	inPlace := m.unpack("disk", m.demo, "1.2.0", "unpacked")
	m.configure(`provider_installation {
		network_mirror { url = %q }
		filesystem_mirror { path = "disk" }
		direct { exclude = ["*/*/*"] }
	}`, mirror.MirrorURL)

	want := map[string]string{"1.0.0": "from the network", "~> 1.1.0": "packed", "": "unpacked"}
	added := map[string]install.Provider{}
	for constraint, contents := range want {
		added[constraint] = m.gets(install.Request{Constraint: constraint, Pin: true}, contents)
	}
	if added[""].Path != inPlace {
		t.Errorf("an unpacked package was copied to %s", added[""].Path)
	}
	mirror.Close()
	for constraint, contents := range want {
		m.gets(pinned(added[constraint]), contents)
		m.warned("")
	}
	m.wantNoRequests()
}

func TestInstall3TokenAndChangedBytes(t *testing.T) {
	for name, login := range map[string]func(m *machine){
		"variable": func(m *machine) { m.Setenv("TF_TOKEN_"+strings.ReplaceAll(m.Host, ".", "_"), "s3cret") },
		"config":   func(m *machine) { m.write(".tofurc", fmt.Sprintf(`credentials %q { token = "s3cret" }`, m.Host)) },
		"login file": func(m *machine) {
			m.write(".terraform.d/credentials.tfrc.json",
				fmt.Sprintf(`{"credentials": {%q: {"token": "s3cret"}}}`, m.Host))
		},
		"helper": func(m *machine) {
			m.write(".terraformrc", `credentials_helper "vault" { args = ["--flag"] }`)
			m.write(".terraform.d/plugins/terraform-credentials-vault",
				fmt.Sprintf("#!/bin/sh\ntest \"$*\" = '--flag get %s' && echo '{\"token\": \"s3cret\"}'", m.Host))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.Token = "s3cret"
			m.fails(add, "401 Unauthorized; check the host's token")
			m.Requests()

			login(m)
			p := m.gets(add, "one")
			for _, r := range m.Requests() {
				if (r.Token == "") != strings.HasPrefix(r.Path, "/files/") {
					t.Errorf("%s got the token %q", r.Path, r.Token)
				}
			}

			m.emptyCache()
			m.publish("1.0.0", "other bytes")
			m.fails(pinned(p), "matches none of the checksums pinned")
			if entries, err := install.ListCache(); err != nil || len(entries) > 0 {
				t.Errorf("the refused package left %v in the cache: %v", entries, err)
			}
		})
	}
}

func TestInstall3TokenDoesNotFollowARedirect(t *testing.T) {
	m := newMachine(t)
	other := registry.New(t)
	other.Publish("acme/demo", "1.0.0", registry.Platform, m.archive("elsewhere"))
	m.configure(`credentials %q { token = "s3cret" }`, m.Host)
	m.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasPrefix(r.URL.Path, "/v1/") {
			http.Redirect(w, r, "https://"+other.Host+r.URL.Path, http.StatusFound)
			return true
		}
		return false
	}
	m.gets(newest, "elsewhere")
	requests := other.Requests()
	if slices.ContainsFunc(requests, func(r registry.Request) bool { return r.Token != "" }) {
		t.Errorf("another host got the token: %v", requests)
	}
}

func TestSignedURLDoesNotFollowARedirect(t *testing.T) {
	m := newMachine(t)
	other := registry.New(t)
	m.Edit = func(release map[string]any) { release["download_url"] = "/moved?signature=s3cret" }
	m.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "https://"+other.Host+"/package", http.StatusFound)
		}
		return r.URL.Path == "/moved"
	}
	other.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if headers := fmt.Sprint(r.Header); strings.Contains(headers, "s3cret") {
			t.Errorf("another host got the signature: %s", headers)
		}
		_, _ = w.Write(m.archive("one"))
		return true
	}
	m.gets(newest, "one")
}

func TestInstall4LocalPaths(t *testing.T) {
	m := newMachine(t)
	for _, c := range []struct{ file, source, typ, version string }{
		{binary, "./" + binary, "demo", "0.0.0"},
		{binary, binary, "demo", "0.0.0"},
		{"a/" + binary + "_v1.2.3_x5", "./a", "demo", "1.2.3"},
		{"b/" + binary + "_v1.2.3-rc.1.exe", filepath.Join(m.home, "b"), "demo", "1.2.3-rc.1"},
		{"terraform-provider-x/terraform-provider-my_thing", "./terraform-provider-x", "my_thing", "0.0.0"},
		{"shop", "./shop", "shop", "0.0.0"},
	} {
		m.write(c.file, c.file)
		if p := m.gets(install.Request{Source: c.source}, c.file); p.Type != c.typ || p.Version != c.version {
			t.Errorf("%s is %s %s, want %s %s", c.file, p.Type, p.Version, c.typ, c.version)
		}
	}
	m.fails(install.Request{Source: "./absent"}, "no provider at "+filepath.Join(m.home, "absent"))
	m.write("empty/README", "")
	m.fails(install.Request{Source: "./empty"}, "no provider at "+filepath.Join(m.home, "empty"))
	m.write("a/terraform-provider-other", "")
	m.fails(install.Request{Source: "./a"}, "holds several providers")
	m.fails(install.Request{Source: "bin/" + binary}, "nor a path that starts with . or /")
}

func TestInstall6MirrorFoldersAreSpeltFreely(t *testing.T) {
	m := newMachine(t)
	m.configure(`provider_installation { filesystem_mirror { path = "disk" } }`)
	m.unpack("disk", "example.com/acme/demo", "0.2", "short version")
	m.unpack("disk", "Example.com/DataDog/Demo", "1.0.0", "capitals")
	m.write("disk/example.com/Packed/demo/terraform-provider-Demo_3_"+registry.Platform+".zip", string(m.archive("packed")))
	for _, c := range []struct{ source, constraint, version, contents string }{
		{"example.com/acme/demo", "", "0.2.0", "short version"},
		{"example.com/acme/demo", "0.2", "0.2.0", "short version"},
		{"example.com/DataDog/demo", "", "1.0.0", "capitals"},
		{"example.com/datadog/demo", "1.0.0", "1.0.0", "capitals"},
		{"example.com/packed/demo", "~> 3.0", "3.0.0", "packed"},
	} {
		p := m.gets(install.Request{Source: c.source, Constraint: c.constraint, Pin: true}, c.contents)
		if p.Version != c.version {
			t.Errorf("%s has the version %s, want %s", c.source, p.Version, c.version)
		}
		m.gets(pinned(p), c.contents)
	}
}

func TestInstall7CredentialsHelperIsAbsentOrInTheDataFolder(t *testing.T) {
	m := newMachine(t)
	m.configure(`credentials_helper "vault" {}`)
	m.gets(newest, "one")
	m.warned("terraform-credentials-vault is not installed")

	m.emptyCache()
	m.Token = "s3cret"
	t.Setenv("XDG_DATA_HOME", filepath.Join(m.home, "data"))
	const helper = "data/opentofu/plugins/terraform-credentials-vault"
	m.write(helper, `#!/bin/sh
echo '{"token": "s3cret"}'`)
	m.gets(newest, "one")
	m.warned("")

	m.write(helper, "#!/bin/sh\necho sealed >&2\nexit 1")
	m.fails(newest, "sealed")
}

// refuseFirst has the registry answer the first request for a kind of file with 429.
func (m *machine) refuseFirst(suffix, retryAfter string) {
	var refused atomic.Bool
	m.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, suffix) || refused.Swap(true) {
			return false
		}
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	}
}

func TestInstall8WaitsAsLongAsTheServerAsks(t *testing.T) {
	m := newMachine(t)
	t.Setenv("TF_REGISTRY_DISCOVERY_RETRY", "1")
	m.refuseFirst("/versions", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat))
	m.fails(newest, "it asks to try again in")

	m.refuseFirst("/versions", "1") // Without the header, the first pause is at most 0.75 s.
	start := time.Now()
	m.gets(newest, "one")
	if waited := time.Since(start); waited < time.Second {
		t.Errorf("it tried again after %s", waited)
	}
}

func TestInstall8DownloadsHaveTheirOwnRetries(t *testing.T) {
	m := newMachine(t)
	m.refuseFirst(".zip", "")
	m.fails(newest, "429")
	t.Setenv("TF_PROVIDER_DOWNLOAD_RETRY", "1")
	m.refuseFirst(".zip", "")
	m.gets(newest, "one")
}

func TestInstall10BadArchiveIsNotUnpacked(t *testing.T) {
	m := newMachine(t)
	p := m.gets(add, "one")
	m.emptyCache()
	// No file can have this name, so an attempt to unpack would fail with another error.
	bad := registry.Zip(t, map[string]string{binary: "swapped", strings.Repeat("x", 300): ""})
	m.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if filepath.Ext(r.URL.Path) == ".zip" {
			_, _ = w.Write(bad)
		}
		return filepath.Ext(r.URL.Path) == ".zip"
	}
	m.fails(newest, "but its source promised")

	m.Intercept = nil
	m.Publish("acme/demo", "1.0.0", registry.Platform, bad)
	m.fails(pinned(p), "matches none of the checksums pinned")
	m.fails(newest, "unpacking")
}

func TestInstall10LostRunBitIsRepaired(t *testing.T) {
	m := newMachine(t)
	m.publish("1.0.0", "#!/bin/sh")
	p := m.gets(add, "#!/bin/sh")
	m.Close()
	for _, r := range []install.Request{pinned(p), exact} {
		m.must(os.Chmod(p.Path, 0o644))
		m.must(exec.Command(m.gets(r, "#!/bin/sh").Path).Run())
	}
}
