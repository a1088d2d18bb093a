//go:build live

package live

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trestle-dev/trestle/test/stack"
)

// TestWrittenProgramsRun deploys the program writer's golden programs, which use all that it can write.
// Each language must give the provider the same inputs, and keep the same ones secret (adopt-6).
func TestWrittenProgramsRun(t *testing.T) {
	t.Parallel()
	golden := filepath.Join(stack.Root(), "internal", "pulumi", "program", "testdata")
	schema := filepath.Join(golden, "shop.json")
	for language, deploy := range map[string]func(sdkProject){
		"yaml": func(p sdkProject) { p.Up() },
		"typescript": func(p sdkProject) {
			p.trestle("sdk", schema, "--language", "nodejs")
			p.copyFrom("testdata/program/up.ts")
			for _, file := range []string{"index.ts", "modules/net.ts", "modules/app-test-eu.ts"} {
				p.Write(file, edited(p.t, p.Read(file), "@pulumi/shop", filepath.Join(p.Dir, "sdk", "nodejs")))
			}
			p.tsc("up.ts")
			p.run(p.Env(), "node", "up.js")
		},
		"go": func(p sdkProject) {
			p.trestle("sdk", schema, "--language", "go")
			p.copyFrom("testdata/program/up.go")
			p.Write("main.go", edited(p.t, p.Read("main.go"), "pulumi.Run(", "up("))
			p.goBuild("example.com/pulumi-shop", "-o", "up", ".")
			p.run(p.Env(), filepath.Join(p.Dir, "up"))
		},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := sdkProject{stack.New(t, stack.Trestle), t}
			p.Setenv("PATH", filepath.Dir(stack.Tool(t, "bin/pulumi"))+string(os.PathListSeparator)+os.Getenv("PATH"))
			p.Setenv("SHOP_SCHEMA", schema)
			p.Install("shop", "1.0.0", stack.Build(t, "test/live/testdata/program/pulumi-resource-shop"))
			noError(t, os.CopyFS(p.Dir, os.DirFS(filepath.Join(golden, language))))
			p.setConfigFrom(filepath.Join(golden, "config.json"))
			deploy(p)
			p.wantGoldenInputs(filepath.Join(golden, "inputs.json"))
		})
	}
}

func (p sdkProject) copyFrom(file string) {
	p.t.Helper()
	content, err := os.ReadFile(file)
	noError(p.t, err)
	p.Write(filepath.Base(file), string(content))
}

func readJSON[T any](t *testing.T, file string) (value T) {
	t.Helper()
	text, err := os.ReadFile(file)
	noError(t, err)
	noError(t, json.Unmarshal(text, &value))
	return value
}

// setConfigFrom sets each key of a JSON file. Those that the program reads as secrets have a planted text, or digits.
func (p sdkProject) setConfigFrom(file string) {
	args := []string{"config", "set-all"}
	for key, value := range readJSON[map[string]any](p.t, file) {
		text, isText := value.(string)
		if !isText {
			encoded, err := json.Marshal(value)
			noError(p.t, err)
			text = string(encoded)
		}
		flag := "--plaintext"
		if strings.Contains(text, "planted-secret") || key == "account" {
			flag = "--secret"
		}
		args = append(args, flag, key+"="+text)
	}
	p.Pulumi(args...)
}

func (p sdkProject) wantGoldenInputs(file string) {
	t := p.t
	wantNoText(t, "the stack's state", p.Checkpoint(), "planted-secret", "12345678901234567891")
	state := p.Decrypted()
	for name, inputs := range readJSON[map[string]map[string]any](t, file) {
		got := state.Named(name).Inputs
		for key, want := range inputs {
			if tags, isMap := got.Get(key).(map[string]any); isMap {
				for tag := range tags {
					tags[tag] = stack.Values(tags).Get(tag) // This reveals one that is secret.
				}
				got[key] = tags
			}
			wantEqual(t, key+" of "+name, got.Get(key), want)
		}
	}
	outputs := p.Outputs()
	wantEqual(t, "the outputs", []any{outputs["cart_id"], outputs["size"]}, []any{"net-main", []any{1e6, "1.30"}})
	wantText(t, "the secret output", p.Pulumi("stack", "output", "late-note"), "[secret]")
}
