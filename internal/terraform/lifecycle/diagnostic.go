package lifecycle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Diagnostic is an error or a warning from the provider, or a rule of core's that the provider broke.
// Most errors of this package are one Diagnostic, or several joined; a call that got no answer gives a plain error.
type Diagnostic struct {
	Text string
	Path tf.Path // the attribute that it is about, if any
}

func (d Diagnostic) Error() string { return d.Text }

// Split takes joined errors apart.
func Split(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok:
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, Split(part)...)
	}
	return all
}

// fault blames the provider for breaking the protocol. The text must not quote a value, which may be secret.
func fault(path tf.Path, format string, args ...any) error {
	text := fmt.Sprintf("the provider "+format+"; report this to its maintainers", args...)
	return Diagnostic{Text: text, Path: slices.Clone(path)}
}

// report passes the warnings on, and returns the errors.
func (c *Client) report(diagnostics []*wire.Diagnostic) error {
	var errs []error
	for _, d := range diagnostics {
		diagnostic := Diagnostic{Text: d.Text(), Path: decodePath(d.GetPath())}
		switch {
		case !d.IsWarning():
			errs = append(errs, diagnostic)
		case c.Warn != nil:
			c.Warn(diagnostic)
		}
	}
	return errors.Join(errs...)
}

func decodePath(p *wire.Path) tf.Path {
	var path tf.Path
	for _, step := range p.GetSteps() {
		switch selector := step.GetSelector().(type) {
		case *wire.Step_Attribute:
			path = append(path, selector.Attribute)
		case *wire.Step_Key:
			path = append(path, selector.Key)
		case *wire.Step_Index:
			path = append(path, int(selector.Index))
		}
	}
	return path
}
