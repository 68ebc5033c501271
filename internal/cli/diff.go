package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/report"
)

func newDiff(env Env) *cobra.Command {
	var from sourceFlags
	var r pipelines.Review
	cmd := &cobra.Command{
		Use:   "diff [REPO] --base REF",
		Short: "Show what a change does to the hub",
		Long: `Diff shows what publish would do with REPO that it would not do with its merge base with REF: first the effects,
worst first, then the fields. It reads the rendered branch, and needs no access to the hub. Secret values are hidden.
The exit code is 1 if the change brings new errors, not because there is a difference.`,
		Example: `  slipway diff --base main
  slipway diff --base origin/main -o markdown > comment.md`,
		Args: cobra.MaximumNArgs(1),
	}
	from.addWithOnly(cmd)
	cmd.Flags().StringVar(&r.Base, "base", "", "compare with this `REF` (required)")
	completeFlag(cmd, "base", completeRefs)
	addPublished(cmd, &r)
	format := addFormat(cmd, "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if r.Base == "" {
			return exit.Usagef("diff needs --base REF")
		}
		at, opts := from.location(env, args), from.options(env)
		stop := startRun(env, firstPhase(at), &opts, "")
		reviewed, err := pipelines.Compare(cmd.Context(), at, r, opts)
		stop()
		if err != nil {
			return err
		}
		result := report.Reviewed{Result: report.ResultOf(reviewed.Run), Diff: reviewed.Diff}
		switch format.value {
		case "json":
			err = report.JSON(env.Stdout, result)
		case "markdown":
			_, err = fmt.Fprint(env.Stdout, report.Markdown(result, report.CommentLimit))
		default:
			_, err = fmt.Fprint(env.Stdout, report.Diff(result, env.style()))
		}
		return exitError(err, result.Findings)
	}
	return cmd
}

func addPublished(cmd *cobra.Command, r *pipelines.Review) {
	cmd.Flags().StringVar(&r.Published, "published", "", "the `REF` of the rendered branch (default: rendered or origin/rendered, if there is one)")
	completeFlag(cmd, "published", completeRefs)
}
