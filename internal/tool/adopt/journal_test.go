package adopt

import (
	"os"
	"path/filepath"
	"testing"
)

func TestJournalRestoresOnlyFilesOfTheProject(t *testing.T) {
	for entry, isRead := range map[string]bool{
		`{"name": "Main.yaml", "before": "the first import's program"}`: true,
		`{"name": "../elsewhere/Main.yaml"}`:                            true,
		`{"name": "../elsewhere/Main.yaml", "before": "any text"}`:      false,
	} {
		dir := t.TempDir()
		file := filepath.Join(dir, "test.json")
		ok(t, os.WriteFile(file, []byte(`{"runs": [{"config": {}, "files": [`+entry+`]}]}`), 0o600))
		if _, err := readJournal(dir, file); (err == nil) != isRead {
			t.Errorf("a journal that lists %s gives the error %v", entry, err)
		}
	}
}
