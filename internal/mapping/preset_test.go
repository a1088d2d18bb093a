package mapping

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

func TestPresetsNeitherRenameNorReshape(t *testing.T) {
	for _, entry := range must(presetFiles.ReadDir("presets")) {
		if entry.IsDir() {
			continue
		}
		provider := strings.TrimSuffix(entry.Name(), ".yaml")
		file := loadPreset(provider)
		if len(file.Resources) == 0 {
			t.Errorf("%s is empty", entry.Name())
		}
		for name, rule := range file.Resources {
			habitsOnly := &Rule{Replace: rule.Replace, UniqueNames: rule.UniqueNames, Refresh: rule.Refresh}
			if rule.Fields != nil {
				habitsOnly.Fields = map[string]*FieldRule{}
			}
			for attribute := range rule.Fields {
				habitsOnly.Fields[attribute] = &FieldRule{Secret: new(true)}
			}
			if !reflect.DeepEqual(rule, habitsOnly) || !strings.HasPrefix(name, provider+"_") {
				t.Errorf("%s: %s is another provider's type, or has more than habits and secrets", entry.Name(), name)
			}
			if !reflect.DeepEqual(presetRule(name), rule) {
				t.Errorf("%s: indent %s by two spaces, and the rest of its entry by more", entry.Name(), name)
			}
		}
	}
}

func TestAMappingWinsOverAPreset(t *testing.T) {
	for name, c := range map[string]struct {
		resourceType string
		rule         Rule
		want         Habits
	}{
		"no preset":        {"shop_cart", Rule{}, Habits{}},
		"a preset's order": {"aws_iam_account_alias", Rule{}, Habits{Order: DeleteFirst}},
		"another order":    {"aws_iam_account_alias", Rule{Replace: CreateFirst}, Habits{Order: CreateFirst}},
		"keys in place of an order": {
			"aws_iam_account_alias", Rule{UniqueNames: []UniqueKey{{"a"}}}, Habits{UniqueKeys: []UniqueKey{{"a"}}},
		},
		"a preset's read": {"time_rotating", Rule{}, Habits{Refresh: true}},
		"no read":         {"time_rotating", Rule{Refresh: new(false)}, Habits{}},
	} {
		p := &Package{File: &File{}}
		if diff := cmp.Diff(c.want, p.habits(presetRule(c.resourceType), &c.rule)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAPresetsSecret(t *testing.T) {
	for name, c := range map[string]struct {
		attribute string
		rule      FieldRule
		want      bool
	}{
		"the preset's":             {"value", FieldRule{}, true},
		"another attribute":        {"name", FieldRule{}, false},
		"plain by the user's rule": {"value", FieldRule{Secret: new(false)}, false},
	} {
		f := &Field{Attr: &tf.Attr{Name: c.attribute}, Rule: &c.rule}
		markPresetSecret(presetRule("aws_api_gateway_usage_plan_key"), f)
		if f.Secret != c.want {
			t.Errorf("%s: secret is %t", name, f.Secret)
		}
	}
}
