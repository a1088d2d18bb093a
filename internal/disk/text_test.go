package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextReadsTheSameHoweverItIsSaved(t *testing.T) {
	for name, saved := range map[string]string{
		"plain":    "é\nb",
		"BOM":      "\uFEFFé\nb",
		"CRLF":     "é\r\nb",
		"CR":       "é\rb",
		"UTF-16LE": "\xff\xfe\xe9\x00\r\x00\n\x00b\x00",
		"UTF-16BE": "\xfe\xff\x00\xe9\x00\n\x00b",
	} {
		text, err := DecodeText(name, strings.NewReader(saved), 1<<10)
		if err != nil || string(text) != "é\nb" {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestTextOverTheLimitIsRefused(t *testing.T) {
	const limit = 1 << 10
	path := filepath.Join(t.TempDir(), "a.txt")
	for size, want := range map[int]error{limit: nil, limit + 1: ErrTooLarge} {
		text := strings.Repeat("x", size)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, fileErr := ReadText(path, limit)
		_, streamErr := DecodeText("-", strings.NewReader(text), limit)
		if !errors.Is(fileErr, want) || !errors.Is(streamErr, want) {
			t.Errorf("%d bytes: got %v and %v, want %v", size, fileErr, streamErr, want)
		}
	}
}
