//go:build unix

package upstream

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// habitVariable makes the test binary a provider. It holds words such as "tcp tls" or "hang-schema".
const habitVariable = "DEMO_HABIT"

func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		m.Run()
	} else if err := serve(os.Getenv(habitVariable)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// serve makes its own handshake, as a provider that is not written in Go does.
func serve(habit string) error {
	if habit == "hang-start" {
		time.Sleep(time.Minute)
	}
	network, address := "unix", filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), "plugin4294967295")
	if strings.Contains(habit, "tcp") {
		network, address = "tcp", "127.0.0.1:0"
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		return err
	}
	options := []grpc.ServerOption{grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		if habit == "hang-schema" {
			<-stream.Context().Done()
		}
		return stream.SendMsg(&wire.Empty{})
	})}
	var certificate string
	if strings.Contains(habit, "tls") {
		own, err := selfSigned()
		if err != nil {
			return err
		}
		clients := x509.NewCertPool()
		clients.AppendCertsFromPEM([]byte(os.Getenv("PLUGIN_CLIENT_CERT")))
		config := &tls.Config{
			Certificates: []tls.Certificate{own}, ClientCAs: clients, ClientAuth: tls.RequireAndVerifyClientCert,
		}
		options = append(options, grpc.Creds(credentials.NewTLS(config)))
		certificate = base64.RawStdEncoding.EncodeToString(own.Certificate[0])
	}
	fmt.Printf("1|6|%s|%s|grpc|%s\n", network, listener.Addr(), certificate)
	return grpc.NewServer(options...).Serve(listener)
}

func selfSigned() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}

func open(ctx context.Context, t *testing.T, habit string) error {
	t.Helper()
	t.Setenv(habitVariable, habit)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p, err := Open(ctx, Binary{Name: "demo", Path: self}.Dial, nil)
	if err == nil {
		p.Close()
	}
	return err
}

func TestFail1AProviderWithACertificateGetsMutualTLS(t *testing.T) {
	for habit, want := range map[string]error{"unix tls": nil, "tcp tls": nil, "tcp": errNoCertificate} {
		if err := open(t.Context(), t, habit); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", habit, err, want)
		}
	}
}

func TestFail4ALongTMPDIRAndNoShell(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 100))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	defer func(usual string) { shell = usual }(shell)
	shell = filepath.Join(long, "absent")
	if err := open(t.Context(), t, "unix"); err != nil {
		t.Fatal(err)
	}

	child := exec.Command("sleep", "30")
	group, err := newProcessGroup(child, long)
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	_ = group.pipe.Close() // as the kernel does when the plugin is killed
	if child.Wait() == nil {
		t.Error("the child outlived the pipe")
	}
	group.kill()
}

func TestFail5AHungProviderIsGivenUpAtOnce(t *testing.T) {
	for _, habit := range []string{"hang-start", "hang-schema"} {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		start := time.Now()
		err := open(ctx, t, habit)
		cancel()
		if took := time.Since(start); !errors.Is(err, errInterrupted) || took > 2400*time.Millisecond {
			t.Errorf("%s: got %v after %s", habit, err, took)
		}
	}
}
