package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/mapping"
	"github.com/trestle-dev/trestle/internal/source"
)

func lockCommand() *cobra.Command {
	var from string
	var check bool
	cmd := &cobra.Command{
		Use:   "lock [MAPPING | PROVIDER]",
		Short: "Record a package's tokens and shapes in trestle.lock",
		Long: "Record a package's tokens and shapes in trestle.lock, " +
			"so that a new upstream cannot change them within a major version.\n\n" +
			"The lock goes beside MAPPING, which is trestle.yaml by default. A linked-in provider is known only\n" +
			"to the compiled PROVIDER: build it and name it, and the lock goes in the current folder.",
		Example: `  trestle lock
  trestle lock bin/pulumi-resource-shop --from bridge-metadata.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, words []string) error {
			target := "trestle.yaml"
			if len(words) > 0 {
				target = words[0]
			}
			return lock(cmd, target, from, check)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "start from the history in a bridge-metadata.json")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the lock is out of date")
	return cmd
}

func lock(cmd *cobra.Command, target, from string, check bool) error {
	path, renew := mapping.LockPath(""), lockCompiled
	if source.IsMappingFile(target) {
		path, renew = mapping.LockPath(target), lockMapping
	}
	old, err := startingLock(path, from)
	if err != nil {
		return err
	}
	renewed, err := renew(cmd, target, old)
	if err != nil {
		return err
	}
	if old != nil {
		for _, key := range slices.Sorted(maps.Keys(renewed.Members)) {
			if was, now := old.Members[key].Token, renewed.Members[key].Token; was != "" && was != now {
				cmd.PrintErrf("%s: %s is now %s\n", key, was, now)
			}
		}
	}
	switch {
	case old != nil && from == "" && bytes.Equal(old.Bytes(), renewed.Bytes()):
		cmd.PrintErrln(path, "is up to date")
		return nil
	case check:
		return fmt.Errorf("%s is out of date: run `trestle lock` without --check", path)
	}
	// The history in a lock cannot be made again, so a failed write must leave the old one.
	if err := os.WriteFile(path+".new", renewed.Bytes(), 0o666); err != nil {
		return err
	}
	if err := os.Rename(path+".new", path); err != nil {
		return err
	}
	cmd.PrintErrln("wrote", path)
	return nil
}

// startingLock returns the lock to build on: the one at path, or one made from the file that --from names, or nil.
func startingLock(path, from string) (*mapping.Lock, error) {
	old, err := mapping.LoadLock(path)
	switch {
	case err != nil || from == "":
		return old, err
	case old != nil:
		return nil, fmt.Errorf("%s already has a history: remove it to start from %s", path, from)
	}
	return mapping.LoadSeedLock(from)
}

func lockMapping(cmd *cobra.Command, path string, old *mapping.Lock) (*mapping.Lock, error) {
	file, err := mapping.Load(path)
	if err != nil {
		return nil, err
	}
	if file.Upstream == nil {
		return nil, fmt.Errorf(
			"%s names no upstream: if that is linked in, build the provider and run `trestle lock PROVIDER`", path)
	}
	s, err := openSource(cmd, source.Args{Lock: old}, []string{path})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.Package.NewLock()
}

func lockCompiled(cmd *cobra.Command, path string, old *mapping.Lock) (*mapping.Lock, error) {
	program, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	provider := exec.CommandContext(cmd.Context(), program, "-lock")
	provider.Stderr = &stderr
	if old != nil {
		provider.Stdin = bytes.NewReader(old.Bytes())
	}
	const noLock = "%s gave no lock; it must be a mapping file or a provider built with Trestle"
	text, err := provider.Output()
	if err != nil {
		return nil, fmt.Errorf(noLock+": %w\n%s", path, err, bytes.TrimSpace(stderr.Bytes()))
	}
	cmd.PrintErr(&stderr)
	renewed, err := mapping.ParseLock("the output of "+path+" -lock", text)
	if err == nil && renewed == nil {
		err = fmt.Errorf(noLock, path)
	}
	return renewed, err
}
