package adopt

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

// deployment is an exported stack. It stays a JSON tree, so that fields from a newer CLI survive the import.
type deployment struct {
	tree    map[string]any
	body    map[string]any // the part of tree under "deployment"
	ids     map[pulumiresource.URN]string
	outputs map[pulumiresource.URN]any
}

func (p *project) export(ctx context.Context) (*deployment, error) {
	text, err := cli.Run(ctx, p.dir, nil, "stack", "export", "--show-secrets")
	if err != nil {
		return nil, err
	}
	d := &deployment{ids: map[pulumiresource.URN]string{}, outputs: map[pulumiresource.URN]any{}}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&d.tree); err != nil {
		return nil, fmt.Errorf("`pulumi stack export`: %w", err)
	}
	d.body = prop.As[prop.Map](d.tree["deployment"])
	switch {
	case d.body["secrets_providers"] == nil:
		return nil, errors.New("the stack has no way to encrypt secrets yet: run `pulumi up` on it once")
	case !prop.IsZero(d.body["pending_operations"]):
		return nil, errors.New("the stack has pending operations, which would be lost: " +
			"settle them with `pulumi refresh`")
	}
	for _, entry := range prop.As[[]any](d.body["resources"]) {
		fields := prop.As[prop.Map](entry)
		urn := pulumiresource.URN(prop.As[string](fields["urn"]))
		d.ids[urn] = prop.As[string](fields["id"])
		d.outputs[urn] = fields["outputs"]
	}
	return d, nil
}

// add appends a resource, unless the stack has one with that URN.
// It returns "URN::id" for the one that the stack now holds, which is how a resource names its provider.
func (d *deployment) add(r apitype.ResourceV3) string {
	if _, present := d.ids[r.URN]; !present {
		d.ids[r.URN] = string(r.ID)
		d.body["resources"] = append(prop.As[[]any](d.body["resources"]), r)
	}
	return string(r.URN) + "::" + d.ids[r.URN]
}

func (p *project) urn(token, name string) pulumiresource.URN {
	return pulumiresource.NewURN(tokens.QName(p.stack), p.Name, "", tokens.Type(token), name)
}

// missingFrom returns the resources that a stack does not hold yet. It fails if the stack has another object under a
// resource's name. It compares the outputs as well as the id, since every random_password has the id "none".
func (a *Adoption) missingFrom(d *deployment) (missing []*resource, _ error) {
	for _, r := range a.resources {
		urn := a.project.urn(r.member.Token, r.name)
		id, present := d.ids[urn]
		if !present {
			missing = append(missing, r)
			continue
		}
		if id != r.ID {
			return nil, fmt.Errorf("%s would be named %s, but the stack has another %s of that name: "+
				"rename one of them (`tofu state mv`, `pulumi state rename`)", r.address, r.name, r.member.Token)
		}
		inStack := convert.Visible(prop.As[prop.Map](decodeExported(d.outputs[urn])))
		if !prop.Equal(inStack, prop.Plain(convert.Visible(r.Outputs))) {
			return nil, fmt.Errorf("%s would be named %s, but the stack has a %s of that name with other values: "+
				"if it is another object, rename one of them; "+
				"if it was adopted and has changed since, leave it out (`tofu state rm` on a copy of the state)",
				r.address, r.name, r.member.Token)
		}
	}
	return missing, nil
}

// store puts the resources into the stack in one step. The CLI encrypts the secrets.
func (a *Adoption) store(ctx context.Context) error {
	p := a.project
	d, err := p.export(ctx)
	if err != nil {
		return err
	}
	missing, err := a.missingFrom(d)
	if err != nil {
		return err
	}
	root := p.urn(string(pulumiresource.RootStackType), string(p.Name)+"-"+p.stack)
	d.add(apitype.ResourceV3{URN: root, Type: pulumiresource.RootStackType})
	references := map[*provider]string{}
	for _, provider := range a.providers {
		references[provider] = d.add(a.providerEntry(provider, root))
	}
	for _, r := range missing {
		var dependencies []pulumiresource.URN
		for _, other := range slices.Concat(r.references, r.dependsOn) {
			dependencies = append(dependencies, p.urn(other.member.Token, other.name))
		}
		d.add(apitype.ResourceV3{
			URN:                 p.urn(r.member.Token, r.name),
			Type:                tokens.Type(r.member.Token),
			ID:                  pulumiresource.ID(r.ID),
			Custom:              true,
			Inputs:              encodeForImport(r.Inputs).(prop.Map),
			Outputs:             encodeForImport(r.Outputs).(prop.Map),
			Parent:              root,
			Provider:            references[r.provider],
			Dependencies:        slices.Compact(slices.Sorted(slices.Values(dependencies))),
			RefreshBeforeUpdate: r.RefreshBeforeUpdate,
			// Until the user has merged the new code into the program, `pulumi up` would delete the resource.
			Protect: !a.runs,
		})
	}
	text, err := json.Marshal(d.tree)
	if err == nil {
		_, err = cli.Run(ctx, p.dir, text, "stack", "import")
	}
	return err
}

// providerEntry returns a provider as the engine would register it.
func (a *Adoption) providerEntry(p *provider, root pulumiresource.URN) apitype.ResourceV3 {
	token := "pulumi:providers:" + p.pkg.name
	version := p.pkg.Package.Version
	defaultName := "default_" + strings.NewReplacer(".", "_", "-", "_", "+", "_").Replace(version)
	entry := apitype.ResourceV3{
		URN:     a.project.urn(token, defaultName),
		Type:    tokens.Type(token),
		ID:      pulumiresource.ID(uuid.NewString()),
		Custom:  true,
		Outputs: encodeForImport(p.config).(prop.Map),
	}
	if p.alias != "" {
		entry.URN = a.project.urn(token, p.alias)
		entry.Parent = root
		// The YAML runtime sends no version for an explicit provider, and the engine then records the plugin's.
		if a.project.language.name == program.YAML {
			version = a.Plugin.Version
		}
	}
	entry.Outputs["version"] = version
	entry.Inputs = maps.Clone(entry.Outputs)
	entry.Inputs["__internal"] = prop.Map{
		"name":             a.Plugin.Name,
		"version":          a.Plugin.Version,
		"parameterization": base64.StdEncoding.EncodeToString(p.pkg.parameter),
	}
	return entry
}

// decodeExported returns a value from `pulumi stack export --show-secrets`, with each secret as its plain value.
func decodeExported(v any) any {
	return prop.Transform(v, func(v any) any {
		if number, isNumber := v.(json.Number); isNumber {
			v, _ = number.Float64()
		} else if m := prop.As[prop.Map](v); m[sig.Key] == sig.Secret {
			var plain any
			_ = json.Unmarshal([]byte(prop.As[string](m["plaintext"])), &plain)
			return decodeExported(plain)
		}
		return v
	})
}

// encodeForImport returns a value in the form that `pulumi stack import` takes, which then encrypts its secrets.
func encodeForImport(v any) any {
	return prop.Transform(v, func(v any) any {
		secret, isSecret := v.(prop.Secret)
		if !isSecret {
			return v
		}
		text, _ := json.Marshal(secret.Value)
		return prop.Map{sig.Key: sig.Secret, "plaintext": string(text)}
	})
}
