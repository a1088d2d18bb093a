package mapping

import (
	"bytes"
	"encoding/json"
)

// Embedded is a mapping inside other JSON, as in a parameter value.
// The plugin reads that at each start, so it decodes each member's rules only when it needs them.
type Embedded struct {
	File *File
	text []byte // what it was read from, if it was
}

// UnmarshalJSON decodes the settings of the whole package and the members' tokens.
func (e *Embedded) UnmarshalJSON(text []byte) error {
	var lazy Derived
	if err := json.Unmarshal(text, &lazy); err != nil {
		return err
	}
	file := lazy.File
	file.derived, file.isEmbedded = &lazy, true
	e.File, e.text = &file, bytes.Clone(text)
	return nil
}

// MarshalJSON writes the mapping. One that was read is written as it was.
func (e *Embedded) MarshalJSON() ([]byte, error) {
	if e.text != nil {
		return e.text, nil
	}
	return json.Marshal(e.File)
}
