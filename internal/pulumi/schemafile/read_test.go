package schemafile

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trestle-dev/trestle/internal/disk"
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

func TestInstall13DeepOrHugeSchemaIsRefused(t *testing.T) {
	const depth = 9000
	typ := strings.Repeat(`{"type": "array", "items": `, depth) + `{"type": "string"}` + strings.Repeat("}", depth)
	text := `{"name": "shop", "resources": {"shop:index:Cart": {"properties": {"a": ` + typ + `}}}}`
	path := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); !errors.Is(err, disk.ErrTooDeep) {
		t.Errorf("a deep schema gives %v", err)
	}
	if err := os.Truncate(path, 600_000_000); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path); !errors.Is(err, disk.ErrTooLarge) {
		t.Errorf("a huge schema gives %v", err)
	}
}
