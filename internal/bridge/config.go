package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/bridge/replacement"
	"github.com/trestle-dev/trestle/internal/bridge/sharing"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/secrets"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// providerConfig is the provider's config, both as Pulumi's inputs and as Terraform's value.
type providerConfig struct {
	inputs prop.Map
	value  tf.Object
	public string // the settings that are not secret, as JSON
	// forProgram says that the run is known to be one of a program, and so no `pulumi import`.
	forProgram bool

	sharing sharing.Config
	secrets *secrets.Config
}

// engineKeys are among a provider's inputs without being its config.
var engineKeys = []string{"version", "pluginDownloadURL", "name", "parameterization"}

// MissingConfigError says that a config lacks required keys, and has no other problem.
type MissingConfigError struct {
	Keys []MissingKey
	Err  error
}

// MissingKey is a required config key.
type MissingKey struct{ Name, Description string }

func (e *MissingConfigError) Error() string { return e.Err.Error() }

// CheckConfig validates the provider's config.
func (p *Provider) CheckConfig(ctx context.Context, urn string, oldInputs, inputs prop.Map) (Checked, error) {
	c, err := p.configCall(urn, oldInputs, inputs)
	if err != nil {
		return Checked{}, err
	}
	config, err := c.providerConfig(ctx, inputs)
	stored := c.storedConfig(inputs, config.inputs)
	if err == nil {
		err = c.validateConfig(ctx, config, oldInputs, stored)
	}
	failures, err := c.failures(errors.Join(err, c.refuseFalseIDs(inputs)))
	return Checked{Inputs: stored, Failures: failures}, err
}

// storedConfig returns what the stack stores of a provider's inputs, given those inputs with the mapping applied.
func (c *call) storedConfig(inputs, prepared prop.Map) prop.Map {
	likeIncumbent := c.provider.source.Package.IncumbentInputs
	stored := prop.Map{}
	maps.Copy(stored, inputs)
	for name, v := range prepared {
		given, isGiven := inputs[name]
		f := c.member.Object.ByName(name)
		switch {
		case f != nil && likeIncumbent && given != nil:
			stored[name] = markLike(asConfigText(given), v)
		case f != nil && likeIncumbent && f.Rule.Default != nil && !f.Rule.Omit:
			stored[name] = asConfigText(v)
		case isGiven:
			stored[name] = markLike(given, v)
		case f != nil && f.Rule.ForceNew && !f.Rule.Omit:
			// This default may come from an environment variable, such as a region.
			// It is stored so that DiffConfig sees when the variable changes.
			stored[name] = v
		}
	}
	return stored
}

// markLike makes a given value secret where its prepared form is. The engine drops
// a mark that CheckConfig puts on a whole object, so an object's members are marked instead.
func markLike(given, prepared any) any {
	members, isObject := given.(prop.Map)
	switch {
	case !prop.HasSecret(prepared):
		return given
	case !isObject:
		return prop.MakeSecret(given)
	}
	_, isWhollySecret := prepared.(prop.Secret)
	marked := make(prop.Map, len(members))
	for name, member := range members {
		like := prepared
		if !isWhollySecret {
			like = prop.As[prop.Map](prepared)[name]
		}
		marked[name] = markLike(member, like)
	}
	return marked
}

// DiffConfig compares two configs. A change replaces the provider, and with
// it every resource, only where the mapping calls the key forceNew.
func (p *Provider) DiffConfig(ctx context.Context, urn string, old Object, inputs prop.Map) (Difference, error) {
	c, err := p.configCall(urn, old.Outputs, old.Inputs, inputs)
	if err != nil {
		return Difference{}, err
	}
	p.diffedConfig.Store(true)
	before, after := c.configWithDefaults(ctx, old.Inputs), c.configWithDefaults(ctx, inputs)
	replaces := map[any]bool{}
	for _, path := range replacement.Forced(c.member.Object.Type, c.member.Rule.Fields, before, after, after) {
		replaces[c.member.Object.PulumiPath(path)[0]] = true
	}
	var changes []diff.Change
	for _, name := range c.configChanges(old.Inputs, inputs) {
		changes = append(changes, inputChange(name, old.Inputs, inputs, replaces[name]))
	}
	// The engine leaves the secret marks out of this call, so Trestle cannot see that a nested value has become
	// secret. Answering Unknown has the engine compare the inputs itself. It marks top-level outputs without help.
	isNested := func(v any) bool { return prop.As[prop.Map](v) != nil || prop.As[[]any](v) != nil }
	hasNested := slices.ContainsFunc(slices.Collect(maps.Values(inputs)), isNested)
	mayHaveNewSecret := changes == nil && hasNested && prop.Equal(old.Outputs, inputs)
	return Difference{Changes: changes, Unknown: mayHaveNewSecret}, nil
}

// configChanges lists the keys whose values differ for the provider. The text "3" and the number 3 do not.
func (c *call) configChanges(oldInputs, inputs prop.Map) (names []string) {
	// A value that does not fit the schema is unknown here, and so counts as changed.
	before, _ := c.config(c.settings(oldInputs))
	after, _ := c.config(c.settings(inputs))
	for _, f := range c.member.Object.Fields {
		if v := after[f.Attr.Name]; !tf.Equal(before[f.Attr.Name], v) || !tf.IsKnown(v) {
			names = append(names, f.Name)
		}
	}
	if !prop.Equal(oldInputs["version"], inputs["version"]) {
		names = append(names, "version")
	}
	return names
}

// Configure configures the provider, and begins a run. The error may be a [MissingConfigError].
func (p *Provider) Configure(ctx context.Context, urn string, inputs prop.Map) error {
	c, err := p.configCall(urn, inputs)
	if err != nil {
		return err
	}
	config, err := c.providerConfig(ctx, inputs)
	if err != nil {
		return c.nameMissingKeys(err)
	}
	if err := c.terraform.Configure(ctx, config.value); err != nil {
		return c.explain(err)
	}
	config.public = c.publicConfig(config.inputs)
	config.secrets = secrets.NewConfig(c.member.Object, config.inputs)
	config.sharing = sharing.ConfigOf(c.member.Object.Type, p.source.Package.Config, config.value)
	config.forProgram = p.diffedConfig.Swap(false)
	p.config.Store(&config)
	p.records.reset()
	p.logged.Clear()
	p.outdatedIDs.Clear()
	return nil
}

// publicConfig leaves out every secret setting, so that nothing made from the result can reveal one.
func (c *call) publicConfig(inputs prop.Map) string {
	inputs = convert.Rewrite(c.member.Object, inputs, func(s convert.Slot) any {
		if s.Field.Secret {
			return nil // A hook may have set it without a mark.
		}
		return s.Value
	})
	public := prop.Transform(inputs, func(v any) any {
		if _, isSecret := v.(prop.Secret); isSecret {
			return nil
		}
		return v
	})
	// The config is converted so that "3" and 3 count as the same.
	// The error is ignored, since it only says that a required secret has been left out.
	config, _ := c.quiet().config(public.(prop.Map))
	text, _ := json.Marshal(config)
	return string(text)
}

// TerraformConfig returns the provider's config with Terraform's names and unflattened lists. Each value is secret.
func (p *Provider) TerraformConfig() (prop.Map, error) {
	c, err := p.configCall("")
	if err != nil {
		return nil, err
	}
	config := p.config.Load()
	if config == nil || !tf.IsKnown(config.value) {
		return nil, errors.New("the provider's config is not known yet")
	}
	result := prop.Map{}
	for _, a := range c.member.Schema.Type.Attrs {
		prop.Put(result, a.Name, prop.MakeSecret(c.converter.ValueToPulumi(a.Type, nil, config.value[a.Name])))
	}
	return result, nil
}

// providerConfig returns the config that a provider's inputs stand for.
func (c *call) providerConfig(ctx context.Context, inputs prop.Map) (config providerConfig, err error) {
	pkg := c.provider.source.Package
	config.inputs, err = c.prepare(ctx, c.settings(inputs), nil, nil)
	if err == nil {
		config.inputs, err = runHook(ctx, pkg.BeforeConfigure, config.inputs)
	}
	if err != nil {
		return config, err
	}
	c.learn(config.inputs) // The hook may have added a secret.
	config.value, err = c.config(config.inputs)

	errs := lifecycle.Split(err)
	onlyMissing := len(errs) > 0
	for i, part := range errs {
		f, _ := c.asFailure(part)
		onlyMissing = onlyMissing && f.Missing
		if f.Missing {
			f.Reason += "; set it on the provider, or with `pulumi config set --path " +
				pkg.Name + ":" + f.Path.String() + " VALUE`"
			errs[i] = f
		}
	}
	// SDKv2 calls a key required only while no environment variable supplies it. A cached schema may
	// come from a run without that variable, so the provider is asked whether the key is really missing.
	if onlyMissing && c.provider.source.Core.Upstream.Cached() && c.terraform.Validate(ctx, config.value) == nil {
		return config, nil
	}
	return config, errors.Join(errs...)
}

// configWithDefaults returns config for comparing. CheckConfig reports whatever is wrong with it.
func (c *call) configWithDefaults(ctx context.Context, inputs prop.Map) tf.Object {
	prepared, _ := c.prepare(ctx, c.settings(inputs), nil, nil)
	config, _ := c.config(prepared)
	return config
}

// settings returns a provider's inputs without the engine's own keys, and with text such as "true" parsed.
func (c *call) settings(inputs prop.Map) prop.Map {
	settings := parseTexts(c.member.Object, inputs)
	maps.DeleteFunc(settings, func(name string, _ any) bool {
		return slices.Contains(engineKeys, name) && c.member.Object.ByName(name) == nil
	})
	return settings
}

// nameMissingKeys gives the engine the keys to ask the user for, if that is all that is wrong.
func (c *call) nameMissingKeys(err error) error {
	missing := &MissingConfigError{Err: c.explain(err)}
	for _, part := range lifecycle.Split(err) {
		f, _ := errors.AsType[convert.Failure](part)
		if !f.Missing || len(f.Path) != 1 {
			return missing.Err
		}
		field := c.member.Object.ByName(f.Path[0].(string))
		name := c.provider.source.Package.Name + ":" + field.Name
		missing.Keys = append(missing.Keys, MissingKey{Name: name, Description: field.Attr.Description})
	}
	return missing
}
