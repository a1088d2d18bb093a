package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

const (
	bookKey    = "__trestle"
	bookFormat = 1
)

// book is Trestle's bookkeeping, stored among a resource's outputs as JSON text. It holds
// what it takes to turn the outputs into the state that the provider returned, without
// the schema of that day. docs/formats.md describes it. Its note methods take a nil book.
type book struct {
	Format   int    `json:"v"`
	Type     string `json:"type"`
	Provider string `json:"provider,omitempty"`
	Writer   string `json:"by,omitempty"`
	Tainted  bool   `json:"tainted,omitempty"`

	Unconfirmed map[string]tf.JSON `json:"unconfirmed,omitempty"` // by Terraform name

	Identity        tf.JSON `json:"identity,omitempty"`
	IdentityVersion int64   `json:"identityVersion,omitempty"`
	Private         []byte  `json:"private,omitzero"` // only if __meta cannot give the same bytes back

	layout

	// These go by Pulumi path.
	Exact map[string]tf.JSON         `json:"exact,omitempty"` // values that are shown otherwise, or not at all
	Rest  map[string]tf.JSON         `json:"rest,omitempty"`  // the unshown items of flattened lists
	Types map[string]json.RawMessage `json:"types,omitempty"` // of dynamic values, where a literal would have another
}

// layout tells how a property, wherever it occurs, differs from the plain rule:
// the name in snake case, arrays as lists, keyed values as objects.
type layout struct {
	Name   string             `json:"n,omitempty"`
	Shape  string             `json:"s,omitempty"`
	Fields map[string]*layout `json:"f,omitempty"` // by Pulumi name
	// The Terraform names of the attributes that are absent from the outputs.
	Null  []string `json:"null,omitempty"`
	Empty []string `json:"empty,omitempty"`

	omitted bool // only this entry will tell that the property exists
}

// The letters of a shape: one for each collection, outermost first, and one for what is inside.
const (
	shapeList    = 'l'
	shapeFlat    = '1'
	shapeMap     = 'm'
	shapeTuple   = 't'
	shapeDynamic = 'd'
	shapeText    = 'x' // a number or a boolean, shown as a string
)

// layoutOf describes a field as the mapping has it now.
func layoutOf(f *mapping.Field) *layout {
	var shape []byte
	t := f.Attr.Type
	for ; t.Elem != nil; t = t.Elem {
		switch {
		case t.Kind == tf.KindMap:
			shape = append(shape, shapeMap)
		case f.Flatten && t == f.Attr.Type:
			shape = append(shape, shapeFlat)
		default:
			shape = append(shape, shapeList)
		}
	}
	switch {
	case t.Kind == tf.KindTuple:
		shape = append(shape, shapeTuple)
	case t.Kind == tf.KindDynamic:
		shape = append(shape, shapeDynamic)
	case f.Scalar == "string" && (t == tf.Number || t == tf.Bool):
		shape = append(shape, shapeText)
	}
	return &layout{Name: f.Attr.Name, Shape: string(shape), omitted: f.Rule.Omit}
}

func (l *layout) noteField(f *mapping.Field) *layout {
	if l == nil {
		return nil
	}
	if l.Fields[f.Name] == nil {
		put(&l.Fields, f.Name, layoutOf(f))
	}
	return l.Fields[f.Name]
}

func (l *layout) noteNull(name string) {
	if l != nil && !slices.Contains(l.Null, name) {
		l.Null = append(l.Null, name)
	}
}

func (l *layout) noteEmpty(name string) {
	if l != nil && !slices.Contains(l.Empty, name) {
		l.Empty = append(l.Empty, name)
	}
}

// trim drops all that the plain rule says anyway.
func (l *layout) trim() {
	for key, f := range l.Fields {
		f.trim()
		if strings.Trim(f.Shape, string(shapeList)) == "" {
			f.Shape = ""
		}
		if f.Name == mapping.Snake(key) && !f.omitted {
			f.Name = ""
		}
		if f.Name == "" && f.Shape == "" && len(f.Fields)+len(f.Null)+len(f.Empty) == 0 {
			delete(l.Fields, key)
		}
	}
}

func (b *book) noteExact(path prop.Path, raw tf.JSON) {
	if b != nil {
		put(&b.Exact, path.StoredKey(), raw)
	}
}

func (b *book) noteRest(path prop.Path, raw tf.JSON) {
	if b != nil {
		put(&b.Rest, path.StoredKey(), raw)
	}
}

func (b *book) noteType(path prop.Path, t *tf.Type, shown any) {
	if b == nil {
		return
	}
	tree, _ := literal(shown, nil, nil)
	if inferred, _ := tf.Infer(tree).(tf.Dynamic); !t.Equal(inferred.Type) {
		spelt, _ := t.MarshalJSON()
		put(&b.Types, path.StoredKey(), spelt)
	}
}

func put[M ~map[string]V, V any](m *M, key string, v V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = v
}

// output returns the book as it is stored: secret if it may hold a value, or a key of one.
func (b *book) output(besideSecrets bool) any {
	b.Format = bookFormat
	b.trim()
	text, _ := json.Marshal(b)
	if len(b.Exact)+len(b.Rest)+len(b.Types)+len(b.Private)+len(b.Unconfirmed) > 0 || b.Identity != nil && besideSecrets {
		return prop.Secret{Value: string(text)}
	}
	return string(text)
}

// readBook returns nil for outputs that Trestle did not write.
func readBook(outputs prop.Map) (*book, error) {
	if outputs[bookKey] == nil {
		return nil, nil
	}
	var b book
	decoder := json.NewDecoder(strings.NewReader(prop.As[string](outputs[bookKey])))
	decoder.UseNumber()
	err := decoder.Decode(&b)
	switch {
	case b.Format > bookFormat:
		return nil, fmt.Errorf("the state was written by a newer Trestle (format %d): upgrade the plugin", b.Format)
	case err != nil:
		return nil, errors.New("the output " + bookKey + " is damaged: restore it, or remove it from the exported stack and import that")
	}
	return &b, nil
}

// IsOwn reports whether Trestle wrote these outputs.
func IsOwn(outputs prop.Map) bool { return outputs[bookKey] != nil }
