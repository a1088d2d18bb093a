package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trestle-dev/trestle/internal/bridge"
	"github.com/trestle-dev/trestle/internal/pulumi/prop"
	"github.com/trestle-dev/trestle/internal/source"
)

// importEntry is an object as the file for `pulumi import --file` lists it.
type importEntry struct {
	Type string `json:"type"`
	Name string `json:"name"`
	ID   string `json:"id"`
}

func listCommand() *cobra.Command {
	args := source.Args{Transient: true}
	var limit int64
	var asJSON bool
	config, query := settings{}, settings{}
	cmd := &cobra.Command{
		Use:   "list SOURCE [VERSION] TYPE",
		Short: "List existing objects, with ids that import accepts",
		Long: "List the existing objects of a resource type, with ids that `pulumi import` accepts. " +
			"TYPE is a Terraform name\n" +
			"or a Pulumi token. Keys are Pulumi's, and a value that is no string is written as JSON.",
		Example: "  trestle list hashicorp/aws aws_vpc --config region=eu-west-1\n" +
			"  trestle list hashicorp/aws 6.46.0 aws:index/vpc:Vpc --config region=eu-west-1 " +
			`--query '{"vpcIds": ["vpc-0a1b"]}' --json`,
		Args: cobra.RangeArgs(2, 3),
		RunE: func(cmd *cobra.Command, words []string) error {
			s, err := openSource(cmd, args, words[:len(words)-1])
			if err != nil {
				return err
			}
			defer s.Close()
			member, err := s.Package.Resource(words[len(words)-1])
			if err != nil {
				return err
			}
			provider, err := bridge.Connect(cmd.Context(), s, config, hostOf(cmd).Warn)
			if err != nil {
				return fmt.Errorf("the provider's config (--config): %w", err)
			}
			found := []importEntry{}
			request := bridge.ListRequest{Token: member.Token, Query: query, Limit: limit}
			err = provider.List(cmd.Context(), request, func(id, name string) error {
				found = append(found, importEntry{member.Token, name, id})
				return nil
			})
			if err != nil {
				return provider.Redact(err)
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(found)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tID")
			for _, object := range found {
				fmt.Fprintf(table, "%s\t%s\n", strings.Join(strings.Fields(object.Name), " "), object.ID)
			}
			return table.Flush()
		},
	}
	args.Bind(cmd.Flags())
	cmd.Flags().Var(config, "config", "the provider's config: KEY=VALUE or a JSON object; may be repeated")
	cmd.Flags().Var(query, "query", "what to look for: KEY=VALUE or a JSON object; may be repeated")
	cmd.Flags().Int64Var(&limit, "limit", 0, "stop after this many")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// settings is a flag that gathers properties, each given as KEY=VALUE or in a JSON object.
type settings prop.Map

func (s settings) Type() string   { return "KEY=VALUE" }
func (s settings) String() string { return "" }

func (s settings) Set(text string) error {
	if key, value, found := strings.Cut(text, "="); found && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		s[key] = value
		return nil
	}
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		return fmt.Errorf("want KEY=VALUE or a JSON object: %w", err)
	}
	return nil
}
