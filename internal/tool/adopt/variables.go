package adopt

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/terraform/configuration"
	"github.com/trestle-dev/trestle/internal/terraform/tf"
)

// Whatever may differ between two workspaces goes into the stack's config, so that one program serves them all:
// the root module's variables, the workspace's name, secrets, and what a function has made of a variable.

// configKeys remembers the keys that the program reads.
type configKeys struct {
	reserved   map[string]string // by a variable's name
	ofVariable map[string]string // by a variable's name and a path into it
	ofComputed map[computed]string
	parts      []variablePart // the parts of variables that have a key of their own
	// dependents lists the keys that must change with a variable or a data source's answer, by its name.
	dependents map[string][]string
	reading    map[string]reading // by the variable's name
	// inSecret holds the variables that a secret is made of, whether or not the files call them sensitive.
	inSecret map[string]bool
	inPlain  map[string]bool // the parts of variables that plain inputs show, by the name and the path
}

type variablePart struct {
	variable *configuration.Variable
	path     tf.Path
	key      string
}

// reading is how the program reads a variable.
type reading int

const (
	unread reading = iota
	readWhole
	readInParts // At least one input has only an element of it, as after merge(var.tags, {...}).
)

type computed struct {
	source *configuration.Source // nil for a data source's answer and for a variable
	answer string                // the question or the variable, and the path into it
	value  any
	secret bool
}

func newConfigKeys() configKeys {
	return configKeys{
		reserved:   map[string]string{},
		ofVariable: map[string]string{},
		ofComputed: map[computed]string{},
		dependents: map[string][]string{},
		reading:    map[string]reading{},
		inSecret:   map[string]bool{},
		inPlain:    map[string]bool{},
	}
}

// shortName returns log_days for var.log_days, and workspace for terraform.workspace.
func shortName(variable string) string {
	_, name, _ := strings.Cut(variable, ".")
	return name
}

// reserveVariables gives the variables the first pick of the program's names.
func (a *Adoption) reserveVariables() {
	for _, name := range a.files.Variables() {
		a.keys.reserved[name] = a.identifier(shortName(name))
	}
}

// variable returns the reference to a variable, or to a part of one.
// A list or a map of simple values is one config key. A deeper structure has a key for each such part that is used.
func (a *Adoption) variable(source *configuration.Source) program.Reference {
	v, path := source.Variable, source.Path
	if a.keys.reading[v.Name] == unread {
		a.keys.reading[v.Name] = readWhole
	}
	if len(path) == 0 {
		return program.Reference{Variable: a.variableKey(v, nil)}
	}
	a.keys.reading[v.Name] = readInParts
	last := len(path) - 1
	// A key for all of var.db would show var.db.password to whoever needs only var.db.user.
	if !v.Sensitive && (!a.keys.inSecret[v.Name] || a.keys.isInTheClear(v, path[:last])) {
		if key := a.variableKey(v, path[:last]); key != "" {
			return program.Reference{Variable: key, Path: prop.Path{path[last]}}
		}
	}
	return program.Reference{Variable: a.variableKey(v, path)}
}

// variableID tells a part of a variable from all others.
func variableID(v *configuration.Variable, path tf.Path) string {
	return fmt.Sprintf("%q", withSteps([]string{v.Name}, path))
}

// variableKey returns the config key for a part of a variable, or "" if that part has no simple type.
func (a *Adoption) variableKey(v *configuration.Variable, path tf.Path) string {
	words := withSteps([]string{shortName(v.Name)}, path)
	id := variableID(v, path)
	if key, isKnown := a.keys.ofVariable[id]; isKnown {
		return key
	}
	a.keys.ofVariable[id] = ""
	value := fromJSON(path.GetJSON(v.Value))
	configType, isSimple := simpleType(value)
	if !isSimple {
		return ""
	}
	config := program.Config{Type: configType, Secret: v.Sensitive}
	if len(path) == 0 {
		config.Key, config.Comment = a.keys.reserved[v.Name], v.Description
	}
	initial := fromJSON(path.GetJSON(v.Default))
	if !v.Sensitive && !a.guard.finds(initial) && hasSameType(initial, value) {
		config.Default = program.Literal(initial)
	}
	a.keys.ofVariable[id] = a.declareConfig(config, value, words)
	if len(path) > 0 {
		a.keys.parts = append(a.keys.parts, variablePart{v, path, a.keys.ofVariable[id]})
	}
	return a.keys.ofVariable[id]
}

func withSteps(words []string, path tf.Path) []string {
	for _, step := range path {
		words = append(words, fmt.Sprint(step))
	}
	return words
}

// computedKey returns a config key for what a function or a data source has given. All its uses share the key.
func (a *Adoption) computedKey(value any, source *configuration.Source, at location) program.Reference {
	id := computed{source: source, value: value, secret: at.secret}
	if source.Query != "" { // Many modules each ask for the account's id.
		id.source, id.answer = nil, fmt.Sprint(source.Query, source.Path)
	}
	if source.Kind == configuration.Input { // It has another source after each sensitive variable of a module.
		id.source, id.answer = nil, variableID(source.Variable, source.Path)
	}
	if _, isDeclared := a.keys.ofComputed[id]; !isDeclared {
		switch {
		case source.DataName != "" && !at.secret:
			at.words = withSteps([]string{"data", source.DataName}, source.Path)
		case source.Kind == configuration.Input && at.secret:
			at.words = a.secretPartName(source)
		}
		a.keys.ofComputed[id] = a.ownKey(value, source.Origin, at).Variable
	}
	return program.Reference{Variable: a.keys.ofComputed[id]}
}

// secretPartName returns the words for a secret key that holds a variable, or a part of one, where the variable's
// own key will not do: pinSecret for var.pin.
func (a *Adoption) secretPartName(input *configuration.Source) []string {
	words := []string{shortName(input.Variable.Name)}
	if !input.Variable.Sensitive || a.files.SpellsPath(input) {
		words = withSteps(words, input.Path)
	}
	return append(words, "secret")
}

// ownKey has the program read a value from a config key that is named for its place.
func (a *Adoption) ownKey(value any, origin configuration.Origin, at location) program.Reference {
	value = prop.Plain(value)
	config := program.Config{Secret: at.secret}
	config.Type, _ = simpleType(value)
	if _, isScalar := scalarText(value); !isScalar {
		config.Type = configType(at.cursor.Type)
	}
	const maxResources = 3
	resources := origin.Resources[:min(len(origin.Resources), maxResources)]
	from := slices.Concat(origin.Settings(), resources)
	if len(from) > 0 {
		config.Comment = "Terraform worked this out from " + strings.Join(from, ", ") + "."
	}
	key := a.declareConfig(config, value, at.words)
	a.keys.addDependent(key, origin)
	if len(origin.Resources) > 0 {
		a.flag(at, fmt.Sprintf("comes from %s in a way that the program cannot follow; it reads the config key %s, "+
			"which does not change with that resource, and must not be copied to another stack",
			origin.Resources[0], key))
	}
	return program.Reference{Variable: key}
}

// declareConfig has the program read a key, and the stack set it. If the config has no key yet, the words give one.
// If the stack has another value under that key, the value is the user's, and the next free key is taken.
// If it has this value, an earlier run has set it.
func (a *Adoption) declareConfig(config program.Config, value any, words []string) (key string) {
	for config.Key == "" || !a.project.isFreeFor(config, value) {
		config.Key = a.identifier(words...)
	}
	if config.Secret {
		value = prop.MakeSecret(value)
	}
	a.setConfig(config.Key, value)
	a.program.Config = append(a.program.Config, config)
	return config.Key
}

func (p *project) isFreeFor(config program.Config, value any) bool {
	present, isSet := p.config[p.fullKey(config.Key)]
	return !isSet || present.Secret == config.Secret && isTextOf(present.Value, value)
}

// isTextOf reports whether a text in a stack's config stands for a value.
func isTextOf(text string, value any) bool {
	if want, isScalar := scalarText(prop.Plain(value)); isScalar {
		return text == want
	}
	var parsed any
	return json.Unmarshal([]byte(text), &parsed) == nil && prop.Equal(parsed, value)
}

// simpleType returns the type of a string, a number or a bool, or of a list or a map that holds one of these kinds.
func simpleType(v any) (_ program.Type, isSimple bool) {
	elements, wrap := prop.As[[]any](v), program.ListOf
	switch v := v.(type) {
	case string:
		return program.String, true
	case float64:
		return program.Number, true
	case bool:
		return program.Bool, true
	case prop.Map:
		elements, wrap = slices.Collect(maps.Values(v)), program.MapOf
	}
	for _, element := range elements {
		if _, isScalar := scalarText(element); !isScalar || prop.Kind(element) != prop.Kind(elements[0]) {
			return program.Any, false
		}
	}
	if len(elements) == 0 {
		return program.Any, false
	}
	element, _ := simpleType(elements[0])
	return wrap(element), true
}

// hasSameType reports whether a default fits the type that a simple value has given to its config key.
func hasSameType(initial, value any) bool {
	kinds := func(v any) map[string]bool {
		found := map[string]bool{}
		for node := range prop.Nodes(v) {
			found[prop.Kind(node)] = true
		}
		return found
	}
	isEmpty := prop.IsZero(initial) && prop.Kind(initial) == prop.Kind(value)
	_, isSimple := simpleType(initial)
	return isEmpty || isSimple && maps.Equal(kinds(initial), kinds(value))
}

// configType returns the type of a config key that holds the whole of a collection.
func configType(t *tf.Type) program.Type {
	switch t.Kind {
	case tf.KindString:
		return program.String
	case tf.KindNumber:
		return program.Number
	case tf.KindBool:
		return program.Bool
	case tf.KindList, tf.KindSet:
		return program.ListOf(configType(t.Elem))
	case tf.KindMap:
		return program.MapOf(configType(t.Elem))
	}
	return program.Any
}

func (k configKeys) addDependent(key string, of configuration.Origin) {
	for _, name := range of.Settings() {
		k.dependents[name] = append(k.dependents[name], key)
	}
}

// reportVariables says where changing a config key does less than changing the variable did.
func (a *Adoption) reportVariables() {
	// An element that has its own key does not follow the key that holds its whole list or map.
	for _, part := range a.keys.parts {
		if a.keys.ofVariable[variableID(part.variable, part.path[:len(part.path)-1])] != "" {
			a.keys.addDependent(part.key, configuration.Origin{Variables: []string{part.variable.Name}})
		}
	}
	const maxShown = 8
	for _, name := range slices.Sorted(maps.Keys(a.keys.dependents)) {
		keys := a.keys.dependents[name]
		shown := strings.Join(keys[:min(len(keys), maxShown)], ", ")
		if len(keys) > maxShown {
			shown += fmt.Sprintf(" and %d more, which the program's comments name", len(keys)-maxShown)
		}
		a.warnings = append(a.warnings, name+": a stack with another value must also change the config of "+shown)
	}
	if a.files == nil {
		return
	}
	deciders := a.files.Deciders()
	for _, name := range deciders {
		a.warnings = append(a.warnings, a.describeDecisions(name))
	}
	for _, name := range slices.Sorted(maps.Keys(a.keys.reserved)) {
		reading := a.keys.reading[name]
		if reading == readInParts {
			a.warnings = append(a.warnings, name+": the program reads single elements, so adding one changes nothing")
		}
		switch {
		case slices.Contains(deciders, name):
		case reading != unread || len(a.keys.dependents[name]) > 0 || name == configuration.Workspace:
		case a.files.IsUsed(name):
			a.warnings = append(a.warnings, name+": the files use it, but no input follows it, "+
				"so the program keeps whatever it has led to")
		default:
			a.left = append(a.left, name+": no input holds its value")
		}
	}
}
