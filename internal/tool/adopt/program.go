package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// declareState decides what the program says about a state. It fills the fields of a that [Origin] lists.
func (a *Adoption) declareState(ctx context.Context, s *State) error {
	for _, in := range inOrder(s.instances) {
		if err := a.take(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

// take turns an instance into a resource. The instances that it depends on must have been taken already.
func (a *Adoption) take(ctx context.Context, in *instance) (err error) {
	r := &resource{instance: in, position: len(a.resources)}
	r.provider, err = a.provider(ctx, in.provider)
	if err != nil {
		return err
	}
	in.stored.Wanted = func(v tf.Value) bool { return a.refers(in, v) }
	// A password that another resource made must stay secret here, and older states do not mark it as sensitive.
	for _, block := range in.dependsOn {
		in.stored.Secrets = append(in.stored.Secrets, a.madeSecrets[block]...)
	}
	r.member, err = r.provider.pkg.Package.Resource(in.stored.Type)
	if err == nil {
		r.Adopted, err = r.provider.Adopt(ctx, r.member.Token, in.stored)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.address, err)
	}
	a.giveNames(r)
	r.provider.pkg.used[in.stored.Type] = true
	a.declareResource(r)
	a.recordOutputs(r)
	a.resources = append(a.resources, r)
	a.byBlock[in.block] = append(a.byBlock[in.block], r)
	return nil
}

// location is where a value is in the program.
type location struct {
	resource *resource // nil in a provider's config
	// words are the variable and the path to the value. A secret's config key is made of them: dbMainPassword.
	words []string
	// secret holds if the value, or one that it is part of, is secret.
	secret bool
	// secretBySchema holds if the plugin makes the input secret even when the program gives it a plain value.
	secretBySchema bool
}

func (l location) with(word string) location {
	l.words = append(slices.Clip(l.words), word)
	return l
}

// stringMap marks a map of strings. Unlike an object's keys, its keys are data, and as secret as the map is.
type stringMap struct{ entries any }

func markStringMaps(o *mapping.Object, inputs prop.Map) prop.Map {
	return convert.Rewrite(o, inputs, func(s convert.Slot) any {
		t := s.Field.Type()
		if t.Kind == tf.KindMap && t.Elem == tf.String && len(prop.As[prop.Map](s.Value)) > 0 {
			return stringMap{s.Value}
		}
		return s.Value
	})
}

func (a *Adoption) declareProvider(p *provider, object *mapping.Object) {
	a.program.Declarations = append(a.program.Declarations, program.Resource{
		Variable: p.identifier,
		Token:    "pulumi:providers:" + p.pkg.name,
		Name:     p.alias,
		Inputs:   a.inputs(object, p.config, location{words: []string{p.identifier}}),
	})
}

func (a *Adoption) declareResource(r *resource) {
	declaration := program.Resource{
		Variable: r.identifier,
		Token:    r.member.Token,
		Name:     r.name,
		Inputs:   a.inputs(r.member.Object, r.Inputs, location{resource: r, words: []string{r.identifier}}),
		Provider: r.provider.identifier,
	}
	// This comes after the inputs, since a reference among them makes a dependency implicit.
	r.dependsOn = a.explicitDependencies(r)
	for _, other := range r.dependsOn {
		declaration.DependsOn = append(declaration.DependsOn, other.identifier)
	}
	a.program.Declarations = append(a.program.Declarations, declaration)
}

func (a *Adoption) inputs(o *mapping.Object, values prop.Map, owner location) program.Object {
	values = markStringMaps(o, values)
	var inputs program.Object
	for _, name := range slices.Sorted(maps.Keys(values)) {
		at := owner.with(name)
		if f := o.ByName(name); f != nil {
			at.secretBySchema = f.Secret
		}
		inputs = append(inputs, program.Entry{Key: name, Value: a.value(values[name], at)})
	}
	return inputs
}

// value returns what the program writes for v: a literal, another resource's output, or a secret from config.
func (a *Adoption) value(v any, at location) program.Value {
	v, isSecret := prop.Unwrap(v)
	at.secret = at.secret || isSecret
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		var items program.List
		for i, item := range v {
			items = append(items, a.value(item, at.with(strconv.Itoa(i))))
		}
		return items
	case prop.Map:
		var entries program.Map
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries = append(entries, program.Entry{Key: key, Value: a.value(v[key], at.with(key))})
		}
		return entries
	case stringMap:
		if _, isSecret := prop.Unwrap(v.entries); !isSecret && !at.secret {
			return a.value(v.entries, at)
		}
		text, _ := json.Marshal(prop.Plain(v.entries)) // Strings always encode.
		return a.fromConfig(string(text), program.MapOf(program.String), at)
	case string:
		return a.text(v, at)
	}
	if !at.secret {
		return v
	}
	if number, isNumber := v.(float64); isNumber {
		return a.fromConfig(strconv.FormatFloat(number, 'f', -1, 64), program.Number, at)
	}
	return a.fromConfig(fmt.Sprint(v), program.Bool, at)
}

func (a *Adoption) text(text string, at location) program.Value {
	if r := at.resource; r != nil {
		from, found := a.origin(r.instance, text)
		// A reference must leave the input as secret as it is in the stack, or the first preview would show a change.
		if found && (from.secret == at.secret || at.secretBySchema) {
			r.references = append(r.references, from.resource)
			return program.Reference{Variable: from.identifier, Path: prop.Path{from.property}}
		}
	}
	if !at.secret || text == "" {
		return text
	}
	return a.fromConfig(text, program.String, at)
}

// fromConfig has the program read a secret from the stack's config. If the key for it has another value already, that
// is the user's, and the next free key is taken. If it has this value, an earlier run set it, and it is used again.
func (a *Adoption) fromConfig(text string, t program.Type, at location) program.Reference {
	for {
		key := a.identifier(at.words...)
		present, isSet := a.project.config[string(a.project.Name)+":"+key]
		if isSet && (!present.Secret || present.Value != text) {
			continue
		}
		if !isSet {
			a.setConfig(key, prop.MakeSecret(text))
		}
		a.program.Config = append(a.program.Config, program.Config{Key: key, Type: t, Secret: true})
		return program.Reference{Variable: key}
	}
}
