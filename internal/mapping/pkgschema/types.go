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

// FoldAbove is the number of nested types in one member past which objects with the same layout share one type.
// Without that, aws_wafv2_web_acl alone would have thousands.
const FoldAbove = 500

// configName is the name under which the stack config is written. Its types have only their variable's name.
const configName = ""

type generator struct {
	*spec.Package
	isResource  func(token string) bool
	layouts     map[*mapping.Object]*layout
	bySignature map[string]*layout
	byToken     map[string]*layout // of each nested type that has been named
}

// layout stands for all the objects that an SDK would write alike, descriptions aside.
type layout struct {
	id int
	// nestedTypes counts the types under such an object if none is shared. It stops counting past FoldAbove.
	nestedTypes int
}

func (g *generator) layoutOf(o *mapping.Object) *layout {
	if known := g.layouts[o]; known != nil {
		return known
	}
	var signature []byte
	nestedTypes := 0
	for _, f := range o.Fields {
		signature = appendSignature(signature, f)
		if inner := f.Object(); inner != nil && !f.Rule.Omit {
			innerLayout := g.layoutOf(inner)
			signature = strconv.AppendInt(signature, int64(innerLayout.id), 10)
			nestedTypes = min(nestedTypes+1+innerLayout.nestedTypes, FoldAbove+1)
		}
		signature = append(signature, ';')
	}
	l := g.bySignature[string(signature)]
	if l == nil {
		l = &layout{id: len(g.bySignature), nestedTypes: nestedTypes}
		g.bySignature[string(signature)] = l
	}
	g.layouts[o] = l
	return l
}

// appendSignature appends all that decides how an SDK writes a field, apart from the object inside it.
func appendSignature(signature []byte, f *mapping.Field) []byte {
	signature = append(signature, f.Name...)
	for t := f.Type(); t != nil; t = t.Elem {
		signature = append(signature, byte(t.Kind))
	}
	isDeprecated := f.Attr.Deprecation != ""
	for _, flag := range []bool{f.Required, f.AlwaysSet, f.IsInput(), f.Secret, f.Hint.Integer, isDeprecated} {
		signature = strconv.AppendBool(signature, flag)
	}
	if f.HasRule() {
		rule, _ := json.Marshal(f.Rule) // A rule holds only what a mapping file can.
		signature = append(signature, rule...)
	}
	return signature
}

// requiredRule says what a nested type lists as "required". The type serves as an input and as an output, but has one
// such list: either the inputs that a program must give, or the outputs that are always set.
type requiredRule bool

const (
	requiresInputs  requiredRule = true
	requiresOutputs requiredRule = false
)

// typeWriter names and writes the nested types of one member.
type typeWriter struct {
	*generator
	module  string
	rule    requiredRule
	folded  map[*layout]string // the token of each shared type; nil unless the member is large enough to share any
	pending []nestedType       // named, but not written yet
}

type nestedType struct {
	token, name string
	object      *mapping.Object
	isInput     bool // A program can give one.
}

func (g *generator) newTypeWriter(m *mapping.Member, module string, rule requiredRule) *typeWriter {
	w := &typeWriter{generator: g, module: module, rule: rule}
	if g.layoutOf(m.Object).nestedTypes > FoldAbove {
		w.folded = map[*layout]string{}
	}
	return w
}

// properties are the lists in which the package schema has one object's fields.
type properties struct {
	inputs, outputs map[string]*spec.Property
	// state has every field in the form of an input, as a resource's get function takes them.
	state                           map[string]*spec.Property
	requiredInputs, requiredOutputs []string
}

// write returns the properties of a member's object, and writes the types that they need. It goes breadth first, so
// that a shared type is named for its shallowest use.
func (w *typeWriter) write(o *mapping.Object, name string) properties {
	isInput := name != configName // Programs only read the stack config.
	p := w.properties(o, name, isInput)
	for ; len(w.pending) > 0; w.pending = w.pending[1:] {
		w.writeNested(w.pending[0])
	}
	return p
}

func (w *typeWriter) writeNested(t nestedType) {
	p := w.properties(t.object, t.name, t.isInput)
	if !t.isInput { // No program gives this type, so only a rule can make a property of it required.
		p.requiredInputs = slices.DeleteFunc(p.requiredInputs, func(name string) bool {
			return t.object.ByName(name).Rule.Required == nil
		})
	}
	required, other, otherKey := p.requiredInputs, p.requiredOutputs, "requiredOutputs"
	if w.rule == requiresOutputs {
		required, other, otherKey = p.requiredOutputs, p.requiredInputs, "requiredInputs"
	}
	object := objectOf(p.state, required)
	if !slices.Equal(required, other) { // Only the Node.js generator can be told of the other list.
		neverNull := append([]string{}, other...)
		object.Language = map[string]any{"nodejs": map[string][]string{otherKey: neverNull}}
	}
	w.Types[t.token] = object
}

func (w *typeWriter) properties(o *mapping.Object, parent string, isInput bool) properties {
	p := properties{
		inputs:  map[string]*spec.Property{},
		outputs: make(map[string]*spec.Property, len(o.Fields)),
		state:   make(map[string]*spec.Property, len(o.Fields)),
	}
	// If two fields want one name for their types, the last gets it, as in the incumbent's SDKs.
	for _, f := range slices.Backward(o.Fields) {
		if f.IsID || f.Rule.Omit {
			continue
		}
		output := w.property(f, parent, isInput && f.IsInput())
		input := w.asInput(output, f)
		p.outputs[f.Name] = output
		p.state[f.Name] = input
		if f.IsInput() {
			p.inputs[f.Name] = input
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

// nestedToken returns the token for the object inside f, and queues the type to be written if it is new.
func (w *typeWriter) nestedToken(f *mapping.Field, parent string, isInput bool) string {
	l := w.layoutOf(f.Object())
	if token, isShared := w.folded[l]; isShared && f.Rule.TypeName == "" {
		return token
	}
	isTaken := func(name string) bool {
		token := w.token(name)
		return w.byToken[token] != l && (w.byToken[token] != nil || w.Types[token] != nil)
	}
	// If CartRule is taken, the type of rules is CartRules, and failing that CartRuleV2.
	name := cmp.Or(f.Rule.TypeName, TypeName(f, parent))
	if plural := parent + mapping.Title(f.Name); isTaken(name) && !isTaken(plural) {
		name = plural
	}
	name = mapping.Unused(name, isTaken)

	token := w.token(name)
	if w.byToken[token] == nil {
		w.byToken[token] = l
		w.pending = append(w.pending, nestedType{token, name, f.Object(), isInput})
	}
	if w.folded != nil {
		w.folded[l] = token
	}
	return token
}

// TypeName returns the default name for the type inside f, such as CartRule for the list rules of Cart.
// The type gets another if the mapping names it, or if this name is taken.
func TypeName(f *mapping.Field, parent string) string {
	if parent == configName {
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

func (w *typeWriter) token(name string) string {
	return w.Name + ":" + w.module + "/" + name + ":" + name
}
