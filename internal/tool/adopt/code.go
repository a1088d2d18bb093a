package adopt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/pulumi/program"
	"github.com/trestle-dev/trestle/internal/pulumi/spec"
)

// code is the program in the project's language, with its place.
type code struct {
	main  string         // the path of its main file
	files []program.File // those that are yet to be written, each with its whole path
	runs  bool           // Pulumi runs it from there.
}

// generate returns the program's files, in the project's language.
func (a *Adoption) generate() ([]program.File, error) {
	var schemas []*spec.Package
	for _, p := range a.packages {
		schema, err := p.Schema(a.Plugin)
		if err != nil {
			return nil, err
		}
		schemas = append(schemas, schema)
	}
	return program.NewWriter(schemas...).Write(&a.program, a.project.language.name)
}

// place decides where the files go: where the user has said, or else into the project's folder, unless the project has
// another program. A file that is there already is used as it is, and only that of a [growingProgram] is overwritten.
func (a *Adoption) place(files []program.File) (code, error) {
	p := a.project
	own := filepath.Join(p.dir, files[0].Name)
	main, err := a.chooseMain(files, own)
	if err != nil {
		return code{}, err
	}
	c := code{main: main, runs: main == own}
	for _, file := range beside(main, files) {
		if hasContent(file.Name, file.Code) {
			continue
		}
		_, err := os.Lstat(file.Name)
		if !errors.Is(err, os.ErrNotExist) && a.growing.replaced(file.Name) == nil {
			return code{}, fmt.Errorf("%s is in the way: move it, or name another file with --out", file.Name)
		}
		c.files = append(c.files, file)
	}
	return c, nil
}

func (a *Adoption) chooseMain(files []program.File, own string) (string, error) {
	if a.Out != "" {
		return filepath.Abs(a.Out)
	}
	ours := beside(own, files)
	if !slices.ContainsFunc(ours, func(f program.File) bool { return !hasContent(f.Name, f.Code) }) {
		return own, nil
	}
	present, err := a.project.programFiles()
	if err != nil {
		return "", err
	}
	isOther := func(f program.File) bool { return !slices.Contains(ours, f) }
	if !slices.ContainsFunc(present, isOther) && a.project.Main == "" {
		return own, nil
	}
	// If the program declares these resources already, the next update would run it on them, whatever is written now.
	if a.isDeclaredIn(present) {
		return "", a.explainDifferences(present, ours)
	}
	return filepath.Join(a.project.dir, "adopted", files[0].Name), nil
}

// beside gives the files their whole paths, given that of the main one.
func beside(main string, files []program.File) []program.File {
	placed := slices.Clone(files)
	for i, file := range placed {
		placed[i].Name = filepath.Join(filepath.Dir(main), filepath.FromSlash(file.Name))
	}
	placed[0].Name = main
	return placed
}

// programFiles returns the code in the project's folder, and in the one for modules, with the files' whole paths.
func (p *project) programFiles() (files []program.File, _ error) {
	// A YAML program may be in Pulumi.yaml itself, and Pulumi would run a new Main.yaml in its place.
	isInline := slices.ContainsFunc([]string{"resources", "variables", "outputs"}, func(key string) bool {
		return p.AdditionalKeys[key] != nil
	})
	for _, dir := range []string{p.dir, filepath.Join(p.dir, program.ModulesDir)} {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			isCode := slices.Contains(p.language.extensions, filepath.Ext(name)) ||
				strings.HasPrefix(entry.Name(), "Main.") || isInline && name == p.file
			if entry.IsDir() || !isCode {
				continue
			}
			text, err := readCode(name)
			if err != nil {
				return nil, err
			}
			files = append(files, program.File{Name: name, Code: text})
		}
	}
	return files, nil
}

const maxCodeSize = 256 << 20

// readCode reads a file of a program, with the line ends that it was written with, whatever Git has made of them.
func readCode(file string) (string, error) {
	text, err := disk.ReadText(file, maxCodeSize)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

func hasContent(file, content string) bool {
	present, err := readCode(file)
	return err == nil && present == content
}

// writeFiles writes the program, the main file last, so that Pulumi never runs a part of it.
func (a *Adoption) writeFiles(context.Context, *journal) error {
	for _, file := range slices.Backward(a.code.files) {
		var err error
		switch replaced := a.growing.replaced(file.Name); {
		case replaced == nil:
			err = disk.Create(file.Name, []byte(file.Code))
		case hasContent(file.Name, *replaced):
			err = disk.Replace(file.Name, 0o644, []byte(file.Code))
		default:
			err = fmt.Errorf("%s has been edited meanwhile", file.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
