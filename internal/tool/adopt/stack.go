package adopt

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const providerPrefix = "pulumi:providers:"

// missingFrom returns the resources that a stack does not hold yet. It fails if the stack has another object under a
// resource's name. It compares the outputs as well as the id, since every random_password has the id "none".
func (a *Adoption) missingFrom(d *deployment) (missing []*resource, _ error) {
	for _, r := range a.resources {
		entry := d.byURN[a.project.urn(r.member.Token, r.name)]
		if entry == nil {
			missing = append(missing, r)
			continue
		}
		if r.held != "" {
			continue
		}
		if entry["id"] != r.ID {
			return nil, fmt.Errorf("%s would be named %s, but the stack has another %s of that name: "+
				"rename one of them (`tofu state mv`, `pulumi state rename`)", r.address, r.name, r.member.Token)
		}
		inStack := convert.Visible(prop.As[prop.Map](decodeExported(entry["outputs"])))
		if !prop.Equal(inStack, prop.Plain(convert.Visible(r.Outputs))) {
			return nil, fmt.Errorf("%s would be named %s, but the stack has a %s of that name with other values: "+
				"if it is another object, rename one of them; "+
				"if it was adopted and has changed since, leave it out (`tofu state rm` on a copy of the state)",
				r.address, r.name, r.member.Token)
		}
	}
	return missing, nil
}

// checkProviders fails if the stack has an explicit provider of the same name that is set up otherwise.
// The resources would go to that one, and be looked for in the wrong region, say.
func (a *Adoption) checkProviders() error {
	for _, p := range a.providers {
		entry := a.stack.byURN[a.project.urn(providerPrefix+p.pkg.name, p.alias)]
		if p.alias == "" || entry == nil {
			continue
		}
		inStack := decodeExported(entry["inputs"])
		for _, key := range slices.Sorted(maps.Keys(p.config)) {
			// Each SDK has its own way to send a provider any value that is not a string.
			text, isText := prop.Plain(p.config[key]).(string)
			if isText && prop.Get(inStack, key) != text {
				return fmt.Errorf("the stack has a provider %s already, with another %s: "+
					"rename it (`pulumi state rename`, and in its program), or adopt into another stack", p.alias, key)
			}
		}
	}
	return nil
}

// addition is what an adoption adds to the stack's state.
type addition struct {
	*Adoption
	time    time.Time
	entries []apitype.ResourceV3 // each after those that it depends on
	outputs prop.Map             // of the stack

	resourcesByVariable map[string]*resource
	providersByVariable map[string]*provider
	ids                 map[pulumiresource.URN]string // of the entries
}

// newAddition makes the entries that the engine would have stored, had it run the program and found these objects.
func (a *Adoption) newAddition() *addition {
	ad := &addition{
		Adoption:            a,
		time:                time.Now().UTC().Round(0),
		outputs:             prop.Map{},
		resourcesByVariable: map[string]*resource{},
		providersByVariable: map[string]*provider{},
		ids:                 map[pulumiresource.URN]string{},
	}
	for _, r := range a.resources {
		ad.resourcesByVariable[r.identifier] = r
	}
	for _, p := range a.providers {
		ad.providersByVariable[p.identifier] = p
	}
	if root := a.project.rootURN(); !ad.holds(root) {
		ad.add(apitype.ResourceV3{URN: root, Type: pulumiresource.RootStackType})
	}
	for _, r := range a.missing {
		ad.addResource(r)
	}
	for _, p := range a.providers {
		if p.identifier != "" { // The program declares it, even if no resource uses it.
			ad.addProvider(p)
		}
	}
	if a.code.runs {
		ad.addOutputs()
	}
	return ad
}

func (ad *addition) holds(urn pulumiresource.URN) bool {
	_, isAdded := ad.ids[urn]
	return isAdded || ad.stack.byURN[urn] != nil
}

func (ad *addition) add(entry apitype.ResourceV3) {
	entry.Created = &ad.time
	entry.Modified = &ad.time
	ad.entries = append(ad.entries, entry)
	ad.ids[entry.URN] = string(entry.ID)
}

// addResource adds a resource after those that it depends on, unless the stack holds it.
func (ad *addition) addResource(r *resource) pulumiresource.URN {
	urn := ad.project.urn(r.member.Token, r.name)
	if ad.holds(urn) {
		return urn
	}
	providerURN := ad.addProvider(r.provider)
	providerID, isAdded := ad.ids[providerURN]
	if !isAdded {
		providerID = prop.As[string](ad.stack.byURN[providerURN]["id"])
	}
	entry := apitype.ResourceV3{
		URN:                 urn,
		Type:                tokens.Type(r.member.Token),
		ID:                  pulumiresource.ID(r.ID),
		Custom:              true,
		Inputs:              encodeForImport(bridge.WithoutWriteOnly(r.member, r.Inputs)),
		Outputs:             encodeForImport(r.Outputs),
		Provider:            string(providerURN) + "::" + providerID,
		RefreshBeforeUpdate: r.RefreshBeforeUpdate,
	}
	ad.applyDeclaration(&entry, ad.declarations[r.identifier])
	// Until the user has merged the new code into the program, `pulumi up` would delete the resource.
	entry.Protect = entry.Protect || !ad.code.runs
	ad.add(entry)
	return urn
}

// applyDeclaration gives an entry the options and the dependencies that the program gives it.
func (ad *addition) applyDeclaration(entry *apitype.ResourceV3, declaration program.Resource) {
	entry.Parent = ad.project.rootURN()
	entry.Protect = declaration.Protect
	entry.RetainOnDelete = declaration.RetainOnDelete
	entry.IgnoreChanges = declaration.IgnoredPaths()
	entry.PropertyDependencies = map[pulumiresource.PropertyKey][]pulumiresource.URN{}
	all := slices.Clone(declaration.DependsOn)
	for _, input := range declaration.Inputs {
		var variables []string
		for reference := range program.References(input.Value) {
			variables = append(variables, reference.Variable)
		}
		entry.PropertyDependencies[pulumiresource.PropertyKey(input.Key)] = ad.addDependencies(variables)
		all = append(all, variables...)
	}
	entry.Dependencies = ad.addDependencies(all)
}

// addDependencies adds the resources and providers among these variables, and returns their URNs.
func (ad *addition) addDependencies(variables []string) (urns []pulumiresource.URN) {
	slices.Sort(variables)
	for _, variable := range slices.Compact(variables) {
		if r := ad.resourcesByVariable[variable]; r != nil {
			urns = append(urns, ad.addResource(r))
		} else if p := ad.providersByVariable[variable]; p != nil {
			urns = append(urns, ad.addProvider(p))
		}
	}
	return urns
}

var versionInName = strings.NewReplacer(".", "_", "-", "_", "+", "_")

// addProvider adds a provider as the engine would register it, unless the stack holds it.
func (ad *addition) addProvider(p *provider) pulumiresource.URN {
	token := providerPrefix + p.pkg.name
	version := p.pkg.Package.Version
	declaration, isExplicit := ad.declarations[p.identifier]
	name, downloadURL := "default_"+versionInName.Replace(version), ad.downloadURL(p.pkg)
	if downloadURL != "" {
		name += "_" + tokens.IntoQName(downloadURL).String()
	}
	urn := ad.project.urn(token, name)
	if isExplicit {
		urn = ad.project.urn(token, declaration.Name)
	}
	// Only the Go SDK sends the package's version for an explicit provider. Otherwise the engine records the plugin's.
	if isExplicit && ad.project.language.name != program.Go {
		version = ad.Plugin.Version
	}
	if ad.holds(urn) {
		return urn
	}
	entry := apitype.ResourceV3{
		URN:     urn,
		Type:    tokens.Type(token),
		ID:      pulumiresource.ID(uuid.NewString()),
		Custom:  true,
		Outputs: encodeForImport(p.config),
	}
	entry.Outputs["version"] = version
	entry.Inputs = maps.Clone(entry.Outputs)
	internal := prop.Map{
		"name":             ad.Plugin.Name,
		"version":          ad.Plugin.Version,
		"parameterization": base64.StdEncoding.EncodeToString(p.pkg.parameter),
	}
	if downloadURL != "" {
		internal["pluginDownloadURL"] = downloadURL
	}
	entry.Inputs["__internal"] = internal
	if isExplicit {
		ad.applyDeclaration(&entry, declaration)
	}
	ad.add(entry)
	return urn
}

// addOutputs adds the program's outputs that the stack does not have.
func (ad *addition) addOutputs() {
	present := prop.As[prop.Map](ad.stack.byURN[ad.project.rootURN()]["outputs"])
	for _, output := range ad.program.Outputs {
		value := ad.run.Evaluate(output.Value)
		if output.Secret {
			value = prop.MakeSecret(value)
		}
		if present[output.Name] == nil {
			prop.Put(ad.outputs, output.Name, value)
		}
	}
}

// allEntries returns the resources that the stack has afterwards.
func (ad *addition) allEntries() []any {
	root := ad.project.rootURN()
	outputs := encodeForImport(ad.outputs)
	var all []any
	for _, entry := range ad.stack.entries {
		if urnOf(entry) == root {
			maps.Copy(outputs, prop.As[prop.Map](prop.Get(entry, "outputs")))
			entry = withOutputs(entry, outputs)
		}
		all = append(all, entry)
	}
	for _, entry := range ad.entries {
		if entry.URN == root {
			entry.Outputs = outputs
		}
		all = append(all, entry)
	}
	return all
}

// withOutputs returns a copy of an exported resource that has other outputs.
func withOutputs(entry any, outputs prop.Map) prop.Map {
	changed := maps.Clone(prop.As[prop.Map](entry))
	changed["outputs"] = outputs
	return changed
}
