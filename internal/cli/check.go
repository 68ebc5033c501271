package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/report"
)

func newCheck(env Env) *cobra.Command {
	var from sourceFlags
	r := pipelines.Review{Whole: true}
	var writeWaivers bool
	cmd := &cobra.Command{
		Use:   "check [REPO]",
		Short: "Render every cluster and run the rules",
		Long: `Check renders and checks. REPO is a folder (default .) or a Git URL.
With --base it also runs the rules on changes, and only the errors that are new make it exit 1.`,
		Example: `  slipway check
  slipway check --base origin/main -o github
  slipway check --write-waivers`,
		Args: cobra.MaximumNArgs(1),
	}
	from.addWithOnly(cmd)
	cmd.Flags().StringVar(&r.Base, "base", "", "check the change against its merge base with this `REF`")
	completeFlag(cmd, "base", completeRefs)
	addPublished(cmd, &r)
	cmd.Flags().BoolVar(&writeWaivers, "write-waivers", false, "waive today's findings in slipway.yaml, to adopt a repo")
	format := addFormat(cmd, "sarif", "github")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		at := from.location(env, args)
		check := func() (*fleet.Run, error) {
			opts := from.options(env)
			defer startRun(env, firstPhase(at), &opts, "")()
			return checkAgainst(cmd.Context(), at, r, opts)
		}
		if writeWaivers {
			if err := waive(env, at, check); err != nil {
				return err
			}
		}
		run, err := check()
		if err != nil {
			return err
		}
		result := report.ResultOf(run)
		switch format.value {
		case "sarif":
			return exitError(report.JSON(env.Stdout, report.SARIF(result.Findings, at.Prefix(), release(env.Version))), result.Findings)
		case "github":
			_, err := fmt.Fprint(env.Stdout, report.GitHub(result.Findings, at.Prefix()), report.Checked(result))
			return exitError(err, result.Findings)
		default:
			return printResult(env, format, result, result.Findings, report.Checked(result))
		}
	}
	return cmd
}

func checkAgainst(ctx context.Context, at fetch.Location, r pipelines.Review, opts pipelines.Options) (*fleet.Run, error) {
	if r.Base == "" && r.Published != "" {
		return nil, exit.Usagef("--published needs --base REF")
	}
	if r.Base == "" {
		return pipelines.Check(ctx, at, opts)
	}
	reviewed, err := pipelines.Compare(ctx, at, r, opts)
	if err != nil {
		return nil, err
	}
	return reviewed.Run, nil
}

func waive(env Env, at fetch.Location, check func() (*fleet.Run, error)) error {
	if !at.IsWorkingTree() {
		return exit.Usagef("--write-waivers needs a working tree to write to, so no URL and no --ref")
	}
	run, err := check()
	if err != nil || run.Halted {
		return err
	}
	count, err := config.WriteWaivers(tree.Folder(at.Repo), run.Findings)
	if err == nil {
		fmt.Fprintf(env.Stderr, "Added %s to %s.\n", english.Count(count, "waiver"), config.File)
	}
	return err
}
