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
	bookkeepingKey    = "__trestle"
	bookkeepingFormat = 1
)

// bookkeeping is stored among a resource's outputs as JSON text. With it, the outputs can be turned back into the
// state that the provider returned, even after the schema has changed. docs/formats.md describes it.
//
// The note methods do nothing on a nil receiver, so that one walk serves values that are stored and those that are not.
type bookkeeping struct {
	Format   int    `json:"v"`
	Type     string `json:"type"`
	Provider string `json:"provider,omitempty"`
	Writer   string `json:"by,omitempty"`
	Tainted  bool   `json:"tainted,omitempty"`
	Remade   bool   `json:"remade,omitempty"`

	Unconfirmed map[string]tf.JSON `json:"unconfirmed,omitempty"` // by Terraform name
	Secret      []string           `json:"unconfirmedSecret,omitempty"`
	Unread      []string           `json:"unread,omitempty"`

	Identity        tf.JSON `json:"identity,omitempty"`
	IdentityVersion int64   `json:"identityVersion,omitempty"`
	Private         []byte  `json:"private,omitzero"` // only if __meta cannot give the same bytes back

	layout

	// The keys of these are Pulumi paths, such as rules[2].port.
	Exact map[string]tf.JSON         `json:"exact,omitempty"` // values that the outputs round, convert or leave out
	Rest  map[string]tf.JSON         `json:"rest,omitempty"`  // the items of a flattened list after the first
	Types map[string]json.RawMessage `json:"types,omitempty"` // of dynamic values, unless the value implies it
}

// layout records where a property departs from the default: that its Terraform name is its name in snake case, an
// array is a list, and a value with keys is an object. For rules, which is the attribute rule, it records the name.
// One layout serves all the elements of a collection.
type layout struct {
	Name    string             `json:"n,omitempty"`
	Nesting string             `json:"s,omitempty"`
	Fields  map[string]*layout `json:"f,omitempty"` // by Pulumi name
	// The Terraform names of the attributes that are absent from the outputs.
	Null  []string `json:"null,omitempty"`
	Empty []string `json:"empty,omitempty"`

	omitted bool // the outputs lack the property, so only this entry tells that it exists
}

// A nesting has one letter for each collection, outermost first, and then perhaps one for what is inside.
// For example, "mlx" is a map of lists of numbers that the program sees as strings.
const (
	nestList    = 'l'
	nestFlat    = '1' // a flattened list
	nestMap     = 'm'
	nestTuple   = 't'
	nestDynamic = 'd'
	nestText    = 'x' // a number or a boolean that the program sees as a string
)

// layoutOf describes a field as the mapping has it now.
func layoutOf(f *mapping.Field) *layout {
	var nesting []byte
	t := f.Attr.Type
	for ; t.Elem != nil; t = t.Elem {
		switch {
		case t.Kind == tf.KindMap:
			nesting = append(nesting, nestMap)
		case f.Flatten && t == f.Attr.Type:
			nesting = append(nesting, nestFlat)
		default:
			nesting = append(nesting, nestList)
		}
	}
	switch {
	case t.Kind == tf.KindTuple:
		nesting = append(nesting, nestTuple)
	case t.Kind == tf.KindDynamic:
		nesting = append(nesting, nestDynamic)
	case f.Scalar == "string" && (t == tf.Number || t == tf.Bool):
		nesting = append(nesting, nestText)
	}
	return &layout{Name: f.Attr.Name, Nesting: string(nesting), omitted: f.Rule.Omit}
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

// trim drops all that the default says anyway, to keep the stored text short.
func (l *layout) trim() {
	for key, f := range l.Fields {
		f.trim()
		if strings.Trim(f.Nesting, string(nestList)) == "" {
			f.Nesting = ""
		}
		if f.Name == mapping.Snake(key) && !f.omitted {
			f.Name = ""
		}
		if f.Name == "" && f.Nesting == "" && len(f.Fields)+len(f.Null)+len(f.Empty) == 0 {
			delete(l.Fields, key)
		}
	}
}

func (b *bookkeeping) noteExact(path prop.Path, raw tf.JSON) {
	if b != nil {
		put(&b.Exact, path.StoredKey(), raw)
	}
}

func (b *bookkeeping) noteRest(path prop.Path, raw tf.JSON) {
	if b != nil {
		put(&b.Rest, path.StoredKey(), raw)
	}
}

// noteType records the type of a dynamic value, unless the output implies it. ["a"] implies a tuple, and not a set.
func (b *bookkeeping) noteType(path prop.Path, t *tf.Type, output any) {
	if b == nil {
		return
	}
	tree, _ := literal(output, nil, nil)
	if inferred, _ := tf.Infer(tree).(tf.Dynamic); !t.Equal(inferred.Type) {
		encoded, _ := t.MarshalJSON()
		put(&b.Types, path.StoredKey(), encoded)
	}
}

// put sets a key of a map, and makes the map if it is nil.
func put[M ~map[string]V, V any](m *M, key string, v V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = v
}

// output returns the bookkeeping as it is stored. It is secret if it holds any value or map key, which may be secret.
// An identity counts only if some output is secret.
func (b *bookkeeping) output(besideSecrets bool) any {
	b.Format = bookkeepingFormat
	b.trim()
	text, _ := json.Marshal(b)
	holdsValues := len(b.Exact)+len(b.Rest)+len(b.Types)+len(b.Private)+len(b.Unconfirmed) > 0
	if holdsValues || b.Identity != nil && besideSecrets {
		return prop.Secret{Value: string(text)}
	}
	return string(text)
}

// readBookkeeping returns nil for outputs that Trestle did not write.
func readBookkeeping(outputs prop.Map) (*bookkeeping, error) {
	if outputs[bookkeepingKey] == nil {
		return nil, nil
	}
	var b bookkeeping
	decoder := json.NewDecoder(strings.NewReader(prop.As[string](outputs[bookkeepingKey])))
	decoder.UseNumber()
	err := decoder.Decode(&b)
	switch {
	case b.Format > bookkeepingFormat:
		return nil, fmt.Errorf("the state was written by a newer Trestle (format %d): upgrade the plugin", b.Format)
	case err != nil:
		return nil, errors.New("the output " + bookkeepingKey + " is damaged: " +
			"restore it, or remove it from the exported stack and import that")
	}
	return &b, nil
}

// IsOwn reports whether Trestle wrote these outputs.
func IsOwn(outputs prop.Map) bool { return outputs[bookkeepingKey] != nil }
