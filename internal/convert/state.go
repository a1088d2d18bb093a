package convert

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// MissingID is the Pulumi id of a resource that has none to show.
const MissingID = "missing ID"

// Provenance tells how far a stored state can be trusted.
type Provenance struct {
	// Writer stands for the provider release and config under which a step succeeded. It is empty if none is known to have.
	Writer string
	// Unconfirmed holds, for each attribute that a failed update may or may not have
	// changed, the other value that the remote object may have. That can be null.
	Unconfirmed tf.Object
}

// Record is an instance on its way into a stack.
type Record struct {
	lifecycle.Instance
	Of       *lifecycle.Client // its resource type; needed only if it has an identity
	Provider string            // the provider's address
	Provenance

	Old prop.Map // the outputs that it replaces, if any
	// Mark, if set, makes more of the outputs secret than the schema does.
	Mark func(outputs prop.Map) prop.Map
}

// Outputs returns what a stack stores of an instance: what a program sees, and the bookkeeping.
func (c *Converter) Outputs(m *mapping.Member, r Record) prop.Map {
	b := &book{Type: m.TFName, Provider: r.Provider, Writer: r.Writer, Tainted: r.Tainted}
	w := showWalk{Converter: c, book: b}
	object, _ := r.Value.(tf.Object)
	outputs := w.object(m.Object, object, r.Old, nil, &b.layout)
	if r.Mark != nil {
		outputs = r.Mark(outputs)
	}

	for name, other := range r.Unconfirmed {
		put(&b.Unconfirmed, name, tf.ToJSON(m.Schema.Type.Attr(name).Type, other))
	}
	if r.Identity != nil && r.Of.Identity != nil {
		b.Identity, b.IdentityVersion = tf.ToJSON(r.Of.Identity.Type, r.Identity), r.Of.Identity.Version
	}
	meta := writeMeta(m.Schema.Version, r.Private, m.SDKv2)
	if _, private, _ := readMeta(meta, m.SDKv2); !bytes.Equal(private, r.Private) {
		b.Private = append([]byte{}, r.Private...)
	}
	if f := m.Object.ByAttr("id"); f != nil && f.Attr.Optional && f.Attr.Computed && f.Name != "id" {
		// SDKv2's id is renamed, and the Framework's is not. The incumbent needs this to follow a move from one to the other.
		prop.Put(outputs, "id", outputs[f.Name])
	}
	outputs[bookKey] = b.output(prop.HasSecret(outputs))
	prop.Put(outputs, metaKey, meta)
	return outputs
}

// Visible returns outputs without their bookkeeping.
func Visible(outputs prop.Map) prop.Map {
	visible := maps.Clone(outputs)
	maps.DeleteFunc(visible, func(key string, _ any) bool { return isBookkeeping(key) })
	return visible
}

func isBookkeeping(key string) bool {
	return key == bookKey || key == metaKey || key == deltaKey || key == DefaultsKey
}

// State returns the state that a stack's outputs stand for, whoever wrote them.
// An edit of the outputs wins over the bookkeeping.
func (c *Converter) State(m *mapping.Member, id string, outputs prop.Map) (lifecycle.Stored, Provenance, error) {
	delta := prop.As[prop.Map](prop.Plain(outputs[deltaKey]))
	b, err := readBook(outputs)
	if err != nil {
		return lifecycle.Stored{}, Provenance{}, err
	}
	own := b != nil && delta == nil
	if !own {
		b = &book{}
	}
	version, private, err := readMeta(outputs[metaKey], m.SDKv2)
	if version < 0 && m.SDKv2 && !own && delta == nil {
		version = m.Schema.Version // So the incumbent reads it.
	}
	if b.Private != nil {
		private = b.Private
	}
	s := lifecycle.Stored{
		Provider: b.Provider, Type: b.Type, Version: max(version, 0), Private: private,
		Identity: b.Identity, IdentityVersion: b.IdentityVersion, Tainted: b.Tainted,
	}

	current := s.Version == m.Schema.Version && (s.Type == "" || s.Type == m.TFName)
	o := m.Object
	if own && !current {
		o = nil // The layout says it all, and today's names could only mislead.
	}
	outputs = Visible(outputs)
	if slices.ContainsFunc(slices.Collect(maps.Values(b.Fields)), func(l *layout) bool { return l != nil && l.Name == "id" }) {
		delete(outputs, "id") // It is only a copy.
	}
	w := stateWalk{Converter: c, book: b}
	state, ok := w.followDelta(outputs, delta, o, nil).(tf.JSONObject)
	if !ok {
		state = w.object(outputs, &b.layout, o, nil)
	}
	if a := m.Schema.Type.Attr("id"); !own && a != nil && a.Type == tf.String && state["id"] == nil && id != MissingID && id != "" {
		state["id"] = id
	}
	if s.State = state; current {
		s.State = reshape(m.Schema.Type, state)
	}
	return s, b.provenance(m.Schema.Type), errors.Join(err, w.err)
}

// provenance leaves out an unconfirmed value that today's schema has no place for.
func (b *book) provenance(t *tf.Type) Provenance {
	p := Provenance{Writer: b.Writer}
	for name, tree := range b.Unconfirmed {
		a := t.Attr(name)
		if a == nil {
			continue
		}
		if other, err := tf.FromJSON(a.Type, tree); err == nil {
			put(&p.Unconfirmed, name, other)
		}
	}
	return p
}
