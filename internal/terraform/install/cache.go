package install

import (
	"encoding/json"
	"os"
	"path/filepath"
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
	root    string
	own     bool
	trusted bool // a package that another program put here may run though no checksum vouches for it
}

// findCaches lists the caches to look in. Downloads go to the first: one that the user chose, if any.
func (c *config) findCaches() (err error) {
	if c.cacheDir, err = CacheDir(); err != nil {
		return err
	}
	bridged := os.Getenv("PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR")
	c.caches = []cache{
		{root: bridged, trusted: true},
		{root: c.pluginCache, trusted: c.trustPluginCache},
		{root: filepath.Join(c.cacheDir, providersFolder), own: true},
	}
	if home, err := PulumiHome(); err == nil && bridged == "" {
		c.caches = append(c.caches, cache{root: filepath.Join(home, "dynamic_tf_plugins"), trusted: true})
	}
	c.caches = slices.DeleteFunc(c.caches, func(c cache) bool { return c.root == "" })
	return nil
}

func (c cache) folder(addr address) string {
	if c.own { // Windows allows no colon before a port
		return filepath.Join(c.root, strings.ReplaceAll(addr.Hostname.String(), ":", "_"), addr.Namespace, addr.Type)
	}
	return folderOf(c.root, addr)
}

// receipt records a verified download, whichever cache took the files.
type receipt struct {
	Contents string   `json:"contents"` // "h1:"
	Archive  string   `json:"archive"`  // "zh:"
	Pins     []string `json:"pins"`
}

func (s search) receiptPath(version string) string {
	own := cache{root: filepath.Join(s.config.cacheDir, providersFolder), own: true}
	return filepath.Join(own.folder(s.addr), version, platform+".json")
}

// cached finds a package that is fit to run. If there are stated checksums, it must match one of them too.
func (s search) cached(version string, stated []string) (installed, bool) {
	var r receipt
	readRecord(s.receiptPath(version), &r)
	for _, c := range s.config.caches {
		found := installed{dir: filepath.Join(c.folder(s.addr), version, platform), version: version}
		if _, err := executable(found.dir, s.addr.Type); err != nil {
			continue
		}
		if len(s.Hashes) == 0 && len(stated) == 0 && r.Contents == "" {
			if c.trusted {
				return found, true
			}
			continue
		}
		hash, err := s.config.hashFolder(found.dir)
		if err != nil {
			continue
		}
		got := []string{hash}
		if hash == r.Contents {
			got, found.pins = append(got, r.Archive), r.Pins
		} else if len(s.Hashes) == 0 && len(stated) == 0 {
			continue // it has changed since it was downloaded
		}
		if matchesAny(got, s.Hashes) && matchesAny(got, stated) {
			return found, true
		}
	}
	return installed{}, false
}

// newestCached stands in for sources that are out of reach.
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

// readRecord reports whether path holds an intact record, and marks it as used.
func readRecord(path string, into any) bool {
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, into) != nil {
		return false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // a read-only cache is still good to read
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
