package adopt

import (
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// flagDisagreements names the arguments for which the state does not have what the files say. The program follows the
// state, so a change that Terraform had yet to apply would otherwise be lost unseen. No line shows a value or a key,
// since those may be secret.
func flagDisagreements(r *resource) {
	for _, name := range r.arguments().Names() {
		f := r.member.Object.ByAttr(name)
		if f == nil || f.Attr.WriteOnly {
			continue
		}
		// The program has the files' form of some strings that the provider has rewritten.
		if text, isWritten := r.stored.Written[name]; isWritten && prop.As[string](r.Inputs[f.Name]) == text {
			continue
		}
		switch r.inFiles.Compare(name, tf.GetJSON(r.stored.State, name)) {
		case configuration.Lacks:
			r.Flaws = append(r.Flaws, f.Name+" is set in the .tf files, but the state lacks all or part of it, "+
				"and so does the program; add it if you want it")
		case configuration.Differs:
			r.Flaws = append(r.Flaws, f.Name+" has another value in the .tf files than in the state, "+
				"and the program has the state's")
		case configuration.Agrees:
		}
	}
}
