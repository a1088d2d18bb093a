package docs

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

func TestOpen(t *testing.T) {
	tree := fstest.MapFS{}
	for name, content := range map[string]string{
		"docs/index.md":                           "index",
		"docs/resources/cart.md":                  "cart",
		"website/docs/d/cart.html.markdown":       "data",
		"website/docs/cdktf/go/r/cart.html.md":    "a translation",
		"docs/guides/index.md":                    "a guide",
		"README.md":                               "no page",
		"examples/resources/shop_cart/example.md": "no page",
	} {
		tree["shop-1.0/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	want := Pages{
		{upstream.Config, "index"}:    []byte("index"),
		{upstream.Resource, "cart"}:   []byte("cart"),
		{upstream.DataSource, "cart"}: []byte("data"),
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var err error
		switch r.URL.Path {
		case "/a.zip":
			archive := zip.NewWriter(w)
			err = errors.Join(archive.AddFS(tree), archive.Close())
		case "/a.tar.gz":
			zipper := gzip.NewWriter(w)
			archive := tar.NewWriter(zipper)
			err = errors.Join(archive.AddFS(tree), archive.Close(), zipper.Close())
		case "/endless.tar.gz":
			zipper := gzip.NewWriter(w)
			archive, page := tar.NewWriter(zipper), make([]byte, maxPage)
			for i := 0; i <= maxPages/maxPage && err == nil; i++ {
				err = archive.WriteHeader(&tar.Header{Name: fmt.Sprintf("docs/r/%d.md", i), Size: maxPage})
				if err == nil {
					_, err = archive.Write(page)
				}
			}
			err = errors.Join(err, archive.Close(), zipper.Close())
		case "/login":
			_, err = io.WriteString(w, "<html>")
		default:
			http.NotFound(w, r)
		}
		if err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()

	for _, locations := range [][]string{
		{filepath.Join(dir, "shop-1.0")}, {server.URL + "/a.zip"},
		{server.URL + "/va.tar.gz", server.URL + "/a.tar.gz"},
	} {
		got, err := Open(t.Context(), locations...)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(subject{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", locations, err, diff)
		}
	}
	if got, err := Open(t.Context(), filepath.Join(dir, "shop-1.0", "docs")); len(got) != 2 {
		t.Errorf("the docs folder itself: got %d pages, %v", len(got), err)
	}

	large := t.TempDir()
	if err := os.WriteFile(filepath.Join(large, "index.md"), make([]byte, maxPage+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{
		server.URL + "/absent?token=secret": "/absent was not found",
		server.URL + "/endless.tar.gz":      "its pages are larger than the limit of 128 MiB",
		server.URL + "/login":               "not a .zip or .tar.gz archive",
		t.TempDir():                         "no Markdown pages",
		large:                               "index.md: larger than the limit of 1 MiB",
	} {
		_, err := Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}

func TestWhatIsNestedTooDeepIsLeftOut(t *testing.T) {
	for depth, want := range map[int]bool{20: true, 200: false} {
		intro := readPage([]byte(strings.Repeat("- ", depth) + "innermost")).intro
		if got := strings.Contains(paragraphs(intro...), "innermost"); got != want {
			t.Errorf("at depth %d, the text is kept: %t, want %t", depth, got, want)
		}
	}
}
