package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/terraform/install"
)

func cacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "cache",
		Short:   "List or prune the cached providers and schemas",
		Example: "  trestle cache list\n  trestle cache prune --days 7",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	asJSON := cmd.PersistentFlags().Bool("json", false, "print the entries as JSON")
	cmd.AddCommand(cacheListCommand(asJSON), cachePruneCommand(asJSON))
	return cmd
}

func cacheListCommand(asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List what is in the cache",
		Example: "  trestle cache list --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			entries, err := install.ListCache()
			if err != nil {
				return err
			}
			return printEntries(cmd.OutOrStdout(), entries, *asJSON, "In the cache")
		},
	}
}

func cachePruneCommand(asJSON *bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove what has not been used for a while",
		Long:    "Remove what has not been used for a while. It is fetched again when it is next needed.",
		Example: "  trestle cache prune --dry-run\n  trestle cache prune --all",
		Args:    cobra.NoArgs,
	}
	days := cmd.Flags().Uint16("days", 30, "keep what was used in this many days")
	all := cmd.Flags().Bool("all", false, "keep nothing")
	dryRun := cmd.Flags().Bool("dry-run", false, "only list what would be removed")
	cmd.MarkFlagsMutuallyExclusive("days", "all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		entries, err := install.ListCache()
		if err != nil {
			return err
		}
		cutoff := time.Now().AddDate(0, 0, -int(*days))
		entries = slices.DeleteFunc(entries, func(e install.CacheEntry) bool {
			return !*all && e.LastUsed.After(cutoff)
		})
		if *dryRun {
			return printEntries(cmd.OutOrStdout(), entries, *asJSON, "Would remove")
		}
		var errs []error
		removed := []install.CacheEntry{} // JSON shows an empty list as [], and nil as null.
		for _, e := range entries {
			if err := e.Remove(); err != nil {
				errs = append(errs, err)
			} else {
				removed = append(removed, e)
			}
		}
		errs = append(errs, printEntries(cmd.OutOrStdout(), removed, *asJSON, "Removed"))
		return errors.Join(errs...)
	}
	return cmd
}

func printEntries(out io.Writer, entries []install.CacheEntry, asJSON bool, verb string) error {
	if asJSON {
		return printJSON(out, entries)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(entries) > 0 {
		fmt.Fprintln(table, "KIND\tNAME\tVERSION\tSIZE\tLAST USED")
	}
	for _, e := range entries {
		size := humanize.IBytes(uint64(e.Size))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", e.Kind, e.Name, e.Version, size, e.LastUsed.Format(time.DateOnly))
	}
	fmt.Fprintf(table, "%s: %s\n", verb, humanize.IBytes(totalSize(entries)))
	return table.Flush()
}

func totalSize(entries []install.CacheEntry) (total uint64) {
	for _, e := range entries {
		total += uint64(e.Size)
	}
	return total
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
