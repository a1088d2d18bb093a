package display

import (
	"cmp"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/secrets"
)

// Progress returns a writer that shows each line about a download.
func (d *Display) Progress() io.Writer { return progress{d} }

type progress struct{ display *Display }

func (p progress) Write(line []byte) (int, error) {
	p.display.Log(bridge.Info, "", strings.TrimSpace(string(line)))
	return len(line), nil
}

// ProviderLog returns a writer that takes the provider's logs to the file TF_LOG_PATH, or else to standard error.
func (d *Display) ProviderLog() io.Writer { return &providerLog{secrets: d.secrets} }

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
