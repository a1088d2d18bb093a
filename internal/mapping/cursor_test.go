package mapping

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestCursorSteps(t *testing.T) {
	rule := tf.NewObject([]*tf.Attr{tf.NewBareAttr("port", tf.Number)})
	rules := &tf.Type{Kind: tf.KindList, Elem: rule}
	box := scope{pkg: &Package{File: &File{}}}.object(tf.NewObject([]*tf.Attr{
		{Name: "rule", Type: rules},
		{Name: "main", Type: rules, MaxItems: 1},
		{Name: "by_zone", Type: &tf.Type{Kind: tf.KindMap, Elem: rule}},
		{Name: "body", Type: tf.Any},
	}))
	for name, c := range map[string]struct {
		path           []any
		want           *tf.Type
		endsAtProperty bool
	}{
		"a list":                       {[]any{"rules"}, rules, true},
		"through a list":               {[]any{"rules", 2, "port"}, tf.Number, true},
		"a former name":                {[]any{"rule", 2, "port"}, tf.Number, true},
		"a flattened list":             {[]any{"main"}, rule, true},
		"a flattened list written out": {[]any{"main", 0, "port"}, tf.Number, true},
		"a map's key is no property":   {[]any{"byZone", "port"}, rule, false},
		"inside a dynamic value":       {[]any{"body", 0, "rules"}, tf.Any, false},
		"under an unknown key":         {[]any{"other", "rules"}, tf.Any, false},
	} {
		at := box.Cursor()
		var f *Field
		for _, step := range c.path {
			if key, isKey := step.(string); isKey {
				at, f = at.StoredKey(key)
			} else {
				at = at.Elem()
			}
		}
		if at.Type != c.want || (f != nil) != c.endsAtProperty {
			t.Errorf("%s: got a %s and the field %v", name, at.Type.Kind, f)
		}
	}
	if _, f := box.Cursor().Key("rule"); f != nil {
		t.Error("Key took a former name")
	}
}
