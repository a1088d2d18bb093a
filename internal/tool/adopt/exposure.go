package adopt

import (
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// A variable that the files do not call sensitive may still be a password, if only secret inputs use it.
// The stack's config then has it as a secret. One that a plain input shows anyway, such as a port, stays plain.

// findVariablesInSecrets notes the variables that a secret input, provider setting or output is made of, and the parts
// of variables that the plain ones show.
func (a *Adoption) findVariablesInSecrets(outputs map[string]statefile.Output) {
	noteInputs := func(o *mapping.Object, inputs prop.Map, written *configuration.Value) {
		for _, f := range o.Fields {
			if isSecret := f.Secret || prop.HasSecret(inputs[f.Name]); isSecret || inputs[f.Name] != nil {
				a.keys.noteUse(written.Get(f.Attr.Name), isSecret)
			}
		}
	}
	for _, p := range a.providers {
		noteInputs(p.object, p.config, p.written)
	}
	for _, r := range a.resources {
		noteInputs(r.member.Object, r.Inputs, r.arguments())
	}
	for name, output := range outputs {
		if a.files != nil {
			written := a.files.Output(name)
			a.keys.noteUse(written, a.isSecretOutput(output, written))
		}
	}
}

// isSecretOutput does not rest on the output's own flag. Terraform forgets that a value is sensitive once a data source
// has encoded it, and the stack's config, which is committed, would then hold it in the clear.
func (a *Adoption) isSecretOutput(output statefile.Output, written *configuration.Value) bool {
	return output.Sensitive || written.Origin().Sensitive || a.guard.finds(output.Value)
}

func (k configKeys) noteUse(written *configuration.Value, isSecret bool) {
	if isSecret {
		for _, name := range written.Origin().Variables {
			k.inSecret[name] = true
		}
		return
	}
	for _, input := range written.Inputs() {
		k.inPlain[variableID(input.Variable, input.Path)] = true
	}
}

// isInTheClear reports whether plain inputs show all of a part of a variable.
func (k configKeys) isInTheClear(v *configuration.Variable, path tf.Path) bool {
	switch value := path.GetJSON(v.Value).(type) {
	case tf.JSONObject:
		for key := range value {
			if !k.isInTheClear(v, path.With(key)) {
				return false
			}
		}
		return true
	case []tf.JSON:
		for i := range value {
			if !k.isInTheClear(v, path.With(i)) {
				return false
			}
		}
		return true
	}
	id := variableID(v, path)
	return k.inPlain[id] || k.ofVariable[id] != ""
}

// wouldExpose reports whether a reference from here would put a part of a secret into the stack's config in the clear.
// That is so for a variable that is not sensitive, unless a plain input shows it anyway.
func (a *Adoption) wouldExpose(from target, at location) bool {
	if !at.secret || from.secret || from.resource != nil {
		return false
	}
	return !a.keys.isInTheClear(from.source.Variable, from.source.Path)
}

// publicParts tells what the program may show of a secret string that the files explain exactly: the text of its
// templates, or only the keys and the punctuation of its JSON. Each must still be proven to be that; see doubt.go.
func (a *Adoption) publicParts(segments []segment, at location) (text, shape bool) {
	var varies, hasOtherSecret bool
	for _, s := range segments {
		if s.source == nil {
			continue
		}
		// The text around an element of a sensitive map may be the map's keys.
		if s.source.Kind == configuration.Input && s.source.Sensitive && !a.files.SpellsPath(s.source) {
			return false, false
		}
		varies = varies || s.source.Varies()
		hasOtherSecret = hasOtherSecret || s.source.Sensitive
	}
	// The text around a secret from elsewhere, such as postgres://app:${password}@db, is in the .tf files for all to
	// read. Any other text in a secret may be the secret itself.
	if holdsSecretReference(segments) {
		return true, true
	}
	return false, varies && !hasOtherSecret && at.secretBySchema
}
