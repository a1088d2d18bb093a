package main

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	// Up to a pipe or a redirection.
	invocation = regexp.MustCompile(`(?m)(?:^ *|\| )trestle ((?:"[^"]*"|'[^']*'|[^\n>|])*)`)
	shellWord  = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for commands := []*cobra.Command{rootCommand()}; len(commands) > 0; commands = commands[1:] {
		cmd := commands[0]
		commands = append(commands, cmd.Commands()...)
		if !cmd.Hidden && !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		for _, example := range invocation.FindAllStringSubmatch(cmd.Example, -1) {
			if err := parseExample(example[1]); err != nil {
				t.Errorf("trestle %s: %v", example[1], err)
			}
		}
	}
}

func parseExample(line string) error {
	words := shellWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = strings.Trim(word, `"'`)
	}
	cmd, words, err := rootCommand().Find(words)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(words); err != nil {
		return err
	}
	return errors.Join(cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateFlagGroups())
}
