package docs

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/terraform/install/fetch"
	"github.com/trestle-dev/trestle/internal/terraform/upstream"
)

// Limits, each many times what the largest providers need.
const (
	maxUnpacked = 4 << 30
	maxPages    = 128 << 20
	maxPage     = 1 << 20
	maxExample  = 32 << 10
	maxDepth    = 64
)

// folders says what the pages in each folder are about. Older providers have website/docs/r, newer docs/resources.
var folders = map[string]upstream.Class{
	"":  upstream.Config,
	"r": upstream.Resource, "resources": upstream.Resource,
	"d": upstream.DataSource, "data-sources": upstream.DataSource,
	"ephemeral-resources": upstream.Ephemeral, "actions": upstream.Action, "functions": upstream.Function,
}

// subject is what a page is about. The name is a Terraform name, with or without the provider's prefix.
type subject struct {
	class upstream.Class
	name  string
}

// Pages holds a provider's Markdown files.
type Pages map[subject][]byte

// Open reads the docs in a folder, or in the .zip or .tar.gz archive at an HTTP address.
// Either holds a provider's source, or just its docs. If an address is not found, the next location is tried.
func Open(ctx context.Context, locations ...string) (pages Pages, err error) {
	for _, location := range locations {
		pages, err = open(ctx, location)
		if !errors.Is(err, fetch.ErrNotFound) {
			break
		}
	}
	return pages, err
}

func open(ctx context.Context, location string) (Pages, error) {
	c := collector{pages: Pages{}}
	var err error
	if u, _ := url.Parse(location); u != nil && (u.Scheme == "http" || u.Scheme == "https") {
		location = fetch.Display(u)
		err = c.download(ctx, u)
	} else {
		err = c.addFolder(location)
	}
	if err == nil && len(c.pages) == 0 {
		err = errors.New("it has no Markdown pages in docs/ or website/docs/")
	}
	if err != nil {
		return nil, fmt.Errorf("reading docs from %s: %w", location, err)
	}
	return c.pages, nil
}

type collector struct {
	pages Pages
	size  int
}

func (c *collector) addFolder(dir string) error {
	// The walk's own error for a missing folder would call it ".".
	if _, err := os.ReadDir(dir); err != nil {
		return err
	}
	return c.addTree(os.DirFS(dir))
}

func (c *collector) download(ctx context.Context, address *url.URL) error {
	file, err := os.CreateTemp("", "trestle-docs-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := fetch.File(ctx, address, file.Name(), fetch.Progress{}); err != nil {
		return err
	}
	if unzipped, err := gzip.NewReader(file); err == nil {
		return c.addTar(tar.NewReader(fetch.Limit(unzipped, "its contents", maxUnpacked)))
	}
	archive, err := zip.OpenReader(file.Name())
	if err != nil {
		return errors.New("it is not a .zip or .tar.gz archive")
	}
	defer archive.Close()
	return c.addTree(archive)
}

func (c *collector) addTar(archive *tar.Reader) error {
	for {
		header, err := archive.Next()
		if err == nil && header.Typeflag == tar.TypeReg {
			open := func(string) (io.ReadCloser, error) { return io.NopCloser(archive), nil }
			err = c.add(path.Clean(header.Name), open)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (c *collector) addTree(tree fs.FS) error {
	return fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return c.add(file, func(file string) (io.ReadCloser, error) { return tree.Open(file) })
	})
}

// add reads a file, if it is a page.
func (c *collector) add(file string, open func(file string) (io.ReadCloser, error)) error {
	name, ok := subjectOf(file)
	if !ok {
		return nil
	}
	page, err := open(file)
	if err != nil {
		return err
	}
	defer page.Close()
	c.pages[name], err = disk.DecodeText(file, page, maxPage)
	c.size += len(file) + cap(c.pages[name])
	if c.size > maxPages {
		return fmt.Errorf("its pages are larger than the limit of %d MiB", maxPages>>20)
	}
	return err
}

// subjectOf says what a file is about, if it is a page.
// The docs may lie under one more folder, as in an archive's terraform-provider-shop-2.1.0/docs/resources/cart.md.
func subjectOf(file string) (subject, bool) {
	dir, base := path.Split(file)
	_, unwrapped, _ := strings.Cut(dir, "/")
	for _, root := range []string{"website/docs/", "docs/"} {
		for _, candidate := range []string{dir, unwrapped} {
			if rest, ok := strings.CutPrefix(candidate, root); ok {
				dir = rest
			}
		}
	}
	class, known := folders[strings.TrimSuffix(dir, "/")]
	name, _, _ := strings.Cut(base, ".")
	isMarkdown := path.Ext(base) == ".md" || path.Ext(base) == ".markdown"
	return subject{class, name}, known && isMarkdown && (class != upstream.Config || name == "index")
}
