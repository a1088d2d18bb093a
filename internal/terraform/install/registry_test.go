package install_test

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/test/registry"
)

func TestConstraints(t *testing.T) {
	m := newMachine(t)
	for _, version := range []string{"0.9.0", "1.2.3", "1.2.9", "1.10.0", "2.0.0", "2.1.0-rc.1", "../../x"} {
		m.publish(version, version)
	}
	for constraint, want := range map[string]string{
		"": "2.0.0", "1.2.3": "1.2.3", "= 1.2.3": "1.2.3", "v1.2.3": "1.2.3", "1.10": "1.10.0",
		"~> 1": "1.10.0", "~> 1.2": "1.10.0", "~>1.2.3": "1.2.9", "~> 0.9": "0.9.0",
		"< 2": "1.10.0", "<= 1.2.9": "1.2.9", "> 1": "2.0.0", ">= 2.0.0": "2.0.0", "!= 2.0.0": "1.10.0",
		">= 1.2, < 1.10, != 1.2.9": "1.2.3", "2.1.0-rc.1": "2.1.0-rc.1",
	} {
		if p := m.gets(install.Request{Constraint: constraint}, want); p.Version != want {
			t.Errorf("%q gave version %s, want %s", constraint, p.Version, want)
		}
	}
	m.fails(install.Request{Constraint: "> 2.0.0"}, "the newest versions there are 2.1.0-rc.1, 2.0.0, 1.10.0")
	for _, constraint := range []string{"latest", "^1.2", "=> 1", "1.2.3,", "1.x", ">= 1 < 2"} {
		m.fails(install.Request{Constraint: constraint}, "is not a version constraint")
	}
}

func TestWhatTheRegistryLacks(t *testing.T) {
	m := newMachine(t)
	m.fails(install.Request{Source: m.Host + "/acme/absent"}, "not found in the registry "+m.Host)
	m.Publish("acme/demo", "2.0.0", "plan9_arm", m.archive(""))
	m.fails(newest, "version 2.0.0 has no package for "+registry.Platform)
	m.configure(`host %q { services = { "modules.v1" = "/modules/" } }`, m.Host)
	m.fails(newest, "offers no provider registry")
}

func TestPinsCoverEveryPlatform(t *testing.T) {
	m := newMachine(t)
	own, other := registry.Hash(m.archive("one")), registry.Hash(m.archive("another platform"))
	m.Edit = func(release map[string]any) {
		release["packages"] = map[string]any{
			"plan9_arm": map[string]any{"hashes": []string{other, "h1:signed"}},
			"plan9_386": map[string]any{"hashes": []string{"zh:00", "h1:unsigned"}},
		}
	}
	p := m.gets(add, "one")
	m.warned("")
	for hash, want := range map[string]bool{own: true, other: true, "h1:signed": true, "h1:unsigned": false} {
		if slices.Contains(p.Hashes, hash) != want {
			t.Errorf("%s is pinned: want %t, got %v", hash, want, p.Hashes)
		}
	}

	// A colleague on another platform pinned only the zip's checksum for this one.
	m.emptyCache()
	theirs := install.Request{Constraint: "1.0.0", Hashes: []string{own, other}}
	m.gets(theirs, "one")
	m.Requests()
	m.gets(theirs, "one")
	if again := m.gets(install.Request{Constraint: "1.0.0", Pin: true}, "one"); !slices.Equal(again.Hashes, p.Hashes) {
		t.Errorf("from the cache the pins are %v, want %v", again.Hashes, p.Hashes)
	}
	m.wantNoRequests()
}

func TestBadReleasesAreRefused(t *testing.T) {
	set := func(key string, value any) func(*machine) {
		return func(m *machine) { m.Edit = func(release map[string]any) { release[key] = value } }
	}
	serve := func(suffix string, body []byte) func(*machine) {
		return func(m *machine) {
			m.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
				if !strings.HasSuffix(r.URL.Path, suffix) {
					return false
				}
				_, _ = w.Write(body)
				return true
			}
		}
	}
	for want, spoil := range map[string]func(*machine){
		"signature made by unknown entity": set("signing_keys", registry.NewKey(t).Listing()),
		"invalid signature":                serve("SHA256SUMS", []byte("changed")),
		"is not valid: ":                   serve(".sig", nil),
		"lists no key":                     set("signing_keys", nil),
		"not the one in the release's":     set("shasum", strings.Repeat("0", 64)),
		"but its source promised":          serve(".zip", registry.Zip(t, map[string]string{binary: "swapped"})),
		"speaks plugin protocol 4.0":       set("protocols", []string{"4.0"}),
		"gave no valid download_url":       set("download_url", "file:///provider.zip"),
		"/gone was not found":              set("download_url", "/gone?signature=s3cret"),
		"did not answer with the JSON":     serve("versions", []byte("<html>")),
		"larger than the limit of 16 MiB":  serve("versions", make([]byte, 17<<20)),
		"has no file named " + binary: func(m *machine) {
			m.Publish("acme/demo", "1.0.0", registry.Platform, registry.Zip(m, map[string]string{binary + "x": ""}))
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := newMachine(t)
			spoil(m)
			if message := m.fails(newest, want); strings.Contains(message, "s3cret") {
				t.Errorf("the error shows a secret: %s", message)
			}
		})
	}
}

func TestExpiredKeyWarns(t *testing.T) {
	m := newMachine(t)
	m.Key = registry.NewExpiredKey(t)
	m.gets(newest, "one")
	m.warned("has expired")
	t.Setenv("OPENTOFU_ENFORCE_GPG_EXPIRATION", "true")
	m.fails(newest, "key expired")
}

func TestDefaultRegistryMayListNoKey(t *testing.T) {
	m := newMachine(t)
	m.Key = nil
	m.Publish("hashicorp/demo", "1.0.0", registry.Platform, m.archive("unsigned"))
	m.configure(`host %q { services = { "providers.v1" = "https://%s/v1/" } }`, defaultHost, m.Host)
	if p := m.gets(install.Request{Source: "Demo"}, "unsigned"); p.Address != defaultHost+"/hashicorp/demo" {
		t.Errorf("the address is %s", p.Address)
	}
	m.warned("the signature was not checked")
	t.Setenv("OPENTOFU_ENFORCE_GPG_VALIDATION", "true")
	m.fails(install.Request{Source: "demo"}, "lists no key")
}

func TestRetries(t *testing.T) {
	for name, fail := range map[string]http.HandlerFunc{
		"busy": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "PK")
		},
		"silent": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			if name == "silent" {
				t.Setenv("TF_REGISTRY_CLIENT_TIMEOUT", "2")
			}
			var downloads atomic.Int32
			m.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
				if filepath.Ext(r.URL.Path) != ".zip" || downloads.Add(1) > 1 {
					return false
				}
				fail(w, r)
				return true
			}
			t.Setenv("TF_REGISTRY_DISCOVERY_RETRY", "")
			m.gets(newest, "one")
		})
	}
}

func TestProgressLinesOffATerminal(t *testing.T) {
	m := newMachine(t)
	var lines strings.Builder
	m.gets(install.Request{Progress: &lines}, "one")
	large := make([]byte, 20<<20)
	_, _ = rand.Read(large)
	m.Publish(
		"acme/demo",
		"2.0.0",
		registry.Platform,
		registry.Zip(m, map[string]string{binary: "two", "data": string(large)}),
	)
	m.gets(install.Request{Progress: &lines}, "two")
	want := fmt.Sprintf("Downloading %s: 8 MiB of 20 MiB\nDownloading %[1]s: 16 MiB of 20 MiB\n", m.demo)
	if lines.String() != want {
		t.Errorf("got %q, want %q", &lines, want)
	}
}

func TestArchivesStayInBounds(t *testing.T) {
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	for name, c := range map[string]struct {
		entries []zip.FileHeader
		want    string
	}{
		"parent":   {[]zip.FileHeader{{Name: "docs/../../escaped"}}, "points outside the package"},
		"absolute": {[]zip.FileHeader{{Name: filepath.Join(t.TempDir(), "escaped")}}, "points outside the package"},
		"link":     {[]zip.FileHeader{link}, "is a link"},
		"huge": {[]zip.FileHeader{{Name: "a", UncompressedSize64: 3 << 30},
			{Name: "b", UncompressedSize64: 3 << 30}}, "limit of 4 GiB"},
		"understated": {[]zip.FileHeader{{Name: binary, UncompressedSize64: 1, CompressedSize64: 4}},
			"not a valid zip file"},
		"many": {slices.Repeat([]zip.FileHeader{{Name: "a"}}, 10_001), "10001 entries"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			var archive bytes.Buffer
			writer := zip.NewWriter(&archive)
			for _, header := range c.entries {
				entry, err := writer.CreateRaw(&header)
				m.must(err)
				fmt.Fprint(entry, "data")
			}
			m.must(writer.Close())
			m.Publish("acme/demo", "1.0.0", registry.Platform, archive.Bytes())
			m.fails(newest, c.want)
		})
	}
}
