package stack

import (
	"net"
	"net/http"
	"os/exec"
	"testing"
)

// Vault is a real Vault server on loopback, in development mode.
type Vault struct {
	API
}

// StartVault runs an empty server until the test ends.
func StartVault(t testing.TB) Vault {
	t.Helper()
	address := net.JoinHostPort("127.0.0.1", freePort(t))
	vault := Vault{API{URL: "http://" + address, Token: "vault-root-token", client: http.DefaultClient}}
	cmd := exec.Command(Tool(t, "servers/bin/vault"),
		"server", "-dev", "-dev-no-store-token", "-dev-listen-address="+address, "-dev-root-token-id="+vault.Token)
	cmd.Env = OfflineEnv(t.TempDir())
	// This mount is the last thing that the server sets up.
	serve(t, cmd, func() error { return vault.ready(t, "/v1/secret/config") })
	return vault
}

// Configure points a stack's default Vault provider at the server.
func (v Vault) Configure(s *Stack) {
	s.t.Helper()
	s.Pulumi("config", "set-all", "--plaintext", "vault:address="+v.URL, "--secret", "vault:token="+v.Token)
}
