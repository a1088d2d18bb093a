package mapping

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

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

// SeedLock returns the lock that says what a bridge-metadata.json of pulumi-terraform-bridge does.
func SeedLock(filename string, text []byte) (*Lock, error) {
	var metadata struct {
		Aliasing struct{ Resources, DataSources map[string]history } `json:"auto-aliasing"`
	}
	if _, err := parseJSON(filename, text, &metadata); err != nil {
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
		l := Locked{Token: h.Current, Shape: lock.seedShape(h.Fields)}
		for _, past := range h.Past {
			if past.InCodegen && past.MajorVersion == lock.Major {
				l.LegacyTokens = append(l.LegacyTokens, past.Name)
			} else {
				l.Aliases = append(l.Aliases, past.Name)
			}
		}
		lock.Members[key] = l
	}
	return ParseLock(filename, lock.Bytes())
}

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
