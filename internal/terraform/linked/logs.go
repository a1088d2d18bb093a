package linked

import (
	"bufio"
	"io"
	"log"
	"os"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

var routed sync.Once

// RouteLogs sends to w the logs that TF_LOG asks for, and drops the rest.
// Providers log through what the whole process shares, so only the first call sets w.
func RouteLogs(provider string, w io.Writer) {
	for _, setting := range upstream.LogLevels(provider) {
		if name, level, _ := strings.Cut(setting, "="); os.Getenv(name) == "" {
			_ = os.Setenv(name, level)
		}
	}
	routed.Do(func() {
		log.SetFlags(0)
		if upstream.LogLevel() == hclog.Off {
			hclog.DefaultOutput = io.Discard
			log.SetOutput(io.Discard)
		} else {
			hclog.DefaultOutput = w
			log.SetOutput(upstream.NewLogger(w).StandardWriter(&hclog.StandardLoggerOptions{InferLevels: true}))
		}
	})
}

// RoutePrints turns all that the provider prints from now on into logs. Otherwise the engine
// would show it to the user. Call RouteLogs first.
func RoutePrints() error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	os.Stdout, os.Stderr = w, w
	// This is a logger of its own, because a provider may point the shared one at os.Stderr.
	// Each line would then come back through the pipe for ever.
	logs := log.New(log.Writer(), "", 0)
	go func() {
		for lines := bufio.NewReader(r); ; {
			line, err := lines.ReadString('\n') // A secret is redacted only if it comes in one piece.
			if err != nil {
				return
			}
			logs.Print(line)
		}
	}()
	return nil
}
