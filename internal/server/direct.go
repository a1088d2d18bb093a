package server

import (
	"context"
	"errors"
	"maps"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/trestle-dev/trestle/internal/bridge/minimal"
	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Direct is a configured provider for a command to call, with no engine in between.
type Direct struct {
	// Config is what it was configured with, each value in its own type and the sensitive ones secret.
	Config prop.Map

	server *Server
}

// Connect checks a config, in the form that a stack gives it, and configures the provider. The caller closes src.
func Connect(ctx context.Context, src *source.Source, config prop.Map) (*Direct, error) {
	d := &Direct{server: &Server{source: src}}
	return d, d.call(func() error {
		var given prop.Map
		r, err := d.server.begin(ctx, "", "", nil, wireField{prop.Encode(config), &given})
		if err != nil {
			return err
		}
		checked, err := r.providerConfig(ctx, given)
		if err == nil {
			err = r.terraform.Validate(ctx, checked.value)
		}
		if err != nil {
			return r.explain(err)
		}
		d.Config = convert.Conceal(r.member.Object, r.Show(r.member.Object, checked.value, nil), checked.inputs)
		maps.DeleteFunc(d.Config, func(name string, _ any) bool { return given[name] == nil })
		_, err = d.server.Configure(ctx, &pulumirpc.ConfigureRequest{Args: prop.Encode(given)})
		return err
	})
}

func (d *Direct) call(f func() error) error {
	if err := d.server.guard(f); err != nil {
		return errors.New(status.Convert(err).Message())
	}
	return nil
}

// List passes found the objects that match a query, whose values may be JSON text as config's may. A limit of 0 is none.
func (d *Direct) List(ctx context.Context, m *mapping.Member, query prop.Map, limit int64, found func(id, name string)) error {
	query = maps.Clone(query)
	for name, v := range query {
		if f := m.Query.ByName(name); f != nil && f.Type() != tf.String && prop.As[string](v) != "" {
			query[name] = fromText(f.Type(), prop.As[string](v))
		}
	}
	return d.call(func() error {
		return d.server.List(&pulumirpc.ListRequest{Token: m.Token, Query: prop.Encode(query), Limit: limit}, listener{ctx: ctx, found: found})
	})
}

type listener struct {
	grpc.ServerStream
	ctx   context.Context
	found func(id, name string)
}

func (l listener) Context() context.Context { return l.ctx }

func (l listener) Send(reply *pulumirpc.ListResponse) error {
	l.found(reply.GetResult().GetId(), reply.GetResult().GetName())
	return nil
}

// Adopted is a resource as a stack would hold it.
type Adopted struct {
	ID              string
	Inputs, Outputs prop.Map
	Flaws           []string // what keeps the inputs from leaving it as it is
}

// Adoptee is an instance from a Terraform state.
type Adoptee struct {
	lifecycle.Stored
	Sensitive []tf.Path
	Secrets   []any               // of other resources; whatever holds their text is secret too
	Wanted    func(tf.Value) bool // picks inputs to keep though they are not needed
}

// Adopt turns an instance into a resource, without reading it.
func (d *Direct) Adopt(ctx context.Context, token string, from Adoptee) (a Adopted, _ error) {
	err := d.call(func() error {
		r, err := d.server.begin(ctx, "", token, []upstream.Class{upstream.Resource})
		if err != nil {
			return err
		}
		r.Warn = func(path prop.Path, text string) { a.Flaws = append(a.Flaws, located(path, text)) }
		instance, err := r.terraform.Load(ctx, from.Stored)
		if err != nil {
			return r.explain(err)
		}
		o := r.member.Object
		marked := from.show(o, instance.Value)
		r.user.learn(marked)

		var flaws []string
		a.Inputs, flaws = r.smallestInputs(ctx, instance, marked, minimal.Extras{Defining: true, Wanted: func(f *mapping.Field, v tf.Value) bool {
			// Only the program can keep a value secret that the schema does not.
			return from.Wanted(v) || f == o.ByName(f.Name) && !f.Secret && prop.HasSecret(marked[f.Name]) && f.Object() == nil
		}})
		if a.Outputs, err = r.outputs(ctx, instance, nil, marked, a.Inputs); err != nil {
			return err
		}
		for _, flaw := range flaws {
			a.Flaws = append(a.Flaws, r.user.redact(flaw))
		}
		a.ID, err = r.id(ctx, instance.Value, a.Inputs, a.Outputs, convert.MissingID)
		if a.ID == convert.MissingID && scalarText(tf.Get(instance.Value, "id")) != "" {
			a.Flaws = append(a.Flaws, "its id holds a secret, and Pulumi cannot encrypt ids, so there it is \""+convert.MissingID+"\"")
		}
		return err
	})
	return a, err
}

// show returns the upgraded value as outputs, with all that is sensitive secret.
func (a Adoptee) show(o *mapping.Object, upgraded tf.Value) prop.Map {
	shown, texts := new(convert.Converter).Show(o, upgraded, nil), slices.Clone(a.Secrets)
	for _, path := range a.Sensitive {
		if at := o.PulumiPath(path); len(at) > 0 && at.Get(shown) != nil {
			shown = hideAt(shown, at).(prop.Map)
		} else { // The upgrade has moved it.
			texts = append(texts, prop.Path(path).Get(a.State))
		}
	}
	return convert.Conceal(o, shown, shown, prop.Map{"": prop.Hide(texts)})
}

// hideAt marks a part of v that is there. It changes v.
func hideAt(v any, path prop.Path) any {
	if len(path) == 0 {
		return prop.Hide(v)
	}
	switch v := v.(type) {
	case prop.Map:
		v[path[0].(string)] = hideAt(v[path[0].(string)], path[1:])
	case []any:
		v[path[0].(int)] = hideAt(v[path[0].(int)], path[1:])
	}
	return v
}
