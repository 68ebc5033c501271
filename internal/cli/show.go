package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/report"
)

func newShow(env Env) *cobra.Command {
	var from sourceFlags
	var repo string
	var selection pipelines.Selection
	cmd := &cobra.Command{
		Use:   "show CLUSTER [KIND[/NAME]]",
		Short: "Print a cluster's final YAML",
		Long: `Show prints a cluster's objects after kustomize, the Customizations and what slipway adds. CLUSTER is a cluster's name or
a folder's path in the repo. The install-config is readable, and secret values are hidden. No rule runs.

With --blame, each value has the file and line that last set it.`,
		Example: `  slipway show prod-east
  slipway show clusters/prod-east MachinePool --blame`,
		Args: cobra.MatchAll(needsArg("CLUSTER"), cobra.MaximumNArgs(2)),
	}
	from.add(cmd, "a folder's working tree, a URL's HEAD")
	cmd.Flags().StringVar(&repo, "repo", ".", "the config repo: a folder or a Git `URL`")
	completeFlag(cmd, "repo", completeFolders)
	cmd.Flags().BoolVar(&selection.Blame, "blame", false, "say which file and line last set each value")
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return offer(nil, prefix)
		}
		return from.completeSelected(cmd, []string{repo}, prefix)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		selection.Cluster = args[0]
		if len(args) > 1 {
			selection.Object = args[1]
		}
		at, opts := from.location(env, []string{repo}), from.options(env)
		stop := startRun(env, firstPhase(at), &opts, "")
		text, findings, err := pipelines.Show(cmd.Context(), at, selection, opts)
		stop()
		if err != nil {
			return err
		}
		fmt.Fprint(env.Stderr, report.Findings(findings, env.style()))
		_, err = fmt.Fprint(env.Stdout, text)
		return exitError(err, findings)
	}
	return cmd
}
