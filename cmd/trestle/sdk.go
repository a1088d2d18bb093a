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

// packageFlags say which SDKs there are, and whose.
type packageFlags struct {
	languages []string
	owner     string
}

func (f *packageFlags) bindPackages(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.languages, "language", sdkgen.DefaultLanguages,
		"any of "+strings.Join(sdkgen.Languages, ", "))
	completeWith(cmd, "language", sdkgen.Languages)
	cmd.Flags().StringVar(&f.owner, "owner", "", "account that publishes the SDKs: acme gives @acme/NAME and acme_NAME")
}

// parse checks the flags, and returns the owner if one is given.
func (f *packageFlags) parse() (sdkgen.Owner, error) {
	for _, language := range f.languages {
		if !slices.Contains(sdkgen.Languages, language) {
			return "", fmt.Errorf("unknown language %q; use %s", language, strings.Join(sdkgen.Languages, ", "))
		}
	}
	if f.owner == "" {
		return "", nil
	}
	return sdkgen.ParseOwner(f.owner)
}

type sdkFlags struct {
	packageFlags
	args  source.Args
	out   string
	local bool
}

func sdkCommand() *cobra.Command {
	var flags sdkFlags
	cmd := &cobra.Command{
		Use:   "sdk SOURCE [VERSION]",
		Short: "Generate SDKs for a provider",
		Long: "Generate SDKs, each in a folder named for its language. SOURCE is an address, a provider's binary,\n" +
			"a mapping file or a package schema (.json). Files that trestle did not generate are left alone.",
		Example: "  trestle sdk hashicorp/random 3.9.0 --owner acme --docs release\n" +
			"  trestle sdk schema.json --language nodejs,go --out sdk",
		Args: cobra.RangeArgs(1, 2),
		RunE: flags.run,
	}
	flags.args.Bind(cmd.Flags())
	flags.bindPackages(cmd)
	cmd.Flags().StringVarP(&flags.out, "out", "o", "sdk", "folder to write to")
	cmd.Flags().BoolVar(&flags.local, "local", false,
		"generate SDKs to be used from their folders rather than published")
	return cmd
}

func (f *sdkFlags) run(cmd *cobra.Command, words []string) error {
	owner, err := f.parse()
	if err != nil {
		return err
	}
	spec, err := f.loadSpec(cmd, words, owner)
	if err != nil {
		return err
	}
	for _, language := range f.languages {
		files, err := sdkgen.Generate(cmd.Context(), spec, language, f.local)
		if err != nil {
			return fmt.Errorf("generating the %s SDK: %w", language, err)
		}
		dir := filepath.Join(f.out, language)
		if err := files.Write(dir); err != nil {
			return err
		}
		cmd.PrintErrf("Wrote %d files to %s\n", len(files), dir)
	}
	isNamed := spec.Namespace != "" || schemafile.Setting[string](spec.Language, "nodejs", "packageName") != ""
	if !f.local && !isNamed && slices.Contains(f.languages, "nodejs") {
		cmd.PrintErrf("The npm package is called @pulumi/%s, which only Pulumi can publish. "+
			"For a name of yours, use --owner, or set language.nodejs.packageName in the mapping.\n", spec.Name)
	}
	return nil
}

func (f *sdkFlags) loadSpec(cmd *cobra.Command, words []string, owner sdkgen.Owner) (*schema.PackageSpec, error) {
	if strings.EqualFold(filepath.Ext(words[0]), ".json") {
		if len(words) > 1 || !reflect.ValueOf(f.args).IsZero() || owner != "" {
			return nil, errors.New("a schema is taken as it is: " +
				"give the version, filters and docs to `trestle schema`, and the SDKs' names in the mapping")
		}
		return schemafile.Read(words[0])
	}
	s, err := openSource(cmd, f.args, words)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if owner != "" { // Before the docs are added, because their examples import the SDKs by name.
		owner.Name(s.Package.File, f.languages)
		owner.NameGoModule(s.Package.File)
	}
	var text bytes.Buffer
	if err := writeSchema(cmd, s, &text); err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	return &spec, json.Unmarshal(text.Bytes(), &spec)
}
