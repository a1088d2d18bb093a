//go:build live

package live

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/test/registry"
	"github.com/trestle-dev/trestle/test/stack"
)

// standInForGitHub has a handler on loopback answer what the stack's commands ask of github.com, through their proxy.
func standInForGitHub(t *testing.T, s *stack.Stack, handler http.Handler) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	noError(t, err)
	template := &x509.Certificate{DNSNames: []string{"github.com"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	noError(t, err)
	site := httptest.NewUnstartedServer(handler)
	site.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}}}
	site.StartTLS()
	t.Cleanup(site.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		toSite, err := net.Dial("tcp", site.Listener.Addr().String())
		if err != nil {
			t.Error(err)
			return
		}
		defer toSite.Close()
		client, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer client.Close()
		_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(client, toSite) }()
		_, _ = io.Copy(toSite, client)
	}))
	t.Cleanup(proxy.Close)

	s.Write("github.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	s.Setenv("SSL_CERT_FILE", filepath.Join(s.Dir, "github.pem"))
	s.Setenv("HTTPS_PROXY", proxy.URL)
}

func TestInitTurnsOnDocsThatCanBeHad(t *testing.T) {
	t.Parallel()
	s, trestle := mirroredStack(t), stack.Binary(t, "trestle")
	source := registry.Zip(t, map[string]string{"source/docs/resources/pet.md": "# random_pet\n"})
	github := http.NewServeMux()
	github.HandleFunc("/hashicorp/terraform-provider-random/archive/refs/tags/v3.9.0.tar.gz",
		func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(source) })
	standInForGitHub(t, s, github)

	runIn(t, s, trestle, "init", "hashicorp/random")
	wantText(t, "the mapping", s.Read("pulumi-random/trestle.yaml"), "\ndocs: release\n")

	wantText(t, "the notes", runIn(t, s, trestle, "init", "hashicorp/tls"), "docs: is not set")
	wantNoText(t, "the mapping", s.Read("pulumi-tls/trestle.yaml"), "\ndocs:")
}
