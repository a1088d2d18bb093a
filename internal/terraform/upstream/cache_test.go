package upstream

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// large is a provider with one resource, whose description makes it worth caching. It counts its starts.
type large struct {
	grpc.ClientConnInterface
	description string
	needsAsking bool
	identities  codes.Code // how the call for identity schemas ends
	starts      int
	onStart     func() // may be nil
}

func newLarge(word string) *large { return &large{description: strings.Repeat(word, minCached)} }

func (l *large) Invoke(_ context.Context, _ string, _, reply any, _ ...grpc.CallOption) error {
	if r, ok := reply.(*wire.SchemaReply); ok {
		block, _ := proto.Marshal(&wire.Block{Description: l.description})
		schema, _ := proto.Marshal(&wire.Schema{Block: block})
		r.Resources = map[string][]byte{"demo_box": schema}
		r.Capabilities = &wire.ServerCapabilities{SchemaOptional: !l.needsAsking}
		return nil
	}
	return status.Error(l.identities, "no identities")
}

// run opens the provider, checks its schema, and reports whether that took starting it.
func (l *large) run(t *testing.T, dir, stamp string) (started bool) {
	t.Helper()
	before := l.starts
	p, err := Open(t.Context(), func(context.Context) (*Conn, error) {
		l.starts++
		if l.onStart != nil {
			l.onStart()
		}
		return &Conn{GRPC: l, Protocol: 6, Close: func() {}}, nil
	}, NewCache(dir, stamp))
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	schema, err := p.Schema(Resource, "demo_box")
	if err != nil || schema == nil || schema.Description != l.description {
		t.Fatalf("got another schema than the provider's (%v)", err)
	}
	return l.starts > before
}

func TestTheCacheServesOnlyTheSameBinaryAndSwitches(t *testing.T) {
	dir, provider := t.TempDir(), newLarge("a")
	if !provider.run(t, dir, "first") || provider.run(t, dir, "first") {
		t.Error("want one start for two runs")
	}
	if !newLarge("b").run(t, dir, "second") {
		t.Error("a changed binary was not asked")
	}
	t.Setenv("DEMO_NEXT_MAJOR", "true")
	if !newLarge("c").run(t, dir, "first") {
		t.Error("a provider with a feature switched on was not asked")
	}
}

func TestWhatIsCached(t *testing.T) {
	for name, c := range map[string]struct {
		provider large
		starts   int
	}{
		"a provider that needs asking":      {large{needsAsking: true}, 2},
		"one without identities":            {large{identities: codes.Unimplemented}, 1},
		"one whose identities did not come": {large{identities: codes.Internal}, 2},
	} {
		dir := t.TempDir()
		c.provider.description = newLarge("a").description
		for range 2 {
			c.provider.run(t, dir, "stamp")
		}
		if c.provider.starts != c.starts {
			t.Errorf("%s: started %d times in two runs, want %d", name, c.provider.starts, c.starts)
		}
	}
}

func TestADamagedCacheIsNoticedAndMended(t *testing.T) {
	flip := func(at func(size int) int) func([]byte) []byte {
		return func(b []byte) []byte { b[at(len(b))] ^= 1; return b }
	}
	for name, damage := range map[string]func([]byte) []byte{
		"empty":      func([]byte) []byte { return nil },
		"zeroed":     func(b []byte) []byte { return make([]byte, len(b)) },
		"cut short":  func(b []byte) []byte { return b[:len(b)/2] },
		"header bit": flip(func(int) int { return 1 }),
		"index bit":  flip(func(int) int { return headerSize + 5 }),
		"entry bit":  flip(func(size int) int { return size / 2 }),
	} {
		t.Run(name, func(t *testing.T) {
			dir, provider := t.TempDir(), newLarge("a")
			provider.run(t, dir, "stamp")
			files, _ := filepath.Glob(filepath.Join(dir, "*"))
			sound, _ := os.ReadFile(files[0])
			if err := os.WriteFile(files[0], damage(sound), 0o600); err != nil {
				t.Fatal(err)
			}
			if !provider.run(t, dir, "stamp") || provider.run(t, dir, "stamp") {
				t.Error("want one start to mend the cache")
			}
		})
	}
}

func TestOfProcessesThatStartTogetherOneFetchesTheSchema(t *testing.T) {
	for needsAsking, want := range map[bool]int{false: 1, true: 8} {
		dir := t.TempDir()
		var providers []*large
		var running sync.WaitGroup
		for range 8 {
			provider := newLarge("a")
			provider.needsAsking = needsAsking
			provider.onStart = func() { time.Sleep(5 * turnPolling) } // It gives the others time to miss the cache.
			providers = append(providers, provider)
			running.Go(func() { provider.run(t, dir, "stamp") })
		}
		running.Wait()
		starts := 0
		for _, provider := range providers {
			starts += provider.starts
		}
		locks, _ := filepath.Glob(filepath.Join(dir, "*.lock"))
		if starts != want || locks != nil {
			t.Errorf("needs asking %t: %d starts, want %d; left behind: %v", needsAsking, starts, want, locks)
		}
	}
}
