package pkgschema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/inflector"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// foldAbove is the number of nested types in one member past which equal shapes share a type.
const foldAbove = 500

type generator struct {
	*spec.Package
	withOrigins bool
	shapes      map[*mapping.Object]*shape
	bySignature map[string]*shape
	named       map[string]*shape // by type token
}

// shape stands for all objects that an SDK would write alike.
type shape struct {
	id    int
	types int // how many it would take, with those inside it, if each use had its own
}

func (g *generator) shapeOf(o *mapping.Object) *shape {
	if s := g.shapes[o]; s != nil {
		return s
	}
	var signature []byte
	types := 1
	for _, f := range o.Fields {
		signature = append(signature, f.Name...)
		for t := f.Type(); t != nil; t = t.Elem {
			signature = append(signature, byte(t.Kind))
		}
		for _, flag := range []bool{f.Required, f.AlwaysSet, f.IsInput(), f.Secret, f.Hint.Integer, f.Attr.Deprecation != ""} {
			signature = strconv.AppendBool(signature, flag)
		}
		if f.HasRule() {
			rule, _ := json.Marshal(f.Rule)
			signature = append(signature, rule...)
		}
		if inner := f.Object(); inner != nil {
			s := g.shapeOf(inner)
			signature, types = strconv.AppendInt(signature, int64(s.id), 10), min(types+s.types, foldAbove+2)
		}
		signature = append(signature, ';')
	}
	if g.bySignature[string(signature)] == nil {
		g.bySignature[string(signature)] = &shape{len(g.bySignature), types}
	}
	g.shapes[o] = g.bySignature[string(signature)]
	return g.shapes[o]
}

// requiredRule says which of its two lists of required properties a nested type states as its own.
type requiredRule bool

const (
	requiresInputs  requiredRule = true
	requiresOutputs requiredRule = false
)

// family names and writes the nested types of one member.
type family struct {
	*generator
	module  string
	rule    requiredRule
	folded  map[*shape]string // tokens; nil unless the member is large enough to fold
	pending []nestedType
}

type nestedType struct {
	token, name string
	object      *mapping.Object
	input       bool // a program can give one
}

func (g *generator) family(m *mapping.Member, module string, rule requiredRule) *family {
	fam := &family{generator: g, module: module, rule: rule}
	if g.shapeOf(m.Object).types-1 > foldAbove {
		fam.folded = map[*shape]string{}
	}
	return fam
}

// properties are the ways in which one object's fields are listed.
type properties struct {
	inputs, outputs, state          map[string]*spec.Property
	requiredInputs, requiredOutputs []string
}

// root returns the properties of a member, and writes the types that they need. It goes
// breadth first, so that a shared type is named for its shallowest use.
func (fam *family) root(o *mapping.Object, name string) properties {
	p := fam.properties(o, name, name != "") // Programs only read the stack config.
	for ; len(fam.pending) > 0; fam.pending = fam.pending[1:] {
		t := fam.pending[0]
		nested := fam.properties(t.object, t.name, t.input)
		if !t.input {
			nested.requiredInputs = nil
		}
		own, other, otherKey := nested.requiredInputs, nested.requiredOutputs, "requiredOutputs"
		if fam.rule == requiresOutputs {
			own, other, otherKey = other, own, "requiredInputs"
		}
		declared := &spec.Object{Type: "object", Properties: nested.state, Required: own}
		if !slices.Equal(own, other) {
			declared.Language = map[string]any{"nodejs": map[string][]string{otherKey: append([]string{}, other...)}}
		}
		fam.Types[t.token] = declared
	}
	return p
}

func (fam *family) properties(o *mapping.Object, parent string, input bool) properties {
	n := len(o.Fields)
	p := properties{inputs: map[string]*spec.Property{}, outputs: make(map[string]*spec.Property, n), state: make(map[string]*spec.Property, n)}
	for _, f := range slices.Backward(o.Fields) { // As among members, the last has first claim to a type's name.
		if f.IsID || f.Rule.Omit {
			continue
		}
		output := fam.property(f, parent, input && f.IsInput())
		p.outputs[f.Name], p.state[f.Name] = output, asInput(output, f)
		if f.IsInput() {
			p.inputs[f.Name] = p.state[f.Name]
		}
		if f.Required {
			p.requiredInputs = append(p.requiredInputs, f.Name)
		}
		if f.AlwaysSet {
			p.requiredOutputs = append(p.requiredOutputs, f.Name)
		}
	}
	slices.Sort(p.requiredInputs)
	slices.Sort(p.requiredOutputs)
	return p
}

// nested returns the token for the object inside f, and queues the type if it is new.
func (fam *family) nested(f *mapping.Field, parent string, input bool) string {
	s := fam.shapeOf(f.Object())
	if token, ok := fam.folded[s]; ok && f.Rule.TypeName == "" {
		return token
	}
	taken := func(name string) bool {
		token := fam.token(name)
		return fam.named[token] != s && (fam.named[token] != nil || fam.Types[token] != nil)
	}
	name := cmp.Or(f.Rule.TypeName, TypeName(f, parent))
	if unsingular := parent + mapping.Title(f.Name); taken(name) && !taken(unsingular) {
		name = unsingular
	}
	name = mapping.Unused(name, taken)
	token := fam.token(name)
	if fam.named[token] == nil {
		fam.named[token], fam.pending = s, append(fam.pending, nestedType{token, name, f.Object(), input})
	}
	if fam.folded != nil {
		fam.folded[s] = token
	}
	return token
}

// TypeName returns the name for the type inside f, unless the mapping gives one or it is taken.
func TypeName(f *mapping.Field, parent string) string {
	if parent == "" { // Config types take the variable's name.
		return f.Name
	}
	name := f.Name
	for t := f.Type(); t.Elem != nil; t = t.Elem {
		if t.Kind != tf.KindMap {
			name = inflector.Singularize(name)
		}
	}
	return parent + mapping.Title(strings.ReplaceAll(name, "-", ""))
}

func (fam *family) token(name string) string {
	return fam.Name + ":" + fam.module + "/" + name + ":" + name
}
