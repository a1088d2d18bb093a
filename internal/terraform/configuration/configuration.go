// Package configuration reads the .tf files that a state was made from. It tells what a state does not hold: which
// attributes were set, where each value came from, the lifecycle rules, and the providers' settings.
//
// Values come from the state. HCL's own evaluator runs over the files with the state's values in scope, each under a
// label that names its source (see label.go). The labels in the result say what an attribute refers to, and
// [Value.Explain] believes them only as far as they give the text that the state holds. So a function that this
// package lacks, or a file that has changed since the last apply, can cost a reference but never a value.
package configuration

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/trestle-dev/trestle/internal/terraform/statefile"
)

// Options say where a configuration is, and how it was applied.
type Options struct {
	Dir       string   // the root module's folder
	VarFiles  []string // as given to -var-file; a later one wins
	Environ   []string // for TF_VAR_ and TF_DATA_DIR, as [os.Environ] returns it
	Workspace string   // "default" if it is empty
}

// Configuration is a root module, with the modules that it calls, beside the state that it has made.
type Configuration struct {
	// Notes tell the user where the state has overruled the files.
	Notes []string

	dir       string
	root      *call
	structure *structure
	variables map[string]*Variable // by name; terraform.workspace is among them
	stored    map[string]*statefile.Resource
	instances map[string]statefile.Instance   // by their addresses, without the deposed
	templates map[string]hclsyntax.Expression // by the file's path
	awaited   map[string]bool                 // the resource blocks and module blocks that a depends_on names

	// These hold what has been worked out from the variables' values.
	labels    *labels
	rootScope *scope
	scopes    map[string]*scope    // by the address of the module's instance
	resources map[string]*Resource // by the instance's address
	depth     int                  // how many named values are being worked out, each for the one before
}

// Read reads the configuration that a state was made from.
func Read(options Options, state *statefile.State) (*Configuration, error) {
	around := newStructure()
	root, err := loadModules(options, around)
	if err != nil {
		return nil, err
	}
	c := &Configuration{
		dir:       options.Dir,
		root:      root,
		structure: around,
		stored:    map[string]*statefile.Resource{},
		instances: map[string]statefile.Instance{},
		templates: map[string]hclsyntax.Expression{},
		awaited:   map[string]bool{},
	}
	c.findAwaited(root, "")
	for i, resource := range state.Resources {
		c.stored[resource.Address()] = &state.Resources[i]
		for _, instance := range resource.Instances {
			if instance.Deposed == "" {
				c.instances[instance.Address] = instance
			}
		}
	}
	c.variables, err = readVariables(root.module, options)
	if err != nil {
		return nil, err
	}
	// One variable's value may show only once another's is right, as when the first picks a branch that has the second.
	const maxRounds = 3
	c.trace(state)
	for range maxRounds {
		if !c.correctVariables(state) {
			break
		}
		c.trace(state)
	}
	return c, nil
}

// trace works out what the files say of each of the state's objects.
func (c *Configuration) trace(state *statefile.State) {
	c.labels = newLabels()
	c.rootScope = newScope(c, c.root, "")
	c.scopes = map[string]*scope{"": c.rootScope}
	c.resources = map[string]*Resource{}
	for _, stored := range state.Resources {
		s := c.scopeAt(stored.Module)
		if s == nil || stored.Mode != statefile.Managed {
			continue
		}
		block := s.module.resources[stored.Type+"."+stored.Name]
		if block == nil {
			continue
		}
		for _, instance := range stored.Instances {
			c.resources[instance.Address] = s.resource(block, instance.Key)
		}
	}
}

// Resource returns what the files say of the object at an address, or nil if they have no block for it.
func (c *Configuration) Resource(address string) *Resource { return c.resources[address] }

// IsAwaited reports whether any depends_on names a resource block, or a module that it is in.
func (c *Configuration) IsAwaited(block string) bool {
	for i, character := range block {
		if character == '.' && c.awaited[block[:i]] {
			return true
		}
	}
	return c.awaited[block]
}

// findAwaited goes through a module, whose blocks' addresses have a prefix, and through those that it calls.
func (c *Configuration) findAwaited(in *call, prefix string) {
	for _, blocks := range []map[string]*hclsyntax.Block{in.module.resources, in.module.calls, in.module.outputs} {
		for _, block := range blocks {
			for _, name := range namedDependencies(block, prefix) {
				c.awaited[name] = true
			}
		}
	}
	for name, child := range in.children {
		c.findAwaited(child, prefix+"module."+name+".")
	}
}

// Variables returns the names of the root module's variables, as [Variable.Name] has them.
func (c *Configuration) Variables() []string { return slices.Sorted(maps.Keys(c.variables)) }

// Deciders returns the variables and the data sources that have decided a count, a key, whether an argument or a block
// is there at all, which resource an argument refers to, or anything else that the sources of a value do not show.
func (c *Configuration) Deciders() []string { return slices.Sorted(maps.Keys(c.labels.deciding)) }

// IsUsed reports whether any expression that has been worked out refers to a variable.
func (c *Configuration) IsUsed(variable string) bool { return c.labels.used[variable] }

// Output returns what the files say of an output of the root module, or nil if they lack it.
func (c *Configuration) Output(name string) *Value {
	if c.root.module.outputs[name] == nil {
		return nil
	}
	return c.labels.export(c.rootScope.output(name))
}

// isText reports whether v is a string that can be read.
func isText(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.Type() == cty.String }
