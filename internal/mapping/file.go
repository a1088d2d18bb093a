package mapping

import (
	"context"
	"encoding/json"

	"github.com/trestle-dev/trestle/internal/prop"
	"github.com/trestle-dev/trestle/internal/upstream"
)

// File is trestle.yaml. Keys of its tables are Terraform names. The zero File, with
// a name, maps a provider by the default rules alone.
type File struct {
	Format   int       `json:"format,omitempty"`
	Name     string    `json:"name,omitempty"`
	Version  string    `json:"version,omitempty"`
	Upstream *Upstream `json:"upstream,omitempty"`

	DisplayName       string                    `json:"displayName,omitempty"`
	Description       string                    `json:"description,omitempty"`
	Keywords          []string                  `json:"keywords,omitempty"`
	Homepage          string                    `json:"homepage,omitempty"`
	Repository        string                    `json:"repository,omitempty"`
	License           string                    `json:"license,omitempty"`
	Publisher         string                    `json:"publisher,omitempty"`
	LogoURL           string                    `json:"logoUrl,omitempty"`
	PluginDownloadURL string                    `json:"pluginDownloadURL,omitempty"`
	Language          map[string]map[string]any `json:"language,omitempty"`
	Docs              string                    `json:"docs,omitempty"`

	Include      []string       `json:"include,omitempty"`
	Exclude      []string       `json:"exclude,omitempty"`
	Prefix       string         `json:"prefix,omitempty"`
	Modules      Modules        `json:"modules,omitzero"`
	AutoName     *AutoName      `json:"autoName,omitempty"`
	Refresh      bool           `json:"refresh,omitempty"`
	ProviderMeta map[string]any `json:"providerMeta,omitempty"`

	Config      map[string]*FieldRule     `json:"config,omitempty"`
	ExtraConfig map[string]*FieldRule     `json:"extraConfig,omitempty"` // keys that only hooks and defaults read
	Types       map[string]map[string]any `json:"types,omitempty"`       // extra types, as a Pulumi schema spells them
	Resources   map[string]*Rule          `json:"resources,omitempty"`
	DataSources map[string]*Rule          `json:"dataSources,omitempty"`
	Ephemerals  map[string]*Rule          `json:"ephemerals,omitempty"`
	Functions   map[string]*Rule          `json:"functions,omitempty"`
	Actions     map[string]*Rule          `json:"actions,omitempty"`

	// What only Go can say.

	BeforeConfigure Hook `json:"-"`
	// Hints returns what a linked-in provider knows of a member beyond its wire schema.
	Hints func(class upstream.Class, name string) Hint `json:"-"`
}

// Upstream names the provider: by address and version constraint, or by path.
type Upstream struct {
	Source  string `json:"source,omitempty"`
	Version string `json:"version,omitempty"`
	Path    string `json:"path,omitempty"`
}

// Rule shapes one resource, data source, ephemeral resource, function or action.
type Rule struct {
	Token        string   `json:"token,omitempty"`
	Aliases      []string `json:"aliases,omitempty"`      // former tokens, whose state moves to this one
	LegacyTokens []string `json:"legacyTokens,omitempty"` // former tokens that are still served
	Description  string   `json:"description,omitempty"`
	Deprecated   string   `json:"deprecated,omitempty"`

	ID          []string `json:"id,omitempty"` // the attributes that make up the id
	IDSeparator string   `json:"idSeparator,omitempty"`
	Replace     Order    `json:"replace,omitempty"`
	UniqueNames []string `json:"uniqueNames,omitempty"` // attributes of which the backend allows no two alike
	Refresh     *bool    `json:"refresh,omitempty"`
	// SDKv2 follows the conventions of packages compiled over an SDKv2 resource: its
	// implicit id is no property, and its private state is stored as plain JSON.
	SDKv2 bool `json:"sdkv2,omitempty"`

	Fields map[string]*FieldRule `json:"fields,omitempty"` // by dotted path, without indexes

	BeforeCheck Hook                                                        `json:"-"`
	FromState   Hook                                                        `json:"-"`
	Outputs     Hook                                                        `json:"-"`
	ComputeID   func(ctx context.Context, outputs prop.Map) (string, error) `json:"-"`
}

// Hook rewrites Pulumi properties.
type Hook func(ctx context.Context, properties prop.Map) (prop.Map, error)

// Order says which half of a replacement comes first.
type Order string

// The orders. Without one, it depends on whether the two objects could collide.
const (
	DeleteFirst Order = "deleteFirst"
	CreateFirst Order = "createFirst"
)

// FieldRule shapes one attribute or block.
type FieldRule struct {
	Name        string   `json:"name,omitempty"`
	CSharpName  string   `json:"csharpName,omitempty"`
	Description string   `json:"description,omitempty"`
	Deprecated  string   `json:"deprecated,omitempty"`
	Type        string   `json:"type,omitempty"`     // string, number, integer, boolean, any, or a type's token
	AltTypes    []string `json:"altTypes,omitempty"` // other types that an input may have
	TypeName    string   `json:"typeName,omitempty"` // of the nested object or the enum
	Enum        []any    `json:"enum,omitempty"`
	Flatten     *bool    `json:"flatten,omitempty"`
	Secret      *bool    `json:"secret,omitempty"`
	Required    *bool    `json:"required,omitempty"` // as the SDKs see the input; the provider still validates
	Omit        bool     `json:"omit,omitempty"`
	ForceNew    bool     `json:"forceNew,omitempty"` // in config: a change replaces the provider and all its resources
	Stable      bool     `json:"stable,omitempty"`   // an update never changes it

	Asset    *Asset    `json:"asset,omitempty"`
	Default  *Default  `json:"default,omitempty"`
	AutoName *AutoName `json:"autoName,omitempty"`

	Transform func(ctx context.Context, value any) (any, error) `json:"-"`
}

// Asset lets a string attribute take an asset or an archive.
type Asset struct {
	As      string `json:"as,omitempty"`      // file (the default), text or base64
	Archive string `json:"archive,omitempty"` // zip, tar or tgz; empty for an asset
}

// Default fills an absent input from the first of its sources that has a value.
type Default struct {
	Env    []string `json:"env,omitempty"`
	Config string   `json:"config,omitempty"` // a key of the provider's config
	Value  any      `json:"value,omitempty"`

	Compute func(ctx context.Context, inputs prop.Map) (any, error) `json:"-"`
}

// AutoName generates a name from the resource's. In a file, true and false stand for the defaults and for none.
type AutoName struct {
	Off          bool    `json:"off,omitempty"`
	MaxLength    int     `json:"maxLength,omitempty"`
	RandomLength *int    `json:"randomLength,omitempty"`
	Separator    *string `json:"separator,omitempty"`
	Charset      string  `json:"charset,omitempty"`   // of the random part
	Transform    string  `json:"transform,omitempty"` // lower, upper or alphanumeric
}

// UnmarshalJSON accepts a boolean as well as a table.
func (a *AutoName) UnmarshalJSON(text []byte) error {
	var on bool
	if json.Unmarshal(text, &on) == nil {
		a.Off = !on
		return nil
	}
	type table AutoName
	return json.Unmarshal(text, (*table)(a))
}

// Hint is what a linked-in provider knows of a member or an attribute beyond its wire schema.
type Hint struct {
	SDKv2    bool // of a member
	Integer  bool
	Single   bool // a list or set of one item at most
	ForceNew bool
	Default  any
	Inner    func(attribute string) Hint // may be nil
}

// Rules returns the table for a class of members.
func (f *File) Rules(class upstream.Class) map[string]*Rule {
	return map[upstream.Class]map[string]*Rule{
		upstream.Resource: f.Resources, upstream.DataSource: f.DataSources, upstream.Ephemeral: f.Ephemerals,
		upstream.Function: f.Functions, upstream.Action: f.Actions,
	}[class]
}
