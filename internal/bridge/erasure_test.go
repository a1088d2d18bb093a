package bridge

import (
	"testing"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/lifecycle"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestErased(t *testing.T) {
	rule := mapping.ImportRule{Overwritten: map[string][]string{"content": {"source"}}, UpdatedApart: []string{"tag"}}
	unread, prior := []string{"content"}, tf.Object{"key": "a", "header": "old"}
	for name, c := range map[string]struct {
		unread []string
		action lifecycle.Action
		config tf.Object
		want   bool
	}{
		"no change":                  {unread, lifecycle.NoOp, prior, false},
		"a header changes":           {unread, lifecycle.Update, tf.Object{"key": "a", "header": "new"}, true},
		"a header is removed":        {unread, lifecycle.Update, tf.Object{"key": "a"}, true},
		"a header is added":          {unread, lifecycle.Update, tf.Object{"key": "a", "header": "old", "other": "x"}, true},
		"only a tag is added":        {unread, lifecycle.Update, tf.Object{"key": "a", "header": "old", "tag": "x"}, false},
		"it is replaced":             {unread, lifecycle.Replace, tf.Object{"key": "b", "header": "old"}, true},
		"it is gone already":         {unread, lifecycle.Create, prior, false},
		"the content is given":       {unread, lifecycle.Update, tf.Object{"key": "a", "content": "text"}, false},
		"it is given as empty":       {unread, lifecycle.Update, tf.Object{"key": "a", "content": ""}, false},
		"it is given as a file":      {unread, lifecycle.Update, tf.Object{"key": "a", "source": "a.txt"}, false},
		"the object is not imported": {nil, lifecycle.Update, tf.Object{"key": "a", "header": "new"}, false},
		"the rule no longer has it":  {[]string{"body"}, lifecycle.Update, tf.Object{"key": "a", "header": "new"}, false},
	} {
		plan := &lifecycle.Plan{
			Action: c.action, Config: c.config,
			Prior: lifecycle.Instance{Value: prior}, Planned: lifecycle.Instance{Value: c.config},
		}
		if got := erased(rule, c.unread, plan); (len(got) > 0) != c.want {
			t.Errorf("%s: erases %v", name, got)
		}
	}
}
