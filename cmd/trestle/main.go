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
		Version:       version.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(schemaCommand(), initCommand(), cacheCommand(), doctorCommand(), installCommand(), diffCommand(), lockCommand(), sdkCommand(), addDocsCommand())
	root.AddCommand(listCommand(), adoptCommand())
	return root
}
