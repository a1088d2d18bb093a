package sim

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

const fixedNamePrefix = "fixed-"

// literals returns what the cloud should hold for the resource, but for references and what the provider adds.
func (r Resource) literals() values {
	t := tempers[r.Type]
	v := values{"label": r.Label}
	// Keys are made of the label, so that no two resources ever compete for one.
	if t.key == "vlan" {
		v[t.key] = float64(int(r.Label[0])*100 + r.Key)
	} else if t.key != "" {
		v[t.key] = fmt.Sprintf("%s-%s-%d", t.key, r.Label, r.Key)
	}
	if t.name != "" && (r.Named || r.Import) {
		v["name"] = fmt.Sprintf("%s%s-%d", fixedNamePrefix, r.Label, r.Key)
	}
	for name, value := range map[string]string{"mode": r.Mode, "token": r.tokenText(), "content": r.Asset} {
		if value != "" {
			v[name] = value
		}
	}
	if r.Size != 0 {
		v["size"] = float64(r.Size)
	}
	if r.Password != 0 {
		v["password"] = fmt.Sprintf("password-%s-%d", r.Label, r.Password)
		v["password_version"] = float64(r.Password)
	}
	if len(r.Tags) > 0 {
		tags := values{}
		for key, value := range r.Tags {
			tags[key] = value
		}
		v["tags"] = tags
	}
	return v
}

// inputs spells the literals as a program does.
func (r Resource) inputs() (prop.Map, error) {
	inputs := prop.Map{}
	for name, value := range r.literals() {
		switch {
		case name == "password_version":
			inputs["passwordVersion"] = value
		case name == "content":
			file, err := asset.FromText(r.Asset)
			if err != nil {
				return nil, err
			}
			inputs["source"] = prop.Asset(file.Serialize())
		case name == "password", name == "token" && r.hasSecretToken(), name == "name" && r.SecretName:
			inputs[name] = prop.MakeSecret(value)
		default:
			inputs[name] = value
		}
	}
	return inputs, nil
}

func programName(label string, renames int) string { return fmt.Sprint(label, "-", renames) }

// labelOf returns the label in a resource's name or URN.
func labelOf(name string) string {
	label, _, _ := strings.Cut(name[strings.LastIndex(name, ":")+1:], "-")
	return label
}

// globs match the URNs of the resources, whatever their names have been.
func globs(labels []string) (all []string) {
	for _, label := range labels {
		all = append(all, "**::"+label+"-*")
	}
	return all
}

// program is the Pulumi program of one run.
type program struct {
	run              Run
	explicitProvider bool
	// imports has the id of each object that the program adopts.
	imports map[string]string

	// given has the inputs of each resource that the program got as far as declaring.
	given map[string]prop.Map
}

func (r Run) providerConfig() map[string]string {
	config := map[string]string{"credential": fmt.Sprint("credential-", r.Credential)}
	if r.Team != "" {
		config["team"] = r.Team
	}
	return config
}

// declare declares one resource after another, so that a history replays in the same order.
func (p *program) declare(c *enginetest.Context) error {
	provider, err := p.declareProvider(c)
	if err != nil {
		return err
	}
	declared := map[string]enginetest.Object{}
	for _, r := range p.run.Resources {
		declaration, err := p.declaration(r, declared)
		if err != nil {
			return err
		}
		declaration.Provider = provider
		p.given[r.Label] = declaration.Inputs
		declared[r.Label], err = c.Register(declaration)
		if err != nil {
			return err
		}
	}
	return nil
}

// declareProvider returns the reference to an explicit provider, or nothing for the default one.
func (p *program) declareProvider(c *enginetest.Context) (string, error) {
	if !p.explicitProvider {
		return "", nil
	}
	config := prop.Map{}
	for key, value := range p.run.providerConfig() {
		config[key] = value
	}
	config["credential"] = prop.MakeSecret(config["credential"])
	provider, err := c.Provider("provider", config)
	return provider.Reference(), err
}

func (p *program) declaration(r Resource, declared map[string]enginetest.Object) (enginetest.Resource, error) {
	inputs, err := r.inputs()
	d := enginetest.Resource{
		Type: token(r.Type), Name: programName(r.Label, r.Renames), Inputs: inputs,
		PropertyDependencies: map[string][]string{},
		IgnoreChanges:        r.IgnoreChanges,
		ReplaceOnChanges:     r.ReplaceOnChanges,
		RetainOnDelete:       r.RetainOnDelete,
		Import:               p.imports[r.Label],
		ReplacementTrigger:   float64(r.Trigger),
	}
	if err != nil {
		return d, err
	}
	for name, ref := range r.references() {
		d.PropertyDependencies[name] = []string{declared[ref.label].URN}
		if value := output(declared[ref.label], ref.output); value != nil {
			inputs[name] = value
		}
	}
	for renames := range r.Renames {
		d.Aliases = append(d.Aliases, enginetest.URN(d.Type, programName(r.Label, renames)))
	}
	if r.DeleteBeforeReplace {
		d.DeleteBeforeReplace = new(true)
	}
	if r.ReplaceWith != "" {
		d.ReplaceWith = []string{declared[r.ReplaceWith].URN}
	}
	if r.Retries > 0 {
		d.OnError = func(_ string, errors []string) bool { return len(errors) <= r.Retries }
	}
	return d, nil
}

func output(o enginetest.Object, name string) any {
	switch {
	case name != "id" && o.Outputs[name] != nil:
		return o.Outputs[name]
	case name == "id" && o.ID != "":
		return o.ID
	}
	return prop.Unknown{}
}
