package adopt

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/statefile"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// provider is one configuration of a package.
type provider struct {
	*bridge.Provider
	config     prop.Map // with the sensitive values secret
	pkg        *pkg
	object     *mapping.Object      // the schema of its config
	written    *configuration.Value // its block in the .tf files; nil if none is known
	alias      string               // empty if it is the default provider, which the stack's config sets up
	identifier string               // in the program, if it has an alias
}

// provider starts and configures a provider when it is first needed. A state's name for it finds its block.
func (a *Adoption) provider(ctx context.Context, config providerConfig, inState statefile.Provider) (*provider, error) {
	if known := a.byConfig[config]; known != nil {
		return known, nil
	}
	p := &provider{alias: config.alias}
	src, err := a.startProvider(ctx, p, config.address)
	if err != nil {
		return nil, err
	}
	if a.files != nil {
		p.written = a.files.Provider(inState)
	}
	own := p.namespace()
	settings, err := a.providerSettings(p, inState)
	if err == nil {
		p.Provider, err = bridge.Connect(ctx, src, settings, a.Host.Warn)
	}
	if err == nil {
		p.config, err = p.Settings(slices.Collect(maps.Keys(settings)))
	}
	if err != nil {
		return nil, fmt.Errorf("provider %s: %w\nA state does not hold a provider's config: "+
			"set it on the stack first, with `pulumi config set %s:KEY VALUE`", own, err, own)
	}
	// Config cannot refer to a resource. A cluster's endpoint there would send a new stack to this stack's cluster.
	if p.alias == "" && len(p.written.Origin().Resources) > 0 {
		p.alias = "unaliased"
	}
	if p.alias == "" {
		a.storeSettings(p)
	} else {
		p.identifier = a.identifier(p.pkg.name, p.alias)
	}
	a.byConfig[config], a.providers = p, append(a.providers, p)
	return p, nil
}

func (a *Adoption) startProvider(ctx context.Context, p *provider, address string) (src *source.Source, err error) {
	p.pkg = a.byAddress[address]
	if p.pkg != nil {
		src, err = p.pkg.Parameter.Open(ctx, a.Host) // A process holds one config.
	} else if p.pkg, err = a.openPackage(ctx, address); err == nil {
		src, a.byAddress[address], a.packages = p.pkg.Source, p.pkg, append(a.packages, p.pkg)
	}
	if err != nil {
		return nil, err
	}
	a.running = append(a.running, src)
	member, err := src.Package.Provider()
	if err != nil {
		return nil, err
	}
	p.object = member.Object
	return src, nil
}

// namespace returns where the stack's config has settings for the provider: aws, or aws-north for an alias.
func (p *provider) namespace() string {
	if p.alias == "" {
		return p.pkg.name
	}
	return p.pkg.name + "-" + p.alias
}

// providerSettings returns what a provider's block sets, under what the stack's config has for it.
func (a *Adoption) providerSettings(p *provider, inState statefile.Provider) (prop.Map, error) {
	namespace := p.namespace()
	inStack := a.project.settings(namespace)
	isUnknown := p.written == nil && len(inStack) == 0 && len(p.object.Fields) > 0
	switch {
	case isUnknown && p.alias != "": // It would take the default provider's region, for one.
		return nil, fmt.Errorf("no .tf file and no config says how it differs from %s", p.pkg.name)
	case isUnknown && a.files == nil:
		a.left = append(a.left, "the config of provider "+namespace+": no state holds it, and the stack has none; "+
			"if it had any, set it first with `pulumi config set "+namespace+":KEY VALUE`")
	}
	settings := a.inheritedSettings(p, inState)
	for _, name := range p.written.Names() {
		f := p.object.ByAttr(name)
		if f == nil {
			return nil, fmt.Errorf("its block sets %s, which this release of the provider does not have", name)
		}
		written := p.written.Get(name)
		plain, isKnown := written.Plain()
		settings[f.Name] = providerSetting(f, plain, written.Origin().Sensitive || a.guard.finds(plain))
		present, isInStack := inStack[f.Name]
		switch text, isText := prop.Plain(settings[f.Name]).(string); {
		case !isInStack && !isKnown:
			return nil, unknownSetting(name, written.Origin())
		case isInStack && isKnown && isText && prop.Plain(present) != text:
			a.warnings = append(a.warnings,
				namespace+":"+f.Name+": the stack's value differs from the provider block's, and is kept")
		}
	}
	maps.Copy(settings, inStack)
	return settings, nil
}

// inheritedSettings returns the stack's settings that a provider with an alias shares with the default one, such as
// credentials. What the default provider's own block sets is not among them, as it was not in Terraform.
func (a *Adoption) inheritedSettings(p *provider, inState statefile.Provider) prop.Map {
	if p.alias == "" {
		return prop.Map{}
	}
	inherited := a.project.settings(p.pkg.name)
	if p.written != nil {
		for _, name := range a.files.Provider(statefile.Provider{Address: inState.Address}).Names() {
			if f := p.object.ByAttr(name); f != nil {
				delete(inherited, f.Name)
			}
		}
	}
	return inherited
}

func unknownSetting(name string, origin configuration.Origin) error {
	if len(origin.Variables) == 0 {
		return fmt.Errorf("the .tf files do not tell the value of %s", name)
	}
	return fmt.Errorf("the value of %s is not known; it depends on %s, which --var-file or TF_VAR_ can give",
		name, strings.Join(origin.Variables, " and "))
}

// credentialName matches the settings that are kept secret even if the provider's schema does not call them sensitive,
// as AWS's does not for secret_key. They often come from a .tfvars file that is not in version control.
var credentialName = regexp.MustCompile(`(secret|password|token|key|credentials)$`)

// providerSetting converts the value of a provider's argument to Pulumi's names and shapes.
func providerSetting(f *mapping.Field, v tf.JSON, isSensitive bool) any {
	if items, isList := v.([]tf.JSON); isList && len(items) == 1 && f.Type().Kind == tf.KindObject {
		v = items[0]
	} else if _, isObject := v.(tf.JSONObject); isObject && f.Type().IsSequence() {
		v = []tf.JSON{v} // A JSON file gives one block without a list around it.
	}
	converted := providerValue(f.Cursor(), v)
	if _, isText := converted.(string); isSensitive || isText && credentialName.MatchString(f.Attr.Name) {
		return prop.MakeSecret(converted)
	}
	return converted
}

func providerValue(at mapping.Cursor, v tf.JSON) any {
	switch v := v.(type) {
	case []tf.JSON:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = providerValue(at.Elem(), item)
		}
		return items
	case tf.JSONObject:
		entries := prop.Map{}
		for name, entry := range v {
			if f := at.Object().ByAttr(name); f != nil && !at.IsCollection() {
				entries[f.Name] = providerSetting(f, entry, false)
			} else {
				entries[name] = providerValue(at.Elem(), entry)
			}
		}
		return entries
	}
	if v != nil && at.Type == tf.String {
		return fmt.Sprint(v)
	}
	return fromJSON(v)
}

// storeSettings puts what the block of a default provider sets into the stack's config.
func (a *Adoption) storeSettings(p *provider) {
	for _, name := range p.written.Names() {
		key := p.object.ByAttr(name).Name
		if p.config[key] == nil {
			continue
		}
		if prop.HasSecret(p.config[key]) { // Config has no secret inside a plain value.
			p.config[key] = prop.MakeSecret(prop.Plain(p.config[key]))
		}
		a.setConfig(p.pkg.name+":"+key, p.config[key])
		a.keys.addDependent(p.pkg.name+":"+key, p.written.Get(name).Origin())
	}
}
