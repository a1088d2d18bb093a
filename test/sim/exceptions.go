package sim

// exception excuses the breaches that one limit of Pulumi's engine causes, and that no plugin could prevent.
type exception struct {
	name string
	// limit is how the list of the engine's limits in docs/behaviour.md states it.
	limit   string
	excuses func(*round, Violation) bool
}

var exceptions = []exception{}

// exceptionFor returns the name of the exception that excuses a breach, or nothing.
func (r *round) exceptionFor(v Violation) string {
	for _, e := range exceptions {
		if e.excuses(r, v) {
			return e.name
		}
	}
	return ""
}
