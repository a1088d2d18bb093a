package server

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/trestle-dev/trestle/internal/pulumi/prop"
)

func TestGrow4EqualLongStringsShareTheirMemory(t *testing.T) {
	decoded := func(ending string) string {
		var d decoder
		text := strings.Repeat("x", minLongText) + ending
		inputs := d.properties(prop.Encode(prop.Map{"files": []any{prop.Map{"content": text}}}))
		got := prop.As[string](prop.Path{"files", 0, "content"}.Get(inputs))
		if got != text {
			t.Fatalf("the text that ends in %q has changed", ending)
		}
		return got
	}
	first := decoded("a")
	decoded("b")
	if unsafe.StringData(decoded("a")) != unsafe.StringData(first) {
		t.Error("an equal text has memory of its own")
	}
}
