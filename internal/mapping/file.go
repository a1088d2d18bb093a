package mapping

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// File is trestle.yaml. Keys of its tables are Terraform names. The zero File, with
// a name, maps a provider by the default rules alone.
type File struct {
	Format   int       `json:"format,omitempty"`                 // The version of this format, which is 1.
	Name     string    `json:"name,omitempty" form:"package"`    // The package's name. By default, the provider's type.
	Version  string    `json:"version,omitempty" form:"version"` // The package's version. By default, the provider's.
	Upstream *Upstream `json:"upstream,omitempty"`               // The provider, unless it is linked in.

	DisplayName       string                    `json:"displayName,omitempty"`
	Description       string                    `json:"description,omitempty"`
	Keywords          []string                  `json:"keywords,omitempty"`
	Homepage          string                    `json:"homepage,omitempty"`
	Repository        string                    `json:"repository,omitempty"`
	License           string                    `json:"license,omitempty"`
	Publisher         string                    `json:"publisher,omitempty"`
	LogoURL           string                    `json:"logoUrl,omitempty"`
	PluginDownloadURL string                    `json:"pluginDownloadURL,omitempty"`
	Language          map[string]map[string]any `json:"language,omitempty" keys:"language"` // Settings for the SDK generators, as a Pulumi schema spells them.
	Docs              string                    `json:"docs,omitempty"`                     // The provider's Markdown docs: a folder, the URL of an archive, or "release".

	Include      []string       `json:"include,omitempty"`              // Keep only these members.
	Exclude      []string       `json:"exclude,omitempty"`              // Leave these members out.
	Prefix       string         `json:"prefix,omitempty"`               // What is cut from the start of the provider's names.
	Modules      Modules        `json:"modules,omitzero" form:"module"` // One module's name, "inferred", a list of prefixes, or a table of prefix: module.
	AutoName     *AutoName      `json:"autoName,omitempty"`             // How names are generated, or false for only where a field asks.
	Refresh      bool           `json:"refresh,omitempty"`              // Read each resource before planning it.
	FullObjects  bool           `json:"fullObjects,omitempty"`          // Attributes of plain object types are always set, as in compiled packages.
	ProviderMeta map[string]any `json:"providerMeta,omitempty"`         // The provider_meta block, in Terraform's names.
	// Complete and store inputs as packages compiled with the incumbent do.
	IncumbentInputs bool `json:"incumbentInputs,omitempty"`

	// Rules that are stated once for many resources.
	Groups []Group `json:"groups,omitempty"`

	Config      map[string]*FieldRule     `json:"config,omitempty"`                  // Rules for the provider's config, by dotted path.
	ExtraConfig map[string]*FieldRule     `json:"extraConfig,omitempty" keys:"name"` // Config keys that only defaults and hooks read.
	Types       map[string]map[string]any `json:"types,omitempty" keys:"token"`      // Extra types by token, as a Pulumi schema spells them.
	Resources   map[string]*Rule          `json:"resources,omitempty"`
	DataSources map[string]*Rule          `json:"dataSources,omitempty"`
	Ephemerals  map[string]*Rule          `json:"ephemerals,omitempty"`
	Functions   map[string]*Rule          `json:"functions,omitempty"`
	Actions     map[string]*Rule          `json:"actions,omitempty"`

	Lock *Lock `json:"lock,omitempty" form:"-"` // from the file beside this one; may be nil

	filename string
	lines    map[string]int // of each entry, by its path of keys

	// What only Go can say.

	BeforeConfigure Hook `json:"-"`
	// Inputs runs for every resource, before the resource's own hook of that name.
	Inputs InputsHook `json:"-"`
	// Hints returns what a linked-in provider knows of a member beyond its wire schema.
	Hints func(class upstream.Class, name string) Hint `json:"-"`
}

// Upstream names the provider: by address and version constraint, or by path.
type Upstream struct {
	Source  string `json:"source,omitempty"`  // An address, such as acme/shop.
	Version string `json:"version,omitempty"` // A version or a constraint.
	Path    string `json:"path,omitempty"`    // A provider's binary, relative to this file.
}

// Group gives one rule to many resources.
type Group struct {
	Resources []string `json:"resources"` // Terraform names, in which * stands for any text.
	Rule      *Rule    `json:"rule"`      // A resource's own rule wins over it, key by key.
}

// Rule shapes one resource, data source, ephemeral resource, function or action.
type Rule struct {
	Token        string   `json:"token,omitempty" form:"token"`        // Such as shop:index/cart:Cart.
	Aliases      []string `json:"aliases,omitempty" form:"alias"`      // Former tokens, whose state moves to this one.
	LegacyTokens []string `json:"legacyTokens,omitempty" form:"token"` // Former tokens that are still served.
	Description  string   `json:"description,omitempty"`
	Deprecated   string   `json:"deprecated,omitempty"` // Why not to use it.

	ID          []string    `json:"id,omitempty"`                   // The attributes that make up the id.
	IDSeparator string      `json:"idSeparator,omitempty"`          // What joins them. By default, a slash.
	Replace     Order       `json:"replace,omitempty" form:"order"` // Which half of a replacement comes first.
	UniqueNames []UniqueKey `json:"uniqueNames,omitempty"`          // Attributes, or lists of them, in which no two objects can be alike.
	Refresh     *bool       `json:"refresh,omitempty"`              // Read the resource before planning it.
	// SDKv2 follows the conventions of packages compiled over an SDKv2 resource: its
	// implicit id is no property, and its private state is stored as plain JSON.
	SDKv2 bool `json:"sdkv2,omitempty"`
	// Leave a part that is absent or empty out of the id, with its separator.
	IDSkipsEmpty bool `json:"idSkipsEmpty,omitempty"`

	// Do not show a warning of the provider's that contains one of these texts.
	DropWarnings []string `json:"dropWarnings,omitempty"`
	// Pass over an error of the provider's validation that contains one of these texts.
	DropErrors []string `json:"dropErrors,omitempty"`
	// Inputs that the provider does not have. They are stored, and repeated among the outputs.
	ExtraInputs map[string]*ExtraInput `json:"extraInputs,omitempty" keys:"name"`

	Fields map[string]*FieldRule `json:"fields,omitempty"` // Rules by dotted path, without indexes.

	BeforeCheck Hook                                                        `json:"-"`
	Inputs      InputsHook                                                  `json:"-"`
	FromState   Hook                                                        `json:"-"`
	Outputs     Hook                                                        `json:"-"`
	ComputeID   func(ctx context.Context, outputs prop.Map) (string, error) `json:"-"`
}

// Hook rewrites Pulumi properties.
type Hook func(ctx context.Context, properties prop.Map) (prop.Map, error)

// InputsHook rewrites a resource's inputs, with more to go by than a [Hook] has.
type InputsHook func(ctx context.Context, request InputsRequest) (prop.Map, error)

// InputsRequest is what an [InputsHook] is given.
type InputsRequest struct {
	Member                        *Member
	Inputs, OldInputs, OldOutputs prop.Map
	Config                        prop.Map
	Warn                          func(text string)
}

// ExtraInput is an input that only the package knows.
type ExtraInput struct {
	Type        string `json:"type,omitempty" form:"scalar"` // By default, string.
	List        bool   `json:"list,omitempty"`               // It is a list of that type.
	Description string `json:"description,omitempty"`
}

// Order says which half of a replacement comes first.
type Order string

// The orders. Without one, a replacement creates first unless the two objects are known to be the same remote object.
const (
	DeleteFirst Order = "deleteFirst"
	CreateFirst Order = "createFirst"
)

// UniqueKey holds the dotted paths of attributes that together tell one remote object from all others.
// In a file, a key of one attribute may be written without the brackets.
type UniqueKey []string

// UnmarshalJSON accepts one path as well as a list.
func (k *UniqueKey) UnmarshalJSON(text []byte) error {
	var path string
	if json.Unmarshal(text, &path) == nil {
		*k = UniqueKey{path}
		return nil
	}
	return json.Unmarshal(text, (*[]string)(k))
}

// MarshalJSON writes a key of one attribute without the brackets.
func (k UniqueKey) MarshalJSON() ([]byte, error) {
	if len(k) == 1 {
		return json.Marshal(k[0])
	}
	return json.Marshal([]string(k))
}

// FieldRule shapes one attribute or block.
type FieldRule struct {
	Name        string   `json:"name,omitempty" form:"name"`       // The property's name.
	CSharpName  string   `json:"csharpName,omitempty" form:"name"` // Its name in .NET.
	Description string   `json:"description,omitempty"`
	Deprecated  string   `json:"deprecated,omitempty"`           // Why not to use it.
	Type        string   `json:"type,omitempty" form:"type"`     // What a program sees; in a list or map, of each item.
	AltTypes    []string `json:"altTypes,omitempty" form:"type"` // Other types that an input may have.
	TypeName    string   `json:"typeName,omitempty" form:"name"` // The name of the nested object or the enum.
	Enum        []any    `json:"enum,omitempty"`                 // Values, each bare or as {value, name, description}.
	Flatten     *bool    `json:"flatten,omitempty"`              // Show a list or set as its one item.
	Secret      *bool    `json:"secret,omitempty"`               // By default, whether the provider calls it sensitive.
	Required    *bool    `json:"required,omitempty"`             // As the SDKs see the input; the provider still validates.
	AlwaysSet   *bool    `json:"alwaysSet,omitempty"`            // Whether the SDKs promise the output.
	OutputOnly  bool     `json:"outputOnly,omitempty"`           // Programs may read it, but not set it.
	Omit        bool     `json:"omit,omitempty"`                 // Hide it from programs.
	ForceNew    bool     `json:"forceNew,omitempty"`             // A change replaces the resource; in config, every resource.
	Stable      bool     `json:"stable,omitempty"`               // An update never changes it.

	// Accept and store the input, but do not send it to the provider.
	StoreOnly bool `json:"storeOnly,omitempty"`
	// Store an object that is given for this string as its JSON text.
	StoreAsJSON bool `json:"storeAsJSON,omitempty"`
	// Fill in no default and no generated name while one of these attributes beside it is set.
	ConflictsWith []string `json:"conflictsWith,omitempty"`

	Asset    *Asset    `json:"asset,omitempty"`    // Take an asset or an archive for this string.
	Default  *Default  `json:"default,omitempty"`  // What fills the input when it is absent.
	AutoName *AutoName `json:"autoName,omitempty"` // Generate a name when it is absent.

	Transform func(ctx context.Context, value any) (any, error) `json:"-"`
}

// Asset lets a string attribute take an asset or an archive.
type Asset struct {
	As      string `json:"as,omitempty" form:"asset"`        // What the provider gets. By default, a file's path.
	Archive string `json:"archive,omitempty" form:"archive"` // Take an archive, and pack it in this format.
}

// Default fills an absent input from the first of its sources that has a value.
type Default struct {
	Env    []string `json:"env,omitempty"`    // Environment variables, in order.
	Config string   `json:"config,omitempty"` // A key of the provider's config.
	Value  any      `json:"value,omitempty"`  // Spelt as a program would.

	Compute func(ctx context.Context, inputs prop.Map) (any, error) `json:"-"`
}

// AutoName generates a name from the resource's. In a file, true and false stand for the defaults and for none.
type AutoName struct {
	Off          bool    `json:"off,omitempty" form:"-"`
	MaxLength    int     `json:"maxLength,omitempty"`             // By default, 255.
	RandomLength *int    `json:"randomLength,omitempty"`          // By default, 7.
	Separator    *string `json:"separator,omitempty"`             // Before the random part. By default, a dash.
	Charset      string  `json:"charset,omitempty"`               // Of the random part. By default, hex digits.
	Transform    string  `json:"transform,omitempty" form:"case"` // Applied to the whole name.

	// Applied to the resource's name alone, before the separator and the random part.
	StemTransform string `json:"stemTransform,omitempty" form:"case"`
	// Put before a name that does not start so. It does not count towards maxLength.
	Prefix string `json:"prefix,omitempty"`
	// Put after a name that does not end so. It does not count towards maxLength.
	Suffix string `json:"suffix,omitempty"`
	// Other settings, for the objects that have a certain input.
	When *NameCase `json:"when,omitempty"`
	// That the program fixes this name is no reason for a replacement to delete first.
	Weak bool `json:"weak,omitempty"`
	// For the package: also generate a name that is optional and that the provider would not choose.
	OptionalOnly bool `json:"optionalOnly,omitempty"`
}

// NameCase changes the form of a generated name for the objects that have a certain input.
type NameCase struct {
	Input    string `json:"input"`              // An attribute beside the name. The case applies if it is true.
	Contains string `json:"contains,omitempty"` // Or else if it contains this text, in any case of letters.

	Prefix       string `json:"prefix,omitempty"`
	Suffix       string `json:"suffix,omitempty"`
	MaxLength    int    `json:"maxLength,omitempty"`
	RandomLength *int   `json:"randomLength,omitempty"`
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

// MarshalJSON writes a boolean where that says it all.
func (a AutoName) MarshalJSON() ([]byte, error) {
	if a.Off || a == (AutoName{}) {
		return json.Marshal(!a.Off)
	}
	type table AutoName
	return json.Marshal(table(a))
}

// over returns the settings in full: a's, then those of the package, then the defaults. It returns nil if a is off.
func (a *AutoName) over(pkg *AutoName) *AutoName {
	if a == nil || a.Off {
		return nil
	}
	pkg = cmp.Or(pkg, &AutoName{})
	return &AutoName{
		MaxLength:    cmp.Or(a.MaxLength, pkg.MaxLength, 255),
		RandomLength: new(min(*cmp.Or(a.RandomLength, pkg.RandomLength, new(7)), maxInteger)),
		Separator:    cmp.Or(a.Separator, pkg.Separator, new("-")),
		Charset:      cmp.Or(a.Charset, pkg.Charset, "0123456789abcdef"),
		Transform:    cmp.Or(a.Transform, pkg.Transform),

		StemTransform: cmp.Or(a.StemTransform, pkg.StemTransform),
		Prefix:        cmp.Or(a.Prefix, pkg.Prefix),
		Suffix:        cmp.Or(a.Suffix, pkg.Suffix),
		When:          a.When,
		Weak:          a.Weak || pkg.Weak,
	}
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

// sections are the keys of the tables for each class of members.
var sections = map[upstream.Class]string{
	upstream.Config: "config", upstream.Resource: "resources", upstream.DataSource: "dataSources",
	upstream.Ephemeral: "ephemerals", upstream.Function: "functions", upstream.Action: "actions",
}

// Rules returns the table for a class of members.
func (f *File) Rules(class upstream.Class) map[string]*Rule {
	table, _ := f.Section(class)
	return *table
}

// Section returns the place of the table for a class of members, and its key.
func (f *File) Section(class upstream.Class) (table *map[string]*Rule, key string) {
	table = map[upstream.Class]*map[string]*Rule{
		upstream.Resource: &f.Resources, upstream.DataSource: &f.DataSources, upstream.Ephemeral: &f.Ephemerals,
		upstream.Function: &f.Functions, upstream.Action: &f.Actions,
	}[class]
	return cmp.Or(table, new(map[string]*Rule)), sections[class]
}
