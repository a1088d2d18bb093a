package bridge

import "testing"

func TestNeedsValidation(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*validationFacts)
		want bool
	}{
		"the same release stored it":  {func(*validationFacts) {}, false},
		"the config has changed":      {func(f *validationFacts) { f.isUnchanged, f.hasAccepted = false, true }, true},
		"the provider is small":       {func(f *validationFacts) { f.isLarge = false }, true},
		"another release stored it":   {func(f *validationFacts) { f.storedVersion = "6.45.0" }, true},
		"no version tells":            {func(f *validationFacts) { f.storedVersion, f.version = "", "" }, true},
		"a local build":               {func(f *validationFacts) { f.storedVersion, f.version = "0.0.0", "0.0.0" }, true},
		"a variable adds to it":       {func(f *validationFacts) { f.isAllStored = false }, true},
		"the same variable as before": {func(f *validationFacts) { f.isAllStored, f.hasAccepted = false, true }, false},
		"a build that has been asked": {func(f *validationFacts) { f.version, f.hasAccepted = "", true }, false},
	} {
		facts := validationFacts{
			isUnchanged: true, isAllStored: true, isLarge: true, storedVersion: "6.46.0", version: "6.46.0",
		}
		c.edit(&facts)
		if got := facts.needsValidation(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
