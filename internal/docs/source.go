package docs

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/trestle-dev/trestle/internal/upstream"
)

// Limits, each many times what the largest providers need.
const (
	maxArchive = 1 << 30
	maxPage    = 1 << 20
	maxExample = 32 << 10

	maxDownloadTime = 15 * time.Minute
)

// folders says what the pages in each folder are about, in both layouts.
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

var errNotFound = errors.New("not found")

// Open reads the docs in a folder, or in the .zip or .tar.gz archive at an HTTP address.
// Either holds a provider's source, or just its docs. If an address is not found, the next location is tried.
func Open(ctx context.Context, locations ...string) (pages Pages, err error) {
	for _, location := range locations {
		if pages, err = open(ctx, location); !errors.Is(err, errNotFound) {
			break
		}
	}
	return pages, err
}

func open(ctx context.Context, location string) (Pages, error) {
	pages := Pages{}
	var err error
	if u, _ := url.Parse(location); u != nil && (u.Scheme == "http" || u.Scheme == "https") {
		err = pages.download(ctx, location)
		u.User, u.RawQuery = nil, "" // Either may hold a token.
		location = u.String()
	} else if _, err = os.ReadDir(location); err == nil {
		err = pages.addTree(os.DirFS(location))
	}
	if err == nil && len(pages) == 0 {
		err = errors.New("it has no Markdown pages in docs/ or website/docs/")
	}
	if err != nil {
		return nil, fmt.Errorf("reading docs from %s: %w", location, err)
	}
	return pages, nil
}

func (p Pages) download(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: maxDownloadTime}).Do(request)
	if err != nil {
		return errors.Unwrap(err) // The wrapper repeats the address.
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return errNotFound
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	data, err := readAtMost(response.Body, maxArchive)
	if err != nil {
		return err
	}
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		return p.addTar(tar.NewReader(unzipped))
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return errors.New("it is not a .zip or .tar.gz archive")
	}
	return p.addTree(archive)
}

func (p Pages) addTar(archive *tar.Reader) error {
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if name, ok := subjectOf(path.Clean(header.Name)); ok && header.Typeflag == tar.TypeReg {
			if p[name], err = readAtMost(archive, maxPage); err != nil {
				return fmt.Errorf("%s: %w", header.Name, err)
			}
		}
	}
}

func (p Pages) addTree(tree fs.FS) error {
	return fs.WalkDir(tree, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, ok := subjectOf(file)
		if !ok || entry.IsDir() {
			return nil
		}
		f, err := tree.Open(file)
		if err != nil {
			return err
		}
		defer f.Close()
		if p[name], err = readAtMost(f, maxPage); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		return nil
	})
}

// subjectOf says what a file is about, if it is a page. The docs may lie under one more folder, as they do in an archive.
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

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}
