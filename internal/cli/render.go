package cli

import (
	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/report"
)

func newRender(env Env) *cobra.Command {
	var from sourceFlags
	var out string
	var skipChecks bool
	cmd := &cobra.Command{
		Use:   "render [REPO] --out DIR",
		Short: "Write the rendered tree to a folder",
		Long: `Render writes what publish would commit. REPO is a folder (default .) or a Git URL.
DIR must be new, empty, or written by an earlier render. A cluster with an error keeps what DIR has of it.`,
		Example: `  slipway render --out /tmp/rendered
  slipway render --only clusters/prod-1 --out /tmp/rendered`,
		Args: cobra.MaximumNArgs(1),
	}
	from.addWithOnly(cmd)
	cmd.Flags().StringVar(&out, "out", "", "write to this `DIR` (required)")
	completeFlag(cmd, "out", completeFolders)
	cmd.Flags().BoolVar(&skipChecks, "skip-checks", false, "report only what keeps a cluster from rendering at all")
	format := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if out == "" {
			return exit.Usagef("render needs --out DIR")
		}
		if out == "-" {
			return exit.Usagef("render writes a folder: to print a cluster's YAML, run `slipway show CLUSTER`")
		}
		at, opts := from.location(env, args), from.options(env)
		opts.SkipChecks = skipChecks
		stop := startRun(env, firstPhase(at), &opts, "writing")
		run, err := pipelines.Render(cmd.Context(), at, out, opts)
		stop()
		if err != nil {
			return err
		}
		result := report.ResultOf(run)
		return printResult(env, format, result, result.Findings, report.Rendered(result, out))
	}
	return cmd
}
