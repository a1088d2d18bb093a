package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/tool/adopt"
)

func importCommand() *cobra.Command {
	var flags adoptFlags
	var undo bool
	objects := adopt.Objects{Query: settings{}}
	cmd := &cobra.Command{
		Use:   "import TYPE [ID...]",
		Short: "Take existing objects into a stack, and write their code",
		Long: "Take existing objects into the selected stack of this Pulumi project, and write a program for them. " +
			"Nothing changes\n" +
			"in the cloud. TYPE is a Terraform name or a Pulumi token. " +
			"Without an ID, it takes all that the provider lists.\n" +
			"The provider's config is the stack's.",
		Example: "  trestle import aws_vpc vpc-0a1b2c --name main\n" +
			`  trestle import aws_subnet --query '{"filters": [{"name": "vpc-id", "values": ["vpc-0a1b2c"]}]}'` + "\n" +
			"  trestle import --undo",
		Args: func(cmd *cobra.Command, words []string) error {
			if undo { // It may follow the very command line that it takes back.
				return nil
			}
			return cobra.MinimumNArgs(1)(cmd, words)
		},
		RunE: func(cmd *cobra.Command, words []string) error {
			if undo {
				return runUndo(cmd, flags)
			}
			objects.Type, objects.IDs = words[0], words[1:]
			switch {
			case len(objects.IDs) > 0 && (len(objects.Query) > 0 || objects.Limit != 0):
				return errors.New("--query and --limit choose among listed objects: give them or ids, not both")
			case len(objects.IDs) != 1 && objects.Name != "":
				return errors.New("--name needs exactly one id")
			}
			return flags.adopt(cmd, &objects, "Imported. Run `pulumi preview`.")
		},
	}
	flags.bind(cmd)
	cmd.Flags().BoolVar(&undo, "undo", false, "take back the last import into this stack; no object is deleted")
	cmd.Flags().StringVar(&objects.Name, "name", "", "the resource's name (default: from the object's name or id)")
	cmd.Flags().StringVar(&objects.Provider, "provider", "",
		"the provider's address, if the project has no package for it (default: hashicorp/ and TYPE's first word)")
	cmd.Flags().Var(settings(objects.Query), "query", "what to look for: KEY=VALUE or a JSON object; may be repeated")
	cmd.Flags().Int64Var(&objects.Limit, "limit", 0, "stop after this many listed objects")
	cmd.Flags().Lookup("out").Usage = "file to write the code to (default: the project's main file, " +
		"or one under imported/ if the project has a program of its own)"
	return cmd
}
