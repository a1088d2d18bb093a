package schemafile

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestReadInAnyEncoding(t *testing.T) {
	const plain = "{\r\n\"name\": \"shop\", \"resources\": {}}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{plain, "\uFEFF" + plain, utf16} {
		path := filepath.Join(t.TempDir(), "schema.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if spec, err := Read(path); err != nil || spec.Name != "shop" {
			t.Errorf("reading %q: got %v, %v", content, spec, err)
		}
	}
}
