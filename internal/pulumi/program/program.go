// Package program writes Pulumi programs in YAML, TypeScript, Python and Go. A caller declares resources with their
// values in one flat list. The package sorts them into modules, works out which values pass from one module to
// another, and writes the code.
package program

import "github.com/trestle-dev/trestle/internal/pulumi/prop"

// Language is a language, named as a Markdown code fence names it.
type Language string

// The languages in which a program can be written.
const (
	YAML       Language = "yaml"
	TypeScript Language = "typescript"
	Python     Language = "python"
	Go         Language = "go"
)

// Program is a list of declarations, with the config that they read and the outputs that the stack shows.
// The zero Program is empty.
//
// Config keys and the variables of declarations share one namespace, across all modules. Each must be an ASCII
// identifier in camel case. The writer renames one that a language reserves, such as "default".
type Program struct {
	// Config may hold keys that nothing refers to. The program does not read those.
	Config []Config
	// Declarations may come in any order, but their references must not form a cycle.
	Declarations []Declaration
	Outputs      []Output
}

// Config is a value that the program reads from the stack's config. A [Reference] names it by its key.
type Config struct {
	Key    string
	Type   Type
	Secret bool
	// Default is a literal, for a stack that does not set the key. If it is nil, each stack must set the key.
	// A secret has no default, since the program would show it.
	Default Value
	Comment string
}

// Output is an output of the stack. Its name may be any text.
type Output struct {
	Name  string
	Value Value
	// Secret makes the output a secret, even if no part of its value is one.
	Secret  bool
	Comment string
}

// Declaration is a [Resource] or an [Invoke].
type Declaration interface{ isDeclaration() }

// Resource declares a resource, or a provider if its token is a provider's.
type Resource struct {
	Variable, Token, Name string
	// Inputs holds a nested object as an [Object] or as a [Map]: the package's schema tells the writer which it is.
	Inputs  Object
	Comment string // written above it, such as the address that it had in Terraform
	Module  Module

	Provider  string   // the variable of its provider; empty for the default one
	DependsOn []string // variables; a long list that several resources share is written once
	// IgnoreChanges holds paths into Inputs. A step may be [prop.Wildcard].
	IgnoreChanges  []prop.Path
	Protect        bool
	RetainOnDelete bool
	// DeleteBeforeReplace leaves the order of a replacement to the provider if it is nil.
	DeleteBeforeReplace *bool
}

// Module is a part of the program that gets a function in a file of its own, or in YAML a section.
// The zero Module is the main program. Modules do not nest, and two may each use the other's resources.
type Module struct {
	// Name tells one module from another. It is words joined by hyphens, such as net-eu. It is also how the names of
	// the module's resources start, so the variables in the module's file leave those words out.
	Name    string
	Comment string // such as module.net["eu"]
}

// Invoke calls a function and keeps the result in a variable. It is in the main program. Its arguments are literals.
type Invoke struct {
	Variable, Token string
	Arguments       Object
}

func (Resource) isDeclaration() {}
func (Invoke) isDeclaration()   {}
