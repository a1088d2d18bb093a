//go:build live

package manual

import (
	"slices"
	"testing"
)

// guides gives the function that prepares for a page's blocks, uses them, and checks what they did.
var guides = map[string]func(*reader){
	"README.md":          followREADME,
	"docs/authoring.md":  followAuthoring,
	"docs/aws.md":        followAWS,
	"docs/behaviour.md":  followBehaviour,
	"docs/ci.md":         followCI,
	"docs/features.md":   followFeatures,
	"docs/formats.md":    followFormats,
	"docs/importing.md":  followImporting,
	"docs/installing.md": followInstalling,
	"docs/mapping.md":    followMapping,
	"docs/migrating.md":  followMigrating,
	"docs/sdks.md":       followSDKs,
	"docs/secrets.md":    followSecrets,
	"docs/testing.md":    followTesting,
}

func TestManual(t *testing.T) {
	w := newWorld(t)
	for name, p := range readPages(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			unread := p.toRun()
			if follow := guides[name]; follow != nil {
				r := w.newReader(t, unread)
				follow(r)
				unread = r.unread
			}
			for _, b := range unread {
				t.Errorf("use this block in the page's guide, or list it in notRun:\n%s", b.text)
			}
		})
	}
	t.Run("picture", func(t *testing.T) {
		t.Parallel()
		checkPicture(w.newReader(t, nil))
	})
}

// toRun returns the blocks that have anything to run.
func (p page) toRun() []block {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(b block) bool { return b.toRun() == "" })
}
