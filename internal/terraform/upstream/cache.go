package upstream

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"google.golang.org/protobuf/proto"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

const (
	// cacheFormat changes with the file's layout: the index's size and checksum, the index, the entries.
	cacheFormat = "1"
	headerSize  = 8
	maxIndex    = 64 << 20
	// minCached is the size below which a provider gives its schema as fast as a file would.
	minCached = 64 << 10
	// A process waits this long for another to fetch a schema, and looks this often whether it has.
	maxTurn, turnPolling = 30 * time.Second, 10 * time.Millisecond
)

// Cache is the file that holds one binary's schema. If the file is missing,
// damaged or cannot be written, the provider is asked for its schema instead.
type Cache struct{ path string }

// NewCache returns the cache, in dir, for the binary that stamp identifies.
func NewCache(dir, stamp string) *Cache {
	// A variable such as ARM_FIVEPOINTZERO_BETA=true can change a provider's schema, so such switches are in the key.
	switches := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(strings.ToLower(variable), "=")
		isSwitch := value == "true" || value == "false"
		return !isSwitch || strings.HasPrefix(name, "pulumi_")
	})
	slices.Sort(switches)
	key := sha256.Sum256([]byte(strings.Join(append(switches, cacheFormat, stamp), "\x00")))
	return &Cache{filepath.Join(dir, hex.EncodeToString(key[:16]))}
}

// takeTurn keeps processes that start together from all fetching one schema. The first goes on at once, and the
// others wait until it calls endTurn. They then go on together, since a schema that is not cached takes no turns.
// The lock only saves work, so nothing is lost if it cannot be had.
func (c *Cache) takeTurn(ctx context.Context) (endTurn func()) {
	if c == nil || os.MkdirAll(filepath.Dir(c.path), 0o700) != nil {
		return func() {}
	}
	lock := flock.New(c.path + ".lock")
	release := func() {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
	if isFirst, _ := lock.TryLock(); isFirst {
		return release
	}
	ctx, cancel := context.WithTimeout(ctx, maxTurn)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, turnPolling)
	release()
	return func() {}
}

// load reads the index of the cached copy, and reports whether there is a sound one.
func (c *catalog) load() bool {
	if c.cache == nil {
		return false
	}
	_ = c.file.Close() // An earlier try may have found a damaged one.
	var err error
	c.file, err = os.Open(c.cache.path)
	if err != nil {
		return false
	}
	header := make([]byte, headerSize)
	if _, err := c.file.ReadAt(header, 0); err != nil {
		return false
	}
	head := entry{
		offset:   headerSize,
		size:     int64(binary.BigEndian.Uint32(header)),
		checksum: binary.BigEndian.Uint32(header[4:]),
	}
	if head.size == 0 || head.size > maxIndex {
		return false
	}
	var index wire.Index
	data, intact := c.read(&head)
	if !intact || proto.Unmarshal(data, &index) != nil {
		return false
	}
	_ = os.Chtimes(c.cache.path, time.Time{}, time.Now()) // Pruning removes the files that were used longest ago.
	c.capabilities = index.GetCapabilities()
	for class := range c.entries {
		c.entries[class] = map[string]*entry{}
	}
	offset := head.offset + head.size
	for _, e := range index.GetEntries() {
		members := c.entries[Class(e.GetClass())%classes]
		members[e.GetName()] = &entry{offset: offset, size: e.GetSize(), checksum: e.GetChecksum()}
		offset += e.GetSize()
	}
	return true
}

func (c *catalog) read(e *entry) (data []byte, intact bool) {
	if e.offset == 0 {
		return e.data, true
	}
	data = make([]byte, e.size)
	_, err := c.file.ReadAt(data, e.offset)
	return data, err == nil && checksum(data) == e.checksum
}

func (c *catalog) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.file.Close()
}

// save writes the schemas that were just fetched. It skips small ones, and those of a provider
// that must be asked for its schema before any other call, since a file would save no time there.
func (c *catalog) save() {
	index := wire.Index{Capabilities: c.capabilities}
	var parts [][]byte
	for class, members := range c.entries {
		for name, e := range members {
			listed := &wire.IndexEntry{Class: uint32(class), Name: name, Size: e.size, Checksum: e.checksum}
			index.Entries = append(index.Entries, listed)
			parts = append(parts, e.data)
		}
	}
	head, err := proto.Marshal(&index)
	if err != nil || c.cache == nil || !c.isLarge() || !c.capabilities.GetSchemaOptional() {
		return
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(len(head)))
	header = binary.BigEndian.AppendUint32(header, checksum(head))
	if err := os.MkdirAll(filepath.Dir(c.cache.path), 0o700); err != nil {
		return
	}
	// If the write fails, the next run asks the provider again.
	_ = disk.Replace(c.cache.path, 0o600, append([][]byte{header, head}, parts...)...)
}

func (c *catalog) isLarge() bool {
	var total int64
	for _, members := range c.entries {
		for _, e := range members {
			total += e.size
		}
	}
	return total >= minCached
}

// IsLarge reports whether the provider's schema is large enough for a call about all of it to take long.
func (p *Provider) IsLarge() bool {
	p.schemas.mu.Lock()
	defer p.schemas.mu.Unlock()
	return p.schemas.isLarge()
}

// Cached reports whether the schema came from the cache rather than from this run of the provider.
func (p *Provider) Cached() bool {
	p.schemas.mu.Lock()
	defer p.schemas.mu.Unlock()
	return p.schemas.file != nil
}
