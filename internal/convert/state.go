package convert

import (
	"bytes"
	"errors"
	"maps"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// MissingID is the Pulumi id of a resource that has no id, or whose id is sensitive.
const MissingID = "missing ID"

// Provenance tells how far a stored state can be trusted.
type Provenance struct {
	// Writer identifies the provider release and config under which the last step succeeded.
	// It is empty if that step failed, or if Trestle did not make it.
	Writer string
	// Unconfirmed holds, for each attribute that a failed update may or may not have
	// changed, the other value that the remote object may have. That can be null.
	Unconfirmed tf.Object
	// Secret names the unconfirmed attributes that were given a secret, which the stack may hold nowhere else.
	Secret []string
	// Remade says that the object stands in the place of one that was deleted. The delete
	// may have changed the objects that refer to it, and their state does not show that.
	Remade bool
	// Unread names the attributes of an imported object that the provider does not read, and that no update has
	// written since. The object may have a value for them, although the state has none.
	Unread []string
}

// Record is an instance that is about to be stored in a stack.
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
	b := &bookkeeping{
		Type: m.TFName, Provider: r.Provider,
		Writer: r.Writer, Tainted: r.Tainted, Remade: r.Remade, Unread: r.Unread, Secret: r.Secret,
	}
	w := outputWalk{Converter: c, bookkeeping: b}
	object, _ := r.Value.(tf.Object)
	outputs := w.object(m.Object, object, r.Old, nil, &b.layout)
	if r.Mark != nil {
		outputs = r.Mark(outputs)
	}

	for name, other := range r.Unconfirmed {
		put(&b.Unconfirmed, name, tf.ToJSON(m.Schema.Type.Attr(name).Type, other))
	}
	if r.Identity != nil && r.Of.Identity != nil {
		b.Identity = tf.ToJSON(r.Of.Identity.Type, r.Identity)
		b.IdentityVersion = r.Of.Identity.Version
	}
	meta := encodeMeta(m.Schema.Version, r.Private, m.SDKv2)
	if _, private, _ := decodeMeta(meta, m.SDKv2); !bytes.Equal(private, r.Private) {
		b.Private = append([]byte{}, r.Private...)
	}
	if f := m.Object.ByAttr("id"); f != nil && f.Attr.Optional && f.Attr.Computed && f.Name != "id" {
		// SDKv2's id is renamed, as in cartId, and the Framework's is not. The incumbent needs
		// this copy to find the id after the provider has moved the resource from one SDK to the other.
		prop.Put(outputs, "id", outputs[f.Name])
	}
	outputs[bookkeepingKey] = b.output(prop.HasSecret(outputs))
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
	return key == bookkeepingKey || key == metaKey || key == deltaKey || key == DefaultsKey
}

// State returns the state that a stack's outputs stand for, whoever wrote them.
// An edit of the outputs wins over the bookkeeping.
func (c *Converter) State(m *mapping.Member, id string, outputs prop.Map) (lifecycle.Stored, Provenance, error) {
	delta := prop.As[prop.Map](prop.Plain(outputs[deltaKey]))
	b, err := readBookkeeping(outputs)
	if err != nil {
		return lifecycle.Stored{}, Provenance{}, err
	}
	isOwn := b != nil && delta == nil
	if !isOwn {
		b = &bookkeeping{}
	}
	version, private, err := decodeMeta(outputs[metaKey], m.SDKv2)
	if version < 0 && m.SDKv2 && !isOwn && delta == nil {
		version = m.Schema.Version // The incumbent takes such state to be of the current version.
	}
	if b.Private != nil {
		private = b.Private
	}
	s := lifecycle.Stored{
		Provider: b.Provider, Type: b.Type, Version: max(version, 0), Private: private,
		Identity: b.Identity, IdentityVersion: b.IdentityVersion, Tainted: b.Tainted,
	}

	isCurrent := s.Version == m.Schema.Version && (s.Type == "" || s.Type == m.TFName)
	o := m.Object
	if isOwn && !isCurrent {
		o = nil // Today's names belong to another schema, so only the stored layout is used.
	}
	outputs = Visible(outputs)
	if b.hasRenamedID() {
		delete(outputs, "id") // It is the copy that Outputs makes for the incumbent.
	}
	w := stateWalk{Converter: c, bookkeeping: b}
	state, ok := w.followDelta(outputs, delta, o, nil).(tf.JSONObject)
	if !ok {
		state = w.object(outputs, &b.layout, o, nil)
	}
	// The incumbent may leave the id out of the outputs, since the stack holds it beside them.
	idAttr := m.Schema.Type.Attr("id")
	lacksID := idAttr != nil && idAttr.Type == tf.String && state["id"] == nil
	if !isOwn && lacksID && id != MissingID && id != "" {
		state["id"] = id
	}
	s.State = state
	if isCurrent {
		s.State = fitToSchema(m.Schema.Type, state)
	}
	return s, b.provenance(m.Schema.Type), errors.Join(err, w.err)
}

// hasRenamedID reports whether the attribute id was stored under another name, such as cartId.
func (b *bookkeeping) hasRenamedID() bool {
	for _, l := range b.Fields {
		if l != nil && l.Name == "id" {
			return true
		}
	}
	return false
}

// provenance decodes the stored provenance. It leaves out an unconfirmed value that no longer fits the schema.
func (b *bookkeeping) provenance(t *tf.Type) Provenance {
	p := Provenance{Writer: b.Writer, Secret: b.Secret, Remade: b.Remade, Unread: b.Unread}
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
