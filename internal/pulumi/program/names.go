package program

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/cgstrings"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// namer gives out names, each only once.
type namer struct {
	reserved map[string]bool // shared by all the scopes of a program
	taken    map[string]int  // the last number that was tried after each name
}

func newNamer(reserved map[string]bool) *namer {
	return &namer{reserved: reserved, taken: map[string]int{}}
}

// wordSet returns the words of a text.
func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

func (n *namer) isFree(name string) bool { return !n.reserved[name] && n.taken[name] == 0 }

// take returns the first of the names that is free, or else the last with a number after it.
func (n *namer) take(names ...string) string {
	for _, name := range names {
		if n.isFree(name) {
			n.taken[name] = 1
			return name
		}
	}
	base := names[len(names)-1]
	for {
		n.taken[base] = max(n.taken[base], 1) + 1
		if name := base + strconv.Itoa(n.taken[base]); n.isFree(name) {
			return n.take(name)
		}
	}
}

// scope holds the variables of a function, or of the main program.
type scope struct {
	*namer
	format func(camel string) string // gives a name the language's usual form
	code   map[*symbol]string        // how the code in this scope refers to each symbol
}

func newScope(reserved map[string]bool, format func(string) string) *scope {
	return &scope{namer: newNamer(reserved), format: format, code: map[*symbol]string{}}
}

func unchanged(name string) string { return name }

// add gives a symbol that is declared elsewhere, or in the main program, a variable in this scope.
func (sc *scope) add(s *symbol) string {
	sc.code[s] = sc.take(sc.format(s.variable), sc.format(s.variable+"Value"))
	return sc.code[s]
}

// addPart gives variables to what a part declares, and to its arguments.
func (sc *scope) addPart(p *part) {
	for _, s := range p.arguments {
		sc.add(s)
	}
	for _, s := range p.declared {
		sc.code[s] = sc.take(sc.format(shortVariable(s)), sc.format(s.variable), sc.format(s.variable+"Value"))
	}
}

// addResults gives a variable to the results of a part, whose own scope is inner.
func (sc *scope) addResults(p *part, inner *scope) string {
	variable := sc.take(sc.format(p.name()), sc.format(p.name()+"Module"))
	for _, s := range p.results() {
		sc.code[s] = variable + "." + inner.code[s]
	}
	return variable
}

// statements returns a paragraph for each statement of the main program, whose scope this is.
func (sc *scope) statements(main []statement, declare func(*symbol) string, call func(*part) string) []string {
	var paragraphs []string
	for _, st := range main {
		if st.part != nil {
			paragraphs = append(paragraphs, call(st.part))
			continue
		}
		sc.add(st.symbol)
		paragraphs = append(paragraphs, declare(st.symbol))
	}
	return paragraphs
}

// list returns the code for each of the symbols.
func (sc *scope) list(symbols []*symbol) []string {
	names := make([]string, len(symbols))
	for i, s := range symbols {
		names[i] = sc.code[s]
	}
	return names
}

// dependencies returns the code for a resource's dependsOn option, given the brackets of a list.
func (sc *scope) dependencies(s *symbol, opening, closing, indent string) string {
	if group := s.sharedDependencies(); group != nil {
		return sc.code[group]
	}
	return row(opening, sc.list(s.dependsOn), closing, indent)
}

// function is the function that a part was written as.
type function struct {
	name string
	*scope
}

// packageAliases gives each package in use the name under which it is imported, and reserves those names.
func (l *layout) packageAliases(reserved map[string]bool, format func(string) string) map[*schema.Package]string {
	aliases := map[*schema.Package]string{}
	for _, s := range l.declared {
		if aliases[s.pkg] == "" {
			name := camel(s.pkg.Name)
			aliases[s.pkg] = newNamer(reserved).take(format(name), format(name+"Package"))
			reserved[aliases[s.pkg]] = true
		}
	}
	return aliases
}

// memberPath returns the name of a resource's class, or of a function, after that of its module: s3.Bucket.
func (s *symbol) memberPath(sdk codegen.DocLanguageHelper) string {
	var token, name string
	if s.resource != nil {
		token, name = s.resource.Token, sdk.GetResourceName(s.resourceSchema)
	} else {
		token, name = s.invoke.Token, sdk.GetFunctionName(s.functionSchema)
	}
	module := sdk.GetModuleName(s.pkg.Reference(), s.pkg.TokenToModule(token))
	if module == "" {
		return name
	}
	return strings.ReplaceAll(module, "/", ".") + "." + name
}

// shortVariable leaves the module's name out of a variable: subnetNetPrivate0 in the module net is subnetPrivate0.
func shortVariable(s *symbol) string {
	var name string
	for _, word := range asciiWord.FindAllString(s.module.Name, -1) {
		name += title(word)
	}
	at := strings.LastIndex(s.variable, name)
	if at <= 0 {
		return s.variable
	}
	rest := s.variable[at+len(name):]
	if rest != "" && unicode.IsLower(rune(rest[0])) { // The name is only the start of another word.
		return s.variable
	}
	return s.variable[:at] + rest
}

var (
	asciiWord  = regexp.MustCompile(`[A-Za-z0-9]+`)
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// maxModuleWords keeps a file's name within what file systems allow, whatever a module's key is.
const maxModuleWords = 100

// moduleWords returns the words of a module's name that can be in an identifier and in a file's name.
func moduleWords(name string) []string {
	words := asciiWord.FindAllString(name[:min(len(name), maxModuleWords)], -1)
	if len(words) == 0 || !identifier.MatchString(words[0]) {
		words = append([]string{"module"}, words...)
	}
	return words
}

// camel joins the words of any text into an identifier: "max-size" becomes maxSize.
func camel(text string) string {
	words := moduleWords(text)
	for i := 1; i < len(words); i++ {
		words[i] = title(words[i])
	}
	return strings.Join(words, "")
}

func title(word string) string { return cgstrings.UppercaseFirst(word) }
