package bridge

import (
	"errors"
	"slices"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// errUnknownInputs refuses a real create or update while an input is still unknown.
var errUnknownInputs = errors.New(
	"an input is not known, which only a preview allows: run `pulumi up` with the program",
)

// Failure is an input that was refused.
type Failure struct {
	Property string // empty if the reason names the property itself, or there is none
	Reason   string
}

// PartialError is a failed create or update that has left an object which the stack must record.
type PartialError struct {
	Object Object
	Err    error
}

func (e *PartialError) Error() string { return e.Err.Error() }

// located puts a property's path before a message about it: "rules[2].port: must be a number".
func located(path prop.Path, text string) string {
	if len(path) == 0 {
		return text
	}
	return path.String() + ": " + text
}

// asFailure returns an error with the property that it is about, if it is about the user's input.
func (c *call) asFailure(err error) (convert.Failure, bool) {
	if d, ok := errors.AsType[lifecycle.Diagnostic](err); ok {
		return convert.Failure{Path: c.pulumiPath(d), Reason: d.Text}, true
	}
	return errors.AsType[convert.Failure](err)
}

func (c *call) pulumiPath(d lifecycle.Diagnostic) prop.Path {
	switch {
	case c.terraform.Class == upstream.List:
		return c.member.Query.PulumiPath(d.Path)
	case c.terraform.Class == upstream.Function && len(d.Path) > 0:
		if i, isArgument := d.Path[0].(int); isArgument {
			path := prop.Path{c.member.Arguments[i].Name}
			for _, step := range d.Path[1:] {
				path = append(path, step)
			}
			return path
		}
	}
	return c.member.Object.PulumiPath(d.Path)
}

// explain gives each part of an error the property's path as the program writes it.
func (c *call) explain(err error) error {
	var errs []error
	for _, part := range lifecycle.Split(err) {
		if f, ok := c.asFailure(part); ok {
			part = errors.New(located(f.Path, f.Reason))
		}
		errs = append(errs, part)
	}
	return errors.Join(errs...)
}

// failures sorts an error into the problems with the user's inputs and the rest.
func (c *call) failures(err error) (failures []Failure, rest error) {
	seen := map[string]bool{}
	for _, part := range lifecycle.Split(err) {
		f, isFailure := c.asFailure(part)
		if !isFailure {
			rest = errors.Join(rest, part)
			continue
		}
		if seen[f.Error()] { // Each half of a muxed provider may say the same.
			continue
		}
		seen[f.Error()] = true
		if !f.Missing && wouldPrintSensitive(c.member.Object, f.Path) {
			failures = append(failures, Failure{Reason: located(f.Path, f.Reason)})
		} else {
			failures = append(failures, Failure{Property: f.Path.String(), Reason: f.Reason})
		}
	}
	return failures, rest
}

// wouldPrintSensitive reports whether naming a property in a failure could show a sensitive value. The engine prints
// the program's own value of a top-level property that is named, and hides it only if the program made it secret.
// A property that the schema lacks may be a misspelt password.
func wouldPrintSensitive(o *mapping.Object, path prop.Path) bool {
	if len(path) != 1 {
		return false
	}
	f := o.ByName(path[0].(string))
	return f == nil || hasSensitive(f, map[*mapping.Object]bool{})
}

// hasSensitive looks into each nested object once, since the deepest schemas repeat a few of them thousands of times.
func hasSensitive(f *mapping.Field, seen map[*mapping.Object]bool) bool {
	inner := f.Object()
	if f.Secret || inner == nil || seen[inner] {
		return f.Secret
	}
	seen[inner] = true
	return slices.ContainsFunc(inner.Fields, func(f *mapping.Field) bool { return hasSensitive(f, seen) })
}
