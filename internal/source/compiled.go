package source

import (
	"context"
	"os"
	"path/filepath"

	"github.com/trestle-dev/trestle/internal/install"
	"github.com/trestle-dev/trestle/internal/mapping"
)

// OpenNamed finds and maps the binary that a compiled provider's mapping names.
// A relative path is looked for beside the executable, and then in the working folder.
func OpenNamed(ctx context.Context, file *mapping.File, host Host) (*Source, error) {
	request := install.Request{Source: file.Upstream.Source, Constraint: file.Upstream.Version}
	if path := file.Upstream.Path; path != "" {
		self, _ := os.Executable()
		request.Source = under(filepath.Dir(self), path)
		if _, err := os.Stat(request.Source); err != nil {
			request.Source = under(".", path)
		}
	}
	provider, err := host.resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	return OpenBinary(ctx, file, provider, host)
}
