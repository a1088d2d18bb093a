package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/internal/version"
)

func installCommand() *cobra.Command {
	var replace, undo bool
	cmd := &cobra.Command{
		Use:   "install [--replace | --undo] [VERSION...]",
		Short: "Put the Trestle plugin where Pulumi finds it",
		Long: "Put the Trestle plugin where Pulumi finds it.\n\n" +
			"With --replace, it also takes the place of the terraform-provider plugin, at each version that the\n" +
			"project pins and each VERSION. That holds for every project that shares this Pulumi home.\n" +
			"--undo puts back each VERSION, or all of them.",
		Example: "  trestle install\n  trestle install --replace\n  trestle install --undo",
		RunE: func(cmd *cobra.Command, versions []string) error {
			switch {
			case undo:
				return undoReplace(cmd.OutOrStdout(), versions)
			case replace:
				return replaceInPlace(cmd, versions)
			case len(versions) > 0:
				return errors.New("a VERSION goes with --replace or --undo")
			}
			return installPlugins(cmd, nil)
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false,
		"also serve the versions of terraform-provider that this project pins")
	cmd.Flags().BoolVar(&undo, "undo", false, "put back what --replace displaced")
	cmd.MarkFlagsMutuallyExclusive("replace", "undo")
	return cmd
}

func replaceInPlace(cmd *cobra.Command, versions []string) error {
	project, err := plugins.FindProject()
	if err != nil {
		return err
	}
	slots, err := plugins.Slots(plugins.Bridge, append(project.Versions[plugins.Bridge], versions...))
	switch {
	case err != nil:
		return err
	case len(slots) > 0:
		return installPlugins(cmd, slots)
	case project.Dir == "":
		return errors.New("there is no Pulumi.yaml here or above; run this in a project, or name a VERSION")
	}
	return fmt.Errorf("the project in %s pins no version of %s; run `pulumi install` first, or name a VERSION",
		project.Dir, plugins.Bridge)
}

func installPlugins(cmd *cobra.Command, replaced []plugins.Slot) error {
	own, err := plugins.Slots(plugins.Own, []string{version.Version})
	if err != nil {
		return err
	}
	for _, slot := range append(own, replaced...) {
		if err := slot.Install(); err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Trestle now serves %s, from %s\n", slot, slot.Path)
		if picked := slot.Picked(plugins.Project{}); picked != slot.Path && !plugins.IsTrestle(picked) {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: Pulumi will run %s instead, because it is on PATH\n", picked)
		}
	}
	return nil
}

func undoReplace(out io.Writer, versions []string) error {
	if len(versions) == 0 {
		versions = plugins.ReplacedVersions()
	}
	if len(versions) == 0 {
		fmt.Fprintln(out, "Nothing to undo")
	}
	slots, err := plugins.Slots(plugins.Bridge, versions)
	if err != nil {
		return err
	}
	for _, slot := range slots {
		if err := slot.Restore(); err != nil {
			return err
		}
		fmt.Fprintln(out, "Trestle no longer serves", slot)
	}
	return nil
}
