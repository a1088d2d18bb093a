package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"github.com/trestle-dev/trestle/internal/disk"
	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/terraform/install"
)

func upgradeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "upgrade [MAPPING]",
		Short: "Move a mapping to its provider's newest release",
		Long: "Move a mapping, which is trestle.yaml by default, to its provider's newest release.\n\n" +
			"An exact upstream.version is rewritten. A range such as \"~> 2.1\" is kept to, and the lock's pin is\n" +
			"removed. Either way, `trestle lock` then pins the new release.",
		Example: "  trestle upgrade\n  trestle lock",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			return upgrade(cmd, append(words, "trestle.yaml")[0])
		},
	}
}

func upgrade(cmd *cobra.Command, path string) error {
	file, err := mapping.Load(path)
	if err != nil {
		return err
	}
	if file.Upstream == nil || file.Upstream.Source == "" {
		return fmt.Errorf("%s has no upstream.source, so there are no releases to look at", path)
	}
	wanted := file.Upstream.Version
	isExact := semver.Canonical("v"+wanted) == "v"+wanted

	host := hostOf(cmd)
	request := install.Request{Source: file.Upstream.Source, Progress: host.Progress, Warn: host.Warn}
	var current string
	switch {
	case isExact:
		current = wanted
	case file.Lock != nil && file.Lock.Upstream != nil:
		current, request.Constraint = file.Lock.Upstream.Version, wanted
	default:
		cmd.PrintErrln(path, "is pinned to no release, so it takes the newest already")
		return nil
	}
	newest, err := install.Resolve(cmd.Context(), request)
	if err != nil {
		return err
	}
	if semver.Compare("v"+newest.Version, "v"+current) <= 0 {
		cmd.PrintErrln(request.Source, "has no release after", current)
		return nil
	}

	if isExact {
		err = mapping.SetUpstreamVersion(path, newest.Version)
	} else {
		file.Lock.Upstream = nil
		err = disk.Replace(mapping.LockPath(path), 0o644, file.Lock.Bytes())
	}
	if err != nil {
		return err
	}
	cmd.PrintErrf("%s goes from %s to %s. Now run `trestle lock`.\n", request.Source, current, newest.Version)
	return nil
}
