package adopt

import (
	"strings"
	"testing"
)

func TestWhereTheFilesAndTheStateDisagree(t *testing.T) {
	const lacks, differs = " is set in the .tf files, but", " has another value in the .tf files"
	const ignoresA = "\nlifecycle { ignore_changes = [tags[\"a\"]] }"
	for name, c := range map[string]struct{ body, attributes, want string }{
		"an empty map":          {`tags = { a = "1" }`, `"tags": {}`, "tags" + lacks},
		"a missing key":         {`tags = { a = "1", b = "2" }`, `"tags": {"a": "1"}`, "tags" + lacks},
		"a missing string":      {`note = "a"`, `"note": null`, "note" + lacks},
		"a missing block":       {`rule { port = 1 }`, `"rule": []`, "rules" + lacks},
		"a part of a block":     {"rule {\nport = 1\npeer = \"a\"\n}", `"rule": [{"port": 1}]`, "rules" + lacks},
		"an empty set":          {`nets = ["a"]`, `"nets": []`, "nets" + lacks},
		"another element":       {`nets = ["a", "b"]`, `"nets": ["a"]`, "nets" + differs},
		"another number":        {`size = 2`, `"size": 3`, "size" + differs},
		"an ignored key":        {`tags = { a = "1" }` + ignoresA, `"tags": {}`, ""},
		"beside an ignored key": {`tags = { a = "1", b = "2" }` + ignoresA, `"tags": {}`, "tags" + lacks},
		"another order":         {"rule { port = 2 }\nrule { port = 1 }", `"rule": [{"port": 1}, {"port": 2}]`, ""},
		"the provider's form":   {"name = \"A.example.\"\nsize = \"02\"", `"name": "a.example", "size": 2`, ""},
		"no value":              {"note = \"\"\nsize = 0\ntags = {}", `"note": null`, ""},
		"an unknown value":      {`note = basename("a")`, `"note": null`, ""},
		"a list that is null":   {`nets = ["a", "b"]`, `"nets": null`, "nets" + lacks},
		"a dynamic value":       {`anything = { a = [1] }`, `"anything": {"type": ["object", {"a": ["list", "number"]}], "value": {"a": [1]}}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			a := demoWorkspace{
				files:   "resource \"demo_box\" \"b\" {\n" + c.body + "\n}",
				objects: `demo_box.b "attributes": {"id": "b", ` + c.attributes + `}`,
			}.adopted(t)
			flaws := strings.Join(a.byInstance["demo_box.b"].Flaws, "\n")
			if !strings.HasPrefix(flaws, c.want) || c.want == "" && flaws != "" {
				t.Errorf("got the flaws %q, want %q", flaws, c.want)
			}
		})
	}
}
