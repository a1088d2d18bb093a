package scaffold

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/docs"
)

// FindDocs looks for the provider's Markdown docs: in its source release, or beside a binary that was built in its
// source folder. It reads them, because docs that cannot be had would fail every build of the project's schema.
func (p *Project) FindDocs(ctx context.Context, s *source.Source) {
	location, err := likelyDocs(s)
	if err == nil {
		err = s.AskForDocs(location)
	}
	if err == nil {
		_, err = docs.Open(ctx, s.Docs...)
	}
	if err != nil {
		p.note("docs: is not set, so the SDKs may lack descriptions (%v).", err)
		return
	}
	p.Docs = location
}

func likelyDocs(s *source.Source) (string, error) {
	if s.Parameter.Remote != nil {
		return source.ReleaseDocs, nil
	}
	dir := filepath.Dir(s.Parameter.Local.Path)
	for _, resourcePages := range []string{"docs/resources", "website/docs/r"} {
		folder := filepath.Join(dir, resourcePages)
		if _, err := os.Stat(folder); err == nil {
			return filepath.Dir(folder), nil
		}
	}
	return "", errors.New("there are none beside the binary")
}

// docsSetting returns the mapping's docs. The author names a folder from the working folder, and the mapping from
// the project's.
func (p *Project) docsSetting() (string, error) {
	if !source.IsDocsFolder(p.Docs) {
		return p.Docs, nil
	}
	folder, err := filepath.Abs(p.Docs)
	if err != nil {
		return "", err
	}
	project, err := filepath.Abs(p.Dir)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(project, folder)
	if err != nil {
		return "", err
	}
	if !filepath.IsLocal(relative) {
		p.note("docs: is a folder outside the project, which its workflows will not have. Give the URL of an archive.")
	}
	return filepath.ToSlash(relative), nil
}
