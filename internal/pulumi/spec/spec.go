// Package spec holds the parts of Pulumi's package schema that Trestle writes. Pulumi's own types for them share a
// package with its code generators, which would double the plugin's size and the time that it takes to start.
package spec

import (
	"encoding/json"
	"io"
)

// Package is a package schema. Each of its Types is an *Object, or else any JSON that declares a type.
type Package struct {
	Name              string                    `json:"name"`
	DisplayName       string                    `json:"displayName,omitempty"`
	Version           string                    `json:"version,omitempty"`
	Description       string                    `json:"description,omitempty"`
	Keywords          []string                  `json:"keywords,omitempty"`
	Homepage          string                    `json:"homepage,omitempty"`
	License           string                    `json:"license,omitempty"`
	Attribution       string                    `json:"attribution,omitempty"`
	Repository        string                    `json:"repository,omitempty"`
	LogoURL           string                    `json:"logoUrl,omitempty"`
	PluginDownloadURL string                    `json:"pluginDownloadURL,omitempty"`
	Publisher         string                    `json:"publisher,omitempty"`
	Meta              map[string]any            `json:"meta,omitempty"`
	Language          map[string]map[string]any `json:"language,omitempty"`
	Config            Config                    `json:"config"`
	Types             map[string]any            `json:"types,omitempty"`
	Provider          *Resource                 `json:"provider,omitempty"`
	Resources         map[string]*Resource      `json:"resources,omitempty"`
	Functions         map[string]*Function      `json:"functions,omitempty"`
	Parameterization  *Parameterization         `json:"parameterization,omitempty"`
}

// Write writes the schema as compact JSON.
func (p *Package) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(p)
}

// Config is the package's stack config.
type Config struct {
	Variables map[string]*Property `json:"variables,omitempty"`
	Required  []string             `json:"defaults,omitempty"`
}

// Parameterization names the plugin that serves a package, and what to tell it.
type Parameterization struct {
	BaseProvider Plugin `json:"baseProvider"`
	Parameter    []byte `json:"parameter"`
}

// Plugin is a Pulumi plugin.
type Plugin struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// DownloadURL may be empty. A schema gives it as the package's own pluginDownloadURL.
	DownloadURL string `json:"-"`
}

// Object is an object type, or an enum.
type Object struct {
	Description string               `json:"description,omitempty"`
	Properties  map[string]*Property `json:"properties,omitempty"`
	Type        string               `json:"type,omitempty"`
	Required    []string             `json:"required,omitempty"`
	Enum        []any                `json:"enum,omitempty"`
	Language    map[string]any       `json:"language,omitempty"`

	// A function's outputs may be any type.
	Ref                  string `json:"$ref,omitempty"`
	AdditionalProperties *Type  `json:"additionalProperties,omitempty"`
	Items                *Type  `json:"items,omitempty"`
}

// Resource is a resource. Its inputs, outputs and state share each *Property that is the same in them.
type Resource struct {
	Object
	InputProperties    map[string]*Property `json:"inputProperties,omitempty"`
	RequiredInputs     []string             `json:"requiredInputs,omitempty"`
	StateInputs        *Object              `json:"stateInputs,omitempty"`
	ListInputs         *Object              `json:"listInputs,omitempty"`
	Aliases            []Alias              `json:"aliases,omitempty"`
	DeprecationMessage string               `json:"deprecationMessage,omitempty"`
	Methods            map[string]string    `json:"methods,omitempty"`
}

// Alias is a token that a resource had before.
type Alias struct {
	Type string `json:"type"`
}

// Function is a function.
type Function struct {
	Description         string   `json:"description,omitempty"`
	Inputs              *Object  `json:"inputs,omitempty"`
	MultiArgumentInputs []string `json:"multiArgumentInputs,omitempty"`
	Outputs             *Object  `json:"outputs,omitempty"`
	DeprecationMessage  string   `json:"deprecationMessage,omitempty"`
}

// Type refers to a type.
type Type struct {
	Type                 string  `json:"type,omitempty"`
	Ref                  string  `json:"$ref,omitempty"`
	AdditionalProperties *Type   `json:"additionalProperties,omitempty"`
	Items                *Type   `json:"items,omitempty"`
	OneOf                []*Type `json:"oneOf,omitempty"`
}

// Property is a property.
type Property struct {
	Type
	Description          string         `json:"description,omitempty"`
	Default              any            `json:"default,omitempty"`
	DefaultInfo          map[string]any `json:"defaultInfo,omitempty"`
	DeprecationMessage   string         `json:"deprecationMessage,omitempty"`
	Language             map[string]any `json:"language,omitempty"`
	Secret               bool           `json:"secret,omitempty"`
	WillReplaceOnChanges bool           `json:"willReplaceOnChanges,omitempty"`
}
