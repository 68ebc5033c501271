package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/cli/scaffold"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

func newInit(env Env) *cobra.Command {
	var kube kubeFlags
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a config repo, or adopt an existing one",
		Long: `In a new or empty folder, init writes a small config repo to start from, with JSON Schemas for editors.
In an existing repo it finds the folders with cluster objects, and writes only slipway.yaml.
With --context or --kubeconfig it also copies that hub's CRDs, as schemas pull does.`,
		Example: `  slipway init fleet
  cd existing-repo && slipway init --context hub`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRepo,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := repoIn(args)
			result, err := scaffold.Init(dir)
			if err != nil {
				return err
			}
			for _, file := range result.Created {
				fmt.Fprintf(env.Stdout, "  created  %s\n", escape.Line(file))
			}
			for _, note := range result.Notes {
				fmt.Fprintln(env.Stdout, escape.Line(note))
			}
			if len(result.Folders) == 0 {
				return nil
			}
			if kube.namesHub() {
				if err := pullSchemas(cmd.Context(), env, args, crdsOnHub(cmd.Context(), env, &kube)); err != nil {
					return fmt.Errorf("the repo is set up, but has no schemas until `slipway schemas pull` succeeds: %w", err)
				}
			}
			fmt.Fprintf(env.Stdout, "%s under %s. Next: slipway check %s\n",
				english.Count(len(result.Folders), "cluster"), escape.Line(strings.Join(result.Clusters, ", ")), escape.Line(dir))
			return nil
		},
	}
	kube.add(cmd)
	return cmd
}
