package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/pulumi/schemafile"
	"github.com/trestle-dev/trestle/internal/tool/schemadiff"
)

var errBreaking = errors.New("the new schema breaks users of the old one")

var reportFormats = map[string]func(schemadiff.Report) string{
	"text":     schemadiff.Report.Text,
	"markdown": schemadiff.Report.Markdown,
	"json":     schemadiff.Report.JSON,
}

func diffCommand() *cobra.Command {
	var format string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff OLD.json NEW.json",
		Short: "List what changed between two package schemas",
		Long: "List what changed between two package schemas, as users of the SDKs will feel it.\n" +
			"The exit status is 1 if a change breaks them, and 2 if the schemas could not be compared.",
		Example: "  trestle schema trestle.yaml > new.json\n  trestle diff schema.json new.json --format markdown",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON {
				format = "json"
			}
			render, ok := reportFormats[format]
			if !ok {
				return fmt.Errorf("unknown format %q; use text, markdown or json", format)
			}
			report, err := compareFiles(args[0], args[1])
			if err != nil {
				return err
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), render(report)); err != nil {
				return err
			}
			if len(report.Breaking()) > 0 {
				return errBreaking
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text, markdown or json")
	completeWith(cmd, "format", slices.Sorted(maps.Keys(reportFormats)))
	cmd.Flags().BoolVar(&asJSON, "json", false, "short for --format json")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	return cmd
}

func compareFiles(paths ...string) (schemadiff.Report, error) {
	var specs [2]*schema.PackageSpec
	var errs [2]error
	var wg sync.WaitGroup
	for i := range specs {
		wg.Go(func() { specs[i], errs[i] = schemafile.Read(paths[i]) })
	}
	wg.Wait()
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	return schemadiff.Compare(specs[0], specs[1]), nil
}

// failureStatus returns the exit status of a command that failed. `trestle diff` exits with 1 only for a breaking
// change, and with 2 for any other failure, so that a script can tell them apart.
func failureStatus(cmd *cobra.Command, err error) int {
	if cmd.Name() == "diff" && !errors.Is(err, errBreaking) {
		return 2
	}
	return 1
}
