package mapping

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is\n\t%v\nwant one with\n\t%s", err, text)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func field(rule string) string {
	return "resources:\n  shop_cart:\n    fields:\n      " + rule
}

func TestParseMistakes(t *testing.T) {
	laughs := "language:\n  go:\n    a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := '1'; i <= '9'; i++ {
		laughs += "    a" + string(i) + ": &a" + string(i) + " [" + strings.Repeat("*a"+string(i-1)+", ", 10) + "]\n"
	}
	for _, c := range []struct{ text, want string }{
		{"name: shop\nresource: {}", `t.yaml:2: resource: is not a known key; did you mean "resources"?`},
		{field("size: {flaten: true}"), `t.yaml:4: resources.shop_cart.fields.size.flaten: is not a known key; ` +
			`did you mean "flatten"?`},
		{"upstream: {url: x}", "t.yaml:1: upstream.url: is not a known key; here it may be path, source or version"},
		{"Name: shop", `Name: is not a known key; did you mean "name"?`},
		{"lock: {}", "lock: is not a known key"},
		{"- a", "t.yaml:1: must be a table, but is a list"},
		{"include: shop_cart", "include: must be a list, but is text"},
		{"refresh: yes", "refresh: must be true or false, but is text"},
		{"modules: 3", "modules: must be text, a list or a table, but is a whole number"},
		{"modules: {a: b c}", `modules.a: must be a module's name`},
		{"autoName: {maxLength: -1}", "autoName.maxLength: must be a decimal number from 0 to 4096"},
		{"autoName: lower", "autoName: must be true or false or a table, but is text"},
		{"autoName: {transform: lowr}", `must be lower, upper or alphanumeric, but is "lowr"; did you mean "lower"?`},
		{"resources: {a: {replace: delete_first}}", `did you mean "deleteFirst"?`},
		{field("a: {asset: {as: bytes}}"), "asset.as: must be file, text or base64"},
		{field("a: {asset: {archive: gz}}"), `did you mean "tgz"?`},
		{field("a: {type: interger}"), `did you mean "integer"?`},
		{field("a: {name: my name}"), "a.name: must be a name of letters"},
		{field("a: {deprecated: true}"), `must be text, but is true or false: write "true", with the quotes`},
		{field("a: {default: {value: 12345678901234567890}}"),
			"default.value: has a number that would not stay as it is written"},
		{field("a: {default: {value: 0644}}"), "would not stay"},
		{field("a: {default: {value: .inf}}"), "would not stay"},
		{"resources: {a: {token: 'shop:Cart'}}", "resources.a.token: must be a token such as shop:index/cart:Cart"},
		{"resources:\n  a:\n    aliases:\n    - Cart", "t.yaml:3: resources.a.aliases: must be a token"},
		{"types: {Mode: {}}", "types.Mode: must be a token"},
		{"language: {node: {}}", `did you mean "nodejs"?`},
		{"version: 2.0", `t.yaml:1: version: must be a version of three numbers, such as 2.0.0, but is "2.0"`},
		{"version: v2.0.0", "must be a version"},
		{"upstream: {source: a/b, version: 2.10}", `write "2.10", with the quotes`},
		{"name: x\nupstream: {source: a/b, path: c}", "t.yaml:2: upstream: takes either a source"},
		{"upstream: {}", "upstream: takes either a source"},
		{"novelty: 1\nformat: 2", "t.yaml:2: the mapping is in format 2, which takes a newer Trestle"},
		{"name: a\nversion: 1.0.0\nname: b", `t.yaml:3: "name" is here twice, first on line 1`},
		{"resources:\n  shop_cart:\n", "t.yaml:2: resources.shop_cart: is empty"},
		{"include: [a, null]", "include: has an empty item"},
		{"name: a\n---\nname: b", "t.yaml:2: a second document"},
		{"name: a\n\tversion: b", "t.yaml:2: found a tab character"},
		{"description: caf\xe9 au lait", "t.yaml: is not YAML in UTF-8 or UTF-16"},
		{"upstream:\n\tpath: b", "indent with spaces"},
		{"config: *absent", "unknown anchor 'absent'"},
		{"config: {<<: 3}", "<< takes a table"},
		{"? [a]\n: b", "a key must be a name"},
		{"providerMeta: &a {b: *a}", "contains itself"},
		{"providerMeta: {a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}",
			"nested more than 64 levels"},
		{laughs, "larger than 8 MiB once it is read and its aliases are expanded"},
		{strings.Repeat("#", maxSize+1), "t.yaml: is larger than 8 MiB"},
		{"include: [" + strings.Repeat("1, ", 100) + "]", "there may be more mistakes"},
	} {
		_, err := Parse("t.yaml", []byte(c.text), nil)
		wantError(t, err, c.want)
	}
}

func TestParseReportsEveryMistake(t *testing.T) {
	_, err := Parse("t.yaml", []byte("nam: a\nrefresh: 1"), nil)
	wantError(t, err, "did you mean \"name\"?\nt.yaml:2: refresh: must be true or false")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 `{}`,
		"# Nothing yet.\n---":              `{}`,
		"name: a\n---\n":                   `{"name":"a"}`,
		"format: 1\nversion: 1.0.0-rc.1+b": `{"format":1,"version":"1.0.0-rc.1+b"}`,
		"modules: [elb_v2, 3d]":            `{"modules":{"3d":"threeD","elb_v2":"elbV2"}}`,
		"autoName: false":                  `{"autoName":false}`,

		"providerMeta: {on: 2020-01-01, n: 0.1, e: 1e3, z: [null]}": `{"providerMeta":` +
			`{"e":1000,"n":0.1,"on":"2020-01-01","z":[null]}}`,

		"config:\n  a: &s {secret: true, name: x}\n  b: {name: y, <<: [*s, {stable: true, " +
			"secret: false}]}": `{"config":{"a":{"name":"x","secret":true},` +
			`"b":{"name":"y","secret":true,"stable":true}}}`,
	} {
		file, err := Parse("t.yaml", []byte(text), nil)
		if got := string(must(json.Marshal(file))); err != nil || got != want {
			t.Errorf("%q is %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestLoadTakesFilesAsPeopleSaveThem(t *testing.T) {
	const want = `{"description":"café\nau lait\n","lock":{"format":1,"major":2,"members":{"config":{}}}}`
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string { return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)) }
	}
	for name, save := range map[string]func(string) string{
		"plain":    func(text string) string { return text },
		"BOM":      func(text string) string { return "\uFEFF" + text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		path := filepath.Join(t.TempDir(), "trestle.yaml")
		for path, text := range map[string]string{
			path:           "description: |\n  café\n  au lait\n",
			LockPath(path): "{\"format\": 1,\n\"major\": 2, \"members\": {\"config\": {}}}\n",
		} {
			if err := os.WriteFile(path, []byte(save(text)), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		file, err := Load(path)
		if got := string(must(json.Marshal(file))); err != nil || got != want {
			t.Errorf("%s: %s, %v", name, got, err)
		}
	}
}
