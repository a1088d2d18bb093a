// Command trestle inspects Terraform providers and turns them into Pulumi packages.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/version"
)

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if cmd, err := rootCommand().ExecuteContextC(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return failureStatus(cmd, err)
	}
	return 0
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "trestle",
		Short:         "Run any Terraform or OpenTofu provider as a Pulumi provider",
		Example:       "  trestle install\n  pulumi package add trestle hashicorp/random \"~> 3.9\"",
		Version:       version.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		addDocsCommand(),
		adoptCommand(),
		cacheCommand(),
		deriveCommand(),
		diffCommand(),
		doctorCommand(),
		importCommand(),
		initCommand(),
		installCommand(),
		listCommand(),
		lockCommand(),
		schemaCommand(),
		sdkCommand(),
		upgradeCommand(),
	)
	showUsageOnMiscount(root)
	return root
}

// showUsageOnMiscount adds a command's usage line to cobra's error for a wrong number of arguments.
func showUsageOnMiscount(cmd *cobra.Command) {
	if validate := cmd.Args; validate != nil {
		cmd.Args = func(cmd *cobra.Command, words []string) error {
			if err := validate(cmd, words); err != nil {
				return fmt.Errorf("%w\nusage: %s; --help has examples", err, cmd.UseLine())
			}
			return nil
		}
	}
	for _, sub := range cmd.Commands() {
		showUsageOnMiscount(sub)
	}
}

// completeWith has the shell complete a flag with these values.
func completeWith(cmd *cobra.Command, flag string, values []string) {
	complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, complete))
}
