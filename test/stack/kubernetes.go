package stack

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Kubernetes is a real API server on loopback. It has no controllers and no nodes, so it stores objects and runs
// nothing, and a namespace never finishes deleting.
type Kubernetes struct {
	API
}

// StartKubernetes runs an empty API server and its etcd until the test ends.
func StartKubernetes(t testing.TB) Kubernetes {
	t.Helper()
	dir, port := t.TempDir(), freePort(t)
	// The server signs its own certificate when it starts.
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	cluster := Kubernetes{API{URL: "https://127.0.0.1:" + port, Token: "kubernetes-admin-token", client: client}}
	check(t, os.WriteFile(filepath.Join(dir, "tokens.csv"), []byte(cluster.Token+",admin,1,system:masters\n"), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "accounts.pem"), signingKey(t), 0o600))

	cmd := exec.Command(Tool(t, "servers/bin/kube-apiserver"),
		"--etcd-servers="+startEtcd(t),
		"--bind-address=127.0.0.1",
		"--secure-port="+port,
		"--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none", // The reconciler refuses to advertise a loopback address.
		"--cert-dir=certificates",
		"--token-auth-file=tokens.csv",
		"--service-account-issuer="+cluster.URL,
		"--service-account-key-file=accounts.pem",
		"--service-account-signing-key-file=accounts.pem",
		"--service-cluster-ip-range=10.0.0.0/24",
	)
	cmd.Dir, cmd.Env = dir, OfflineEnv(dir)
	serve(t, cmd, func() error {
		if err := cluster.ready(t, "/readyz"); err != nil {
			return err
		}
		return cluster.ready(t, "/api/v1/namespaces/default")
	})
	return cluster
}

// startEtcd runs etcd until the test ends, and returns its URL.
func startEtcd(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	etcd := API{URL: "http://127.0.0.1:" + freePort(t), client: http.DefaultClient}
	peer := "http://127.0.0.1:" + freePort(t)
	cmd := exec.Command(Tool(t, "servers/bin/etcd"),
		"--data-dir="+filepath.Join(dir, "data"),
		"--listen-client-urls="+etcd.URL,
		"--advertise-client-urls="+etcd.URL,
		"--listen-peer-urls="+peer,
		"--initial-advertise-peer-urls="+peer,
		"--initial-cluster=default="+peer,
	)
	cmd.Env = OfflineEnv(dir)
	serve(t, cmd, func() error { return etcd.ready(t, "/health") })
	return etcd.URL
}

// signingKey returns a new key for the tokens of service accounts, without which the API server does not start.
func signingKey(t testing.TB) []byte {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	encoded, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded})
}

// Configure points a stack's default Kubernetes and Helm providers at the server.
func (k Kubernetes) Configure(s *Stack) {
	s.t.Helper()
	args := []string{"config", "set-all", "--path"}
	for _, prefix := range []string{"kubernetes:", "helm:kubernetes."} {
		args = append(args,
			"--plaintext", prefix+"host="+k.URL,
			"--plaintext", prefix+"insecure=true",
			"--secret", prefix+"token="+k.Token)
	}
	s.Pulumi(args...)
}
