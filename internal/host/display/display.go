// Package display takes a plugin's messages, and its provider's logs, to the user. It leaves out every secret.
package display

import (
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

const (
	logTimeout = 5 * time.Second
	// maxText keeps an error that quotes a huge input within gRPC's limit for trailers. Past that
	// limit the connection closes, and the results of all other calls in flight are lost with it.
	maxText = 64 << 10
)

// stderr is the process's real standard error. os.Stderr is replaced later if a provider is linked in.
var stderr = os.Stderr

var severities = map[bridge.Severity]pulumirpc.LogSeverity{
	bridge.Info:    pulumirpc.LogSeverity_INFO,
	bridge.Warning: pulumirpc.LogSeverity_WARNING,
	bridge.Error:   pulumirpc.LogSeverity_ERROR,
}

// Display sends messages to the engine, which prints them.
type Display struct {
	secrets *secrets.Redactor

	mu      sync.Mutex
	address string           // the engine's
	engine  *grpc.ClientConn // nil until the first message
}

// New returns a display that writes to standard error until it is given an engine's address.
func New(redactor *secrets.Redactor) *Display { return &Display{secrets: redactor} }

// Dial connects to the engine, or to another plugin, at an address on this machine.
func Dial(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
}

// SetEngineAddress has later messages go to the engine at this address. An empty address changes nothing.
func (d *Display) SetEngineAddress(address string) {
	if address == "" || address == d.EngineAddress() {
		return
	}
	d.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.address = address
}

// EngineAddress returns the engine's address, or nothing if there is no engine.
func (d *Display) EngineAddress() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.address
}

// Close ends the connection to the engine.
func (d *Display) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.engine != nil {
		_ = d.engine.Close()
		d.engine = nil
	}
}

// connection returns nil if there is no engine.
func (d *Display) connection() *grpc.ClientConn {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.engine == nil && d.address != "" {
		d.engine, _ = Dial(d.address)
	}
	return d.engine
}

// Log shows a message. It writes to standard error if the engine does not take the message.
func (d *Display) Log(severity bridge.Severity, urn, text string) {
	message := &pulumirpc.LogRequest{Severity: severities[severity], Urn: urn, Message: d.Printable(text)}
	if engine := d.connection(); engine != nil {
		ctx, cancel := context.WithTimeout(context.Background(), logTimeout)
		defer cancel()
		if _, err := pulumirpc.NewEngineClient(engine).Log(ctx, message); err == nil {
			return
		}
	}
	_, _ = fmt.Fprintf(stderr, "%s: %s\n", strings.ToLower(message.GetSeverity().String()), message.GetMessage())
}

// Printable returns a message without its secrets. It cuts the middle out of
// a long one, and keeps the end, where an error says what the user can do.
func (d *Display) Printable(text string) string {
	text = d.secrets.Redact(text)
	if len(text) <= maxText {
		return text
	}
	head, tail := text[:maxText/2], text[len(text)-maxText/2:]
	return strings.ToValidUTF8(head+"\n[...]\n"+tail, "")
}
