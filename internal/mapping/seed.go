package mapping

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// MaxMetadataSize bounds a bridge-metadata.json, which has an entry for each list in a provider's schema.
const MaxMetadataSize = 256 << 20

// history is what bridge-metadata.json records of a resource or a data source.
type history struct {
	Current      string
	MajorVersion int
	Past         []struct {
		Name         string
		InCodegen    bool
		MajorVersion int
	}
	Fields map[string]fieldHistory
}

type fieldHistory struct {
	MaxItemsOne *bool
	Fields      map[string]fieldHistory
	Elem        *fieldHistory
}

// LoadSeedLock is [SeedLock] for the file at path.
func LoadSeedLock(path string) (*Lock, error) {
	text, err := disk.ReadText(path, MaxMetadataSize)
	if err != nil {
		return nil, err
	}
	return SeedLock(path, text)
}

// SeedLock returns a lock with the history in a bridge-metadata.json, which is the incumbent's form of a lock.
func SeedLock(filename string, text []byte) (*Lock, error) {
	var metadata struct {
		Aliasing struct{ Resources, DataSources map[string]history } `json:"auto-aliasing"`
	}
	if err := parseJSON(filename, text, &metadata); err != nil {
		return nil, err
	}
	histories := map[string]history{}
	for name, h := range metadata.Aliasing.Resources {
		histories[lockKey(upstream.Resource, name)] = h
	}
	for name, h := range metadata.Aliasing.DataSources {
		histories[lockKey(upstream.DataSource, name)] = h
	}
	if len(histories) == 0 {
		return nil, fmt.Errorf(`%s: has no "auto-aliasing" history, so there is nothing to take from it`, filename)
	}

	lock := newLock(0)
	for _, h := range histories {
		lock.Major = max(lock.Major, h.MajorVersion)
	}
	for key, h := range histories {
		locked := Locked{Token: h.Current, Shape: lock.seedShape(h.Fields)}
		for _, past := range h.Past {
			if past.InCodegen && past.MajorVersion == lock.Major {
				locked.LegacyTokens = append(locked.LegacyTokens, past.Name)
			} else {
				locked.Aliases = append(locked.Aliases, past.Name)
			}
		}
		lock.Members[key] = locked
	}
	// Reading the lock back refuses whatever a later load would.
	return ParseLock(filename, lock.Bytes())
}

// seedShape returns the shape for the history of an object's fields, and adds the shapes inside it to the lock.
func (l *Lock) seedShape(fields map[string]fieldHistory) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		inner := fields[name]
		for inner.Fields == nil && inner.Elem != nil {
			inner = *inner.Elem
		}
		locked := lockedField{single: fields[name].MaxItemsOne, inner: l.addShape(l.seedShape(inner.Fields))}
		words = append(words, locked.encode(name))
	}
	return strings.Join(words, " ")
}
