// Package program writes Pulumi programs in YAML, TypeScript, Python and Go. A caller declares resources with their
// values. The package writes them as PCL, Pulumi's intermediate language, has Pulumi's generators translate that, and
// works around what the generators get wrong. It is for the command line alone: the generators are slow to load.
package program

// Language is a language, named as a Markdown code fence names it.
type Language string

// The languages in which a program can be written.
const (
	YAML       Language = "yaml"
	TypeScript Language = "typescript"
	Python     Language = "python"
	Go         Language = "go"
)

// Program is a list of declarations. The zero Program is empty.
type Program struct {
	Secrets      []Secret
	Declarations []Declaration
}

// Secret is a secret that the program reads from the stack's config. Its key is also the name of its variable.
type Secret struct {
	Key  string
	Type SecretType
}

// SecretType is the type of a secret, as PCL names it.
type SecretType string

// The types that every language can read from config.
const (
	String    SecretType = "string"
	Number    SecretType = "number"
	Bool      SecretType = "bool"
	StringMap SecretType = "map(string)"
)

// Declaration is a [Resource] or an [Invoke].
type Declaration interface{ writeTo(w *pclWriter) }

// Resource declares a resource, or a provider if its token is a provider's.
type Resource struct {
	Variable, Token, Name string
	Inputs                Object
	Provider              string   // the variable of its provider; empty for the default one
	DependsOn             []string // variables
}

// Invoke calls a function and keeps the result in a variable.
type Invoke struct {
	Variable, Token string
	Arguments       Object
}

// Value is nil, a bool, a float64, a string, a [List], an [Object], a [Map] or a [Reference].
type Value any

// List is a list of values.
type List []Value

// Object holds properties, in the order in which the program gives them. Each key must be an identifier.
type Object []Entry

// Map is like an [Object], but its keys may be any text.
type Map []Entry

// Entry is a key with its value.
type Entry struct {
	Key   string
	Value Value
}

// Reference stands for a variable, or for one of its properties.
type Reference struct{ Variable, Property string }
