package tf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Encode writes v, a value of type t, for the wire.
func Encode(t *Type, v Value) []byte {
	var e encoder
	e.to = msgpack.NewEncoder(&e.buffer)
	e.value(t, v)
	return e.buffer.Bytes()
}

// encoder ignores the errors of its writes, because writing to a buffer cannot fail.
type encoder struct {
	buffer bytes.Buffer
	to     *msgpack.Encoder
}

func (e *encoder) value(t *Type, v Value) {
	if t.Mixed {
		v = Spread(t, v)
	}
	switch v := v.(type) {
	case nil:
		_ = e.to.EncodeNil()
	case Unknown:
		e.buffer.Write([]byte{msgpcode.FixExt1, 0, 0})
	case string:
		_ = e.to.EncodeString(v)
	case bool:
		_ = e.to.EncodeBool(v)
	case json.Number:
		e.number(v)
	case Dynamic:
		typeJSON, _ := v.Type.MarshalJSON()
		_ = e.to.EncodeArrayLen(2)
		_ = e.to.EncodeBytes(typeJSON)
		e.value(v.Type, v.Value)
	case List:
		_ = e.to.EncodeArrayLen(len(v))
		for i, item := range v {
			e.value(t.Item(i), item)
		}
	case Object:
		if t.Kind == KindMap {
			_ = e.to.EncodeMapLen(len(v))
			for _, k := range slices.Sorted(maps.Keys(v)) {
				_ = e.to.EncodeString(k)
				e.value(t.Elem, v[k])
			}
			return
		}
		_ = e.to.EncodeMapLen(len(t.Attrs))
		for _, a := range t.Attrs {
			_ = e.to.EncodeString(a.Name)
			e.value(a.Type, v[a.Name])
		}
	}
}

// number writes n in the first form that holds it exactly: integer, float or text.
func (e *encoder) number(n json.Number) {
	if i, err := n.Int64(); err == nil {
		_ = e.to.EncodeInt(i)
		return
	}
	exact := bigFloat(n)
	if f, accuracy := exact.Float64(); accuracy == big.Exact && !exact.IsInt() {
		_ = e.to.EncodeFloat64(f)
		return
	}
	_ = e.to.EncodeString(string(n))
}

// Decode reads a value of type t from the wire.
func Decode(t *Type, data []byte) (Value, error) {
	return newDecoder(data, 0).value(t)
}

type decoder struct {
	from  *msgpack.Decoder
	rest  *bytes.Buffer // what from has not read yet
	depth int
}

func newDecoder(data []byte, depth int) *decoder {
	rest := bytes.NewBuffer(data)
	return &decoder{from: msgpack.NewDecoder(rest), rest: rest, depth: depth}
}

// text copies a string once. The library's DecodeString would first gather it in a buffer that grows step by step.
func (d *decoder) text() (Value, error) {
	n, err := d.from.DecodeBytesLen()
	if err != nil {
		return nil, err
	}
	if n < 0 || n > d.rest.Len() {
		return nil, io.ErrUnexpectedEOF
	}
	return NewString(string(d.rest.Next(n))), nil
}

func (d *decoder) value(t *Type) (Value, error) {
	if d.depth >= MaxDepth {
		return nil, ErrTooDeep
	}
	d.depth++
	defer func() { d.depth-- }()

	code, err := d.from.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case code == msgpcode.Nil:
		return nil, d.from.Skip()
	case msgpcode.IsExt(code):
		// Every extension is an unknown. Its content, such as "will not be null", is a hint that may be dropped.
		return Unknown{}, d.from.Skip()
	case t.Kind == KindDynamic || t.Mixed:
		return d.dynamic(t)
	case t.Kind == KindString:
		return d.text()
	case t.Kind == KindBool:
		return d.from.DecodeBool()
	case t.Kind == KindNumber:
		return d.number(code)
	case t.Kind == KindMap || t.Kind == KindObject:
		return d.object(t)
	}
	return d.sequence(t)
}

func (d *decoder) number(code byte) (Value, error) {
	switch {
	case msgpcode.IsString(code):
		text, err := d.from.DecodeString()
		if err != nil {
			return nil, err
		}
		return ParseNumber(text)
	case code == msgpcode.Float || code == msgpcode.Double:
		f, err := d.from.DecodeFloat64()
		if err != nil {
			return nil, err
		}
		if f == math.Trunc(f) {
			// A whole number gets all its digits. The shortest form of 2^63 is 9223372036854775800, another number.
			return ParseNumber(strconv.FormatFloat(f, 'f', 0, 64))
		}
		return FloatNumber(f)
	case code == msgpcode.Uint64:
		u, err := d.from.DecodeUint64()
		return json.Number(strconv.FormatUint(u, 10)), err
	}
	i, err := d.from.DecodeInt64()
	return json.Number(strconv.FormatInt(i, 10)), err
}

// dynamic reads a value that carries its type: a pair of the type, in JSON, and the value.
func (d *decoder) dynamic(t *Type) (Value, error) {
	n, err := d.from.DecodeArrayLen()
	if err != nil || n != 2 {
		return nil, errBadType
	}
	typeJSON, err := d.from.DecodeString()
	if err != nil {
		return nil, err
	}
	actual, err := ParseType([]byte(typeJSON))
	if err != nil {
		return nil, err
	}
	v, err := d.value(actual)
	if err != nil {
		return nil, err
	}
	return retype(t, actual, v)
}

// trustedLength is the most elements that the decoder allocates before it has read them.
// Five bytes of bad data can claim that four billion follow.
const trustedLength = 1024

func (d *decoder) sequence(t *Type) (Value, error) {
	n, err := d.from.DecodeArrayLen()
	if err != nil || t.Kind == KindTuple && n != len(t.Attrs) {
		return nil, errWrongKind(t)
	}
	items := make(List, 0, min(n, trustedLength))
	for i := range n {
		item, err := d.value(t.Item(i))
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return NewSequence(t, items), nil
}

func (d *decoder) object(t *Type) (Value, error) {
	n, err := d.from.DecodeMapLen()
	if err != nil {
		return nil, errWrongKind(t)
	}
	if t.Kind == KindObject && n != len(t.Attrs) {
		return nil, fmt.Errorf("want an object with %d attributes, got %d", len(t.Attrs), n)
	}
	o := make(Object, min(n, trustedLength))
	for range n {
		key, err := d.from.DecodeString()
		if err == nil {
			err = readEntry(t, o, key, d.value)
		}
		if err != nil {
			return nil, err
		}
	}
	return o, nil
}
