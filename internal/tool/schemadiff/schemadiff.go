// Package schemadiff compares two Pulumi package schemas as the users of their SDKs feel the difference:
// a change is breaking if a program that worked may stop compiling or deploy something else.
package schemadiff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Change is one difference between two schemas.
type Change struct {
	// Kind is package, config, provider, resource, function or type.
	Kind string `json:"kind"`
	// Token names the resource, function or type as the older schema does, if it has it.
	Token string `json:"token,omitempty"`
	// Path leads to the property that changed, as in inputs.rules[*].port.
	Path     string `json:"path,omitempty"`
	Message  string `json:"message"`
	Breaking bool   `json:"breaking"`
}

// Report lists changes, those to one member of the package next to each other.
type Report []Change

// Breaking returns the changes that break users.
func (r Report) Breaking() Report {
	return slices.DeleteFunc(slices.Clone(r), func(c Change) bool { return !c.Breaking })
}

// Compare reports what changed from before to after. A change to a type that is used in several places is reported
// at the first of them.
func Compare(before, after *schema.PackageSpec) Report {
	c := &comparison{before: before, after: after, compared: map[typeUse]bool{}, reported: map[finding]bool{}}
	c.header()
	c.enter("config", "")
	c.object(configObject(before), configObject(after), input)
	c.enter("provider", "")
	c.provider(orZero(before.Provider), orZero(after.Provider))
	c.resources()
	members(c, "function", before.Functions, after.Functions, c.function)
	members(c, "type", looseTypes(before, after), looseTypes(after, before), c.looseType)
	return c.report
}

type comparison struct {
	before, after *schema.PackageSpec
	report        Report

	kind, token string   // the member being compared
	path        []string // the steps from it to the property being compared
	within      typePair // the named types that hold that property, if any
	withinDepth int      // how many steps of path lead to those types

	compared map[typeUse]bool
	reported map[finding]bool
}

type typePair struct{ before, after string }

// finding identifies a change to a named type, however the type was reached.
type finding struct {
	typePair
	path, message string
}

func (c *comparison) enter(kind, token string) { c.kind, c.token = kind, token }

// at runs compare one step further down the path.
func (c *comparison) at(step string, compare func()) {
	c.path = append(c.path, step)
	compare()
	c.path = c.path[:len(c.path)-1]
}

func (c *comparison) breaks(format string, args ...any) { c.record(true, format, args...) }
func (c *comparison) notes(format string, args ...any)  { c.record(false, format, args...) }

func (c *comparison) record(breaking bool, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if c.within != (typePair{}) {
		f := finding{c.within, strings.Join(c.path[c.withinDepth:], ""), message}
		if c.reported[f] {
			return
		}
		c.reported[f] = true
	}
	path := strings.TrimPrefix(strings.Join(c.path, ""), ".")
	c.report = append(c.report, Change{c.kind, c.token, path, message, breaking})
}

// importSettings are the language settings that decide what a program imports.
var importSettings = [][2]string{
	{"csharp", "rootNamespace"},
	{"go", "importBasePath"},
	{"java", "basePackage"},
	{"nodejs", "packageName"},
	{"python", "packageName"},
}

func (c *comparison) header() {
	c.enter("package", "")
	same := func(path string, before, after string) {
		if before != after {
			c.at(path, func() { c.breaks("changed from %q to %q", before, after) })
		}
	}
	same("name", c.before.Name, c.after.Name)
	same("namespace", c.before.Namespace, c.after.Namespace)
	for _, s := range importSettings {
		language, key := s[0], s[1]
		same("language."+language+"."+key,
			setting[string](c.before.Language, language, key), setting[string](c.after.Language, language, key))
	}
}

// setting returns one of a language's settings, or the zero value if it is absent or of another type.
func setting[T any](languages map[string]schema.RawMessage, language, key string) (value T) {
	var settings map[string]json.RawMessage
	if json.Unmarshal(languages[language], &settings) == nil {
		_ = json.Unmarshal(settings[key], &value)
	}
	return value
}

// members compares the members of one kind that both schemas have, and reports the others.
func members[T any](c *comparison, kind string, before, after map[string]T, compare func(before, after T)) {
	for _, token := range keys(before, after) {
		c.enter(kind, token)
		pair(c, token, before, after, compare)
	}
}

func pair[T any](c *comparison, key string, before, after map[string]T, compare func(before, after T)) {
	b, was := before[key]
	a, is := after[key]
	switch {
	case !is:
		c.breaks("removed")
	case !was:
		c.notes("added")
	default:
		compare(b, a)
	}
}

func (c *comparison) resources() {
	// A resource that goes on under another token is compared with its successor, which is then not an addition.
	after := maps.Clone(c.after.Resources)
	successors := map[string]string{}
	for _, token := range keys(c.after.Resources) {
		for _, alias := range c.after.Resources[token].Aliases {
			_, was := c.before.Resources[alias.Type]
			if _, is := c.after.Resources[alias.Type]; !was || is {
				continue
			}
			successors[alias.Type], after[alias.Type] = token, c.after.Resources[token]
			if _, old := c.before.Resources[token]; !old {
				delete(after, token)
			}
		}
	}
	members(c, "resource", c.before.Resources, after, func(before, after schema.ResourceSpec) {
		if successor, ok := successors[c.token]; ok {
			c.breaks("renamed to %s; its alias keeps stacks, but programs must change", successor)
		}
		c.resource(before, after)
	})
}

func (c *comparison) resource(before, after schema.ResourceSpec) {
	c.deprecation(before.DeprecationMessage, after.DeprecationMessage)
	for _, alias := range before.Aliases {
		if !slices.ContainsFunc(after.Aliases, func(a schema.AliasSpec) bool { return a.Type == alias.Type }) {
			c.breaks("alias %s removed; stacks that still hold that token would replace the resource", alias.Type)
		}
	}
	c.at(".inputs", func() { c.object(inputObject(before), inputObject(after), input) })
	c.at(".outputs", func() { c.object(before.ObjectTypeSpec, after.ObjectTypeSpec, output) })
	for _, name := range keys(before.Methods, after.Methods) {
		c.at(".methods."+name, func() { pair(c, name, before.Methods, after.Methods, func(_, _ string) {}) })
	}
}

// provider compares a provider resource, whose properties follow the config that has just been compared.
func (c *comparison) provider(before, after schema.ResourceSpec) {
	inConfig := map[Change]bool{}
	for _, change := range c.report {
		if change.Kind == "config" {
			inConfig[Change{Path: change.Path, Message: change.Message}] = true
		}
	}
	c.resource(before, after)
	c.report = slices.DeleteFunc(c.report, func(change Change) bool {
		_, path, _ := strings.Cut(change.Path, ".")
		return change.Kind == "provider" && inConfig[Change{Path: path, Message: change.Message}]
	})
}

func (c *comparison) function(before, after schema.FunctionSpec) {
	c.deprecation(before.DeprecationMessage, after.DeprecationMessage)
	was, is := before.MultiArgumentInputs, after.MultiArgumentInputs
	if (len(was) == 0) != (len(is) == 0) || len(is) < len(was) || !slices.Equal(was, is[:len(was)]) {
		c.breaks("arguments changed from %s to %s", signature(was), signature(is))
	}
	c.at(".inputs", func() { c.object(orZero(before.Inputs), orZero(after.Inputs), input) })
	c.at(".outputs", func() {
		b, a := orZero(before.ReturnType), orZero(after.ReturnType)
		if b.TypeSpec == nil && a.TypeSpec == nil {
			c.object(orZero(b.ObjectTypeSpec), orZero(a.ObjectTypeSpec), output)
		} else {
			c.value(orZero(b.TypeSpec), orZero(a.TypeSpec), output)
		}
	})
}

func signature(positional []string) string {
	if len(positional) == 0 {
		return "one object"
	}
	return "(" + strings.Join(positional, ", ") + ")"
}

func (c *comparison) deprecation(before, after string) {
	if before == "" && after != "" {
		c.notes("deprecated")
	}
}

func inputObject(r schema.ResourceSpec) schema.ObjectTypeSpec {
	return schema.ObjectTypeSpec{Properties: r.InputProperties, Required: r.RequiredInputs}
}

// configObject describes what a stack must configure. The config's own list of required variables is no guide to
// that, as it also holds those that have a default.
func configObject(p *schema.PackageSpec) schema.ObjectTypeSpec {
	return schema.ObjectTypeSpec{Properties: p.Config.Variables, Required: orZero(p.Provider).RequiredInputs}
}

// keys returns the keys of all the maps, sorted, each once.
func keys[T any](all ...map[string]T) []string {
	var keys []string
	for _, m := range all {
		keys = slices.AppendSeq(keys, maps.Keys(m))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
