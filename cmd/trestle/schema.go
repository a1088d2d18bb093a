package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/pulumi/spec"
	"github.com/trestle-dev/trestle/internal/source"
	"github.com/trestle-dev/trestle/internal/version"
)

// thisPlugin serves the packages whose schemas this command writes.
var thisPlugin = spec.Plugin{Name: "trestle", Version: version.Version, DownloadURL: version.DownloadURL}

func schemaCommand() *cobra.Command {
	var args source.Args
	var member string
	cmd := &cobra.Command{
		Use:   "schema SOURCE [VERSION]",
		Short: "Print the Pulumi package schema for a provider",
		Long: "Print the Pulumi package schema for a provider. " +
			"SOURCE is an address, a provider's binary or a mapping file.",
		Example: `  trestle schema hashicorp/random "~> 3.9" > schema.json
  trestle schema ./terraform-provider-shop --include shop_cart
  trestle schema hashicorp/random --show random_pet`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, words []string) error {
			args.Transient = member != ""
			s, err := openSource(cmd, args, words)
			if err != nil {
				return err
			}
			defer s.Close()
			if member != "" {
				return show(cmd.OutOrStdout(), s.Package, member)
			}
			return writeSchema(cmd, s, cmd.OutOrStdout())
		},
	}
	args.Bind(cmd.Flags())
	cmd.Flags().StringVar(&member, "show", "",
		"describe one `TYPE` for a person instead: a Terraform name, a token, or \"config\"")
	return cmd
}

// openSource opens the SOURCE [VERSION] of a command.
func openSource(cmd *cobra.Command, args source.Args, words []string) (*source.Source, error) {
	if err := args.SetPositional(words); err != nil {
		return nil, err
	}
	return args.Open(cmd.Context(), hostOf(cmd))
}

func hostOf(cmd *cobra.Command) source.Host {
	stderr := cmd.ErrOrStderr()
	warn := func(text string) { _, _ = fmt.Fprintln(stderr, "warning:", text) }
	return source.Host{Log: stderr, Progress: stderr, Warn: warn}
}
