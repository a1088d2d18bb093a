// Package cross holds Trestle to OpenTofu's behaviour. A case, which is a resource schema and a
// sequence of inputs, runs under each of them against the same recording provider, and the two
// transcripts must agree but for the differences that intended.go lists.
package cross

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// SDK names what a case's resource is built on.
type SDK string

// Bare is the plugin protocol with no SDK. Only it can declare map and group blocks.
const (
	SDKv2     SDK = "sdkv2"
	Framework SDK = "framework"
	Bare      SDK = "bare"
)

// Two strings in an input have a meaning of their own.
const (
	unknown = "?"    // a value that is not known yet; an input that has one is only previewed
	fail    = "fail" // makes the provider report an error after it has applied the change
)

// A Case is the life of one resource: each input in turn, then a refresh, the last input once
// more, and a destroy. Inputs are JSON trees in Terraform's names and shapes.
type Case struct {
	Name   string           `json:"name"`
	SDK    SDK              `json:"sdk"`
	Schema Schema           `json:"schema"`
	Inputs []map[string]any `json:"inputs"`

	// Ignore lists the paths for ignore_changes and ignoreChanges.
	Ignore []Path `json:"ignore"`
	// Identity gives the resource an identity: see identity.go.
	Identity bool `json:"identity"`
	// UpgradeAfter, if set, is the number of inputs after which the provider has a new release: see release.go.
	UpgradeAfter int `json:"upgradeAfter"`
}

// Parse reads a YAML list of cases.
func Parse(text []byte) ([]Case, error) {
	var tree any
	if err := yaml.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	text, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	var cases []Case
	return cases, json.Unmarshal(text, &cases)
}

// String gives the case as an item of the list that Parse reads.
func (c Case) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "- name: %s\n  sdk: %s\n  schema: %s\n", c.Name, c.SDK, compact(c.Schema))
	if len(c.Ignore) > 0 {
		fmt.Fprintf(&b, "  ignore: %s\n", compact(c.Ignore))
	}
	if c.Identity {
		b.WriteString("  identity: true\n")
	}
	if c.UpgradeAfter > 0 {
		fmt.Fprintf(&b, "  upgradeAfter: %d\n", c.UpgradeAfter)
	}
	b.WriteString("  inputs:\n")
	for _, input := range c.Inputs {
		fmt.Fprintf(&b, "    - %s\n", compact(input))
	}
	return b.String()
}

// typeName is the Terraform name of the resource of a batch's i-th case.
func typeName(i int) string { return fmt.Sprintf("demo_case%d", i) }

type action string

const (
	preview action = "preview"
	up      action = "up"
	refresh action = "refresh"
	destroy action = "destroy"
)

type step struct {
	action     action
	input      map[string]any
	newRelease bool // whether the provider has had its upgrade
}

func (c Case) steps() []step {
	var steps []step
	var last map[string]any
	upgraded := false
	add := func(act action, input map[string]any) { steps = append(steps, step{act, input, upgraded}) }
	for i, input := range c.Inputs {
		if i > 0 && i == c.UpgradeAfter {
			upgraded = true
			add(refresh, last)
		}
		if holds(input, unknown) {
			add(preview, input)
			continue
		}
		add(up, input)
		last = input
		if holds(input, fail) || len(c.Ignore) > 0 {
			add(refresh, last)
		}
	}
	if last == nil {
		return steps
	}
	upgraded = c.UpgradeAfter > 0
	add(refresh, last)
	add(up, last)
	if holds(last, fail) {
		add(refresh, last)
	}
	add(destroy, nil)
	return steps
}

// holds reports whether a tree has the word as a value, at any depth.
func holds(v any, word string) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, func(e any) bool { return holds(e, word) })
	case map[string]any:
		for _, e := range v {
			if holds(e, word) {
				return true
			}
		}
	}
	return v == word
}

// compact gives a tree as one line of JSON with sorted keys.
func compact(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(b.String())
}
