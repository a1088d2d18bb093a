// Package registry serves providers on loopback, as a provider registry and as a network mirror, signed with a test key.
//
//	r := registry.New(t)
//	r.Publish("acme/shop", "2.1.0", registry.Platform, registry.ZipFile(t, binary))
//	s.Setenv("SSL_CERT_FILE", r.CertFile)
//	s.TryAdd(r.Host+"/acme/shop", "~> 2.1")
package registry

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Platform is this machine's platform, as the protocols spell it.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// A Registry is a running server. Its mirror offers each provider under any host's name.
type Registry struct {
	Host      string // 127.0.0.1:PORT, for addresses.
	MirrorURL string // For a network_mirror block.
	CertFile  string // For SSL_CERT_FILE.

	// Set these while no client is at work.
	Token     string                                        // If set, all but the release files ask for it.
	Key       *Key                                          // Signs releases. If nil, they are unsigned.
	Edit      func(release map[string]any)                  // May change the description of a package.
	Intercept func(http.ResponseWriter, *http.Request) bool // Sees each request, and returns true if it answered.

	server   *httptest.Server
	mu       sync.Mutex
	archives map[string]map[string]map[string][]byte // By provider, version and platform.
	requests []Request
}

// A Request is one that the server got.
type Request struct{ Path, Token string }

// New starts an empty registry, which stops when the test ends.
func New(t testing.TB) *Registry {
	t.Helper()
	r := &Registry{Key: NewKey(t), archives: map[string]map[string]map[string][]byte{}}
	r.server = httptest.NewUnstartedServer(r.handler())
	r.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.server.StartTLS()
	t.Cleanup(r.Close)
	r.Host = r.server.Listener.Addr().String()
	r.MirrorURL = r.server.URL + "/mirror/"
	r.CertFile = filepath.Join(t.TempDir(), "registry.pem")
	check(t, os.WriteFile(r.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.server.Certificate().Raw}), 0o600))
	return r
}

// Close takes the registry off the network.
func (r *Registry) Close() { r.server.Close() }

// Publish offers an archive of the provider "namespace/type", in place of any that was there.
func (r *Registry) Publish(provider, version, platform string, archive []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.archives[provider] == nil {
		r.archives[provider] = map[string]map[string][]byte{}
	}
	if r.archives[provider][version] == nil {
		r.archives[provider][version] = map[string][]byte{}
	}
	r.archives[provider][version][platform] = archive
}

// Requests returns the requests since the last call.
func (r *Registry) Requests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests = nil
	return requests
}

func (r *Registry) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(query) any{
		"/.well-known/terraform.json":                    func(query) any { return object{"providers.v1": "/v1/"} },
		"/v1/{ns}/{type}/versions":                       query.versionList,
		"/v1/{ns}/{type}/{version}/download/{os}/{arch}": r.release,
		"/files/{ns}/{type}/{version}/{file}":            r.file,
		"/mirror/{host}/{ns}/{type}/{file}":              query.mirrorFile,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, req *http.Request) {
			r.mu.Lock()
			body := answer(query{req, r.archives[req.PathValue("ns")+"/"+req.PathValue("type")]})
			r.mu.Unlock()
			respond(w, body)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		token := strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")
		r.mu.Lock()
		r.requests = append(r.requests, Request{req.URL.Path, token})
		r.mu.Unlock()
		switch {
		case r.Intercept != nil && r.Intercept(w, req):
		case r.Token != "" && token != r.Token && !strings.HasPrefix(req.URL.Path, "/files/"):
			w.WriteHeader(http.StatusUnauthorized)
		default:
			mux.ServeHTTP(w, req)
		}
	})
}

func respond(w http.ResponseWriter, body any) {
	switch body := body.(type) {
	case nil:
		w.WriteHeader(http.StatusNotFound)
	case []byte:
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = w.Write(body) // The client may hang up.
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(body)
	}
}

type object = map[string]any

// A query is a request about one provider. Its answers are nil for "not found".
type query struct {
	*http.Request
	versions map[string]map[string][]byte
}

func (q query) filename(version, platform string) string {
	return fmt.Sprintf("terraform-provider-%s_%s_%s.zip", q.PathValue("type"), version, platform)
}

func (q query) fileURL(version, name string) string {
	return fmt.Sprintf("/files/%s/%s/%s/%s", q.PathValue("ns"), q.PathValue("type"), version, name)
}

func (q query) versionList() any {
	if q.versions == nil {
		return nil
	}
	var list []object
	for version := range q.versions {
		list = append(list, object{"version": version, "protocols": []string{"5.0"}})
	}
	return object{"versions": list}
}

func (r *Registry) release(q query) any {
	version, platform := q.PathValue("version"), q.PathValue("os")+"_"+q.PathValue("arch")
	archive, ok := q.versions[version][platform]
	if !ok {
		return nil
	}
	release := object{
		"protocols":             []string{"5.0"},
		"os":                    q.PathValue("os"),
		"arch":                  q.PathValue("arch"),
		"filename":              q.filename(version, platform),
		"shasum":                strings.TrimPrefix(Hash(archive), "zh:"),
		"download_url":          q.fileURL(version, q.filename(version, platform)),
		"shasums_url":           q.fileURL(version, "SHA256SUMS"),
		"shasums_signature_url": q.fileURL(version, "SHA256SUMS.sig"),
	}
	if r.Key != nil {
		release["signing_keys"] = r.Key.Listing()
	}
	if r.Edit != nil {
		r.Edit(release)
	}
	return release
}

func (r *Registry) file(q query) any {
	version, name := q.PathValue("version"), q.PathValue("file")
	var sums []byte
	for _, platform := range slices.Sorted(maps.Keys(q.versions[version])) {
		archive := q.versions[version][platform]
		if name == q.filename(version, platform) {
			return archive
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), q.filename(version, platform))
	}
	switch {
	case name == "SHA256SUMS":
		return sums
	case name == "SHA256SUMS.sig" && r.Key != nil:
		return r.Key.sign(sums)
	}
	return nil
}

func (q query) mirrorFile() any {
	entries := object{}
	name := strings.TrimSuffix(q.PathValue("file"), ".json")
	if name == "index" && q.versions != nil {
		for version := range q.versions {
			entries[version] = object{}
		}
		return object{"versions": entries}
	}
	if q.versions[name] == nil {
		return nil
	}
	for platform, archive := range q.versions[name] {
		entries[platform] = object{"url": q.fileURL(name, q.filename(name, platform)), "hashes": []string{Hash(archive)}}
	}
	return object{"archives": entries}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
