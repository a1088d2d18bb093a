package configuration

import (
	"slices"
	"testing"
)

func TestAnEmptyVariableThatIsPassedOverDecides(t *testing.T) {
	for expression, want := range map[string]bool{
		`coalesce(var.empty, "a")`:          true,
		`compact([var.empty, "a"])[0]`:      true,
		`var.empty != "" ? var.empty : "a"`: true,
		`coalesce("a", var.empty)`:          false,
		`join("", ["a", var.empty])`:        false,
	} {
		c := read(t, files{"main.tf": `variable "empty" { default = "" }
			resource "shop_box" "b" { name = ` + expression + ` }`}, objects{"shop_box.b": `{"name": "a"}`})
		if got := slices.Contains(c.Deciders(), "var.empty"); got != want {
			t.Errorf("%s: got %v, want %v", expression, got, want)
		}
	}
}
