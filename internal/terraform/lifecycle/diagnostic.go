package lifecycle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream/wire"
)

// Diagnostic is something that the provider said, or that core holds against it.
// Errors of this package are one, or several joined, unless the provider gave no answer.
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

// fault blames the provider for breaking the protocol. It never quotes a value.
func fault(path tf.Path, format string, args ...any) error {
	text := fmt.Sprintf("the provider "+format+"; report this to its maintainers", args...)
	return Diagnostic{Text: text, Path: slices.Clone(path)}
}

func (m *Member) report(diagnostics []*wire.Diagnostic) error {
	var errs []error
	for _, d := range diagnostics {
		switch diagnostic := (Diagnostic{Text: d.Text(), Path: decodePath(d.GetPath())}); {
		case !d.IsWarning():
			errs = append(errs, diagnostic)
		case m.Warn != nil:
			m.Warn(diagnostic)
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
