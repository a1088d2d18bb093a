// Package schemadiff compares two Pulumi package schemas and lists what changes for the users of their SDKs.
// A change is breaking if a program that worked may stop compiling, or may deploy something else.
package schemadiff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
)

// Change is one difference between two schemas.
type Change struct {
	// Kind is package, config, provider, resource, function or type.
	Kind string `json:"kind"`
	// Token names the resource, function or type as the older schema does, unless it is new.
	Token string `json:"token,omitempty"`
	// Path leads to the property that changed, as in inputs.rules[*].port.
	Path     string `json:"path,omitempty"`
	Message  string `json:"message"`
	Breaking bool   `json:"breaking"`
}

// Report lists changes. Those to one resource, function or type are next to each other.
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
	c.provider(schemafile.Provider(before), schemafile.Provider(after))
	c.resources()
	compareAll(c, "function", before.Functions, after.Functions, c.function)
	compareAll(c, "type", UnreferencedTypes(before, after), UnreferencedTypes(after, before), c.unreferencedType)
	return c.report
}

type comparison struct {
	before, after *schema.PackageSpec
	report        Report

	kind, token string   // of what is being compared
	path        []string // the steps from it to the property being compared
	within      typePair // the named types that hold that property, if any
	withinDepth int      // how many steps of path lead to those types

	compared map[typeUse]bool
	reported map[finding]bool
}

type typePair struct{ before, after string }

// finding identifies a change to a named type, so that it is reported once though many properties use the type.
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
	requireSame := func(path string, before, after string) {
		if before != after {
			c.at(path, func() { c.breaks("changed from %q to %q", before, after) })
		}
	}
	requireSame("name", c.before.Name, c.after.Name)
	requireSame("namespace", c.before.Namespace, c.after.Namespace)
	for _, s := range importSettings {
		language, key := s[0], s[1]
		before := schemafile.Setting[string](c.before.Language, language, key)
		after := schemafile.Setting[string](c.after.Language, language, key)
		requireSame("language."+language+"."+key, before, after)
	}
}

// compareAll compares the resources, functions or types that both schemas have, and reports the others.
func compareAll[T any](c *comparison, kind string, before, after map[string]T, compare func(before, after T)) {
	for _, token := range keys(before, after) {
		c.enter(kind, token)
		compareEntry(c, token, before, after, compare)
	}
}

// compareEntry compares the entries that two tables have for a key, or reports that it was added or removed.
func compareEntry[T any](c *comparison, key string, before, after map[string]T, compare func(before, after T)) {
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
	// If Basket is gone and Cart has it as an alias, Basket is compared with Cart, and Cart is not reported as added.
	after := maps.Clone(c.after.Resources)
	successors := map[string]string{}
	for _, token := range keys(c.after.Resources) {
		for _, alias := range c.after.Resources[token].Aliases {
			_, existed := c.before.Resources[alias.Type]
			_, stillExists := c.after.Resources[alias.Type]
			if !existed || stillExists {
				continue
			}
			successors[alias.Type] = token
			after[alias.Type] = c.after.Resources[token]
			if _, old := c.before.Resources[token]; !old {
				delete(after, token)
			}
		}
	}
	compareAll(c, "resource", c.before.Resources, after, func(before, after schema.ResourceSpec) {
		if successor, ok := successors[c.token]; ok {
			c.breaks("renamed to %s; its alias keeps stacks, but programs must change", successor)
		}
		c.resource(before, after)
	})
}

func (c *comparison) resource(before, after schema.ResourceSpec) {
	c.deprecation(before.DeprecationMessage, after.DeprecationMessage)
	for _, alias := range before.Aliases {
		isKept := slices.ContainsFunc(after.Aliases, func(a schema.AliasSpec) bool { return a.Type == alias.Type })
		if !isKept && alias.Type != c.token { // An alias to the resource's own token does nothing.
			c.breaks("alias %s removed; stacks that still hold that token would replace the resource", alias.Type)
		}
	}
	c.at(".inputs", func() { c.object(inputObject(before), inputObject(after), input) })
	c.at(".outputs", func() { c.object(before.ObjectTypeSpec, after.ObjectTypeSpec, output) })
	for _, name := range keys(before.Methods, after.Methods) {
		c.at(".methods."+name, func() {
			compareEntry(c, name, before.Methods, after.Methods, func(_, _ string) {})
		})
	}
}

// provider compares the provider resources. Their properties mirror the config, so it drops each change that has
// been reported for the config already.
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
	isSameStyle := (len(was) == 0) == (len(is) == 0) // Both take one object, or both take positional arguments.
	keepsPositions := len(is) >= len(was) && slices.Equal(was, is[:len(was)])
	if !isSameStyle || !keepsPositions {
		c.breaks("arguments changed from %s to %s", signature(was), signature(is))
	}
	c.at(".inputs", func() { c.object(schemafile.Arguments(before), schemafile.Arguments(after), input) })
	c.at(".outputs", func() {
		resultBefore, wasPlain := schemafile.PlainResult(before)
		resultAfter, isPlain := schemafile.PlainResult(after)
		if wasPlain || isPlain {
			c.value(resultBefore, resultAfter, output)
		} else {
			c.object(schemafile.Outputs(before), schemafile.Outputs(after), output)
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

// configObject describes what a stack must configure. It takes the required keys from the provider resource, because
// the config's own list also holds the keys that have a default.
func configObject(p *schema.PackageSpec) schema.ObjectTypeSpec {
	return schema.ObjectTypeSpec{Properties: p.Config.Variables, Required: schemafile.Provider(p).RequiredInputs}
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
