package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/derive"
)

// likeFlags name a published package.
type likeFlags struct{ like, metadata string }

func (f *likeFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.like, "like", "", "schema.json of the published package to reproduce")
	cmd.Flags().StringVar(&f.metadata, "metadata", "",
		"its bridge-metadata.json (default: the one beside the schema)")
}

// request reads the package.
func (f *likeFlags) request() (derive.Request, error) {
	published, err := schemafile.Read(f.like)
	if err != nil {
		return derive.Request{}, err
	}
	besideSchema := filepath.Join(filepath.Dir(f.like), "bridge-metadata.json")
	metadata, err := derive.ReadMetadata(cmp.Or(f.metadata, besideSchema))
	if f.metadata == "" && errors.Is(err, os.ErrNotExist) {
		err = nil
	}
	return derive.Request{Published: published, Metadata: metadata}, err
}

type deriveFlags struct {
	likeFlags
	check bool
}

func deriveCommand() *cobra.Command {
	var flags deriveFlags
	cmd := &cobra.Command{
		Use:   "derive [MAPPING] --like SCHEMA",
		Short: "Derive the rules that reproduce a published package",
		Long: "Derive the rules that reproduce a published package, and write them to " +
			mapping.DerivedName + ".\n\n" +
			"That file goes beside MAPPING, which is trestle.yaml by default and whose own rules win.\n" +
			"Run this again after you change the mapping's upstream: what is new there is let in.",
		Example: "  trestle derive --like schema.json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    flags.run,
	}
	flags.bind(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("like"))
	cmd.Flags().BoolVar(&flags.check, "check", false, "write nothing, and fail if the file is out of date")
	return cmd
}

func (f *deriveFlags) run(cmd *cobra.Command, words []string) error {
	target := "trestle.yaml"
	if len(words) > 0 {
		target = words[0]
	}
	result, err := f.derive(cmd, target)
	if err != nil {
		return err
	}
	text, err := result.Derived()
	if err != nil {
		return err
	}
	path := mapping.DerivedPath(target)
	old, _ := os.ReadFile(path) // One that is missing is out of date.
	switch {
	case bytes.Equal(old, text):
		cmd.PrintErrln(path, "is up to date")
	case f.check:
		return fmt.Errorf("%s is out of date: run `trestle derive` without --check", path)
	default:
		if err := disk.Replace(path, 0o644, text); err != nil {
			return err
		}
		cmd.PrintErrln("wrote", path)
	}
	printNotes(cmd.OutOrStdout(), result.Notes)
	return nil
}

func (f *deriveFlags) derive(cmd *cobra.Command, target string) (*derive.Result, error) {
	request, err := f.request()
	if err != nil {
		return nil, err
	}
	if request.Written, err = mapping.LoadOwn(target); err != nil {
		return nil, err
	}
	if request.Previous, err = mapping.LoadDerived(mapping.DerivedPath(target)); err != nil {
		return nil, err
	}
	if name := request.Published.Name; request.Written.Name != name {
		return nil, fmt.Errorf("%s is of the package %s, so %s must have name: %s", f.like, name, target, name)
	}
	upstream, err := source.UpstreamOf(target, request.Written)
	if err != nil {
		return nil, err
	}
	upstream.Transient = true
	s, err := upstream.Open(cmd.Context(), hostOf(cmd))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	request.Catalog = s.Core.Upstream
	return derive.Like(request)
}

func printNotes(out io.Writer, notes []string) {
	if len(notes) > 0 {
		fmt.Fprintln(out, "\nLeft for you to settle, in trestle.yaml unless another file is named:")
		fmt.Fprintf(out, "  %s\n", strings.Join(notes, "\n  "))
	}
}
