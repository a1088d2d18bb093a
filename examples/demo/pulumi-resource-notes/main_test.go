package main

import (
	"testing"

	"github.com/trestle-dev/trestle"
	"github.com/trestle-dev/trestle/trestletest"
)

func TestNote(t *testing.T) {
	trestletest.Run(t, trestletest.Case{
		Provider: provider,
		Config:   trestle.Properties{"folder": t.TempDir()},
		Type:     "notes:index:Note",
		Steps: []trestletest.Step{
			{Inputs: trestle.Properties{"name": "motto", "text": "Measure twice"}, Outputs: trestle.Properties{"file": "motto.txt"}},
			{Inputs: trestle.Properties{"name": "motto", "text": "Cut once"}, Op: "update", Import: true},
			{Inputs: trestle.Properties{"name": "rule", "text": "Cut once"}, Op: "replace", Outputs: trestle.Properties{"id": "rule"}},
		},
	})
}

func TestChecklist(t *testing.T) {
	t.Setenv("NOTES_FOLDER", t.TempDir())
	sweep := func(done bool) trestle.Properties {
		return trestle.Properties{"items": []any{trestle.Properties{"text": "Sweep", "done": done}}}
	}
	trestletest.Run(t, trestletest.Case{
		Provider: provider,
		Type:     "notes:index:Checklist",
		Steps: []trestletest.Step{
			{Inputs: trestle.Properties{"items": []any{trestle.Properties{"text": "Two\nlines"}}}, Error: "must be one line"},
			{Inputs: sweep(false), Op: "create"},
			{Inputs: sweep(true), Op: "update", Outputs: sweep(true), Import: true},
		},
	})
}
