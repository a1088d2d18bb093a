package adopt

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trestle-dev/trestle/internal/convert"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
	"github.com/trestle-dev/trestle/internal/tool/sdkgen"
)

// program is the text of a program in PCL, Pulumi's intermediate language, and the secrets that it reads from config.
type program struct {
	config, resources strings.Builder
	secrets           []secret
	withheld          []string // pairs of a stand-in and the literal that takes its place once the program is generated
}

type secret struct{ key, value string }

// site is the place of a value in the program.
type site struct {
	resource *resource // nil in a provider
	words    []string
	secret   bool
	marked   bool // the plugin makes it secret whatever it is given
}

func (s site) with(word string) site {
	s.words = append(slices.Clip(s.words), word)
	return s
}

// textMap is a map of strings. Unlike an object's, its keys are data, and as secret as it is.
type textMap struct{ entries any }

func markTextMaps(o *mapping.Object, inputs prop.Map) prop.Map {
	return convert.Rewrite(o, inputs, func(s convert.Slot) any {
		if t := s.Field.Type(); t.Kind == tf.KindMap && t.Elem == tf.String && len(prop.As[prop.Map](s.Value)) > 0 {
			return textMap{s.Value}
		}
		return s.Value
	})
}

func (a *Adoption) declareProvider(p *provider, object *mapping.Object) {
	a.declare(p.identifier, "pulumi:providers:"+p.pkg.name, p.alias)
	config := markTextMaps(object, p.Config)
	for _, name := range slices.Sorted(maps.Keys(config)) {
		fmt.Fprintf(&a.pcl.resources, "%s = %s\n", name, a.expression(config[name], site{words: []string{p.identifier, name}}))
	}
	a.pcl.resources.WriteString("}\n")
}

func (a *Adoption) declare(identifier, token, name string) {
	fmt.Fprintf(&a.pcl.resources, "resource %q %q {\n__logicalName = %s\n", identifier, token, a.quote(name, false))
}

func (a *Adoption) declareResource(r *resource) {
	out := &a.pcl.resources
	a.declare(r.identifier, r.member.Token, r.name)
	inputs := markTextMaps(r.member.Object, r.Inputs)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		at := site{resource: r, words: []string{r.identifier, name}, marked: r.member.Object.ByName(name).Secret}
		fmt.Fprintf(out, "%s = %s\n", name, a.expression(inputs[name], at))
	}
	var options, others []string
	if r.provider.alias != "" {
		options = append(options, "provider = "+r.provider.identifier)
	}
	r.dependsOn = a.explicitDependencies(r)
	for _, other := range r.dependsOn {
		others = append(others, other.identifier)
	}
	if others != nil {
		options = append(options, "dependsOn = ["+strings.Join(others, ", ")+"]")
	}
	if options != nil {
		fmt.Fprintf(out, "options {\n%s\n}\n", strings.Join(options, "\n"))
	}
	out.WriteString("}\n")
}

func (a *Adoption) expression(v any, at site) string {
	v, hidden := prop.Unwrap(v)
	at.secret = at.secret || hidden
	var parts []string
	text, kind := fmt.Sprint(v), "bool"
	switch v := v.(type) {
	case nil:
		return "null"
	case []any:
		for i, item := range v {
			parts = append(parts, a.expression(item, at.with(strconv.Itoa(i))))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case textMap:
		if _, hidden := prop.Unwrap(v.entries); !hidden && !at.secret {
			return a.expression(v.entries, at)
		}
		return a.secretMap(v, at)
	case prop.Map:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, a.quote(key, true)+" = "+a.expression(v[key], at.with(key)))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case float64:
		text, kind = strconv.FormatFloat(v, 'f', -1, 64), "number"
	case string:
		if r := at.resource; r != nil {
			if from, found := a.origin(r.instance, v); found && (from.secret == at.secret || at.marked) {
				r.references = append(r.references, from.resource)
				return from.identifier + "." + from.property
			}
		}
		if !at.secret || v == "" {
			return a.quote(v, false)
		}
		kind = "string"
	}
	if !at.secret {
		return text
	}
	return a.setting(text, kind, at)
}

// secretMap reads a whole map from config. Go's generator cannot, so its line is replaced.
func (a *Adoption) secretMap(m textMap, at site) string {
	text, _ := json.Marshal(prop.Plain(m.entries))
	key := a.setting(string(text), "map(string)", at)
	if a.project.language.name == "go" {
		a.pcl.withheld = append(a.pcl.withheld, fmt.Sprintf("\t%s := cfg.RequireSecret(%[1]q)\n", key), fmt.Sprintf(goSecretMap, key))
	}
	return key
}

const goSecretMap = `	var %[1]s_ map[string]string
		cfg.RequireSecretObject(%[1]q, &%[1]s_)
		%[1]s := pulumi.ToSecret(pulumi.ToStringMap(%[1]s_)).(pulumi.StringMapOutput)
`

// setting returns the config key that holds a secret. A key of the user's keeps its value, and one that an earlier run set is used again.
func (a *Adoption) setting(text, kind string, at site) string {
	for {
		key := a.identifier(at.words...)
		present, isSet := a.project.config[string(a.project.Name)+":"+key]
		if isSet && (!present.Secret || present.Value != text) {
			continue
		}
		if !isSet {
			a.pcl.secrets = append(a.pcl.secrets, secret{key, text})
		}
		fmt.Fprintf(&a.pcl.config, "config %q %q {\nsecret = true\n}\n", key, kind)
		return key
	}
}

const standIn = "trestle-text-"

// mangled holds what a generator drops or leaves unescaped in a text of several lines.
var mangled = map[string]string{"typescript": "$", "python": `"\`}

// quote writes text as a PCL string that stays that text, which not every generator sees to.
func (a *Adoption) quote(text string, isKey bool) string {
	switch language := a.project.language.name; {
	case language == "yaml": // The runtime reads $$ as $, and the generator doubles only the $ of ${.
		text = strings.NewReplacer("${", "${", "$", "$$").Replace(text)
	case language == "go":
	case strings.Contains(text, "\n") && (isKey || strings.ContainsAny(text, mangled[language])), strings.Contains(text, standIn):
		name := strconv.Quote(standIn + strconv.Itoa(len(a.pcl.withheld)))
		literal, _ := json.Marshal(text)
		a.pcl.withheld = append(a.pcl.withheld, name, string(literal))
		return name
	}
	var b strings.Builder
	for _, c := range text {
		if c < ' ' || strings.ContainsRune(`"\$%`, c) {
			fmt.Fprintf(&b, `\u%04x`, c)
		} else {
			b.WriteRune(c)
		}
	}
	return `"` + b.String() + `"`
}

// generate returns the program in the project's language.
func (a *Adoption) generate(ctx context.Context) ([]byte, error) {
	source := a.pcl.config.String() + a.pcl.resources.String()
	if a.project.language.name == "yaml" {
		return a.generateYAML(ctx, source)
	}
	var schemas [][]byte
	for _, p := range a.packages {
		var text bytes.Buffer
		schema, err := p.Schema(a.Plugin)
		if err == nil {
			err = schema.Write(&text)
		}
		if err != nil {
			return nil, err
		}
		schemas = append(schemas, text.Bytes())
	}
	text, err := sdkgen.Program(a.project.language.name, source, schemas)
	return []byte(strings.NewReplacer(a.pcl.withheld...).Replace(string(text))), err
}

// generateYAML has the CLI do it, as that generator does not build against this version of Pulumi's libraries.
func (a *Adoption) generateYAML(ctx context.Context, source string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "trestle-adopt-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for _, p := range a.packages {
		used := *p.Parameter
		if p.add != nil { // The whole schema of a large provider takes the CLI many seconds.
			used.Includes = slices.Sorted(maps.Keys(p.used))
		}
		parameter, err := used.Bytes()
		if err != nil {
			return nil, err
		}
		source += fmt.Sprintf("package %q {\nbaseProviderName = %q\nbaseProviderVersion = %q\nparameterization {\nname = %[1]q\nversion = %[4]q\nvalue = %q\n}\n}\n",
			p.name, a.Plugin.Name, a.Plugin.Version, p.Package.Version, base64.StdEncoding.EncodeToString(parameter))
	}
	if err := os.WriteFile(filepath.Join(dir, "main.pp"), []byte(source), 0o600); err != nil {
		return nil, err
	}
	_, err = pulumi(ctx, dir, nil, "convert", "--from", "pcl", "--language", "yaml", "--name", "adopted", "--generate-only", "--strict", "--out", "out")
	if err != nil {
		return nil, fmt.Errorf("%w\nIf the plugin is missing, run `trestle install`", err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "out", "Main.yaml"))
	if rest, found := bytes.CutPrefix(text, []byte("configuration:")); found { // Each run would warn of that spelling.
		text = append([]byte("config:"), rest...)
	}
	return text, err
}
