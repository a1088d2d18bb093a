package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/tool/derive"
	"github.com/trestle-dev/trestle/internal/tool/scaffold"
)

type initFlags struct {
	likeFlags
	dir, module, name string
}

func initCommand() *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init SOURCE [VERSION]",
		Short: "Start a provider project that you can publish",
		Long: "Start a provider project that you can publish. SOURCE is an address or a provider's binary. " +
			"No file is overwritten.\n\n" +
			"With --like, the mapping reproduces a published package, and what could not be derived is listed.",
		Example: "  trestle init acme/shop 2.1.0 --module github.com/acme/pulumi-shop\n" +
			"  trestle init hashicorp/random 3.9.0 --like schema.json",
		Args: cobra.RangeArgs(1, 2),
		RunE: flags.run,
	}
	cmd.Flags().StringVar(&flags.dir, "dir", "", "folder to write to (default: pulumi-NAME)")
	cmd.Flags().StringVar(&flags.module, "module", "",
		"path of the Go module; one on GitHub also says where releases are")
	cmd.Flags().StringVar(&flags.name, "provider-name", "",
		"name of the Pulumi package (default: the provider's type)")
	flags.bind(cmd)
	cmd.MarkFlagsMutuallyExclusive("like", "provider-name")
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
	s, err := openSource(cmd, source.Args{ProviderName: f.name}, words)
	if err != nil {
		return err
	}
	defer s.Close()
	result := &derive.Result{File: &mapping.File{Name: s.Package.Name, Version: "0.1.0"}}
	if f.like != "" {
		result, err = f.derive(s)
		if err != nil {
			return err
		}
	}

	file := result.File
	if remote := s.Parameter.Remote; remote != nil {
		file.Upstream = &mapping.Upstream{Source: words[0], Version: remote.Version}
	} else {
		path, _ := filepath.Abs(s.Parameter.Local.Path) // The plugin will run in other folders than this.
		file.Upstream = &mapping.Upstream{Path: path}
		result.Notes = append(result.Notes,
			"upstream: is a path on this machine. Before you publish, give a source and a version.")
	}
	if parts := strings.Split(f.module, "/"); len(parts) >= 3 && parts[0] == "github.com" {
		repository := parts[1] + "/" + parts[2]
		file.Repository = "https://github.com/" + repository
		file.PluginDownloadURL = "github://api.github.com/" + repository
	}
	p, err := mapping.New(file, s.Core.Upstream)
	if err != nil {
		return err
	}
	p.Pin = s.Package.Pin
	written, derived, err := result.Split()
	if err != nil {
		return err
	}
	files, err := scaffold.Project(p, written, derived, cmp.Or(f.module, "example.com/pulumi-"+p.Name))
	if err != nil {
		return err
	}
	dir := cmp.Or(f.dir, "pulumi-"+p.Name)
	if err := files.Write(dir); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d files to %s. Its README.md says how to build it.\n", len(files), dir)
	f.report(cmd.OutOrStdout(), result)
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

func (f *initFlags) report(out io.Writer, result *derive.Result) {
	printNotes(out, result.Notes)
	if f.like == "" {
		return
	}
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
