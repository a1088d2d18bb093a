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
	// The version of this format, which is 1.
	Format int `json:"format,omitempty"`
	// The package's name. By default, the provider's type.
	Name string `json:"name,omitempty" form:"package"`
	// The package's version. By default, the provider's.
	Version string `json:"version,omitempty" form:"version"`
	// The provider, unless it is linked in.
	Upstream *Upstream `json:"upstream,omitempty"`

	DisplayName       string   `json:"displayName,omitempty"`
	Description       string   `json:"description,omitempty"`
	Keywords          []string `json:"keywords,omitempty"`
	Homepage          string   `json:"homepage,omitempty"`
	Repository        string   `json:"repository,omitempty"`
	License           string   `json:"license,omitempty"`
	Publisher         string   `json:"publisher,omitempty"`
	LogoURL           string   `json:"logoUrl,omitempty"`
	PluginDownloadURL string   `json:"pluginDownloadURL,omitempty"`
	// Settings for the SDK generators, as a Pulumi schema writes them.
	Language map[string]map[string]any `json:"language,omitempty" keys:"language"`
	// The provider's Markdown docs: a folder, the URL of an archive, or "release".
	Docs string `json:"docs,omitempty"`

	// Keep only these members.
	Include []string `json:"include,omitempty"`
	// Leave these members out.
	Exclude []string `json:"exclude,omitempty"`
	// What is cut from the start of the provider's names.
	Prefix string `json:"prefix,omitempty"`
	// One module's name, "inferred", a list of prefixes, or a table of prefix: module.
	Modules Modules `json:"modules,omitzero" form:"module"`
	// How names are generated, or false for only where a field asks.
	AutoName *AutoName `json:"autoName,omitempty"`
	// Read each resource before planning it.
	Refresh bool `json:"refresh,omitempty"`
	// Attributes of plain object types are always set, as in compiled packages.
	FullObjects bool `json:"fullObjects,omitempty"`
	// A data source without an id gets a placeholder for one, as in compiled packages.
	PlaceholderIDs bool `json:"placeholderIds,omitempty"`
	// The provider_meta block, in Terraform's names.
	ProviderMeta map[string]any `json:"providerMeta,omitempty"`
	// Complete and store inputs as packages compiled with the incumbent do.
	IncumbentInputs bool `json:"incumbentInputs,omitempty"`

	// Rules that are stated once for many resources.
	Groups []Group `json:"groups,omitempty"`

	// Rules for the provider's config, by dotted path.
	Config map[string]*FieldRule `json:"config,omitempty"`
	// Config keys that only defaults and hooks read.
	ExtraConfig map[string]*FieldRule `json:"extraConfig,omitempty" keys:"name"`
	// Extra types by token, as a Pulumi schema writes them.
	Types       map[string]map[string]any `json:"types,omitempty" keys:"token"`
	Resources   map[string]*Rule          `json:"resources,omitempty"`
	DataSources map[string]*Rule          `json:"dataSources,omitempty"`
	Ephemerals  map[string]*Rule          `json:"ephemerals,omitempty"`
	Functions   map[string]*Rule          `json:"functions,omitempty"`
	Actions     map[string]*Rule          `json:"actions,omitempty"`

	// from the file beside this one; may be nil
	Lock *Lock `json:"lock,omitempty" form:"-"`

	// The keys of the maps below are paths of keys, such as resources.shop_cart.refresh, joined by [lineKey].

	filename  string
	lines     func() map[string]int // the line of each entry; nil if the mapping is from no file
	zeros     map[string]bool       // the entries that the file sets to false, 0 or ""
	undecoded map[string][]byte     // the rules, as JSON, of which the tables above have only the tokens

	derived        *Derived        // the rules under this file's own; may be nil
	derivedEntries map[string]bool // the settings that came from there
	isEmbedded     bool            // derived holds the file's own rules, which have not been decoded yet

	// A compiled provider sets these in Go.

	BeforeConfigure Hook `json:"-"`
	// Inputs runs for every resource, before the resource's own hook of that name.
	Inputs InputsHook `json:"-"`
	// Hints returns what a linked-in provider knows of a member beyond its wire schema.
	Hints func(class upstream.Class, name string) upstream.Hint `json:"-"`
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

// Rule customizes one resource, data source, ephemeral resource, function or action.
type Rule struct {
	// The Terraform resource of which this entry is a second shape, with its own token and fields.
	ShapeOf string `json:"shapeOf,omitempty"`
	// Such as shop:index/cart:Cart.
	Token string `json:"token,omitempty" form:"token"`
	// Former tokens, whose state moves to this one.
	Aliases []string `json:"aliases,omitempty" form:"alias"`
	// Former tokens that are still served.
	LegacyTokens []string `json:"legacyTokens,omitempty" form:"token"`
	Description  string   `json:"description,omitempty"`
	// Why not to use it.
	Deprecated string `json:"deprecated,omitempty"`

	// The attributes that make up the id.
	ID []string `json:"id,omitempty"`
	// What joins them. By default, a slash.
	IDSeparator string `json:"idSeparator,omitempty"`
	// Which half of a replacement comes first.
	Replace Order `json:"replace,omitempty" form:"order"`
	// Attributes, or lists of them, in which no two objects can be alike.
	UniqueNames []UniqueKey `json:"uniqueNames,omitempty"`
	// Read the resource before planning it.
	Refresh *bool `json:"refresh,omitempty"`
	// Which values of an existing object do not belong among its inputs.
	Import *ImportRule `json:"import,omitempty"`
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

	// Rules by dotted path, without indexes.
	Fields map[string]*FieldRule `json:"fields,omitempty"`

	BeforeCheck Hook                                                        `json:"-"`
	Inputs      InputsHook                                                  `json:"-"`
	FromState   Hook                                                        `json:"-"`
	Outputs     Hook                                                        `json:"-"`
	ComputeID   func(ctx context.Context, outputs prop.Map) (string, error) `json:"-"`
}

// ImportRule tells import and adopt what the schema does not. Attributes are given as dotted paths.
type ImportRule struct {
	// Attributes that the server assigns to each object, or derives from the other inputs.
	Assigned []string `json:"assigned,omitempty"`
	// The values, as text, that the server gives to attributes that are left out.
	Usual map[string]string `json:"usual,omitempty"`
	// For an attribute, the resource type from whose object the server takes a value if it is left out.
	InheritedFrom map[string]string `json:"inheritedFrom,omitempty"`
	// Top-level attributes that the provider does not read, and without which a new object would be another.
	Unread []string `json:"unread,omitempty"`
	// Top-level attributes that the provider does not read, and writes in an update even if they have not changed.
	// Each comes with the other attributes that can give its value.
	Overwritten map[string][]string `json:"overwritten,omitempty"`
	// Top-level attributes that the provider can change without writing those under overwritten.
	UpdatedApart []string `json:"updatedApart,omitempty"`
	// For a top-level attribute, the resources that can manage it instead.
	ManagedBy map[string][]Manager `json:"managedBy,omitempty"`
}

// Manager is a kind of resource that manages a part of another resource's object.
type Manager struct {
	Type string `json:"type"` // Its Terraform name.
	Link string `json:"link"` // Its attribute that holds the other object's id, ARN, name or like-named attribute.
	// Values, as text, that its other attributes must have.
	Where map[string]string `json:"where,omitempty"`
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

// FieldRule customizes one attribute or block.
type FieldRule struct {
	// The property's name.
	Name string `json:"name,omitempty" form:"name"`
	// Its name in .NET.
	CSharpName  string `json:"csharpName,omitempty" form:"name"`
	Description string `json:"description,omitempty"`
	// Why not to use it.
	Deprecated string `json:"deprecated,omitempty"`
	// What a program sees; in a list or map, of each item.
	Type string `json:"type,omitempty" form:"type"`
	// Other types that an input may have.
	AltTypes []string `json:"altTypes,omitempty" form:"type"`
	// The name of the nested object or the enum.
	TypeName string `json:"typeName,omitempty" form:"name"`
	// Values, each bare or as {value, name, description}.
	Enum []any `json:"enum,omitempty"`
	// Programs see a list or set as its one item.
	Flatten *bool `json:"flatten,omitempty"`
	// By default, whether the provider calls it sensitive.
	Secret *bool `json:"secret,omitempty"`
	// As the SDKs see the input; the provider still validates.
	Required *bool `json:"required,omitempty"`
	// Whether the SDKs promise the output.
	AlwaysSet *bool `json:"alwaysSet,omitempty"`
	// Programs may read it, but not set it.
	OutputOnly bool `json:"outputOnly,omitempty"`
	// Hide it from programs.
	Omit bool `json:"omit,omitempty"`
	// A change replaces the resource; in config, every resource.
	ForceNew bool `json:"forceNew,omitempty"`
	// An update never changes it.
	Stable bool `json:"stable,omitempty"`

	// Accept and store the input, but do not send it to the provider.
	StoreOnly bool `json:"storeOnly,omitempty"`
	// Store an object that is given for this string as its JSON text.
	StoreAsJSON bool `json:"storeAsJSON,omitempty"`
	// Fill in no default and no generated name while one of these attributes beside it is set.
	ConflictsWith []string `json:"conflictsWith,omitempty"`

	// Take an asset or an archive for this string.
	Asset *Asset `json:"asset,omitempty"`
	// What fills the input when it is absent.
	Default *Default `json:"default,omitempty"`
	// Generate a name when it is absent.
	AutoName *AutoName `json:"autoName,omitempty"`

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
	Value  any      `json:"value,omitempty"`  // Written as a program would.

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

// MarshalJSON writes false if a is off, true if it has only the default settings, and otherwise a table.
func (a AutoName) MarshalJSON() ([]byte, error) {
	if a.Off || a == (AutoName{}) {
		return json.Marshal(!a.Off)
	}
	type table AutoName
	return json.Marshal(table(a))
}

// withDefaults fills in each setting that a leaves out, from the package's or else the default.
// It returns nil if a is nil or off.
func (a *AutoName) withDefaults(pkg *AutoName) *AutoName {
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

// Section returns a pointer to the table for a class of members, and the table's key, such as "resources".
func (f *File) Section(class upstream.Class) (table *map[string]*Rule, key string) {
	table = map[upstream.Class]*map[string]*Rule{
		upstream.Resource: &f.Resources, upstream.DataSource: &f.DataSources, upstream.Ephemeral: &f.Ephemerals,
		upstream.Function: &f.Functions, upstream.Action: &f.Actions,
	}[class]
	return cmp.Or(table, new(map[string]*Rule)), sections[class]
}
