package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/tool/adopt"
)

func adoptCommand() *cobra.Command {
	var (
		flags adoptFlags
		files adopt.StateFiles
		undo  bool
	)
	cmd := &cobra.Command{
		Use:   "adopt STATE",
		Short: "Take over what a Terraform or OpenTofu state holds",
		Long: "Take what a Terraform or OpenTofu state holds into the selected stack of this Pulumi project, " +
			"and write a program\n" +
			"for it that follows the .tf files. Nothing changes in the cloud or in that state. " +
			"A STATE of - is standard input.",
		Example: "  trestle adopt ../infra/terraform.tfstate\n" +
			"  tofu -chdir=../infra state pull | trestle adopt - --tf-dir ../infra --yes\n" +
			"  trestle adopt --undo",
		Args: func(cmd *cobra.Command, words []string) error {
			if undo { // It may follow the very command line that it takes back.
				return cobra.MaximumNArgs(1)(cmd, words)
			}
			return cobra.ExactArgs(1)(cmd, words)
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			if undo {
				return runUndo(cmd, flags)
			}
			files.State = words[0]
			files.Stdin = cmd.InOrStdin()
			return runAdopt(cmd, files, flags)
		},
	}
	flags.bind(cmd)
	cmd.Flags().BoolVar(&undo, "undo", false, "take back the last adoption into this stack; no object is deleted")
	cmd.Flags().StringVar(&files.Lock, "lock-file", "",
		"where the providers' versions are (default: .terraform.lock.hcl beside the .tf files or STATE)")
	cmd.Flags().StringVar(&files.ConfigDir, "tf-dir", "",
		"folder with the root module's .tf files (default: the one that STATE belongs to, if it has any)")
	cmd.Flags().StringArrayVar(&files.VarFiles, "var-file", nil,
		"a .tfvars file that STATE was applied with, as for -var-file; may be repeated")
	cmd.Flags().StringVar(&files.Workspace, "workspace", "",
		"the workspace that STATE is of (default: NAME for terraform.tfstate.d/NAME, or else the selected one)")
	return cmd
}

// adoptFlags are the flags of a command that takes objects into a stack, wherever they come from.
type adoptFlags struct {
	options     adopt.Options
	yes, dryRun bool
}

func (f *adoptFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the report, and change nothing")
	flags.BoolVar(&f.options.OnlyUsed, "only-used", false,
		"limit the packages that are added to the resource types in use, which makes their SDKs small")
	flags.StringVar(&f.options.Out, "out", "",
		"file to write the program to (default: the project's main file, or the same in adopted/ if it has a program)")
}

func runAdopt(cmd *cobra.Command, files adopt.StateFiles, flags adoptFlags) error {
	if files.State == "-" && !flags.yes && !flags.dryRun {
		return errors.New("with the state on standard input there is no way to ask: add --yes")
	}
	state, err := adopt.ReadState(files)
	if err != nil {
		return err
	}
	return flags.adopt(cmd, state,
		"Adopted. Run `pulumi preview`, and stop applying the old configuration: both now manage these objects.")
}

// adopt takes objects into the stack, and then shows the message.
func (f *adoptFlags) adopt(cmd *cobra.Command, from adopt.Origin, message string) error {
	f.options.Plugin = thisPlugin
	f.options.Host = hostOf(cmd)
	adoption, err := adopt.Prepare(cmd.Context(), from, f.options)
	if err != nil {
		return err
	}
	adoption.Describe(cmd.OutOrStdout())
	if adoption.IsDone() {
		return nil
	}
	return f.carryOut(cmd, adoption.Apply, message)
}

func runUndo(cmd *cobra.Command, flags adoptFlags) error {
	undo, err := adopt.PrepareUndo(cmd.Context())
	if err != nil {
		return err
	}
	undo.Describe(cmd.OutOrStdout())
	return flags.carryOut(cmd, undo.Apply, "Undone. No object was changed or deleted.")
}

// carryOut does what has just been described, if the user agrees, and then shows the message.
func (f *adoptFlags) carryOut(cmd *cobra.Command, apply func(context.Context) error, message string) error {
	switch {
	case f.dryRun:
		message = "This was a dry run: nothing was changed."
	case !f.yes && !confirm(cmd):
		return errors.New("nothing was changed; answer yes, or add --yes")
	default:
		if err := apply(cmd.Context()); err != nil {
			return err
		}
	}
	fmt.Fprintln(cmd.OutOrStdout(), "\n"+message)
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
