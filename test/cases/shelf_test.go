package cases

import (
	"fmt"
	"maps"
	"sync"

	"github.com/trestle-dev/trestle/test/script"
)

// shelf is an API whose create overwrites: it has one place for each value of a key attribute.
type shelf struct {
	key string
	// withSerial gives each new object an id that the server assigns. Otherwise the id is the key.
	withSerial bool

	mu      sync.Mutex
	objects map[string]obj
}

func newShelf(key string) *shelf { return &shelf{key: key, objects: map[string]obj{}} }

// serve has a provider keep its objects on the shelf. A delete empties the place, whichever object is in it.
func (s *shelf) serve(provider *script.Provider) *script.Provider {
	put := func(_ script.Call, r *script.Reply) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.withSerial {
			r.State["id"] = s.place(r.State)
		}
		s.objects[s.place(r.State)] = maps.Clone(r.State)
	}
	provider.On(script.Create, put)
	provider.On(script.Update, put)
	provider.On(script.Read, func(c script.Call, r *script.Reply) {
		if r.State = s.at(s.place(c.Prior)); r.State["id"] != c.Prior["id"] {
			r.State = nil
		}
	})
	provider.On(script.Delete, func(c script.Call, _ *script.Reply) { s.remove(s.place(c.Prior)) })
	return provider
}

func (s *shelf) place(object obj) string { return fmt.Sprint(object[s.key]) }

func (s *shelf) at(place string) obj {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.objects[place])
}

func (s *shelf) put(place string, object obj) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.objects[place] = object
}

func (s *shelf) remove(place string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.objects, place)
}
