package cli

import (
	"github.com/spf13/cobra"

	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/report"
)

func newPublish(env Env) *cobra.Command {
	var from sourceFlags
	var full bool
	var promote string
	to := pipelines.Destination{Name: env.Getenv("GIT_COMMITTER_NAME"), Email: env.Getenv("GIT_COMMITTER_EMAIL")}
	cmd := &cobra.Command{
		Use:   "publish [REPO]",
		Short: "Render a commit, check it, and push it to the rendered branch",
		Long: `Publish reads a commit of REPO, a folder (default .) or a Git URL, and pushes one commit of plain YAML.
It never forces a push, and never touches a working tree. A cluster with an error keeps its last output,
the others are published, and the exit code is 1.

With rings in slipway.yaml, it publishes the clusters that wait for no other. The rest keep their output until --promote,
or a Fleet's controller, lets them go.

Credentials come from SLIPWAY_GIT_TOKEN, SLIPWAY_GIT_USERNAME and SLIPWAY_GIT_PASSWORD, from the folders
in SLIPWAY_GIT_CREDENTIALS, from an SSH agent, or from ~/.ssh and ~/.git-credentials.`,
		Example: `  slipway publish
  slipway publish --promote prod
  slipway publish https://git.example.com/platform/fleet.git --ref main
  slipway publish --to git@git.example.com:platform/rendered.git --dry-run`,
		Args: cobra.MaximumNArgs(1),
	}
	from.add(cmd, "HEAD")
	cmd.Flags().StringVar(&to.Repo, "to", "", "push to this folder or `URL` (default: REPO itself)")
	cmd.Flags().StringVar(&to.Branch, "branch", fetch.DefaultBranch, "the rendered branch")
	cmd.Flags().BoolVar(&full, "full", false, "render every cluster, also those that the lock shows to be unchanged")
	cmd.Flags().BoolVar(&to.DryRun, "dry-run", false, "report what would be published, and push nothing")
	cmd.Flags().BoolVar(&to.Rollback, "rollback", false, "allow a commit that does not descend from the published source")
	cmd.Flags().StringVar(&promote, "promote", "", "let the next clusters of this `RING` go, whatever they wait for")
	completeFlag(cmd, "promote", cobra.NoFileCompletions)
	completeFlag(cmd, "to", completeFolders)
	format := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts := from.options(env)
		opts.Full, opts.Promote = full, promote
		last := "pushing"
		if to.DryRun {
			last = ""
		}
		stop := startRun(env, "fetching", &opts, last)
		run, err := pipelines.Publish(cmd.Context(), from.location(env, args), to, opts)
		stop()
		if err != nil {
			return err
		}
		result := report.ResultOf(run)
		return printResult(env, format, result, result.Findings, report.Published(result, to.Branch, to.DryRun))
	}
	return cmd
}
