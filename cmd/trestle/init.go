package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/derive"
	"github.com/trestle-dev/trestle/internal/tool/scaffold"
)

// firstVersion is the version that a new package starts at.
const firstVersion = "0.1.0"

type initFlags struct {
	likeFlags
	packageFlags
	dir, module, name, docs string
	sdkv2, framework        string
}

func initCommand() *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init SOURCE [VERSION]",
		Short: "Start a provider project that you can publish",
		Long: "Start a provider project that you can publish. SOURCE is an address or a provider's binary. " +
			"No file is overwritten.\n\n" +
			"With --sdkv2 or --framework, SOURCE is the provider's Go module, and the provider is linked in.\n" +
			"With --like, the mapping reproduces a published package, and what could not be derived is listed.",
		Example: "  trestle init acme/shop 2.1.0 --module github.com/acme/pulumi-shop\n" +
			"  trestle init github.com/acme/terraform-provider-shop v1.4.0 --sdkv2 shop.Provider --owner acme\n" +
			"  trestle init hashicorp/random 3.9.0 --like schema.json",
		Args: cobra.RangeArgs(1, 2),
		RunE: flags.run,
	}
	cmd.Flags().StringVar(&flags.dir, "dir", "", "folder to write to (default: pulumi-NAME)")
	cmd.Flags().StringVar(&flags.module, "module", "",
		"path of the Go module, which also gives the owner (default: github.com/OWNER/pulumi-NAME)")
	cmd.Flags().StringVar(&flags.name, "provider-name", "",
		"name of the Pulumi package (default: the provider's type)")
	cmd.Flags().StringVar(&flags.docs, "docs", "",
		"the provider's Markdown docs, as a folder or the URL of an archive (default: those in its source)")
	cmd.Flags().StringVar(&flags.sdkv2, "sdkv2", "",
		"link in the SDKv2 provider that `FOLDER.Func` of the module returns")
	cmd.Flags().StringVar(&flags.framework, "framework", "",
		"link in the Plugin Framework provider that `FOLDER.Func` of the module returns")
	flags.bind(cmd)
	flags.bindPackages(cmd)
	for _, other := range []string{"provider-name", "sdkv2", "framework"} {
		cmd.MarkFlagsMutuallyExclusive("like", other)
	}
	return cmd
}

func (f *initFlags) run(cmd *cobra.Command, words []string) error {
	switch {
	case source.IsMappingFile(words[0]):
		return errors.New("init starts from an address or a binary: " +
			"give it the mapping's upstream, and then copy the mapping into the project")
	case f.metadata != "" && f.like == "":
		return errors.New("--metadata goes with --like")
	}
	owner, err := f.parse()
	if err != nil {
		return err
	}
	project := &scaffold.Project{Dir: f.dir, Module: f.module, Owner: owner, Languages: f.languages, Docs: f.docs}
	if f.sdkv2 != "" || f.framework != "" {
		return f.startLinked(cmd, project, words)
	}
	return f.startFromBinary(cmd, project, words)
}

func (f *initFlags) startLinked(cmd *cobra.Command, project *scaffold.Project, words []string) (err error) {
	var args source.Args
	if err := args.SetPositional(words); err != nil {
		return err
	}
	project.Link, err = scaffold.NewLink(args.Source, args.Version, f.sdkv2, f.framework)
	if err != nil {
		return err
	}
	name := cmp.Or(f.name, project.Link.ProviderType())
	if name == "" {
		return fmt.Errorf("%s is not called terraform-provider-NAME, so give the name with --provider-name", words[0])
	}
	project.Name(&mapping.File{Name: name, Version: firstVersion})
	return writeProject(cmd.OutOrStdout(), project)
}

func (f *initFlags) startFromBinary(cmd *cobra.Command, project *scaffold.Project, words []string) error {
	s, err := openSource(cmd, source.Args{ProviderName: f.name}, words)
	if err != nil {
		return err
	}
	defer s.Close()
	result := &derive.Result{File: &mapping.File{Name: s.Package.Name, Version: firstVersion}}
	if f.like != "" {
		result, err = f.derive(s)
		if err != nil {
			return err
		}
		project.IsPublished, project.Notes = true, result.Notes
	}

	if remote := s.Parameter.Remote; remote != nil {
		result.File.Upstream = &mapping.Upstream{Source: words[0], Version: remote.Version}
	} else {
		path, _ := filepath.Abs(s.Parameter.Local.Path) // The plugin will run in other folders than this.
		result.File.Upstream = &mapping.Upstream{Path: path}
		project.Notes = append(project.Notes,
			"upstream: is a path on this machine. Before you publish, give a source and a version.")
	}
	project.Name(result.File)
	if err := project.Map(s); err != nil {
		return err
	}
	project.Written, project.Derived, err = result.Split()
	if err != nil {
		return err
	}
	if project.Docs == "" {
		project.FindDocs(cmd.Context(), s)
	}
	if err := cmd.Context().Err(); err != nil { // Ctrl-C, and not a lack of docs, ended the search.
		return err
	}
	if err := writeProject(cmd.OutOrStdout(), project); err != nil {
		return err
	}
	if f.like != "" {
		f.reportBreaks(cmd.OutOrStdout(), result)
	}
	return nil
}

func writeProject(out io.Writer, project *scaffold.Project) error {
	count, err := project.Write()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %d files to %s. Its README.md says how to build it.\n", count, project.Dir)
	printNotes(out, project.Notes)
	return nil
}

func (f *initFlags) derive(s *source.Source) (*derive.Result, error) {
	request, err := f.request()
	if err != nil {
		return nil, err
	}
	request.Catalog = s.Core.Upstream
	return derive.Like(request)
}

func (f *initFlags) reportBreaks(out io.Writer, result *derive.Result) {
	fmt.Fprint(out, "\nA schema does not show hooks, computed ids and defaults, the form of generated names, "+
		"or the order of\n"+
		"replacement. Carry those over from the package's resources.go.\n\n")
	const maxListed = 100
	switch n := len(result.Breaks); {
	case n == 0:
		fmt.Fprintln(out, "Nothing in the schema breaks users of", f.like)
	case n <= maxListed:
		fmt.Fprint(out, "These differences from ", f.like, " remain:\n\n", result.Breaks.Text())
	default:
		members := map[string]bool{}
		for _, change := range result.Breaks {
			members[change.Token] = true
		}
		fmt.Fprintf(out, "%d differences from %s remain, in %d of its members. "+
			"`trestle diff` lists them, given the output of `go run . -schema`.\n", n, f.like, len(members))
	}
}
