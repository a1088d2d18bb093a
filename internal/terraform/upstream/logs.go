package upstream

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
)

// LogLevel returns the level of provider logs that the user asked for.
func LogLevel() hclog.Level {
	name := cmp.Or(os.Getenv("TF_LOG_PROVIDER"), os.Getenv("TF_LOG"))
	if name == "" {
		return hclog.Off
	}
	return cmp.Or(hclog.LevelFromString(name), hclog.Trace)
}

// NewLogger returns a logger that writes to w what the user asked for.
func NewLogger(w io.Writer) hclog.Logger {
	return hclog.New(&hclog.LoggerOptions{Name: "provider", Level: LogLevel(), Output: w})
}

// LogLevels returns the variables that keep a provider from composing logs which nobody
// will read. That is half the work of a small plan.
func LogLevels(provider string) []string {
	var env []string
	own := "PROVIDER_" + strings.ToUpper(strings.ReplaceAll(provider, "-", "_"))
	for _, logger := range []string{own, "SDK", "SDK_PROTO", "SDK_FRAMEWORK", "SDK_HELPER_SCHEMA", "SDK_MUX"} {
		env = append(env, "TF_LOG_"+logger+"="+LogLevel().String())
	}
	return env
}

// logBufferSize returns the length at which go-plugin cuts a line of the log in two, or 0 for its default.
func logBufferSize() int {
	if LogLevel() == hclog.Off {
		return 0
	}
	return maxLine
}

const maxCrashLog = 8 << 10

// crashLog keeps what explains a provider's death: the start of its crash
// report, or else the end of what it wrote that was not a log line.
// It keeps only whole lines, because half of a secret would not be recognised and taken out.
type crashLog struct {
	mu      sync.Mutex
	text    []byte
	crashed bool
}

func (w *crashLog) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.crashed && (bytes.HasPrefix(p, []byte("panic: ")) || bytes.HasPrefix(p, []byte("fatal error: "))) {
		w.crashed = true
		w.text = nil
	}
	switch {
	case w.crashed:
		if len(w.text) < maxCrashLog {
			w.text = append(w.text, p...)
		}
	case isLogLine(p), len(bytes.TrimSpace(p)) == 0:
	default:
		w.text = append(w.text, p...)
		excess := w.text[:max(0, len(w.text)-maxCrashLog)]
		w.text = w.text[bytes.LastIndexByte(excess, '\n')+1:]
	}
	return len(p), nil
}

func isLogLine(line []byte) bool {
	head := line[:min(len(line), 40)]
	return slices.ContainsFunc([]string{`{"@`, "[TRACE]", "[DEBUG]", "[INFO]"}, func(mark string) bool {
		return bytes.Contains(head, []byte(mark))
	})
}

// String returns the text as a paragraph to end an error with, or "" if there is none.
func (w *crashLog) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if text := strings.TrimSpace(strings.ToValidUTF8(string(w.text), "")); text != "" {
		return "\n\n" + text
	}
	return ""
}
