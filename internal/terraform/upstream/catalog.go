package upstream

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"

	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Class is a kind of thing that a provider has schemas for.
type Class uint32

// The classes. Config and Meta have one member at most, with the empty name.
const (
	Config Class = iota
	Meta
	Resource
	DataSource
	Ephemeral
	Function
	List
	Action
	Identity
	classes
)

// catalog holds a provider's schemas, encoded until they are asked for.
type catalog struct {
	cache *Cache

	mu           sync.Mutex
	file         *os.File // the cached copy, while that is the source
	capabilities *wire.ServerCapabilities
	entries      [classes]map[string]*entry
	decoder      decoder
}

type entry struct {
	data         []byte // nil if it is in the file
	offset, size int64
	checksum     uint32
	schema       *Schema
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(data []byte) uint32 { return crc32.Checksum(data, castagnoli) }

// fetchSchemas asks the provider for its schemas, and caches them.
func (p *Provider) fetchSchemas(ctx context.Context) error {
	ctx, cancel := p.interruptible(ctx)
	defer cancel()
	var identities wire.IdentitySchemasReply
	var pending sync.WaitGroup
	var identitiesErr error // It fails nothing: core goes on without identities too.
	pending.Go(func() { identitiesErr = p.Call(ctx, "GetResourceIdentitySchemas", &wire.Empty{}, &identities) })
	var reply wire.SchemaReply
	err := p.Call(ctx, "GetProviderSchema", &wire.Empty{}, &reply)
	pending.Wait()
	if ctx.Err() != nil {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	for _, d := range reply.GetDiagnostics() {
		if !d.IsWarning() {
			err = errors.Join(err, fmt.Errorf("the provider could not give its schema: %s", d.Text()))
		}
	}
	if err != nil {
		return err
	}

	all := [classes]map[string][]byte{
		Config: {"": reply.GetProvider()}, Meta: {}, Action: {},
		Resource: reply.GetResources(), DataSource: reply.GetDataSources(), Ephemeral: reply.GetEphemerals(),
		Function: reply.GetFunctions(), List: reply.GetLists(), Identity: identities.GetIdentities(),
	}
	if meta := reply.GetProviderMeta(); len(meta) > 0 {
		all[Meta][""] = meta
	}
	for name, action := range reply.GetActions() {
		all[Action][name] = action.GetSchema()
	}
	c := &p.schemas
	c.capabilities = reply.GetCapabilities()
	for class, members := range all {
		c.entries[class] = make(map[string]*entry, len(members))
		for name, data := range members {
			c.entries[class][name] = &entry{data: data, size: int64(len(data)), checksum: checksum(data)}
		}
	}
	_ = c.file.Close()
	c.file = nil
	// Older providers have no call for identities. Any other failure of it may be
	// temporary, and a cache written now would lack the identities for good.
	failure, _ := errors.AsType[callError](identitiesErr)
	if identitiesErr == nil || failure.code == codes.Unimplemented {
		c.save()
	}
	return nil
}

// Capabilities tells which optional parts of the protocol the provider has.
func (p *Provider) Capabilities() *wire.ServerCapabilities {
	p.schemas.mu.Lock()
	defer p.schemas.mu.Unlock()
	return p.schemas.capabilities
}

// SchemaChecksum differs between two builds of a provider if any of their schemas do.
func (p *Provider) SchemaChecksum() string {
	p.schemas.mu.Lock()
	defer p.schemas.mu.Unlock()
	var all []byte
	for class, members := range p.schemas.entries {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			all = fmt.Appendln(all, class, name, members[name].checksum)
		}
	}
	return fmt.Sprintf("%08x", checksum(all))
}

// Names lists the members of a class, in order.
func (p *Provider) Names(class Class) []string {
	p.schemas.mu.Lock()
	defer p.schemas.mu.Unlock()
	return slices.Sorted(maps.Keys(p.schemas.entries[class]))
}

// Schema returns the schema of one member of a class, or nil if there is no such member.
func (p *Provider) Schema(class Class, name string) (*Schema, error) {
	c := &p.schemas
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		e := c.entries[class][name]
		if e == nil {
			return nil, nil
		}
		if e.schema != nil {
			return e.schema, nil
		}
		if data, intact := c.read(e); intact {
			schema, err := c.decoder.member(class, data)
			if err != nil {
				return nil, fmt.Errorf("the provider's schema for %q is invalid: %w", name, err)
			}
			schema.Checksum = e.checksum
			e.schema = schema
			e.data = nil
			return schema, nil
		}
		// The cached entry is damaged. After this call, the entries are the provider's own.
		if err := p.fetchSchemas(context.Background()); err != nil {
			return nil, err
		}
	}
}
