package tf

import (
	"bytes"
	"encoding/json"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Salvage decodes each attribute of an object by itself, for data that [Decode] has refused.
// The result has a key for each attribute that could be read, even if its value is null.
//
// For example, {id: "a", size: 1e1500} gives {id: "a"}, and data that is cut short gives
// the attributes before the cut.
func Salvage(t *Type, data []byte) Object {
	salvaged := Object{}
	rest := bytes.NewReader(data)
	from := msgpack.NewDecoder(rest)
	count, err := from.DecodeMapLen()
	if err != nil {
		return salvaged
	}
	for range count {
		name, err := from.DecodeString()
		if err != nil {
			break
		}
		if a := t.Attr(name); a != nil {
			// The attribute lies one level below its object, and must keep to the same limit as there.
			d := newDecoder(data[len(data)-rest.Len():], 1)
			if v, err := d.value(a.Type); err == nil {
				salvaged[name] = v
			}
		}
		if skipValue(from) != nil {
			break
		}
	}
	return salvaged
}

// skipValue passes over one value. The library's own Skip calls itself for each
// level, so a value that is nested millions deep would overflow the stack.
func skipValue(from *msgpack.Decoder) error {
	for pending := 1; pending > 0; pending-- {
		code, err := from.PeekCode()
		if err != nil {
			return err
		}
		parts := 0
		switch {
		case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
			parts, err = from.DecodeArrayLen()
		case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
			parts, err = from.DecodeMapLen()
			parts *= 2 // a key and a value each
		default:
			err = from.Skip()
		}
		if err != nil {
			return err
		}
		pending += parts
	}
	return nil
}

// SalvageJSON is [Salvage] for an object in a state file's form.
func SalvageJSON(t *Type, text []byte) Object {
	salvaged := Object{}
	from := json.NewDecoder(bytes.NewReader(text))
	from.UseNumber()
	if opening, _ := from.Token(); opening != json.Delim('{') {
		return salvaged
	}
	for from.More() {
		key, err := from.Token()
		var tree JSON
		if err != nil || from.Decode(&tree) != nil {
			break
		}
		name, _ := key.(string)
		if a := t.Attr(name); a != nil {
			if v, err := fromJSON(a.Type, tree, 1); err == nil {
				salvaged[name] = v
			}
		}
	}
	return salvaged
}
