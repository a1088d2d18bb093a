package manual

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestLinksResolve(t *testing.T) {
	pages := readPages(t)
	for name, p := range pages {
		for _, link := range p.links {
			target, err := url.Parse(link)
			noError(t, err)
			if target.IsAbs() {
				continue
			}
			file := name
			if target.Path != "" {
				file = path.Join(path.Dir(name), target.Path)
			}
			if _, err := fs.Stat(repository, file); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if target.Fragment != "" && !slices.Contains(pages[file].anchors, target.Fragment) {
				t.Errorf("%s links to %s, but the headings there are %v", name, link, pages[file].anchors)
			}
		}
	}
}

func TestREADMEListsEveryPage(t *testing.T) {
	readme, err := fs.ReadFile(repository, "README.md")
	noError(t, err)
	for name := range readPages(t) {
		if path.Dir(name) == "docs" && !strings.Contains(string(readme), "]("+name+") |") {
			t.Errorf("the README's table of pages lacks %s", name)
		}
	}
}
