package program

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// yamlWriter writes a program as one YAML file, with a section for each module.
type yamlWriter struct {
	*layout
	names     *scope
	variables strings.Builder // the entries under "variables"
}

const yamlIndent = "  "

func writeYAML(l *layout) []File {
	w := &yamlWriter{layout: l, names: newScope(wordSet("pulumi"), unchanged)}
	config := w.configEntries()
	var main []*symbol
	for _, st := range l.main {
		if st.symbol != nil {
			main = append(main, st.symbol)
		}
	}
	for _, s := range main {
		w.names.add(s)
	}
	for _, m := range l.modules {
		for _, s := range m.declared {
			w.names.add(s)
		}
	}

	resources := w.declarations(main)
	for _, m := range l.modules {
		rule := yamlIndent + "# " + strings.Repeat("-", maxInline) + "\n"
		resources = append(resources, rule+comment(yamlIndent+"#", m.Comment)+rule)
		resources = append(resources, w.declarations(m.declared)...)
	}
	outputs := w.outputEntries()
	sections := []string{
		yamlSection("config", config),
		yamlSection("variables", w.variables.String()),
		yamlSection("resources", strings.Join(resources, "\n")),
		yamlSection("outputs", outputs),
	}
	return []File{{YAML.MainFile(), joinParagraphs(sections)}}
}

func yamlSection(key, entries string) string {
	if entries == "" {
		return ""
	}
	return key + ":\n" + entries
}

// configEntries declares the config. Under a key's own name the YAML runtime guesses the value's type from its text,
// whatever the declaration says, so "1.30" would become the number 1.3. Each therefore gets another name.
func (w *yamlWriter) configEntries() string {
	var entries, undeclared strings.Builder
	for _, s := range w.config {
		c := s.config
		typeName := yamlType(s.outputs, c.Secret)
		if typeName == "" {
			// The runtime can declare no such type, but it reads the key as JSON all the same.
			w.names.code[s] = c.Key
			w.names.take(c.Key)
			note := "The stack must also set " + c.Key + ", to JSON. " + c.Comment
			undeclared.WriteString(comment(yamlIndent+"#", note))
			continue
		}
		declaration := Map{{"name", c.Key}, {"type", typeName}}
		if c.Secret {
			declaration = append(declaration, Entry{"secret", true})
		}
		if c.Default != nil && yamlKeepsDefault(*c) {
			declaration = append(declaration, Entry{"default", c.Default})
		}
		w.names.code[s] = w.names.take("config-" + c.Key)
		entries.WriteString(comment(yamlIndent+"#", c.Comment))
		entries.WriteString(w.entry(w.names.code[s], declaration, yamlIndent))
	}
	if entries.Len() == 0 && undeclared.Len() > 0 {
		return undeclared.String() + yamlIndent + "{}\n"
	}
	return entries.String() + undeclared.String()
}

// yamlType returns the name by which the runtime knows a config type, or "" if it cannot read a value of that type.
func yamlType(t schema.Type, secret bool) string {
	switch {
	case isScalar(t):
		return t.String()
	case secret || t == schema.AnyType:
		return ""
	}
	list, isList := t.(*schema.ArrayType)
	switch {
	case !isList:
		return "object"
	case isScalar(list.ElementType):
		return "List<" + list.ElementType.String() + ">"
	}
	return ""
}

// yamlKeepsDefault reports whether the YAML runtime can take a config value's default. It takes the value's type from
// the default, and so refuses an empty list, and any key of a map that the default does not have.
func yamlKeepsDefault(c Config) bool {
	items, isList := c.Default.(List)
	t := c.Type.schema()
	return isScalar(t) || isList && len(items) > 0 && !slices.Contains(items, nil) && yamlType(t, c.Secret) != ""
}

// KeepsDefault reports whether a program in this language can hold the default of a config value.
// If it cannot, each stack must set the key.
func (l Language) KeepsDefault(c Config) bool { return l != YAML || yamlKeepsDefault(c) }

// declarations returns an entry for each resource. The other symbols go under "variables".
func (w *yamlWriter) declarations(symbols []*symbol) (resources []string) {
	for _, s := range symbols {
		name := w.names.code[s]
		switch {
		case s.resource != nil:
			resources = append(resources,
				comment(yamlIndent+"#", s.resource.Comment)+w.entry(name, w.resource(s), yamlIndent))
		case s.invoke != nil:
			call := Map{{"function", s.invoke.Token}, {"arguments", s.invoke.Arguments}}
			w.variables.WriteString(w.entry(name, yamlCall{"fn::invoke", call}, yamlIndent))
		default:
			w.variables.WriteString(w.entry(name, w.whole(s.group), yamlIndent))
		}
	}
	return resources
}

func (w *yamlWriter) resource(s *symbol) Map {
	r := s.resource
	var options Map
	if s.provider != nil {
		options = append(options, Entry{"provider", w.whole([]*symbol{s.provider})[0]})
	}
	if s.sharedDependencies() != nil {
		options = append(options, Entry{"dependsOn", w.whole(s.dependsOn)[0]})
	} else if len(s.dependsOn) > 0 {
		options = append(options, Entry{"dependsOn", w.whole(s.dependsOn)})
	}
	if len(r.IgnoreChanges) > 0 {
		options = append(options, Entry{"ignoreChanges", ignoredPaths(r)})
	}
	options = append(options, flagOptions(r)...)

	entries := Map{{"type", r.Token}, {"name", r.Name}}
	if inputs := setProperties(r.Inputs); len(inputs) > 0 {
		entries = append(entries, Entry{"properties", Map(inputs)})
	}
	if len(options) > 0 {
		entries = append(entries, Entry{"options", options})
	}
	return entries
}

func (w *yamlWriter) outputEntries() string {
	var entries strings.Builder
	for _, output := range w.outputs {
		value := output.Value
		if output.Secret {
			value = yamlCall{"fn::secret", value}
		}
		entries.WriteString(comment(yamlIndent+"#", output.Comment))
		entries.WriteString(w.entry(output.Name, value, yamlIndent))
	}
	return entries.String()
}

type (
	// yamlCall is the call of a built-in function.
	yamlCall struct {
		name     string
		argument Value
	}
	// yamlExpression is a string in which the runtime is meant to find references.
	yamlExpression string
)

// whole refers to each of the symbols itself.
func (w *yamlWriter) whole(symbols []*symbol) (references List) {
	for _, name := range w.names.list(symbols) {
		references = append(references, yamlExpression("${"+name+"}"))
	}
	return references
}

// entry returns the lines for a key and its value. The key is written as it is.
func (w *yamlWriter) entry(key string, v Value, indent string) string {
	return indent + yamlLine(key) + ":" + w.value(v, indent+yamlIndent)
}

// value returns what follows a colon or a dash, to the end of its last line.
func (w *yamlWriter) value(v Value, indent string) string {
	switch v := w.simplify(v).(type) {
	case nil:
		return " null\n"
	case bool:
		return " " + strconv.FormatBool(v) + "\n"
	case float64:
		return " " + formatNumber(v) + "\n"
	case string, Reference, StackName:
		return w.value(w.interpolate(Template{v}), indent)
	case Template:
		return w.value(w.join(v), indent)
	case JSON:
		return w.value(yamlCall{"fn::toJSON", v.Value}, indent)
	case Base64:
		return w.value(yamlCall{"fn::toBase64", v.Text}, indent)
	case yamlExpression:
		return " " + yamlString(string(v), indent) + "\n"
	case yamlCall:
		return "\n" + w.entry(v.name, v.argument, indent)
	case List:
		return w.list(v, indent)
	case Object:
		return w.entries(v, indent)
	case Map:
		return w.entries(v, indent)
	}
	return w.fail(v)
}

func (w *yamlWriter) list(items List, indent string) string {
	if len(items) == 0 {
		return " []\n"
	}
	var code strings.Builder
	code.WriteString("\n")
	for _, item := range items {
		lines := w.value(item, indent+yamlIndent)
		// The first line of a map or a list goes beside the dash.
		code.WriteString(indent + "- " + strings.TrimLeft(lines, " \n"))
	}
	return code.String()
}

func (w *yamlWriter) entries(entries []Entry, indent string) string {
	if len(entries) == 0 {
		return " {}\n"
	}
	var code strings.Builder
	code.WriteString("\n")
	for _, e := range entries {
		code.WriteString(w.entry(w.key(e.Key), e.Value, indent))
	}
	return code.String()
}

// key returns a key that the runtime takes for text. It would call a function for one such as fn::readFile.
func (w *yamlWriter) key(text string) string {
	escaped := escapeDollars(text)
	if !strings.HasPrefix(strings.ToLower(text), "fn::") {
		return escaped
	}
	name := "text-" + text[:2]
	if w.names.isFree(name) {
		w.variables.WriteString(w.entry(w.names.take(name), text[:2], yamlIndent))
	}
	return "${" + name + "}" + escaped[2:]
}

// escapeDollars doubles each $, since the runtime reads $$ as $, and ${ as the start of a reference.
func escapeDollars(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// join returns a template as one string, unless it has JSON text, or a number, which the runtime would write there
// as 1e+06.
func (w *yamlWriter) join(t Template) Value {
	var parts List
	hasCalls := false
	for _, part := range t {
		if w.needsFormat(part) {
			part = JSON{part}
		}
		_, isCall := part.(JSON)
		hasCalls = hasCalls || isCall
		parts = append(parts, part)
	}
	switch {
	case !hasCalls:
		return w.interpolate(t)
	case len(parts) == 1:
		return parts[0]
	}
	return yamlCall{"fn::join", List{"", parts}}
}

func (w *yamlWriter) interpolate(t Template) yamlExpression {
	var text strings.Builder
	for _, part := range t {
		switch part := part.(type) {
		case string:
			text.WriteString(escapeDollars(part))
		case StackName:
			text.WriteString("${pulumi.stack}")
		case Reference:
			path := part.Path.String()
			if path != "" && path[0] != '[' {
				path = "." + path
			}
			text.WriteString("${" + w.names.code[w.byVariable[part.Variable]] + path + "}")
		default:
			w.fail(part)
		}
	}
	return yamlExpression(text.String())
}

var (
	// plainYAML matches strings that need no quotes. None starts with a digit, as numbers and dates do.
	plainYAML = regexp.MustCompile(`^[A-Za-z/$]([\w./$@={}<>\[\]*+-]|[: ][\w./$*-]|::+[\w$*])*$`)
	yamlWords = wordSet("true false yes no on off y n null")
)

// yamlLine returns a string on one line.
func yamlLine(text string) string {
	if plainYAML.MatchString(text) && !yamlWords[strings.ToLower(text)] {
		return text
	}
	return strconv.Quote(text) // YAML has all of Go's escapes.
}

// yamlString returns a string, as a block of lines if it has several and a block can hold them exactly.
func yamlString(text, indent string) string {
	body, endsLine := strings.CutSuffix(text, "\n")
	if !readsAsLines(text) || strings.TrimSpace(body) != body {
		return yamlLine(text)
	}
	var code strings.Builder
	code.WriteString("|")
	if !endsLine {
		code.WriteString("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		code.WriteString("\n")
		if line != "" {
			code.WriteString(indent + line)
		}
	}
	return code.String()
}
