package prop

import (
	"cmp"
	"encoding/json"
	"errors"
)

// FromGo returns a value that was written in Go. Types that are foreign
// here, such as int and []string, are taken for what they are in JSON.
func FromGo(v any) (value any, err error) {
	value = Transform(v, func(v any) (plain any) {
		switch v.(type) {
		case nil, bool, float64, string, []any, Map, Secret, Unknown, Asset:
			return v
		}
		text, failure := json.Marshal(v)
		err = errors.Join(err, cmp.Or(failure, json.Unmarshal(text, &plain)))
		return plain
	})
	return value, err
}
