package bridge

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/trestle-dev/trestle/internal/bridge/infer"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// guessedKey marks, among stored inputs, that they are a guess. The next update stores the program's in their place.
const guessedKey = "__guessed"

// imported is what an import leaves for the Check that follows it.
// Read cannot give the warnings itself, since it cannot tell an import from a `get`, whose user needs no inputs.
type imported struct {
	asRead lifecycle.Instance
	marked prop.Map // the outputs of asRead, without bookkeeping
	found  *inference
}

// importObject reads an object by its id. The engine sends the same request for `pulumi import`, for the import
// option and for a `get` without properties. Only the first turns the inputs into code, so a run that is known to be
// a program's gets a guess, which costs no call to the provider.
func (c *call) importObject(ctx context.Context, id string) (Object, error) {
	object, err := c.importInstance(ctx, id)
	if err != nil || object.Value == nil {
		return Object{}, err
	}
	marked := c.markState(c.converter.Quiet().ToPulumi(c.member.Object, object.Value, nil))
	c.learnResult(marked)
	var inputs prop.Map
	var left *imported
	if config := c.provider.config.Load(); config != nil && config.forProgram {
		guess := infer.Guess(c.member.Object, object.Value, infer.Knowledge{Rule: c.member.ImportRule()})
		inputs = c.inputsOf(guess, marked)
		inputs[guessedKey] = true
	} else {
		found := c.inferInputs(ctx, infer.Problem{State: object, JustRead: true}, marked)
		left = &imported{asRead: object, marked: marked, found: found}
		object, inputs = found.State, found.inputs
	}
	c.updateRecord(func(r *record) { r.wasRead, r.imported = true, left })

	state := convert.Record{Instance: object, Provenance: c.importedProvenance()}
	// Outputs that repeat a secret input must be secret from the start, or the first preview would show an update.
	outputs, outputsErr := c.outputs(ctx, state, inputs)
	result, err := c.foundObject(ctx, id, object, inputs, outputs)
	return result, errors.Join(outputsErr, err)
}

// importInstance returns the zero Instance if there is no object with this id.
func (c *call) importInstance(ctx context.Context, id string) (lifecycle.Instance, error) {
	if id == convert.MissingID {
		return lifecycle.Instance{}, errors.New("the id " + placeholderRefusal)
	}
	object, err := c.terraform.Import(ctx, id)
	return object, c.explain(err)
}

// checkImported is the Check that follows an import whose inputs were searched for.
func (c *call) checkImported(ctx context.Context, req CheckRequest, before record) (Checked, error) {
	left, outputs := before.imported, req.Naming.OldOutputs
	// With the import option the engine gives the outputs too, and the inputs are the program's.
	// The program may want a default that was only assumed, so Diff must plan from what was really read.
	if len(outputs) > 0 && left.found.Assumed != nil {
		prior := priorState{
			Instance: left.asRead, Provenance: c.importedProvenance(), outputs: outputs, converter: c.converter,
		}
		c.updateRecord(func(r *record) { r.prior = &prior })
	}
	if len(outputs) > 0 || !prop.Equal(req.Inputs, WithoutWriteOnly(c.member, left.found.inputs)) {
		c.warnOfOverwrites(req.Inputs)
		return c.check(ctx, req, before)
	}
	c.reportImport(left.found, left.marked)
	if !left.found.isAccepted() {
		return c.check(ctx, req, before)
	}
	prepared, err := c.prepare(ctx, req.Inputs, nil, nil) // The provider has just validated them.
	return Checked{Inputs: prepared}, err
}

// checkGuessed is Check for a resource whose stored inputs are a guess. The option ignoreChanges has the engine copy
// stored inputs into the new ones. If the provider refuses those, the search that was saved is made after all.
func (c *call) checkGuessed(ctx context.Context, req CheckRequest, before record) (Checked, error) {
	req.Inputs = maps.Clone(req.Inputs)
	delete(req.Inputs, guessedKey)
	c.warnOfOverwrites(req.Inputs)
	checked, err := c.check(ctx, req, before)
	if err != nil || checked.Failures == nil {
		return checked, err
	}
	prior, err := c.quiet().loadOnce(ctx, "", req.Naming.OldOutputs)
	if err != nil {
		return Checked{}, c.explain(err)
	}
	found := c.inferInputs(ctx, infer.Problem{State: prior.Instance}, convert.Visible(req.Naming.OldOutputs))
	for name, guess := range req.Naming.OldInputs {
		if prop.Equal(guess, req.Inputs[name]) {
			prop.Put(req.Inputs, name, found.inputs[name])
		}
	}
	return c.check(ctx, req, before)
}

// get reads an object by its id and some of its properties, such as the region to look in.
func (c *call) get(ctx context.Context, id string, given prop.Map) (Object, error) {
	stored, _, err := c.converter.State(c.member, id, given)
	if err != nil {
		return Object{}, c.explain(err)
	}
	stored.Version = c.member.Schema.Version // The properties are in today's schema.
	known, err := c.terraform.Load(ctx, stored)
	if err != nil {
		return Object{}, c.explain(err)
	}
	// The importer knows what else a read needs, such as the parts of the id. Not every resource has one.
	stub, importErr := c.terraform.ImportStub(ctx, id)
	if stub.Value != nil {
		stub.Value = c.overlay(stub.Value, known.Value, given)
		known = stub
	}
	found, err := c.terraform.Read(ctx, known)
	if err != nil || found.Value == nil {
		return Object{}, c.explain(cmp.Or(err, importErr))
	}
	outputs, outputsErr := c.outputs(ctx, convert.Record{Instance: found, Provenance: c.trusted()}, given)
	object, err := c.foundObject(ctx, id, found, given, outputs)
	return object, errors.Join(outputsErr, err)
}

// overlay puts into an importer's stub the attributes that the program has given.
func (c *call) overlay(stub, state tf.Value, given prop.Map) tf.Value {
	merged := maps.Clone(stub.(tf.Object))
	for name := range given {
		if f := c.member.Object.ByName(name); f != nil && tf.Get(state, f.Attr.Name) != nil {
			merged[f.Attr.Name] = tf.Get(state, f.Attr.Name)
		}
	}
	return merged
}

func (c *call) foundObject(
	ctx context.Context, givenID string, found lifecycle.Instance, inputs, outputs prop.Map,
) (Object, error) {
	id, err := c.id(ctx, found.Value, inputs, outputs, c.publicID(givenID, found.Value, inputs))
	return Object{
		ID:                  id,
		Inputs:              WithoutWriteOnly(c.member, inputs),
		Outputs:             outputs,
		RefreshBeforeUpdate: c.member.Refresh,
	}, err
}

// publicID returns the id that an object was asked for by, or "" if that is its sensitive value, as a password's is.
func (c *call) publicID(givenID string, state tf.Value, inputs prop.Map) string {
	if c.holdsSensitive(givenID, state, inputs) {
		return ""
	}
	return givenID
}
