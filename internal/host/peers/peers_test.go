package peers

import (
	"bytes"
	"net"
	"os"
	"slices"
	"testing"

	"github.com/trestle-dev/trestle/internal/bridge/sharing"
)

func TestOnlyTheKeyOpensSealedTraits(t *testing.T) {
	key, other := bytes.Repeat([]byte{1}, keySize), bytes.Repeat([]byte{2}, keySize)
	traits := []sharing.Trait{1<<64 - 1, 7}
	sealed := seal(key, traits)
	if got := unseal(key, sealed); !slices.Equal(got, traits) {
		t.Errorf("got %v", got)
	}
	if unseal(other, sealed) != nil || unseal(nil, sealed) != nil || unseal(key, "") != nil || seal(nil, traits) != "" {
		t.Error("traits passed without their key")
	}
}

func TestProcessesFindEachOtherAndLeaveNothing(t *testing.T) {
	for name, cache := range map[string]string{"in the cache": t.TempDir(), "without one": os.DevNull} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TRESTLE_CACHE_DIR", cache)
			t.Setenv("TMPDIR", t.TempDir())
			joined := func(engine string, port int) *Peers {
				p := New(func() string { return engine })
				p.Address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}
				p.Join()
				return p
			}
			first, second, stranger := joined("engine", 1), joined("engine", 2), joined("another engine", 3)
			got := first.others()
			if len(got) != 1 || got[0].address != "127.0.0.1:2" || !bytes.Equal(got[0].key, second.key) {
				t.Errorf("got %v", got)
			}
			for _, p := range []*Peers{first, second, stranger} {
				p.Leave()
			}
			if slices.ContainsFunc(first.folders(), isOwnFolder) {
				t.Error("a folder is left")
			}
		})
	}
}
