package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/tool/adopt"
)

func adoptCommand() *cobra.Command {
	options := adopt.Options{Plugin: thisPlugin}
	var files adopt.StateFiles
	var yes bool
	cmd := &cobra.Command{
		Use:   "adopt STATE",
		Short: "Take over what a Terraform or OpenTofu state holds",
		Long: "Take what a Terraform or OpenTofu state holds into the selected stack of this Pulumi project, " +
			"and write a program\n" +
			"for it. Nothing changes in the cloud or in that state. Set the providers' config on the stack first.\n" +
			"A STATE of - is standard input.",
		Example: "  trestle adopt ../infra/terraform.tfstate\n" +
			"  tofu -chdir=../infra state pull | trestle adopt - --lock-file ../infra/.terraform.lock.hcl --yes",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			files.State = words[0]
			files.Stdin = cmd.InOrStdin()
			options.Host = hostOf(cmd)
			return runAdopt(cmd, files, options, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.Flags().StringVar(&files.Lock, "lock-file", "",
		"where the providers' versions are (default: .terraform.lock.hcl beside the .tf files or STATE)")
	cmd.Flags().StringVar(&files.ConfigDir, "tf-dir", "",
		"folder with the root module's .tf files (default: the one that STATE belongs to, if it has any)")
	cmd.Flags().StringVar(&files.Workspace, "workspace", "",
		"the workspace that STATE is of (default: NAME for terraform.tfstate.d/NAME, or else the selected one)")
	cmd.Flags().StringVar(&options.Out, "out", "",
		"file to write the program to (default: the project's main file, or the same in adopted/ if it has a program)")
	return cmd
}

func runAdopt(cmd *cobra.Command, files adopt.StateFiles, options adopt.Options, yes bool) error {
	if files.State == "-" && !yes {
		return errors.New("with the state on standard input there is no way to ask: add --yes")
	}
	state, err := adopt.ReadState(files)
	if err != nil {
		return err
	}
	adoption, err := adopt.Prepare(cmd.Context(), state, options)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	adoption.Describe(out)
	if adoption.IsDone() {
		return nil
	}
	if !yes && !confirm(cmd) {
		return errors.New("nothing was changed; answer yes, or add --yes")
	}
	if err := adoption.Apply(cmd.Context()); err != nil {
		return fmt.Errorf("%w\nThe stack's resources are as they were; run this again once that is put right", err)
	}
	fmt.Fprintln(out, "\nAdopted. Run `pulumi preview`, and stop applying the old configuration: "+
		"both now manage these objects.")
	return nil
}

// confirm asks the user whether to go ahead. Ctrl-C counts as no.
func confirm(cmd *cobra.Command) bool {
	fmt.Fprint(cmd.OutOrStdout(), "\nGo ahead? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return slices.Contains([]string{"y", "yes"}, word)
	case <-cmd.Context().Done():
		return false
	}
}
