package main

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/mapping"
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
	outline, err := s.Package.Outline()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := pkg.Write(&text); err != nil {
		return err
	}
	return addDocs(cmd, text.Bytes(), outline, s.Docs, w)
}

// addDocsCommand is run by the plugin. Docs need Pulumi's code generators, which would slow each start of a plugin
// that linked them. Its standard input is two lines of JSON: the mapping's outline, and the package schema.
func addDocsCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "add-docs LOCATION...",
		Short:  "Add docs to the schema on standard input",
		Hidden: true,
		Args:   cobra.MinimumNArgs(1),
		RunE:   runAddDocs,
	}
}

func runAddDocs(cmd *cobra.Command, locations []string) error {
	input, err := io.ReadAll(cmd.InOrStdin())
	if err != nil {
		return err
	}
	outlineJSON, schemaJSON, _ := bytes.Cut(input, []byte("\n"))
	if len(schemaJSON) == 0 {
		// An older plugin sends only the schema. Its package works without descriptions, so this is no error.
		cmd.PrintErrln("Docs: none were added, because the plugin is older than the trestle command. Upgrade it.")
		_, err := cmd.OutOrStdout().Write(input)
		return err
	}
	var outline mapping.Outline
	if err := json.Unmarshal(outlineJSON, &outline); err != nil {
		return err
	}
	return addDocs(cmd, schemaJSON, &outline, locations, cmd.OutOrStdout())
}

func addDocs(cmd *cobra.Command, schemaJSON []byte, outline *mapping.Outline, locations []string, w io.Writer) error {
	pages, err := docs.Open(cmd.Context(), locations...)
	if err != nil {
		return err
	}
	pkg, coverage, err := docs.Add(cmd.Context(), schemaJSON, outline, pages)
	if err != nil {
		return err
	}
	cmd.PrintErrln(coverage)
	return pkg.Write(w)
}
