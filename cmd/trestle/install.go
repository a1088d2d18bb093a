package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/pulumi/cli"
	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/internal/version"
)

// replaceable lists the plugins whose place Trestle can take.
var replaceable = []string{plugins.Bridge, plugins.AWS}

func installCommand() *cobra.Command {
	var replace, undo bool
	cmd := &cobra.Command{
		Use:   "install [--replace | --undo] [aws] [VERSION...]",
		Short: "Put the Trestle plugin where Pulumi finds it",
		Long: "Put the Trestle plugin where Pulumi finds it.\n\n" +
			"With --replace, it also takes the place of the terraform-provider plugin, at each version that the\n" +
			"project pins and each VERSION. With --replace aws, it takes the place of the official AWS plugin,\n" +
			"from 7.0.0 to " + plugins.NewestAWS + ", and at a later 7.x if you name it.\n" +
			"Both hold for every project that shares this Pulumi home.\n" +
			"--undo puts back each VERSION, or all versions of the named plugin, or everything.",
		Example: "  trestle install\n  trestle install --replace\n" +
			"  trestle install --replace aws\n  trestle install --undo",
		RunE: func(cmd *cobra.Command, args []string) error {
			name, versions := plugins.Bridge, args
			if len(args) > 0 && slices.Contains(replaceable, args[0]) {
				name, versions = args[0], args[1:]
			}
			switch {
			case undo && len(args) == 0:
				return undoReplace(cmd.OutOrStdout(), replaceable, nil)
			case undo:
				return undoReplace(cmd.OutOrStdout(), []string{name}, versions)
			case replace:
				return replaceInPlace(cmd, name, versions)
			case len(args) > 0:
				return errors.New("a plugin's name or a VERSION goes with --replace or --undo")
			}
			if err := installPlugins(cmd, nil); err != nil {
				return err
			}
			if version.DownloadURL != "" {
				fmt.Fprintf(cmd.OutOrStdout(), "To let other machines download it, add each package with: "+
					"pulumi package add --server '%s' trestle SOURCE\n", version.DownloadURL)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&replace, "replace", false,
		"also serve the versions of terraform-provider, or of aws, that this project pins")
	cmd.Flags().BoolVar(&undo, "undo", false, "put back what --replace displaced")
	cmd.MarkFlagsMutuallyExclusive("replace", "undo")
	return cmd
}

func replaceInPlace(cmd *cobra.Command, name string, named []string) error {
	project, err := plugins.FindProject()
	if err != nil {
		return err
	}
	found := project.Versions[name]
	if name == plugins.AWS {
		found = append(found, awsVersionsInState(cmd, project)...)
		if err := checkAWSVersions(cmd.ErrOrStderr(), found, named); err != nil {
			return err
		}
	}
	if name == plugins.Bridge && len(found)+len(named) == 0 && project.IsHCL() {
		// The HCL host pins a version during `pulumi install`, which already runs the plugin.
		found = []string{plugins.UnpinnedBridgeVersion()}
		cmd.PrintErrln("warning: this project pins no version yet; " +
			"run this again after `pulumi install`, in case that pins another")
	}
	slots, err := plugins.Slots(name, slices.Concat(found, named))
	switch {
	case err != nil:
		return err
	case len(slots) > 0:
		return installPlugins(cmd, slots)
	case project.Dir == "":
		return errors.New("there is no Pulumi.yaml here or above; run this in a project, or name a VERSION")
	}
	return fmt.Errorf("the project in %s pins no version of %s; run `pulumi install` first, or name a VERSION",
		project.Dir, name)
}

// awsVersionsInState gives the versions that the selected stack was last deployed with. Pulumi runs those, and not the
// program's, to refresh and to destroy. A stack that is on its way from version 6 keeps the official plugin for that.
func awsVersionsInState(cmd *cobra.Command, project plugins.Project) []string {
	if project.Dir == "" {
		return nil
	}
	var stored []string
	export, err := cli.Run(cmd.Context(), project.Dir, nil, "stack", "export")
	if err == nil {
		stored, err = plugins.VersionsInState(plugins.AWS, export)
	}
	if err != nil {
		fmt.Fprintf(
			cmd.ErrOrStderr(),
			"warning: no stack was read, so if one was last deployed with another version, name that VERSION too: %v\n",
			err,
		)
	}
	var versions []string
	for _, version := range stored {
		if errors.Is(plugins.CheckAWS(version), plugins.ErrOtherMajor) {
			fmt.Fprintf(
				cmd.ErrOrStderr(),
				"warning: the stack was last deployed with aws %s, which the official plugin goes on serving\n",
				version,
			)
			continue
		}
		versions = append(versions, version)
	}
	return versions
}

// checkAWSVersions refuses all if it refuses one, so that a project is never left with half of a change.
// To serve a newer release is to take the user back to an older one, so that needs the user to name it.
func checkAWSVersions(warnings io.Writer, found, named []string) error {
	used, err := plugins.Slots(plugins.AWS, slices.Concat(found, named))
	if err != nil {
		return err
	}
	asked, _ := plugins.Slots(plugins.AWS, named) // They have just been parsed.
	var problems []error
	for _, slot := range used {
		err := plugins.CheckAWS(slot.Version)
		switch {
		case !errors.Is(err, plugins.ErrNewerAWS):
			problems = append(problems, err)
		case slices.Contains(asked, slot):
			fmt.Fprintf(warnings, "warning: %v, so a program that uses what was added since will fail\n", err)
		default:
			problems = append(problems, fmt.Errorf("%w; to run it without what was added since, name it: "+
				"trestle install --replace aws %s", err, slot.Version))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("nothing was changed, because Trestle cannot serve a version that is in use:\n%w", err)
	}
	return nil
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

func undoReplace(out io.Writer, names, versions []string) error {
	var slots []plugins.Slot
	for _, name := range names {
		wanted := versions
		if len(wanted) == 0 {
			wanted = plugins.ReplacedVersions(name)
		}
		found, err := plugins.Slots(name, wanted)
		if err != nil {
			return err
		}
		slots = append(slots, found...)
	}
	if len(slots) == 0 {
		fmt.Fprintln(out, "Nothing to undo")
	}
	for _, slot := range slots {
		if err := slot.Restore(); err != nil {
			return err
		}
		fmt.Fprintln(out, "Trestle no longer serves", slot)
	}
	return nil
}
