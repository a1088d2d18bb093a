// Package providerinfo describes a package in the JSON that Pulumi's HCL host and its converter for Terraform
// programs read: the provider's schema in Terraform's names, and where the package departs from the default rules.
package providerinfo

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/pulumi/inflector"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

type info struct {
	Provider struct {
		Schema      schemas              `json:"schema,omitempty"`
		Resources   map[string]schemas   `json:"resources,omitempty"`
		DataSources map[string]schemas   `json:"dataSources,omitempty"`
		Functions   map[string]signature `json:"functions,omitempty"`
	} `json:"provider"`
	Name        string              `json:"name"`
	Version     string              `json:"version"`
	Config      fields              `json:"config,omitempty"`
	Resources   map[string]resource `json:"resources,omitempty"`
	DataSources map[string]member   `json:"dataSources,omitempty"`
	Functions   map[string]function `json:"functions,omitempty"`
}

type member struct {
	Token  string `json:"tok"`
	Fields fields `json:"fields"`
}

type resource struct {
	member
	IDFields []string `json:"idFields"`
}

type fields map[string]*field

type field struct {
	Name        string        `json:"name,omitempty"`
	CSharpName  string        `json:"csharpName,omitempty"`
	Type        string        `json:"typeomitempty"` // The format really has this key.
	AltTypes    []string      `json:"altTypes,omitempty"`
	Element     *field        `json:"element,omitempty"`
	Fields      fields        `json:"fields,omitempty"`
	Asset       *asset        `json:"asset,omitempty"`
	Default     *defaultValue `json:"default,omitempty"`
	MaxItemsOne *bool         `json:"maxItemsOne,omitempty"`
	Deprecated  string        `json:"deprecated,omitempty"`
	ForceNew    bool          `json:"forceNew,omitempty"`
	Secret      *bool         `json:"secret,omitempty"`
}

type asset struct {
	Kind, Format int
	HashField    string
}

type defaultValue struct {
	AutoNamed bool     `json:"autonamed,omitempty"`
	IsFunc    bool     `json:"isFunc,omitempty"`
	Value     any      `json:"value,omitempty"`
	Env       []string `json:"envvars,omitempty"`
}

// Marshal describes the package's config, resources, data sources and functions.
func Marshal(p *mapping.Package) ([]byte, error) {
	config, err := p.Provider()
	if err != nil {
		return nil, err
	}
	d := describer{schemas: map[*mapping.Object]schemas{}, fields: map[*mapping.Object]fields{}}
	all := info{
		Name: p.Name, Version: p.Version, Config: d.fieldsOf(config.Object),
		Resources: map[string]resource{}, DataSources: map[string]member{}, Functions: map[string]function{},
	}
	all.Provider.Schema = d.schemasOf(config.Object)
	all.Provider.Resources = map[string]schemas{}
	all.Provider.DataSources = map[string]schemas{}
	all.Provider.Functions = map[string]signature{}
	for _, e := range p.Entries {
		if e.SecondShape != "" { // A converter knows one Pulumi resource for each of Terraform's.
			continue
		}
		m, err := p.Member(e)
		if err != nil {
			return nil, err
		}
		switch e.Class {
		case upstream.Resource:
			all.Provider.Resources[e.TFName] = d.schemasOf(m.Object)
			all.Resources[e.TFName] = resource{member{e.Token, d.fieldsOf(m.Object)}, m.Rule.ID}
		case upstream.DataSource:
			all.Provider.DataSources[e.TFName] = d.schemasOf(m.Object)
			all.DataSources[e.TFName] = member{e.Token, d.fieldsOf(m.Object)}
		case upstream.Function:
			all.Provider.Functions[e.TFName] = signatureOf(m.Schema)
			all.Functions[e.TFName] = function{e.Token}
		}
	}
	return json.Marshal(all)
}

// describer describes each object once, since some schemas repeat a few of them thousands of times.
type describer struct {
	schemas map[*mapping.Object]schemas
	fields  map[*mapping.Object]fields
}

func (d describer) fieldsOf(o *mapping.Object) fields {
	if o != nil && d.fields[o] == nil {
		d.fields[o] = fields{}
		for _, f := range o.Fields {
			if described := d.field(f); !reflect.ValueOf(*described).IsZero() {
				d.fields[o][f.Attr.Name] = described
			}
		}
	}
	return d.fields[o]
}

func (d describer) field(f *mapping.Field) *field {
	rule := f.Rule
	described := &field{
		CSharpName: rule.CSharpName, Type: rule.Type, AltTypes: rule.AltTypes, Asset: describeAsset(rule.Asset),
		MaxItemsOne: rule.Flatten, Deprecated: rule.Deprecated, ForceNew: rule.ForceNew, Secret: rule.Secret,
	}
	if f.AutoName != nil || !hasPlainName(f) {
		described.Name = f.Name
	}
	if f.AutoName != nil {
		described.Default = &defaultValue{AutoNamed: true, IsFunc: true}
	} else if given := rule.Default; given != nil {
		described.Default = &defaultValue{IsFunc: given.Compute != nil, Value: given.Value, Env: given.Env}
	}
	if inner := d.fieldsOf(f.Object()); len(inner) > 0 {
		described.Element = &field{Fields: inner}
	}
	return described
}

// hasPlainName reports whether the converter would work out the name by itself: maxSize for max_size, rules for rule.
func hasPlainName(f *mapping.Field) bool {
	if f.Name == mapping.Camel(f.Attr.Name) {
		return f.Rule.Name == ""
	}
	return f.Rule.Name == "" && f.Name == mapping.Camel(inflector.Pluralize(f.Attr.Name))
}

func describeAsset(a *mapping.Asset) *asset {
	if a == nil {
		return nil
	}
	// The kinds are 0 for an asset as a file, 1 for an asset as bytes, and 2 and 3 for an archive likewise.
	const asBytes, ofArchive = 1, 2
	described := &asset{Format: map[string]int{"tar": 1, "tgz": 2, "zip": 3}[a.Archive]}
	if cmp.Or(a.As, "file") != "file" {
		described.Kind += asBytes
	}
	if a.Archive != "" {
		described.Kind += ofArchive
	}
	return described
}
