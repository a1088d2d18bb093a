package main

import (
	"bytes"
	"io"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/docs"
)

// writeSchema writes the schema of a source, with its docs if they were asked for.
func writeSchema(cmd *cobra.Command, s *source.Source, w io.Writer) error {
	pkg, err := s.Schema(thisPlugin)
	if err != nil {
		return err
	}
	if s.Docs == nil {
		return pkg.Write(w)
	}
	var text bytes.Buffer
	if err := pkg.Write(&text); err != nil {
		return err
	}
	return addDocs(cmd, text.Bytes(), s.Docs, w)
}

// addDocsCommand is run by the plugin, which cannot afford to link what docs take.
func addDocsCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "add-docs LOCATION...",
		Short:  "Add docs to the unfinished schema on standard input",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, locations []string) error {
			text, err := io.ReadAll(cmd.InOrStdin())
			if err != nil {
				return err
			}
			return addDocs(cmd, text, locations, cmd.OutOrStdout())
		},
	}
}

func addDocs(cmd *cobra.Command, schemaJSON []byte, locations []string, w io.Writer) error {
	pages, err := docs.Open(cmd.Context(), locations...)
	if err != nil {
		return err
	}
	pkg, coverage, err := docs.Add(cmd.Context(), schemaJSON, pages)
	if err != nil {
		return err
	}
	cmd.PrintErrln(coverage)
	return pkg.Write(w)
}
