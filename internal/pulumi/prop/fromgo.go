package prop

import (
	"cmp"
	"encoding/json"
	"errors"
)

// FromGo converts what an author wrote in Go to a property value. Other types than this
// package's are converted as JSON would have them: an int to a float64, a []string to a []any.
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
