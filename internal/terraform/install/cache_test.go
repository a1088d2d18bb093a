package install_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/trestle-dev/trestle/internal/terraform/install"
)

// tamper changes a file's bytes and puts back its size and modification time.
func (m *machine) tamper(path string) {
	info, err := os.Stat(path)
	m.must(err)
	time.Sleep(20 * time.Millisecond) // file times move in ticks
	m.must(os.WriteFile(path, make([]byte, info.Size()), 0o755))
	m.must(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func TestDamagedCacheIsRepaired(t *testing.T) {
	m := newMachine(t)
	p := m.gets(add, "one")
	for _, r := range []install.Request{pinned(p), exact} {
		m.tamper(p.Path)
		m.gets(r, "one")
	}
}

func TestChangedMirrorIsRefused(t *testing.T) {
	m := newMachine(t)
	m.unpack("terraform.d/plugins", m.demo, "1.0.0", "mirrored")
	p := m.gets(add, "mirrored")
	m.warned("other platforms will refuse")
	m.tamper(p.Path)
	m.fails(pinned(p), "matches none of the checksums pinned")
	m.wantNoRequests()
}

func TestWarmStartDoesNotHashAgain(t *testing.T) {
	m := newMachine(t)
	p := m.gets(add, "one")
	stamp, err := install.Stamp(filepath.Dir(p.Path))
	m.must(err)
	// Only a start that believes the remembered checksum can match this pin.
	m.write(".pulumi/trestle/checksums/"+stamp, `"h1:remembered"`)
	m.Close()
	m.gets(install.Request{Constraint: "1.0.0", Hashes: []string{"h1:remembered"}}, "one")
}

func TestMovedCacheStaysWarm(t *testing.T) {
	m := newMachine(t)
	p := m.gets(add, "one")
	m.must(os.CopyFS("restored", os.DirFS(".pulumi/trestle")))
	m.emptyCache()
	t.Setenv("TRESTLE_CACHE_DIR", "restored")
	m.Requests()
	m.gets(pinned(p), "one")
	m.wantNoRequests()
}

func TestCachedVersionHidesNoNewerOne(t *testing.T) {
	m := newMachine(t)
	m.gets(newest, "one")
	m.publish("1.1.0", "two")
	m.gets(newest, "two")
	m.Close()
	m.gets(install.Request{Constraint: "< 1.1", Pin: true}, "one")
	m.warned("using version 1.0.0 from the cache")
	m.fails(install.Request{Constraint: "> 1.1"}, "cannot fetch")
}

func TestPluginCache(t *testing.T) {
	m := newMachine(t)
	m.configure(`plugin_cache_dir = "$HOME/shared"`)
	path := m.unpack("shared", m.demo, "1.0.0", "nobody vouches for this")
	t.Setenv("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "1")
	m.gets(exact, "nobody vouches for this")

	t.Setenv("TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE", "")
	if p := m.gets(exact, "one"); p.Path != path {
		t.Errorf("installed at %s, want %s", p.Path, path)
	}
	p := m.gets(add, "one")
	m.emptyCache()
	m.Requests()
	m.gets(pinned(p), "one")
	m.wantNoRequests()
}

func TestCacheOfTheBridge(t *testing.T) {
	m := newMachine(t)
	m.unpack(".pulumi/dynamic_tf_plugins", m.demo, "1.0.0", "left by the bridge")
	m.gets(exact, "left by the bridge")
	m.wantNoRequests()
	m.gets(add, "one") // pins come from the registry alone

	m.emptyCache()
	t.Setenv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR", "chosen")
	if p, want := m.gets(exact, "one"), m.unpack("chosen", m.demo, "1.0.0", "one"); p.Path != want {
		t.Errorf("installed at %s, want %s", p.Path, want)
	}
}

func TestRemovedEntryIsFetchedAgain(t *testing.T) {
	m := newMachine(t)
	p := m.gets(add, "one")
	entries, err := install.ListCache()
	m.must(err)
	if e := entries[0]; e.Kind != "provider" || e.Name != m.demo || e.Version != "1.0.0" {
		t.Fatalf("the first entry is %+v", e)
	}
	m.must(entries[0].Remove())
	if _, err := os.Stat(p.Path); err == nil {
		t.Fatal("the provider is still there")
	}
	m.gets(pinned(p), "one")
}
