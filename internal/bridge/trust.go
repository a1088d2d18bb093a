package bridge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Terraform reads every object before it plans, and providers count on that. Pulumi reads only when asked.
// Trestle keeps Pulumi's habit for state that it can trust: state written by a step that succeeded,
// under this release of the provider and this config. Any other state is read first.

// writerOf returns the short checksum by which state says what wrote it. The config must hold no secret.
func writerOf(release string, schemaChecksum uint32, publicConfig string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %s", release, schemaChecksum, publicConfig))
	return fmt.Sprintf("%x", sum[:4])
}

// trusted returns the provenance of state that a successful step writes now.
func (c *call) trusted() convert.Provenance {
	var publicConfig string
	if config := c.provider.config.Load(); config != nil {
		publicConfig = config.public
	}
	return convert.Provenance{Writer: writerOf(c.provider.source.Release, c.member.Schema.Checksum, publicConfig)}
}

// doubt is the reason why an object is read before its state is used. It is empty for state that can be trusted.
type doubt string

const (
	unconfirmedState doubt = "the state is from a failed update or from `trestle adopt`"
	lostDependency   doubt = "an object that it refers to was deleted in this run"
	remadeDependency doubt = "an object that it refers to was deleted and made again in an earlier run"
	foreignState     doubt = "another plugin than Trestle wrote the state"
	otherWriter      doubt = "the provider's release or config has changed since the state was written"
	ignoredValues    doubt = "its update must keep the values that ignoreChanges leaves to others"
	askedFor         doubt = "the mapping or a preset asks for that"
)

// explain adds to the error of a read why it was made, since the user did not ask for it.
func (d doubt) explain(readErr error) error {
	return errors.Join(readErr, errors.New("the object was read first, because "+string(d)))
}

// trustFacts are what the decision to read an object rests on.
// For example, state that release 5.1 of a provider wrote is read before release 5.2 plans from it.
type trustFacts struct {
	writer     string // the state's [writerOf]; empty if a step failed, or if Trestle did not write it
	isForeign  bool   // Trestle did not write it
	stepFailed bool   // a step has failed in this run, and an error hook is retrying it
	// lostDependency says that an object which this one refers to has been deleted and made again. An instance
	// profile loses its role that way, though the role's name is the same.
	lostDependency bool
	// remadeDependency says the same of an earlier run, which may have ended before it came to this object.
	remadeDependency bool

	alwaysRead bool // the mapping or a preset asks for that
	refreshed  bool // the engine has had the object read in this run
}

// doubt tells why the object must be read, if it must. The argument is the writer that a step would record now.
func (f trustFacts) doubt(writer string) doubt {
	switch {
	case f.lostDependency:
		return lostDependency
	case f.writer == "" && f.isForeign:
		return foreignState
	case f.writer == "" || f.stepFailed:
		return unconfirmedState
	case f.writer != writer:
		return otherWriter
	case f.remadeDependency && !f.refreshed:
		return remadeDependency
	case f.alwaysRead && !f.refreshed:
		return askedFor
	}
	return ""
}

// doubt tells why the provider has to read an object before its state is used, if it has to.
func (c *call) doubt(prior priorState) doubt {
	if prior.isRead {
		return ""
	}
	r := c.record()
	return trustFacts{
		writer:           prior.Writer,
		isForeign:        !convert.IsOwn(prior.outputs),
		stepFailed:       r.failed != nil,
		lostDependency:   r.lostDependency,
		remadeDependency: r.remadeDependency,
		alwaysRead:       c.member.Refresh,
		refreshed:        r.wasRead,
	}.doubt(c.trusted().Writer)
}

// tellOfRead explains changes that a read has caused. A reason that holds for many resources is given once.
func (c *call) tellOfRead(reason doubt) {
	if reason == foreignState || reason == otherWriter {
		c.provider.logOnce(Info, "", "some changes come from reading the objects first, because "+string(reason))
	} else {
		c.inform("some changes come from reading the object first, because " + string(reason))
	}
}

// read returns the state as the provider finds it now.
func (c *call) read(ctx context.Context, prior priorState, timeout time.Duration) (priorState, error) {
	found, err := c.terraform.ReadWithin(ctx, prior.Instance, timeout)
	if err == nil && found.Value == nil && len(prior.Unconfirmed) > 0 {
		// The provider may look the object up by a name that a failed update did not get to change.
		other := prior.Instance
		other.Value, prior.Unconfirmed = swap(prior.Value, prior.Unconfirmed)
		found, err = c.terraform.ReadWithin(ctx, other, timeout)
	}
	if err != nil {
		return prior, err
	}
	c.learnState(found.Value)
	prior.Instance = c.relocateAssets(found)
	prior.isRead = true
	prior.Unconfirmed = c.stillUnconfirmed(ctx, prior)
	return prior, nil
}

// isGone reports whether the provider finds no such object now. It is false if the read fails.
func (c *call) isGone(ctx context.Context, object lifecycle.Instance) (bool, error) {
	found, err := c.terraform.Quiet().Read(ctx, object)
	return err == nil && found.Value == nil, err
}

// stillUnconfirmed returns the unconfirmed attributes that a read cannot settle, such as a password that the API
// never returns. To find them it reads again, from a state with each attribute's other possible value.
// If the two reads disagree on an attribute, the provider has only echoed what it was given.
func (c *call) stillUnconfirmed(ctx context.Context, read priorState) tf.Object {
	if len(read.Unconfirmed) == 0 || read.isGone() {
		return nil
	}
	probe := read.Instance
	probe.Value, _ = swap(read.Value, read.Unconfirmed)
	echo, err := c.terraform.Quiet().Read(ctx, probe)
	if err != nil {
		return read.Unconfirmed
	}
	unconfirmed := maps.Clone(read.Unconfirmed)
	maps.DeleteFunc(unconfirmed, func(name string, _ tf.Value) bool {
		return echo.Value == nil || tf.Equal(tf.Get(echo.Value, name), tf.Get(read.Value, name))
	})
	return unconfirmed
}

// swap puts other values into a state, and returns the values that they replace.
func swap(state tf.Value, others tf.Object) (swapped tf.Value, replaced tf.Object) {
	object := maps.Clone(state.(tf.Object))
	replaced = tf.Object{}
	for name, other := range others {
		replaced[name] = object[name]
		tf.Put(object, name, other)
	}
	return object, replaced
}

// failedUpdate is what is known of an update that ended in an error.
type failedUpdate struct {
	prior, planned, returned tf.Value

	answered bool // the provider replied, with or without a state
	legacy   bool // the provider is built on SDKv2
}

// unconfirmed returns the attributes that the update may or may not have changed. The stack records one of the two
// possible values, and the result holds the other. Say the update was to change size from 1 to 2:
//
//   - SDKv2 returns the planned values with its error, whatever it got done. The stack records 2, and the result 1.
//   - A provider that was killed returns nothing. The stack keeps 1, and the result has 2.
//   - Any other answer is believed, so nothing is unconfirmed.
func (u failedUpdate) unconfirmed(t *tf.Type) tf.Object {
	if u.answered && (!u.legacy || u.returned == nil) {
		return nil
	}
	unconfirmed := tf.Object{}
	for _, a := range t.Attrs {
		prior, planned := tf.Get(u.prior, a.Name), tf.Get(u.planned, a.Name)
		switch {
		case !a.IsInput() || !tf.IsKnown(planned) || tf.Equal(prior, planned):
		case !u.answered:
			unconfirmed[a.Name] = planned
		case tf.Equal(tf.Get(u.returned, a.Name), planned):
			unconfirmed[a.Name] = prior
		}
	}
	return unconfirmed
}

// leftAlone returns the unconfirmed attributes that a plan would not apply.
func leftAlone(unconfirmed tf.Object, plan *lifecycle.Plan) tf.Object {
	untouched := maps.Clone(unconfirmed)
	maps.DeleteFunc(untouched, func(name string, _ tf.Value) bool {
		return !tf.Equal(tf.Get(plan.Prior.Value, name), tf.Get(plan.Planned.Value, name))
	})
	return untouched
}
