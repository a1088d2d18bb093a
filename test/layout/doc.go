// Package layout checks the rules about the code's structure that neither the compiler nor the linter can.
package layout
