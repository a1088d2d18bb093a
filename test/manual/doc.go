// Package manual holds the README and the pages in docs to the product.
//
// With Go alone, it checks their links. Under the build tag "live" it also follows each page as a reader would: it runs
// the commands as they are written, previews the programs, compiles the code, and gives the product each sample file.
// A fenced block must be used by its page's function in guides, or be listed in notRun.
package manual
