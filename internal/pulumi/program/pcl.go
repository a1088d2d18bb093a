package program

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// pclWriter writes a program as PCL for the generator of one language.
type pclWriter struct {
	strings.Builder
	language Language
	// repairs holds pairs: a text that the generator will write, and what must take its place.
	repairs []string
}

func (p *Program) toPCL(language Language) *pclWriter {
	w := &pclWriter{language: language}
	for _, secret := range p.Config {
		w.secret(secret)
	}
	for _, declaration := range p.Declarations {
		declaration.(interface{ writeTo(*pclWriter) }).writeTo(w)
	}
	return w
}

// repair returns the generator's code with its mistakes put right.
func (w *pclWriter) repair(code []byte) string {
	return strings.NewReplacer(w.repairs...).Replace(string(code))
}

// Go's generator reads a secret map from config as if it were a string, and the program would not compile.
const (
	goSecretString = "\t%[1]s := cfg.RequireSecret(%[1]q)\n"
	goSecretMap    = `	var %[1]s_ map[string]string
		cfg.RequireSecretObject(%[1]q, &%[1]s_)
		%[1]s := pulumi.ToSecret(pulumi.ToStringMap(%[1]s_)).(pulumi.StringMapOutput)
`
)

func (w *pclWriter) secret(s Config) {
	types := map[kind]string{stringKind: "string", numberKind: "number", boolKind: "bool", mapKind: "map(string)"}
	fmt.Fprintf(w, "config %q %q {\nsecret = true\n}\n", s.Key, types[s.Type.kind])
	if w.language == Go && s.Type.kind == mapKind {
		w.repairs = append(w.repairs, fmt.Sprintf(goSecretString, s.Key), fmt.Sprintf(goSecretMap, s.Key))
	}
}

func (r Resource) writeTo(w *pclWriter) {
	fmt.Fprintf(w, "resource %q %q {\n", r.Variable, r.Token)
	fmt.Fprintf(w, "__logicalName = %s\n", w.expression(r.Name))
	for _, input := range r.Inputs {
		fmt.Fprintf(w, "%s = %s\n", input.Key, w.expression(input.Value))
	}
	var options string
	if r.Provider != "" {
		options += "provider = " + r.Provider + "\n"
	}
	if len(r.DependsOn) > 0 {
		options += "dependsOn = [" + strings.Join(r.DependsOn, ", ") + "]\n"
	}
	if options != "" {
		fmt.Fprintf(w, "options {\n%s}\n", options)
	}
	w.WriteString("}\n")
}

func (i Invoke) writeTo(w *pclWriter) {
	fmt.Fprintf(w, "%s = invoke(%q, %s)\n", i.Variable, i.Token, w.expression(i.Arguments))
}

func (w *pclWriter) expression(v Value) string {
	var parts []string
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return w.quote(v, false)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case Reference:
		if len(v.Path) == 0 {
			return v.Variable
		}
		return v.Variable + "." + v.Path.String()
	case List:
		for _, item := range v {
			parts = append(parts, w.expression(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Object:
		for _, entry := range v {
			parts = append(parts, entry.Key+" = "+w.expression(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case Map:
		for _, entry := range v {
			parts = append(parts, w.quote(entry.Key, true)+" = "+w.expression(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v)
}

const placeholderPrefix = "trestle-text-"

// quote returns a PCL string for which the generated program has exactly this text.
func (w *pclWriter) quote(text string, isKey bool) string {
	switch {
	case w.language == YAML:
		// The YAML runtime reads $$ as $, so each $ must be doubled. The generator does that only for the $ of ${.
		text = strings.NewReplacer("${", "${", "$", "$$").Replace(text)
	case needsPlaceholder(w.language, text, isKey):
		// A JSON string is a literal in both TypeScript and Python.
		placeholder := strconv.Quote(placeholderPrefix + strconv.Itoa(len(w.repairs)))
		literal, _ := json.Marshal(text)
		w.repairs = append(w.repairs, placeholder, string(literal))
		return placeholder
	}
	var escaped strings.Builder
	for _, c := range text {
		if c < ' ' || strings.ContainsRune(`"\$%`, c) {
			fmt.Fprintf(&escaped, `\u%04x`, c)
		} else {
			escaped.WriteRune(c)
		}
	}
	return `"` + escaped.String() + `"`
}

// needsPlaceholder reports whether a text must be kept from a generator, and put into the generated code afterwards.
// That is mostly a text of several lines, which TypeScript's and Python's generators do not escape properly.
func needsPlaceholder(language Language, text string, isKey bool) bool {
	switch {
	case language != TypeScript && language != Python:
		return false
	case strings.Contains(text, placeholderPrefix): // It would be mistaken for a placeholder.
		return true
	case !strings.Contains(text, "\n"):
		return false
	case isKey:
		return true
	case language == TypeScript:
		return strings.Contains(text, "$")
	}
	return BreaksTripleQuotes(text)
}

// BreaksTripleQuotes reports whether Python would misread a text that is put between """ and """ as it is.
func BreaksTripleQuotes(text string) bool {
	return strings.Contains(text, `\`) || strings.Contains(text, `"""`) || strings.HasSuffix(text, `"`)
}
