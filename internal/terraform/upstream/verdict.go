package upstream

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
)

// A file beside a cached schema has a line for each provider config that the binary has accepted.
// The line is a short hash, and so the text that stands for a config must hold no secret.

// maxVerdicts is the size in bytes at which that file begins anew.
const maxVerdicts = 16 << 10

func verdictLine(config string) []byte {
	return fmt.Appendf(nil, "%.8x\n", sha256.Sum256([]byte(config)))
}

func (c *Cache) verdictsPath() string { return c.path + ".accepted" }

// HasAccepted reports whether the cache knows this binary to have accepted a config.
func (p *Provider) HasAccepted(config string) bool {
	if !p.Cached() {
		return false
	}
	lines, _ := os.ReadFile(p.schemas.cache.verdictsPath())
	return bytes.Contains(lines, verdictLine(config))
}

// RecordVerdict notes the outcome of a validation for HasAccepted. If that fails, the provider is asked again.
func (p *Provider) RecordVerdict(config string, accepted bool) {
	cache := p.schemas.cache
	if cache == nil {
		return
	}
	if _, err := os.Stat(cache.path); err != nil {
		return
	}
	path, line := cache.verdictsPath(), verdictLine(config)
	lines, _ := os.ReadFile(path)
	if bytes.Contains(lines, line) == accepted {
		return
	}
	if !accepted || len(lines) >= maxVerdicts {
		_ = os.Remove(path)
	}
	if !accepted {
		return
	}
	// The line is appended, so that instances which start together do not undo each other's.
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.Write(line)
		_ = file.Close()
	}
}
