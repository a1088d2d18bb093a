package adopt

import (
	"path/filepath"

	pulumiresource "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// growingProgram is a program that only imports have written, and that nobody has edited. The next import writes it
// again with its own objects added, so that a subnet can refer to the VPC from the import before. It may be empty yet.
// A nil growingProgram stands for a program of the user's own.
type growingProgram struct {
	files     map[string]string // the code of each, by its whole path
	resources map[pulumiresource.URN]bool
}

func (g *growingProgram) declares(urn pulumiresource.URN) bool { return g != nil && g.resources[urn] }

// findGrowingProgram returns nil unless the import may write the project's program.
func (a *Adoption) findGrowingProgram() (*growingProgram, error) {
	if a.Out != "" || a.project.Main != "" {
		return nil, nil
	}
	j, err := a.project.openJournal()
	if err != nil {
		return nil, err
	}
	g := &growingProgram{files: map[string]string{}, resources: map[pulumiresource.URN]bool{}}
	type version struct{ path, digest string }
	isWritten := map[version]bool{}
	for _, r := range j.Runs {
		if !r.Grows {
			continue
		}
		for _, file := range r.Files {
			isWritten[version{j.path(file.Name), file.Digest}] = true
		}
		for _, urn := range r.Resources {
			g.resources[urn] = isObject(urn)
		}
	}
	present, err := a.project.programFiles()
	if err != nil {
		return nil, err
	}
	for _, file := range present {
		if !isWritten[version{file.Name, digest([]byte(file.Code))}] {
			return nil, nil
		}
		g.files[file.Name] = file.Code
	}
	return g, nil
}

// placeImport decides where an import's code goes, unless the user has. Beside a program of the user's own,
// each import has a folder that is named for its first resource.
func (a *Adoption) placeImport(growing *growingProgram, first *resource) {
	main := a.project.language.name.MainFile()
	a.growing = growing
	switch {
	case growing != nil:
		a.Out = filepath.Join(a.project.dir, main)
	case a.Out == "":
		folder := first.member.TFName + "-" + first.name
		a.Out = filepath.Join(a.project.dir, "imported", folder, main)
	}
}

// replaced returns the code of a file that the adoption may overwrite, or nil for any other.
func (g *growingProgram) replaced(path string) *string {
	if g == nil {
		return nil
	}
	if code, isOwn := g.files[path]; isOwn {
		return &code
	}
	return nil
}
