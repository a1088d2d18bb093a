package server

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/secrets"
)

const logTimeout = 5 * time.Second

// stderr is the process's real standard error. os.Stderr is replaced later if a provider is linked in.
var stderr = os.Stderr

var severities = map[bridge.Severity]pulumirpc.LogSeverity{
	bridge.Info:    pulumirpc.LogSeverity_INFO,
	bridge.Warning: pulumirpc.LogSeverity_WARNING,
	bridge.Error:   pulumirpc.LogSeverity_ERROR,
}

// logger sends messages to the engine's display, without the secrets in them.
type logger struct {
	secrets *secrets.Redactor

	mu      sync.Mutex
	address string           // the engine's
	engine  *grpc.ClientConn // nil until the first message
}

func dialLocal(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
}

func (l *logger) setEngineAddress(address string) {
	if address == "" || address == l.engineAddress() {
		return
	}
	l.close()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.address = address
}

func (l *logger) engineAddress() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.address
}

func (l *logger) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.engine != nil {
		_ = l.engine.Close()
		l.engine = nil
	}
}

// connection returns nil if there is no engine.
func (l *logger) connection() *grpc.ClientConn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.engine == nil && l.address != "" {
		l.engine, _ = dialLocal(l.address)
	}
	return l.engine
}

// log writes the message to standard error if the engine does not take it.
func (l *logger) log(severity bridge.Severity, urn, text string) {
	message := &pulumirpc.LogRequest{Severity: severities[severity], Urn: urn, Message: shorten(l.secrets.Redact(text))}
	if engine := l.connection(); engine != nil {
		ctx, cancel := context.WithTimeout(context.Background(), logTimeout)
		defer cancel()
		if _, err := pulumirpc.NewEngineClient(engine).Log(ctx, message); err == nil {
			return
		}
	}
	_, _ = fmt.Fprintf(stderr, "%s: %s\n", strings.ToLower(message.GetSeverity().String()), message.GetMessage())
}

// progress has the engine show each line about a download.
type progress struct{ logger *logger }

func (p progress) Write(line []byte) (int, error) {
	p.logger.log(bridge.Info, "", strings.TrimSpace(string(line)))
	return len(line), nil
}

// providerLog takes the provider's logs to the file TF_LOG_PATH, or else to the engine's display.
type providerLog struct {
	secrets *secrets.Redactor
	once    sync.Once
	file    *os.File
}

func (l *providerLog) Write(line []byte) (int, error) {
	l.once.Do(func() {
		l.file, _ = os.OpenFile(os.Getenv("TF_LOG_PATH"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	})
	// The newline is left out of the search. Redacting a secret that ends in one would otherwise join two lines.
	text := l.secrets.Redact(strings.TrimSuffix(string(line), "\n"))
	_, err := cmp.Or(l.file, stderr).WriteString(text + "\n")
	return len(line), err
}
