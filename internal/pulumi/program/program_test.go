package program

import (
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

const cartToken = "shop:index:Cart"

func generateCart(t *testing.T, language Language, p *Program) string {
	t.Helper()
	text := spec.Type{Type: "string"}
	properties := map[string]*spec.Property{
		"note": {Type: text},
		"tags": {Type: spec.Type{Type: "object", AdditionalProperties: &text}},
	}
	cart := &spec.Resource{Object: spec.Object{Type: "object", Properties: properties}, InputProperties: properties}
	shop := &spec.Package{Name: "shop", Version: "1.0.0", Resources: map[string]*spec.Resource{cartToken: cart}}
	code, err := p.Generate(language, []*spec.Package{shop})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func cartWith(key string, v Value) *Program {
	cart := Resource{Variable: "cart", Token: cartToken, Name: "main", Inputs: Object{{key, v}}}
	return &Program{Declarations: []Declaration{cart}}
}

func TestTextStaysAsItIs(t *testing.T) {
	for _, c := range []struct {
		language   Language
		text, want string
	}{
		{TypeScript, "a\n$b\nc", `"a\n$b\nc"`},
		{TypeScript, "${a} %{b}", `"${a} %{b}"`},
		{TypeScript, placeholderPrefix + "0", `"` + placeholderPrefix + `0"`},
		{Python, "a\n\\n\nb", `"a\n\\n\nb"`},
		{Python, "a\nb\n\"", `"a\nb\n\""`},
		{Python, "a\n\"\"\"\nb", `"a\n\"\"\"\nb"`},
		{Python, "a\n\"b\"\nc", "\"\"\"a\n\"b\"\nc\"\"\""},
		{Go, `${a} "b"`, `"${a} \"b\""`},
	} {
		if code := generateCart(t, c.language, cartWith("note", c.text)); !strings.Contains(code, c.want) {
			t.Errorf("%q: want %s in\n%s", c.text, c.want, code)
		}
	}
}

func TestKeyOfSeveralLinesStaysOneLiteral(t *testing.T) {
	for _, language := range []Language{TypeScript, Python} {
		code := generateCart(t, language, cartWith("tags", Map{{"a\nb\nc", "d"}}))
		if !strings.Contains(code, `"a\nb\nc": "d"`) {
			t.Errorf("got\n%s", code)
		}
	}
}

func TestGoReadsASecretMapAsAMap(t *testing.T) {
	p := cartWith("tags", Reference{Variable: "cartTags"})
	p.Config = []Config{{Key: "cartTags", Type: MapOf(String), Secret: true}}
	if code := generateCart(t, Go, p); !strings.Contains(code, `cfg.RequireSecretObject("cartTags", &cartTags_)`) {
		t.Errorf("got\n%s", code)
	}
}
