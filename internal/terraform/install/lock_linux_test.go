package install_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/test/registry"
)

func TestInstall9OpenTofuAndTrestleExcludeEachOther(t *testing.T) {
	m := newMachine(t)
	t.Setenv("TF_PLUGIN_CACHE_DIR", filepath.Join(m.home, "shared"))
	file, err := os.OpenFile(m.write("shared/"+m.demo+"/1.0.0/"+registry.Platform+".lock", ""), os.O_RDWR, 0)
	m.must(err)
	defer file.Close()
	// OpenTofu takes an fcntl lock. This kind of fcntl lock acts as another process's would.
	asOpenTofu := func(kind int16) error {
		return unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind})
	}

	m.must(asOpenTofu(unix.F_WRLCK))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		switch filepath.Ext(r.URL.Path) {
		case ".sig": // The last request before the lock is taken.
			time.AfterFunc(300*time.Millisecond, cancel)
		case ".zip":
			t.Error("Trestle downloads while OpenTofu has the lock")
		}
		return false
	}
	if _, err := install.Resolve(ctx, install.Request{Source: m.demo}); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it to wait until it is cancelled", err)
	}
	m.must(asOpenTofu(unix.F_UNLCK))

	m.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if filepath.Ext(r.URL.Path) == ".zip" && asOpenTofu(unix.F_WRLCK) == nil {
			t.Error("OpenTofu gets the lock while Trestle downloads")
		}
		return false
	}
	m.gets(newest, "one")
	m.must(asOpenTofu(unix.F_WRLCK))
}

func TestInstall9GoroutinesExcludeEachOther(t *testing.T) {
	m := newMachine(t)
	var downloads atomic.Int32
	m.Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if filepath.Ext(r.URL.Path) == ".zip" {
			downloads.Add(1)
		}
		return false
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := install.Resolve(t.Context(), install.Request{Source: m.demo}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if n := downloads.Load(); n != 1 {
		t.Errorf("%d downloads, want 1", n)
	}
}
