package source

import (
	"context"
	"os"
	"path/filepath"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// OpenNamed finds and maps the binary that a compiled provider's mapping names.
// A relative path is looked for beside the executable, and then in the working folder.
// It keeps to the release that the lock pins, unless forLock says that a new lock is being written.
func OpenNamed(ctx context.Context, file *mapping.File, host Host, forLock bool) (*Source, error) {
	request := install.Request{Source: file.Upstream.Source, Constraint: file.Upstream.Version, Pin: forLock}
	request.IsBuiltIn = !forLock // Only the plugin's author writes a lock, and can edit the mapping.
	if path := file.Upstream.Path; path != "" {
		self, _ := os.Executable()
		request.Source = under(filepath.Dir(self), path)
		if _, err := os.Stat(request.Source); err != nil {
			request.Source = under(".", path)
		}
	}
	provider, pin, err := host.resolvePinned(ctx, request, file.Lock)
	if err != nil {
		return nil, err
	}
	s, err := OpenBinary(ctx, file, provider, host)
	if err == nil {
		s.Package.Pin = pin
	}
	return s, err
}
