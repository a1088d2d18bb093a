package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// resource is an instance on its way into the stack and the program.
type resource struct {
	*instance
	bridge.Adopted
	member           *mapping.Member
	provider         *provider
	name, identifier string
	position         int                // in Adoption.resources
	held             pulumiresource.URN // set if it was taken from the stack, by an import

	module  string                  // the address of its module's instance; empty in the root module
	inState statefile.Instance      // zero if it does not come from a state
	inFiles *configuration.Resource // nil if the .tf files are not known, or have no block for it

	references []*resource // those whose outputs the program passes it
	dependsOn  []*resource // the others that it must wait for
}

// draft is what an adoption keeps while it decides what the program says.
type draft struct {
	files *configuration.Configuration // nil if the .tf files are not known

	byInstance map[string]*resource // by address
	graph      graph
	identities identities
	keys       configKeys
	guard      guard
	flagged    map[string]bool            // the inputs that hold a fixed id, by their owner and name
	decided    map[string]map[string]bool // the inputs in which a variable has decided something, by its name
}

func newDraft() draft {
	return draft{
		byInstance: map[string]*resource{},
		graph:      newGraph(),
		identities: newIdentities(),
		keys:       newConfigKeys(),
		decided:    map[string]map[string]bool{},
		flagged:    map[string]bool{},
	}
}

// declareState decides what the program says about a state. It fills the fields of a that [Origin] lists.
func (a *Adoption) declareState(ctx context.Context, s *State) error {
	if err := a.readConfiguration(s); err != nil {
		return err
	}
	a.guard = newGuard(s.file, a.files)
	for _, r := range inOrder(a.resourcesOf(s)) {
		if err := a.take(ctx, r); err != nil {
			return err
		}
	}
	a.findVariablesInSecrets(s.file.Outputs)
	a.declareResources()
	a.declareOutputs(s.file.Outputs)
	a.reportVariables()
	return nil
}

func (a *Adoption) readConfiguration(s *State) (err error) {
	if s.configDir == "" {
		const noFiles = "the state: no .tf files are beside it, so references are guessed from ids, " +
			"and variables and most lifecycle rules are not known; --tf-dir names their folder"
		// As a finding it comes before the resources' own lines, most of which follow from it.
		a.findings = append(a.findings, findingsIn(needsALook, []string{noFiles})...)
		return nil
	}
	options := configuration.Options{
		Dir:       s.configDir,
		VarFiles:  s.varFiles,
		Environ:   os.Environ(),
		Workspace: s.workspace,
	}
	a.files, err = configuration.Read(options, s.file)
	if err != nil {
		return err
	}
	a.warnings = append(a.warnings, a.files.Notes...)
	a.reserveVariables()
	return nil
}

// resourcesOf puts each instance together with what the state and the files say of it.
func (a *Adoption) resourcesOf(s *State) (resources []*resource) {
	byAddress := map[string]*resource{}
	neighbours := bridge.Neighbours{}
	for _, in := range s.instances {
		r := &resource{instance: in}
		byAddress[in.address], resources = r, append(resources, r)
		attributes, _ := in.stored.State.(tf.JSONObject)
		neighbours.Add(in.stored.Type, attributes)
		in.stored.Neighbours = neighbours
	}
	for _, block := range s.file.Resources {
		for _, in := range block.Instances {
			r := byAddress[in.Address]
			if r == nil || in.Deposed != "" {
				continue
			}
			r.module, r.inState = block.Module, in
			if a.files != nil {
				r.inFiles = a.files.Resource(in.Address)
			}
		}
	}
	return resources
}

// arguments returns what the files set for a resource, or nil if that is not known.
func (r *resource) arguments() *configuration.Value {
	if r.inFiles == nil {
		return nil
	}
	return r.inFiles.Arguments
}

// take has the provider turn an instance into a resource. Those that it depends on must have been taken already.
func (a *Adoption) take(ctx context.Context, r *resource) (err error) {
	r.provider, err = a.provider(ctx, r.instance.provider, r.inState.Provider)
	if err != nil {
		return err
	}
	r.member, err = r.provider.pkg.Package.Resource(r.stored.Type)
	if err != nil {
		return fmt.Errorf("%s: %w", r.address, err)
	}
	if r.inFiles != nil {
		r.stored.Configured = configured(r.member.Object, r.arguments())
		r.stored.Emptied = emptied(r.arguments())
		r.stored.Written = writtenStrings(r.arguments())
		r.stored.Preferred = garbled(r)
		r.stored.Sensitive = append(r.stored.Sensitive, sensitivePaths(r.arguments(), nil, r.stored.Sensitive)...)
	} else {
		r.stored.Wanted = func(v tf.Value) bool { return a.identities.holdsReference(r, v) }
	}
	r.stored.Sensitive = append(r.stored.Sensitive, a.guard.unmarkedPaths(r.stored.State, nil, r.stored.Sensitive)...)
	// A password that another resource made must stay secret here, and older states do not mark it as sensitive.
	for _, other := range a.sourcesOf(r) {
		r.stored.Secrets = append(r.stored.Secrets, madeSecrets(other)...)
	}
	r.Adopted, err = r.provider.Adopt(ctx, r.member.Token, r.stored)
	if err != nil {
		return fmt.Errorf("%s: %w", r.address, err)
	}
	if err := checkProviderDefaults(r); err != nil {
		return err
	}
	if a.files != nil && r.inFiles == nil {
		r.Flaws = append(r.Flaws, "the .tf files have no block for it, so its references are guessed from ids")
	}
	for _, f := range r.member.Object.Fields {
		if f.Attr.WriteOnly && r.Inputs[f.Name] != nil {
			r.Flaws = append(r.Flaws, f.Name+" is write-only, so it has the value that the files give now; "+
				"check that before you raise its version or replace the resource")
		}
	}
	flagDisagreements(r)
	a.add(r)
	return nil
}

// add takes in a resource whose inputs and outputs are known. It is declared once all have been added.
func (a *Adoption) add(r *resource) {
	r.position = len(a.resources)
	a.giveNames(r)
	a.resources = append(a.resources, r)
	a.byInstance[r.address] = r
	a.graph.add(r)
	a.identities.add(r)
}

// sourcesOf returns the resources, of those taken so far, from which a resource may have got a secret.
func (a *Adoption) sourcesOf(r *resource) (sources []*resource) {
	if r.inFiles == nil {
		for _, block := range r.instance.dependsOn {
			if near := a.graph.instances(block, r); len(near) > 0 && len(madeSecrets(near[0])) > 0 {
				sources = append(sources, near...)
			}
		}
	}
	for _, address := range r.arguments().Origin().Resources {
		if other := a.byInstance[address]; other != nil {
			sources = append(sources, other)
		}
	}
	return sources
}

// madeSecrets returns the secret outputs that a resource's provider has computed.
func madeSecrets(r *resource) (secrets []any) {
	for _, f := range r.member.Object.Fields {
		if f.Secret && !f.IsInput() && r.Outputs[f.Name] != nil {
			secrets = append(secrets, r.Outputs[f.Name])
		}
	}
	return secrets
}

// sensitivePaths returns the arguments, and the entries of maps, that the files make of something sensitive.
// The state lacks the mark if a variable has been declared sensitive since the last apply, or if a data source has
// passed the value on. A list counts as a whole, unless the state marks a part of it.
func sensitivePaths(written *configuration.Value, at tf.Path, marked []tf.Path) (paths []tf.Path) {
	for _, name := range written.Names() {
		v := written.Get(name)
		isList := v.Items() != nil && len(v.Names()) == 0
		if v.Origin().Sensitive && (v.Items() == nil || isList && !touchesAny(at.With(name), marked)) {
			paths = append(paths, at.With(name))
		}
		paths = append(paths, sensitivePaths(v, at.With(name), marked)...)
	}
	return paths
}

// configured returns the names that some blocks set, all elements of a repeated block together.
func configured(o *mapping.Object, blocks ...*configuration.Value) bridge.Configured {
	values := map[string][]*configuration.Value{}
	for _, block := range blocks {
		for _, name := range block.Names() {
			values[name] = append(values[name], block.Get(name))
		}
	}
	set := bridge.Configured{}
	for name, given := range values {
		f := o.ByAttr(name)
		// Older modules pass "" for no value. What the state has then is the server's, such as a default policy.
		if f != nil && f.Attr.Computed && !slices.ContainsFunc(given, mayHaveText) {
			continue
		}
		set[name] = nil
		if f == nil || f.Attr.IsLeaf() || f.Attr.Type.Kind == tf.KindMap {
			continue
		}
		var elements []*configuration.Value
		for _, v := range given {
			elements = append(elements, v.Items()...)
		}
		if !slices.ContainsFunc(slices.Concat(given, elements), (*configuration.Value).IsOpaque) {
			set[name] = configured(f.Object(), elements...)
		}
	}
	return set
}

func mayHaveText(v *configuration.Value) bool {
	plain, _ := v.Plain()
	return plain != ""
}

// writtenStrings returns the strings that a block sets, as far as the files alone tell them.
func writtenStrings(block *configuration.Value) map[string]string {
	written := map[string]string{}
	for _, name := range block.Names() {
		plain, _ := block.Get(name).Plain()
		if text, _ := plain.(string); text != "" {
			written[name] = text
		}
	}
	return written
}

// garbled returns the strings that the provider has rewritten in such a way that the program could not spell them:
// a source is not recognized in them any more, or they hold a secret, and all the text around it would be hidden.
func garbled(r *resource) (names []string) {
	for _, name := range r.arguments().Names() {
		written := r.arguments().Get(name)
		stored, _ := tf.GetJSON(r.stored.State, name).(string)
		parts, isExact := written.Explain(stored)
		all, found := written.Origin(), configuration.OriginOf(parts)
		isLost := len(found.Variables) < len(all.Variables) || len(found.Resources) < len(all.Resources)
		if !isExact && (isLost || all.Sensitive) {
			names = append(names, name)
		}
	}
	return names
}

// emptied returns the names that a block sets to an empty list.
func emptied(block *configuration.Value) []string {
	return slices.DeleteFunc(block.Names(), func(name string) bool {
		items := block.Get(name).Items()
		return items == nil || len(items) > 0
	})
}

// declareResources puts the providers and the resources that have been added into the program.
func (a *Adoption) declareResources() {
	for _, p := range a.providers {
		if p.alias != "" {
			a.declareProvider(p)
		}
	}
	for _, r := range a.resources {
		a.declareResource(r)
	}
}

func (a *Adoption) declareProvider(p *provider) {
	at := location{owner: "provider " + p.pkg.name + "." + p.alias, words: []string{p.identifier}, written: p.written}
	declaration := program.Resource{Variable: p.identifier, Token: "pulumi:providers:" + p.pkg.name, Name: p.alias}
	declaration.Inputs, p.config = a.inputs(p.object, p.config, at)
	a.program.Declarations = append(a.program.Declarations, declaration)
}

func (a *Adoption) declareResource(r *resource) {
	declaration := program.Resource{
		Variable: r.identifier,
		Token:    r.member.Token,
		Name:     r.name,
		Comment:  r.address,
		Module:   program.Module{Name: strings.Join(wordsOf(r.module), "-"), Comment: r.module},
		Provider: r.provider.identifier,
	}
	applyLifecycle(r, &declaration)
	at := location{owner: r.address, resource: r, words: []string{r.identifier}, written: r.arguments()}
	declaration.Inputs, r.Inputs = a.inputs(r.member.Object, r.Inputs, at)
	a.noteDecisions(r)
	// This comes after the inputs, since a reference among them makes a dependency implicit.
	r.dependsOn = a.graph.explicitDependencies(r, a.isIncidental(r))
	for _, other := range r.dependsOn {
		declaration.DependsOn = append(declaration.DependsOn, other.identifier)
	}
	a.program.Declarations = append(a.program.Declarations, declaration)
}

// declareOutputs gives the stack the root module's outputs. Only the files tell where their values come from.
func (a *Adoption) declareOutputs(outputs map[string]statefile.Output) {
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		var written *configuration.Value
		if a.files != nil {
			written = a.files.Output(name)
		}
		if written == nil {
			a.left = append(a.left, "output "+name+": no .tf file says where it comes from")
			continue
		}
		isSecret := a.isSecretOutput(outputs[name], written)
		at := location{
			owner:          "output " + name,
			words:          []string{"output", name},
			cursor:         mapping.Cursor{Type: tf.Any},
			written:        written,
			secret:         isSecret,
			secretBySchema: isSecret,
			isOutput:       true,
		}
		value := a.value(fromJSON(outputs[name].Value), at)
		a.program.Outputs = append(a.program.Outputs, program.Output{Name: name, Value: value, Secret: isSecret})
	}
}

// fromJSON returns a tree of a state file as a Pulumi value, with the same names.
func fromJSON(tree tf.JSON) any {
	return prop.Transform(tree, func(v any) any {
		if number, isNumber := v.(json.Number); isNumber {
			v, _ = number.Float64()
		}
		return v
	})
}
