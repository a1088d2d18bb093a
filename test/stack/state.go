package stack

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A Resource is one entry of a stack's state.
type Resource struct {
	URN, Type, ID   string
	Inputs, Outputs Values
	InitErrors      []string
	Delete          bool // It has been replaced and waits to be deleted.

	Protect              bool
	IgnoreChanges        []string
	PropertyDependencies map[string][]string // The URNs that each input refers to.
}

// Name returns the name that the program gave the resource.
func (r Resource) Name() string { return nameOf(r.URN) }

// Values are properties as Pulumi stores them in JSON.
type Values map[string]any

// The key and value that mark a JSON object as a secret.
const signatureKey, secretSignature = "4dabf18193072939515e22adb298388d", "1b47061264138c4ac30d75fd1eb44270"

// Get returns the value at a path such as "rules.0.port", or nil. It looks inside decrypted secrets.
func (v Values) Get(path string) any {
	value, _ := v.lookup(path)
	return value
}

// Secret reports whether the value at a path is a secret, or inside one.
func (v Values) Secret(path string) bool {
	_, secret := v.lookup(path)
	return secret
}

func (v Values) lookup(path string) (value any, secret bool) {
	value = map[string]any(v)
	for key := range strings.SplitSeq(path, ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			index, err := strconv.Atoi(key)
			if err != nil || index >= len(parent) {
				return nil, secret
			}
			value = parent[index]
		default:
			return nil, secret
		}
		if object, ok := value.(map[string]any); ok && object[signatureKey] == secretSignature {
			value, secret = reveal(object), true
		}
	}
	return value, secret
}

// reveal returns what a secret holds, or the secret itself if it is encrypted or blanked.
func reveal(secret map[string]any) (value any) {
	if text, ok := secret["plaintext"].(string); !ok || json.Unmarshal([]byte(text), &value) != nil {
		return secret
	}
	return value
}

// State is the resources of a stack, in order.
type State []Resource

// Named returns the live resource of that name, or the zero Resource.
func (s State) Named(name string) Resource {
	for _, resource := range s {
		if resource.Name() == name && !resource.Delete {
			return resource
		}
	}
	return Resource{}
}

// Checkpoint returns the stack's file as it is on disk.
func (s *Stack) Checkpoint() string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.backend, ".pulumi", "stacks", "project", s.name+".json"))
	check(s.t, err)
	return string(content)
}

// State returns the resources in the checkpoint, with their secrets encrypted. It runs no command.
func (s *Stack) State() State {
	s.t.Helper()
	var file struct {
		Checkpoint struct{ Latest struct{ Resources State } }
	}
	check(s.t, json.Unmarshal([]byte(s.Checkpoint()), &file))
	return file.Checkpoint.Latest.Resources
}

// Decrypted returns the resources in the checkpoint, with their secrets readable.
func (s *Stack) Decrypted() State {
	s.t.Helper()
	var export struct{ Deployment struct{ Resources State } }
	check(s.t, json.Unmarshal([]byte(s.Pulumi("stack", "export", "--show-secrets")), &export))
	return export.Deployment.Resources
}

// Outputs returns the stack's outputs, with their secrets as plain values.
func (s *Stack) Outputs() Values {
	s.t.Helper()
	var outputs Values
	check(s.t, json.Unmarshal([]byte(s.Pulumi("stack", "output", "--json", "--show-secrets")), &outputs))
	return outputs
}

// Edit changes a resource's stored inputs and outputs by hand, with `pulumi stack export` and `import`.
func (s *Stack) Edit(name string, edit func(inputs, outputs Values)) {
	s.t.Helper()
	var export map[string]any
	check(s.t, json.Unmarshal([]byte(s.Pulumi("stack", "export", "--show-secrets")), &export))
	resources, _ := Values(export).Get("deployment.resources").([]any)
	for _, entry := range resources {
		if resource := entry.(map[string]any); nameOf(resource["urn"].(string)) == name {
			inputs, _ := resource["inputs"].(map[string]any)
			outputs, _ := resource["outputs"].(map[string]any)
			edit(inputs, outputs)
			s.Pulumi("stack", "import", "--file", s.tempJSON(export))
			return
		}
	}
	s.t.Fatalf("the stack has no resource called %s", name)
}

// tempJSON writes a value to a file of its own and returns the path.
func (s *Stack) tempJSON(value any) string {
	s.t.Helper()
	content, err := json.Marshal(value)
	check(s.t, err)
	file := filepath.Join(s.t.TempDir(), "input.json")
	check(s.t, os.WriteFile(file, content, 0o600))
	return file
}
