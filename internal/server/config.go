package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/trestle-dev/trestle/internal/bridge/diff"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// configured is the provider's config, on both sides.
type configured struct {
	inputs prop.Map
	value  tf.Object
}

// engineKeys are among a provider's inputs without being its config.
var engineKeys = []string{"version", "pluginDownloadURL", "name", "parameterization"}

// CheckConfig validates the provider's config.
func (s *Server) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	var olds, news prop.Map
	r, err := s.begin(ctx, req.GetUrn(), "", nil, wireField{req.GetOlds(), &olds}, wireField{req.GetNews(), &news})
	if err != nil {
		return nil, err
	}
	config, err := r.providerConfig(ctx, news)
	// A large SDKv2 provider takes seconds to validate, and it validated what is in the state before that was stored.
	if upstream := r.src.Core.Upstream; err == nil && (len(olds) == 0 || !upstream.AcceptedConfig() || len(r.configChanges(olds, news)) > 0) {
		err = r.terraform.Validate(ctx, config.value)
		upstream.RecordVerdict(err == nil)
	}
	for name, v := range config.inputs {
		if _, given := news[name]; given && prop.HasSecret(v) {
			news[name] = prop.Hide(news[name])
		} else if f := r.member.Object.ByName(name); !given && f != nil && f.Rule.ForceNew && !f.Rule.Omit {
			news[name] = v // Unless it is stored, a change of the environment that it came from would go unseen.
		}
	}
	return r.checkResponse(news, err)
}

// DiffConfig compares two configs. Only what the mapping says so of replaces the provider, and with it every resource.
func (s *Server) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	var outputs, olds, news prop.Map
	r, err := s.begin(ctx, req.GetUrn(), "", nil,
		wireField{req.GetOlds(), &outputs}, wireField{cmp.Or(req.GetOldInputs(), req.GetOlds()), &olds}, wireField{req.GetNews(), &news})
	if err != nil {
		return nil, err
	}
	replaces := map[any]bool{}
	for _, path := range r.forcedChanges(r.settings(ctx, olds), r.settings(ctx, news)) {
		replaces[r.member.Object.PulumiPath(path)[0]] = true
	}
	var changes []diff.Change
	for _, name := range r.configChanges(olds, news) {
		changes = append(changes, inputChange(name, olds, news, replaces[name]))
	}
	nested := func(v any) bool { return prop.As[prop.Map](v) != nil || prop.As[[]any](v) != nil }
	if changes == nil && prop.Equal(outputs, news) && slices.ContainsFunc(slices.Collect(maps.Values(news)), nested) {
		// The engine leaves the secret marks out of this call, so only it can tell whether a value has gained one.
		// It marks a top-level output by itself.
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}, nil
	}
	return diffResponse(changes), nil
}

// configChanges lists the keys that differ in meaning.
func (r *request) configChanges(olds, news prop.Map) (names []string) {
	before, _ := r.Config(r.member.Object, r.typedConfig(olds))
	after, _ := r.Config(r.member.Object, r.typedConfig(news))
	for _, f := range r.member.Object.Fields {
		if v := after[f.Attr.Name]; !tf.Equal(before[f.Attr.Name], v) || !tf.IsKnown(v) {
			names = append(names, f.Name)
		}
	}
	if !prop.Equal(olds["version"], news["version"]) {
		names = append(names, "version")
	}
	return names
}

// Configure configures the provider.
func (s *Server) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	var args prop.Map
	r, err := s.begin(ctx, req.GetUrn(), "", nil, wireField{req.GetArgs(), &args})
	if err != nil {
		return nil, err
	}
	config, err := r.providerConfig(ctx, args)
	if err != nil {
		return nil, r.nameMissingKeys(err)
	}
	if err := r.terraform.Configure(ctx, config.value); err != nil {
		return nil, r.explain(err)
	}
	if s.config.Store(&config); s.options.OnConfigure != nil {
		s.options.OnConfigure()
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, nil
}

// providerConfig returns the config that a provider's inputs stand for.
func (r *request) providerConfig(ctx context.Context, inputs prop.Map) (c configured, err error) {
	if c.inputs, err = r.prepare(ctx, r.typedConfig(inputs), nil, nil); err == nil {
		c.inputs, err = runHook(ctx, r.src.Package.BeforeConfigure, c.inputs)
	}
	if err != nil {
		return c, err
	}
	c.value, err = r.Config(r.member.Object, c.inputs)
	var errs []error
	missing := 0
	for _, part := range lifecycle.Split(err) {
		if f, _ := r.failure(part); f.Missing {
			f.Reason += "; set it on the provider, or with `pulumi config set --path " + r.src.Package.Name + ":" + f.Path.String() + " VALUE`"
			part, missing = f, missing+1
		}
		errs = append(errs, part)
	}
	// SDKv2 calls a key required only while the environment has no default for it, which a cached schema cannot know.
	if missing > 0 && missing == len(errs) && r.src.Core.Upstream.Cached() && r.terraform.Validate(ctx, c.value) == nil {
		return c, nil
	}
	return c, errors.Join(errs...)
}

// settings returns config with the mapping's defaults, for comparing.
func (r *request) settings(ctx context.Context, inputs prop.Map) tf.Object {
	prepared, _ := r.prepare(ctx, r.typedConfig(inputs), nil, nil)
	value, _ := r.Config(r.member.Object, prepared)
	return value
}

// typedConfig drops the engine's keys and decodes what stack config and SDKs send as JSON text.
func (r *request) typedConfig(inputs prop.Map) prop.Map {
	typed := maps.Clone(inputs)
	for name, v := range inputs {
		f := r.member.Object.ByName(name)
		plain, secret := prop.Unwrap(v)
		text, isText := plain.(string)
		switch {
		case f == nil && slices.Contains(engineKeys, name):
			delete(typed, name)
		case f == nil || !isText || f.Type() == tf.String:
		case secret:
			typed[name] = prop.Hide(fromText(f.Type(), text))
		default:
			typed[name] = fromText(f.Type(), text)
		}
	}
	return typed
}

var zeroValues = map[tf.Kind]any{tf.KindBool: false, tf.KindNumber: 0.0, tf.KindDynamic: ""}

func fromText(t *tf.Type, text string) any {
	if text == "" {
		return zeroValues[t.Kind]
	}
	var parsed structpb.Value
	if t == tf.Number || parsed.UnmarshalJSON([]byte(text)) != nil { // A number keeps its digits as text.
		return text
	}
	if v, err := prop.DecodeValue(&parsed); err == nil {
		return v
	}
	return text
}

// nameMissingKeys gives the engine the keys to ask the user for, if that is all that is wrong.
func (r *request) nameMissingKeys(err error) error {
	var missing pulumirpc.ConfigureErrorMissingKeys
	for _, part := range lifecycle.Split(err) {
		f, _ := errors.AsType[convert.Failure](part)
		if !f.Missing || len(f.Path) != 1 {
			return r.explain(err)
		}
		field := r.member.Object.ByName(f.Path[0].(string))
		missing.MissingKeys = append(missing.MissingKeys, &pulumirpc.ConfigureErrorMissingKeys_MissingKey{
			Name: r.src.Package.Name + ":" + field.Name, Description: field.Attr.Description,
		})
	}
	detailed, _ := status.New(codes.InvalidArgument, r.explain(err).Error()).WithDetails(&missing)
	return detailed.Err()
}
