package infer

import (
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A state that has just been imported may hold values that the object does not have. No plan shows that, since the
// config repeats them.

// withUnreadSwitchesOff returns the state with false for each bool that the provider does not read. Only its importer
// can have turned that on, as it does a database's skip_final_snapshot, with which a delete would leave no copy.
func (p Problem) withUnreadSwitchesOff() tf.Object {
	state := maps.Clone(p.State.Value.(tf.Object))
	for _, name := range p.Rule.Unread {
		if state[name] == true {
			state[name] = false
		}
	}
	return state
}

// mangled lists the chosen strings that the provider has made of bytes that are no text, such as compressed user data.
// They leave the object as it is, but a new object would get other bytes.
func (s *search) mangled(c choice) []*input {
	return s.filter(func(in *input) bool {
		text, _ := in.value.(string)
		return s.JustRead && c.counts(in) && strings.ContainsRune(text, utf8.RuneError)
	})
}
