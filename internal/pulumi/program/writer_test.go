package program

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"
)

func cart(variable, module string, inputs ...Entry) Resource {
	return Resource{Variable: variable, Token: cartToken, Name: variable, Module: Module{Name: module}, Inputs: inputs}
}

func write(t *testing.T, language Language, declarations ...Declaration) []File {
	t.Helper()
	files, err := shopWriter(t).Write(&Program{Declarations: declarations}, language)
	ok(t, err)
	return files
}

func TestYAMLKeepsAnyText(t *testing.T) {
	pieces := []string{
		"a", "0", "1e3", "0x1", "no", "Null", "~", " ", "\t", "\n", "\r", ":", "#", "-", "?", "'", `"`, `\`, "[", "]", "{",
		"}", ",", "&", "*", "!", "|", ">", "<<", "%", "@", "`", "=", ".", "/", "---", "\u0085", "\u00a0", "\ufeff", "é", "😀",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6).Draw(t, "pieces"), "")
		w := yamlWriter{layout: &layout{symbols: &symbols{}}}
		code := w.entry("all", Map{{text, List{text}}, {"last one", text}}, "")
		var got struct{ All map[any]any }
		if err := yaml.Unmarshal([]byte(code), &got); err != nil {
			t.Fatalf("%v in\n%s", err, code)
		}
		if items, _ := got.All[text].([]any); len(items) != 1 || items[0] != text || got.All["last one"] != text {
			t.Fatalf("got %q from\n%s", got, code)
		}
	})
}

func TestParseJSON(t *testing.T) {
	for text, want := range map[string]bool{
		`{"a":[1,null,true],"b":"\u003cé"}`: true,
		`[]`:                                true,
		`{"b":1,"a":2}`:                     false,
		`{"a": 1}`:                          false,
		`{"a":"<"}`:                         false,
		`{"10":1,"9":2}`:                    false,
		`[0.00001]`:                         false,
		`[12345678901234567891]`:            false,
		`"a"`:                               false,
		`{`:                                 false,
	} {
		if _, got := ParseJSON(text); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}

func TestBadProgramsAreRefused(t *testing.T) {
	for want, declarations := range map[string][]Declaration{
		"a depends on itself":          {cart("a", "", Entry{"note", ref("b", "id")}), cart("b", "x", Entry{"note", ref("a", "id")})},
		"has no variable b":            {cart("a", "", Entry{"note", ref("b", "id")})},
		`b has no value at "rules.x"`:  {cart("a", "", Entry{"note", ref("b", "rules", "x")}), cart("b", "")},
		"have one variable":            {cart("a", ""), cart("a", "x")},
		"cannot hold a value of type":  {cart("a", "", Entry{"size", 1})},
		"has the resource shop:a/b:No": {Resource{Variable: "a", Token: "shop:a/b:No"}},
	} {
		for language := range languages {
			_, err := shopWriter(t).Write(&Program{Declarations: declarations}, language)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", language, err, want)
			}
		}
	}
}

func TestModulesGetFilesOfTheirOwn(t *testing.T) {
	var declarations []Declaration
	for i, module := range []string{"Net", "net", "../..", "日本", "0", "class", "app_windows"} {
		declarations = append(declarations, cart(fmt.Sprint("cart", i), module))
	}
	for language, want := range map[Language]string{
		Go: "main.go module-net.go module-net2.go module-module.go module-module2.go module-module-0.go " +
			"module-class.go module-app-windows.go",
		Python: "__main__.py modules/net.py modules/net2.py modules/module.py modules/module2.py modules/module_0.py " +
			"modules/class_.py modules/app_windows.py",
	} {
		var names []string
		for _, file := range write(t, language, declarations...) {
			names = append(names, file.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

// TestLayoutDeclaresBeforeUse draws programs whose modules use each other. Where they do so without a cycle between
// whole modules, each must stay in one piece.
func TestLayoutDeclaresBeforeUse(t *testing.T) {
	pkg, err := shopWriter(t).packages[0].bind([]string{cartToken})
	ok(t, err)
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		const size = 30
		isLayered := seed%2 == 0
		var p Program
		for i := range size {
			module := random.IntN(5)
			if isLayered {
				module = 1 + i*4/size
			}
			r := cart(fmt.Sprint("cart", i), strings.Repeat("m", module))
			for range min(i, random.IntN(3)) {
				r.DependsOn = append(r.DependsOn, fmt.Sprint("cart", random.IntN(i)))
			}
			p.Declarations = append(p.Declarations, r)
		}
		random.Shuffle(size, func(i, j int) { p.Declarations[i], p.Declarations[j] = p.Declarations[j], p.Declarations[i] })
		l, err := layOut(&p, map[string]*schema.Package{"shop": pkg})
		ok(t, err)

		declared := map[*symbol]bool{}
		for _, st := range l.main {
			symbols := []*symbol{st.symbol}
			if st.part != nil {
				symbols = st.part.declared
			}
			for _, s := range symbols {
				for _, used := range s.uses {
					if !declared[used] {
						t.Fatalf("seed %d: %s comes before %s", seed, s.variable, used.variable)
					}
				}
				declared[s] = true
			}
		}
		if len(declared) != size || isLayered && len(l.main) != len(l.modules) {
			t.Fatalf("seed %d: %d declarations in %d steps", seed, len(declared), len(l.main))
		}
	}
}

// grow-5: every resource of one counted block waits for all those of another.
func TestGrow5ProgramStaysLinear(t *testing.T) {
	size := func(language Language, n int) (bytes int) {
		var declarations []Declaration
		var first []string
		for i := range n {
			first = append(first, fmt.Sprint("first", i))
			declarations = append(declarations, cart(first[i], "one"))
		}
		for i := range n {
			second := cart(fmt.Sprint("second", i), fmt.Sprint("two-", i))
			second.DependsOn = first
			declarations = append(declarations, second)
		}
		for _, file := range write(t, language, declarations...) {
			bytes += len(file.Code)
		}
		return bytes
	}
	for language := range languages {
		if small, large := size(language, 100), size(language, 400); large > 5*small {
			t.Errorf("%s: %d bytes for 100 pairs, and %d for 400", language, small, large)
		}
	}
}
