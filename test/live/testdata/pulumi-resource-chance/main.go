// Command pulumi-resource-chance is a compiled provider for the mapping in the working folder.
package main

import (
	"log"
	"os"

	"github.com/trestle-dev/trestle"
)

func main() {
	mapping, err := os.ReadFile("trestle.yaml")
	if err != nil {
		log.Fatal(err)
	}
	trestle.Main(trestle.Provider{Mapping: mapping})
}
