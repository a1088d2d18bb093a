package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/sdkgen"
)

func sdkCommand() *cobra.Command {
	var args source.Args
	var languages []string
	var out string
	var local bool
	cmd := &cobra.Command{
		Use:   "sdk SOURCE [VERSION]",
		Short: "Generate SDKs for a provider",
		Long: "Generate SDKs, each in a folder named for its language. SOURCE is an address, a provider's binary,\n" +
			"a mapping file or a package schema (.json). Files that trestle did not generate are left alone.",
		Example: "  trestle sdk hashicorp/random 3.9.0 --docs release\n" +
			"  trestle sdk schema.json --language nodejs,go --out sdk",
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, words []string) error {
			for _, language := range languages {
				if !slices.Contains(sdkgen.Languages, language) {
					return fmt.Errorf("unknown language %q; use %s", language, strings.Join(sdkgen.Languages, ", "))
				}
			}
			spec, err := loadSpec(cmd, args, words)
			if err != nil {
				return err
			}
			for _, language := range languages {
				files, err := sdkgen.Generate(cmd.Context(), spec, language, local)
				if err != nil {
					return fmt.Errorf("generating the %s SDK: %w", language, err)
				}
				dir := filepath.Join(out, language)
				if err := files.Write(dir); err != nil {
					return err
				}
				cmd.PrintErrf("Wrote %d files to %s\n", len(files), dir)
			}
			return nil
		},
	}
	args.Bind(cmd.Flags())
	cmd.Flags().StringSliceVar(&languages, "language", []string{"nodejs", "python", "go"},
		"any of "+strings.Join(sdkgen.Languages, ", "))
	completeWith(cmd, "language", sdkgen.Languages)
	cmd.Flags().StringVarP(&out, "out", "o", "sdk", "folder to write to")
	cmd.Flags().BoolVar(&local, "local", false, "generate SDKs to be used from their folders rather than published")
	return cmd
}

func loadSpec(cmd *cobra.Command, args source.Args, words []string) (*schema.PackageSpec, error) {
	if strings.EqualFold(filepath.Ext(words[0]), ".json") {
		if len(words) > 1 || !reflect.ValueOf(args).IsZero() {
			return nil, errors.New("a schema is taken as it is: " +
				"give the version, filters and docs to `trestle schema`")
		}
		return schemafile.Read(words[0])
	}
	s, err := openSource(cmd, args, words)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var text bytes.Buffer
	if err := writeSchema(cmd, s, &text); err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	return &spec, json.Unmarshal(text.Bytes(), &spec)
}
