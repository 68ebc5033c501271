package cli

import (
	"fmt"
	"io"
	"slices"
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
In an existing repo it finds the folders with cluster objects, and writes only slipway.yaml. It leaves out,
and names, what the repo has switched off. For each cluster of a Helm chart, it prints a kustomization to paste.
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
			if len(result.Folders)+len(result.Offers) == 0 {
				return nil
			}
			if kube.namesHub() {
				if err := pullSchemas(cmd.Context(), env, args, crdsOnHub(cmd.Context(), env, &kube)); err != nil {
					return fmt.Errorf("the repo is set up, but has no schemas until `slipway schemas pull` succeeds: %w", err)
				}
			}
			printNextSteps(env.Stdout, dir, result)
			return nil
		},
	}
	kube.add(cmd)
	return cmd
}

func printNextSteps(out io.Writer, dir string, result scaffold.Result) {
	next := "slipway check " + escape.Line(dir)
	if result.Remote {
		next = "slipway vendor " + escape.Line(dir) + " && " + next
	}
	if len(result.Offers) > 0 {
		fmt.Fprint(out, "A cluster that comes from a Helm chart needs a kustomization. Paste this at the top of the repo:\n\n")
		for _, offer := range result.Offers {
			fmt.Fprintln(out, offer.Script())
		}
	}
	fmt.Fprintf(out, "%s under %s. Next: %s\n", english.Count(len(result.Folders)+len(result.Offers), "cluster"),
		escape.Line(strings.Join(slices.Concat(result.Clusters, result.Directories), ", ")), next)
}
