package cases

import (
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/enginetest"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/test/script"
)

const placeholderID = "missing ID"

func TestIDs(t *testing.T) {
	t.Parallel()

	for name, c := range map[string]struct {
		fields block
		inputs obj
	}{
		"a secret name":    {block{"login": str}, obj{"login": secret(planted)}},
		"a secret element": {block{"users": script.ListOf(str)}, obj{"users": list{secret(planted)}}},
	} {
		scenario(t, "id-3 an id stays true though it repeats "+name, func(t *testing.T) {
			w := newWorld(t, box(c.fields))
			w.provider.On(script.Create, set(obj{"id": "users/" + planted}))
			w.up(enginetest.Create, c.inputs)
			equal(t, w.State.ID, "users/"+planted)
			equal(t, strings.Count(w.warnings(), "cannot encrypt ids"), 1)
			equal(t, prop.HasSecret(w.State.Outputs["id"]), true)
			w.refresh(enginetest.Same)
			equal(t, w.warnings(), "")
		})
	}

	scenario(t, "the preview warns when the plan has the id", func(t *testing.T) {
		w := newWorld(t, box(block{"id": str.Required()}))
		w.preview(enginetest.Create, obj{"boxId": secret("1234")})
		contains(t, w.warnings(), "cannot encrypt ids")
		w.up(enginetest.Create, obj{"boxId": secret("1234")})
		equal(t, w.State.ID, "1234")
	})

	scenario(t, "a placeholder that was stored for a secret name gives way to the id", func(t *testing.T) {
		w := newWorld(t, box(block{"login": str}))
		w.provider.On(script.Create, set(obj{"id": "users/" + planted}))
		w.up(enginetest.Create, obj{"login": secret(planted)})
		w.State.ID = placeholderID
		w.clean(obj{"login": secret(planted)})
		contains(t, w.warnings(), "pulumi refresh")
		w.refresh(enginetest.Same)
		equal(t, w.State.ID, "users/"+planted)
	})

	for name, c := range map[string]struct {
		field  script.Field
		inputs obj
		made   obj
	}{
		"a sensitive input":  {str.Sensitive(), obj{"key": planted}, obj{}},
		"a write-only input": {str.WriteOnly(), obj{"key": planted}, obj{}},
		"a sensitive output": {str.Computed().Sensitive(), obj{}, obj{"key": planted}},
	} {
		scenario(t, "an id is withheld for good if it holds "+name, func(t *testing.T) {
			w := newWorld(t, box(block{"key": c.field, "size": num}))
			w.provider.On(script.Create, set(with(c.made, obj{"id": "keys/" + planted})))
			w.up(enginetest.Create, c.inputs)
			equal(t, w.State.ID, placeholderID)
			w.discreet()

			rotated := obj{"size": 1}
			if c.inputs["key"] != nil {
				rotated["key"] = "another value"
			}
			w.up(enginetest.Update, rotated)
			w.refresh(enginetest.Same)
			w.discreet()
			w.destroy()
			equal(t, w.last(script.Delete).Prior["id"], "keys/"+planted)
		})
	}

	scenario(t, "the placeholder is refused as an input", func(t *testing.T) {
		w := newWorld(t, box(block{"note": str, "labels": script.MapOf(str)}))
		for _, inputs := range []obj{
			{"note": placeholderID},
			{"note": `{"Resource": "arn:aws:s3:::missing ID/*"}`},
			{"labels": obj{"owner": secret(placeholderID)}},
			{"labels": obj{placeholderID: "owner"}},
		} {
			failed(t, errOf(w.tryUp(inputs)), placeholderID, "another output")
			w.applied()
		}
		failed(t, w.tryImport(placeholderID), "another output")
		w.up(enginetest.Create, obj{"note": "Alert on missing ID cards"})
	})
}
