package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/trestle-dev/trestle/internal/disk"
)

// The folders of Trestle's own cache.
const (
	providersFolder = "providers"
	checksumsFolder = "checksums"
	schemasFolder   = "schemas"
)

// cache is a folder of unpacked packages, as host/namespace/type/version/platform.
type cache struct {
	root string
	own  bool // It is Trestle's own, and not shared with OpenTofu or the incumbent.
	// trusted holds if a package that another program put here may run, even with no checksum to check it against.
	trusted bool
}

// findCaches lists the caches to look in. Downloads go to the first, which is the one that the user chose, if any.
func (c *config) findCaches() (err error) {
	if c.cacheDir, err = CacheDir(); err != nil {
		return err
	}
	incumbentCache := os.Getenv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR")
	c.caches = []cache{
		{root: incumbentCache, trusted: true},
		{root: c.pluginCache, trusted: c.trustPluginCache},
		{root: filepath.Join(c.cacheDir, providersFolder), own: true},
	}
	if home, err := cacheHome(); err == nil && incumbentCache == "" {
		c.caches = append(c.caches, cache{root: filepath.Join(home, "dynamic_tf_plugins"), trusted: true})
	}
	c.caches = slices.DeleteFunc(c.caches, func(c cache) bool { return c.root == "" })
	return nil
}

func (c cache) folder(addr address) string {
	if c.own { // Windows allows no colon in a name, and a host may have one before its port.
		return filepath.Join(c.root, strings.ReplaceAll(addr.Hostname.String(), ":", "_"), addr.Namespace, addr.Type)
	}
	return filepath.Join(c.root, addr.Hostname.ForDisplay(), addr.Namespace, addr.Type)
}

// receipt records a verified download, whichever cache took the files.
type receipt struct {
	Contents string   `json:"contents"` // the "h1:" checksum of the unpacked files
	Archive  string   `json:"archive"`  // the "zh:" checksum of the zip
	Pins     []string `json:"pins"`     // the checksums to pin, for every platform
}

func (s search) receiptPath(version string) string {
	own := cache{root: filepath.Join(s.config.cacheDir, providersFolder), own: true}
	return filepath.Join(own.folder(s.addr), version, platform+".json")
}

// cached finds a package that is fit to run. It must match one of the request's checksums, if that has any, and one
// of those that a source states, if there are any.
func (s search) cached(version string, stated []string) (installed, bool) {
	var r receipt
	readRecord(s.receiptPath(version), &r)
	wantsChecksum := len(s.Hashes) > 0 || len(stated) > 0
	for _, c := range s.config.caches {
		found := installed{dir: filepath.Join(c.folder(s.addr), version, platform), version: version}
		if _, err := executable(found.dir, s.addr.Type); err != nil {
			continue
		}
		if !wantsChecksum && r.Contents == "" { // There is nothing to check the package against.
			if c.trusted && s.makeRunnable(found.dir) == nil {
				return found, true
			}
			continue
		}
		hash, err := s.config.hashFolder(found.dir)
		if err != nil {
			continue
		}
		got := []string{hash}
		if hash == r.Contents { // These are the files that came out of the zip, so its checksum stands for them too.
			got = append(got, r.Archive)
			found.pins = r.Pins
		} else if !wantsChecksum {
			continue // The files have changed since they were downloaded.
		}
		if matchesAny(got, s.Hashes) && matchesAny(got, stated) && s.makeRunnable(found.dir) == nil {
			return found, true
		}
	}
	return installed{}, false
}

// makeRunnable gives a cached binary back its permission to run. Some ways of carrying a cache between CI jobs drop it.
func (s search) makeRunnable(dir string) error {
	path, err := executable(dir, s.addr.Type)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil || runtime.GOOS == "windows" || info.Mode()&0o100 != 0 {
		return err
	}
	return os.Chmod(path, info.Mode()|0o111)
}

// newestCached finds the newest allowed version in the caches, for when the sources cannot be reached.
func (s search) newestCached() (installed, bool) {
	var versions []string
	for _, c := range s.config.caches {
		versions = append(versions, namesIn(c.folder(s.addr))...)
	}
	for _, version := range newestFirst(versions) {
		if !s.allowed.allows(version) {
			continue
		}
		if found, ok := s.cached(version, nil); ok {
			var err error
			if len(found.pins) == 0 {
				found.pins, err = s.pinsOf(found.dir, offer{})
			}
			return found, err == nil
		}
	}
	return installed{}, false
}

// readRecord reads a JSON file of the cache, and reports whether it is intact.
// It also touches the file, since `trestle cache prune` goes by the time of last use.
func readRecord(path string, into any) bool {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, into) != nil {
		return false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // A read-only cache is still good to read.
	return true
}

// writeRecord replaces path in one step, so that a reader never sees a part.
func writeRecord(path string, record any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return disk.Replace(path, 0o644, text, []byte("\n"))
}
