//go:build live

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// A replacement is a part of a program, an edit that replaces something in it, and what must be true afterwards.
type replacement struct {
	name      string
	resources string   // YAML, indented to go under "resources".
	edits     []string // Pairs of old and new text.
	flags     []string // For the update that follows the edit.

	meanwhile func(t *testing.T) // What happens to the remote objects before the edit, if anything.
	check     func(t *testing.T, run replaced)
}

// replaced is the update that followed the edits, with the state on either side of it.
type replaced struct {
	stack.Result
	before, after stack.State
}

// runReplacements makes all the parts in one stack, edits them in one update, and checks each in a subtest.
func runReplacements(t *testing.T, s *stack.Stack, replacements ...replacement) {
	t.Helper()
	first, second := "resources:", "resources:"
	var flags []string
	for _, r := range replacements {
		first += r.resources
		second += edited(t, r.resources, r.edits...)
		flags = append(flags, r.flags...)
	}
	s.Program(first)
	s.Up()
	run := replaced{before: s.State()}
	for _, r := range replacements {
		if r.meanwhile != nil {
			r.meanwhile(t)
		}
	}

	s.Program(second)
	run.Result = s.Try("up", flags...)
	run.after = s.State()
	for _, r := range replacements {
		t.Run(r.name, func(t *testing.T) { r.check(t, run) })
	}
	if run.Err != nil {
		t.Fatalf("the update failed: %v\n%s", run.Err, run.Messages())
	}
	s.Preview().Want(nil)
}

var (
	createFirst = []string{"create-replacement", "replace", "delete-replaced"}
	deleteFirst = []string{"delete-replaced", "replace", "create-replacement"}
)

func (r replaced) wantOps(t *testing.T, name string, ops ...string) {
	t.Helper()
	wantEqual(t, "the steps of "+name, r.Ops(name), ops)
}

// An overwritable is a type of resource whose create overwrites the object that has the same key.
type overwritable struct {
	token      string
	properties string // YAML, in which KEY and CONTENT stand for the object's key and content.
	content    string // The name of the property that holds the content.
	read       func(t *testing.T, key string) string
}

// askedReplacements replaces an object under its fixed key, in each way that a user can ask for a replacement.
// The provider sees no need for any of them, and the engine creates first.
func (o overwritable) askedReplacements() []replacement {
	way := func(key, options, want string, edits ...string) replacement {
		properties := strings.NewReplacer("KEY", key, "CONTENT", "first-content").Replace(o.properties)
		return replacement{
			name:      "order-5 " + key,
			resources: fmt.Sprintf("\n  %s: {type: %q, properties: %s, options: {%s}}\n", key, o.token, properties, options),
			edits:     edits,
			check: func(t *testing.T, run replaced) {
				if !slices.Contains(run.Ops(key), "replace") {
					t.Errorf("%s was not replaced: its steps are %v", key, run.Ops(key))
				}
				wantText(t, "the remote object", o.read(t, key), want)
			},
		}
	}
	byFlag := way("flag", "", "first-content")
	byFlag.flags = []string{"--replace", "urn:pulumi:test::project::**::flag"}
	return []replacement{
		way("changes", "replaceOnChanges: ["+o.content+"]", "second-content", "first-content", "second-content"),
		way("trigger", "replacementTrigger: monday", "first-content", "monday", "tuesday"),
		way("with", `replaceWith: ["${trigger}"]`, "first-content"),
		byFlag,
	}
}

func TestReplacingFiles(t *testing.T) {
	t.Parallel()
	s := stack.New(t, stack.Trestle)
	s.Add(stack.Provider(t, "local"))
	files := overwritable{
		token: "local:File", properties: "{filename: KEY, content: CONTENT}", content: "content",
		read: func(t *testing.T, key string) string {
			content, err := os.ReadFile(filepath.Join(s.Dir, key))
			noError(t, err)
			return string(content)
		},
	}
	newContent := replacement{
		name: "order-4 new content under one filename",
		resources: `
  plain: {type: "local:File", properties: {filename: plain, content: first}}
  sensitive: {type: "local:SensitiveFile", properties: {filename: sensitive, content: first}}
`,
		edits: []string{"first", "second"},
		check: func(t *testing.T, run replaced) {
			for _, name := range []string{"plain", "sensitive"} {
				run.wantOps(t, name, deleteFirst...)
				wantEqual(t, "the file "+name, files.read(t, name), "second")
			}
		},
	}
	newName := replacement{
		name:      "a new filename creates first",
		resources: "\n  moved: {type: \"local:File\", properties: {filename: here, content: same}}\n",
		edits:     []string{"here", "there"},
		check: func(t *testing.T, run replaced) {
			run.wantOps(t, "moved", createFirst...)
			wantEqual(t, "the moved file", files.read(t, "there"), "same")
		},
	}
	runReplacements(t, s, append(files.askedReplacements(), newContent, newName)...)
}
