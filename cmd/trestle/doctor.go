package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/terraform/install"
	"github.com/trestle-dev/trestle/internal/terraform/install/plugins"
	"github.com/trestle-dev/trestle/internal/version"
)

// diagnosis is what `trestle doctor` found.
type diagnosis struct {
	Version   string         `json:"version"`
	Pulumi    string         `json:"pulumi"`
	Plugins   []pickedPlugin `json:"plugins"`
	Config    install.Setup  `json:"config"`
	CacheDir  string         `json:"cacheDir"`
	CacheSize uint64         `json:"cacheSize"`
	Problems  []string       `json:"problems"`

	err error // all the problems
}

type pickedPlugin struct {
	plugins.Slot
	IsTrestle bool `json:"isTrestle"`
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show which plugin Pulumi will run, and where providers come from",
		Long: "Show which plugin Pulumi will run, and where providers come from.\n" +
			"It uses no network. The exit status is 1 if it finds a problem.",
		Example: "  trestle doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c := examine()
			if asJSON {
				return errors.Join(c.err, printJSON(cmd.OutOrStdout(), c))
			}
			return errors.Join(c.err, c.print(cmd.OutOrStdout()))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func examine() diagnosis {
	c := diagnosis{Version: version.Version, Problems: []string{}}
	var err error
	c.Pulumi, err = exec.LookPath("pulumi")
	c.addProblem(err)
	c.examinePlugins()
	c.Config, err = install.Describe(func(warning string) { c.addProblem(errors.New(warning)) })
	c.addProblem(err)
	cached, err := install.ListCache()
	c.addProblem(err)
	c.CacheDir, _ = install.CacheDir() // ListCache has the same error.
	c.CacheSize = totalSize(cached)
	return c
}

func (c *diagnosis) addProblem(err error) {
	if err != nil {
		c.Problems = append(c.Problems, err.Error())
		c.err = errors.Join(c.err, err)
	}
}

func (c *diagnosis) examinePlugins() {
	project, err := plugins.FindProject()
	c.addProblem(err)
	own, err := plugins.Slots(plugins.Own, append(project.Versions[plugins.Own], version.Version))
	c.addProblem(err)
	bridges, err := plugins.Slots(plugins.Bridge, project.Versions[plugins.Bridge])
	c.addProblem(err)
	awsVersions := project.Versions[plugins.AWS]
	if len(awsVersions) == 0 {
		// A YAML program need not pin a version. Pulumi then runs one that is installed.
		awsVersions = plugins.ReplacedVersions(plugins.AWS)
	}
	aws, err := plugins.Slots(plugins.AWS, awsVersions)
	c.addProblem(err)
	for _, slot := range slices.Concat(own, bridges, aws) {
		slot.Path = slot.Picked(project)
		c.Plugins = append(c.Plugins, pickedPlugin{slot, plugins.IsTrestle(slot.Path)})
		switch {
		case slot.Path != "":
		case slot.Name == plugins.AWS: // Pulumi will download the official plugin.
		case slot.Name == plugins.Bridge:
			c.addProblem(fmt.Errorf("%s is not installed; run `trestle install --replace`", slot))
		default:
			c.addProblem(fmt.Errorf("%s is not installed; run `trestle install` with that version of Trestle", slot))
		}
	}
}

func (c *diagnosis) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(label string, values ...string) {
		if len(values) == 0 || values[0] == "" {
			values = []string{"none"}
		}
		for _, value := range values {
			fmt.Fprintf(table, "%s\t%s\n", label, value)
			label = ""
		}
	}
	row("Trestle", c.Version)
	row("Pulumi", c.Pulumi)
	for _, p := range c.Plugins {
		if p.Path != "" && !p.IsTrestle {
			p.Path += " (not Trestle)"
		}
		row("Plugin "+p.String(), p.Path)
	}
	row("CLI config", c.Config.Files...)
	row("Providers from", c.Config.Methods...)
	row("Credentials", c.Config.Credentials...)
	row("Provider caches", c.Config.Caches...)
	row("Own cache", fmt.Sprintf("%s (%s)", c.CacheDir, humanize.IBytes(c.CacheSize)))
	return table.Flush()
}
