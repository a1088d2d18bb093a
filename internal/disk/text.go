package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is in the error for a file that is larger than its reader allows.
var ErrTooLarge = errors.New("larger than the limit")

// ReadText reads the text file at path, as [DecodeText] describes.
func ReadText(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, TooLarge(path, limit)
	}
	return DecodeText(path, file, limit)
}

// DecodeText reads text as people's editors and shells save it, and returns it as UTF-8 with \n between lines.
// Windows PowerShell, for one, saves redirected output as UTF-16 with a byte order mark and \r\n.
// It fails if r has more than limit bytes. The name is for errors.
func DecodeText(name string, r io.Reader, limit int64) ([]byte, error) {
	saved, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(saved)) > limit {
		return nil, TooLarge(name, limit)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if bytes.ContainsRune(text, '\r') { // Replacing copies the text, which may be hundreds of megabytes.
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return text, nil
}

// TooLarge returns the error for a file or a download that has more than limit bytes.
func TooLarge(name string, limit int64) error {
	switch {
	case limit < 1<<20:
		return fmt.Errorf("%s: %w of %d KiB", name, ErrTooLarge, limit>>10)
	case limit%(1<<30) == 0:
		return fmt.Errorf("%s: %w of %d GiB", name, ErrTooLarge, limit>>30)
	}
	return fmt.Errorf("%s: %w of %d MiB", name, ErrTooLarge, limit>>20)
}

// LineAt returns the number of the line on which a parser stopped after reading offset bytes of text.
func LineAt(text []byte, offset int64) int {
	lastRead := max(offset-1, 0)
	return 1 + bytes.Count(text[:lastRead], []byte("\n"))
}
