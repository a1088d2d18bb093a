// Package sim plays whole stacks against a simulated cloud, on Pulumi's own engine, and judges every run.
//
// A [History] is a changing program, with the flags and the faults of each run. [Generate] draws one from a seed,
// [Player.Play] plays it, and [Shrink] cuts a failing one down.
//
// The judge shares no code with the plugin. It sees the program, the cloud's objects and its log, the stack's state,
// the engine's steps, and what the run said.
package sim

import (
	"bytes"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// History is the life of one stack. Any part can be left out and what remains still plays, which Shrink relies on.
type History struct {
	// About says what a fixed case is for.
	About string `yaml:"about,omitempty"`
	// SDKv2 gives the provider that SDK's habits: a failed update returns the planned values with its error.
	SDKv2 bool `yaml:"sdkv2,omitempty"`
	// ExplicitProvider keeps one provider resource across releases. A default provider is a new one for each release.
	ExplicitProvider bool  `yaml:"explicitProvider,omitempty"`
	Runs             []Run `yaml:"runs,omitempty"`
}

// Run is one `pulumi up`, with its preview.
type Run struct {
	// Release counts the provider's releases from 0. A run never goes back to an earlier one.
	Release int `yaml:"release,omitempty"`
	// Team is a default tag in the provider's config, which shows in no plan until the object has been read.
	Team string `yaml:"team,omitempty"`
	// Credential counts the rotations of a secret setting that has no effect on any object.
	Credential int        `yaml:"credential,omitempty"`
	Resources  []Resource `yaml:"resources,omitempty"`

	Target    []string `yaml:"target,omitempty"`
	Replace   []string `yaml:"replace,omitempty"`
	Refresh   bool     `yaml:"refresh,omitempty"`
	SavedPlan bool     `yaml:"savedPlan,omitempty"`

	// Tidy has the user first remove the objects that were retained, or that a run said may exist.
	Tidy bool `yaml:"tidy,omitempty"`
	// Drift happens before the run, and only if the run is sure to refresh everything.
	Drift  []Drift `yaml:"drift,omitempty"`
	Faults []Fault `yaml:"faults,omitempty"`
}

// Resource is one resource of a program.
type Resource struct {
	// Label names the resource for the whole history. Its objects carry the label too.
	Label string `yaml:"label"`
	Type  string `yaml:"type"`

	// Key counts the changes of the type's key, and of a name that the program fixes. A change replaces the object.
	Key int `yaml:"key,omitempty"`
	// Named has the program fix the name, which is otherwise generated.
	Named bool `yaml:"named,omitempty"`
	// SecretName makes a fixed name a secret.
	SecretName bool `yaml:"secretName,omitempty"`
	// Mode and Parent replace the object when they change. Parent is the label of a resource, for its id.
	Mode   string `yaml:"mode,omitempty"`
	Parent string `yaml:"parent,omitempty"`

	Size int               `yaml:"size,omitempty"`
	Tags map[string]string `yaml:"tags,omitempty"`
	// Link is an output of another resource, such as "a.id", "a.arn" or "a.etag".
	Link        string `yaml:"link,omitempty"`
	Token       string `yaml:"token,omitempty"`
	SecretToken bool   `yaml:"secretToken,omitempty"`
	// Password is the version of a write-only value.
	Password int `yaml:"password,omitempty"`
	// Asset is the text of an asset.
	Asset string `yaml:"asset,omitempty"`

	ReplaceOnChanges    []string `yaml:"replaceOnChanges,omitempty"`
	IgnoreChanges       []string `yaml:"ignoreChanges,omitempty"`
	DeleteBeforeReplace bool     `yaml:"deleteBeforeReplace,omitempty"`
	RetainOnDelete      bool     `yaml:"retainOnDelete,omitempty"`
	// Renames counts the changes of the resource's name in the program. Each former name is an alias.
	Renames int `yaml:"renames,omitempty"`
	// Import adopts an object that was made by hand before the resource first appeared.
	Import      bool   `yaml:"import,omitempty"`
	Trigger     int    `yaml:"trigger,omitempty"`
	ReplaceWith string `yaml:"replaceWith,omitempty"`
	// Retries is how often an error hook asks the engine to try a failed step again.
	Retries int `yaml:"retries,omitempty"`
}

// Drift is a change that someone makes to a resource's object behind Pulumi's back.
type Drift struct {
	Label string `yaml:"label"`
	// Kind is "resize", "tag" or "delete".
	Kind string `yaml:"kind"`
}

// Fault spoils one call to the provider.
type Fault struct {
	// Call is "configure", "validate", "upgrade", "plan", "read", "import", "create", "update" or "delete".
	Call string `yaml:"call"`
	// Label is the resource that the call is about. Without one, any call of the kind will do.
	Label string `yaml:"label,omitempty"`
	// Skip is how many such calls pass first.
	Skip int `yaml:"skip,omitempty"`
	// Effect is how far a write gets.
	Effect Effect `yaml:"effect,omitempty"`
	// CtrlC has the user interrupt the run during the call.
	CtrlC bool `yaml:"ctrlC,omitempty"`
	// InPreview spoils the preview, and not the update.
	InPreview bool `yaml:"inPreview,omitempty"`
}

// Effect is how far a spoilt call gets. By default it does nothing and returns an error.
type Effect string

// The effects.
const (
	refused  Effect = ""
	halfDone Effect = "half-done" // It does some of its work and returns an error. For a delete, that is all of it.
	lost     Effect = "lost"      // It does all of its work, and the connection breaks before the reply.
	finished Effect = "finished"  // It succeeds, which makes sense with Ctrl-C.
)

// Parse reads a history as String writes it.
func Parse(text []byte) (h History, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(&h)
	return h, err
}

// String returns the history as a file for testdata. Encoding cannot fail, since a history is plain data.
func (h History) String() string {
	var document yaml.Node
	_ = document.Encode(h)
	putOnOneLine(&document, 0)

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(&document)
	return text.String()
}

// putOnOneLine gives each resource and each fault one line.
func putOnOneLine(node *yaml.Node, depth int) {
	const depthOfResources = 4 // The history, its runs, a run, its resources.
	if depth == depthOfResources {
		node.Style |= yaml.FlowStyle
	}
	for _, child := range node.Content {
		putOnOneLine(child, depth+1)
	}
}

// resource returns the resource with this label, or nil.
func (r Run) resource(label string) *Resource {
	i := slices.IndexFunc(r.Resources, func(resource Resource) bool { return resource.Label == label })
	if i < 0 {
		return nil
	}
	return &r.Resources[i]
}

// targets reports whether the run may touch the resource.
func (r Run) targets(label string) bool {
	return len(r.Target) == 0 || slices.Contains(r.Target, label)
}

// references returns the other resources' outputs that the resource takes, by the name of its input.
func (r Resource) references() map[string]reference {
	all := map[string]reference{}
	if r.Parent != "" {
		all["parent"] = reference{r.Parent, "id"}
	}
	if label, output, found := strings.Cut(r.Link, "."); found {
		all["link"] = reference{label, output}
	}
	return all
}

type reference struct{ label, output string }

// withoutDanglingReferences returns the resources without their references to any that does not come before them.
func withoutDanglingReferences(resources []Resource) []Resource {
	resources = slices.Clone(resources)
	declared := map[string]bool{}
	for i := range resources {
		r := &resources[i]
		if !declared[r.Parent] {
			r.Parent = ""
		}
		if !declared[r.references()["link"].label] {
			r.Link = ""
		}
		if !declared[r.ReplaceWith] {
			r.ReplaceWith = ""
		}
		declared[r.Label] = true
	}
	return resources
}
