package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/vendoring"
)

func newVendor(env Env) *cobra.Command {
	opts := vendoring.Options{Getenv: env.Getenv}
	cmd := &cobra.Command{
		Use:   "vendor [REPO]",
		Short: "Download remote bases, files and Helm charts into vendor/",
		Long: `Vendor downloads each remote base, remote file and Helm chart that a selected folder reaches into vendor/,
to be committed. Every other command reads those copies, and opens no connection for them.
It adds what is missing, restores a copy that was changed, and removes what nothing reaches. It moves no pin
without --update. REPO is a folder (default .).`,
		Example: `  slipway vendor && git add vendor
  slipway vendor --update && slipway diff`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRepo,
	}
	cmd.Flags().BoolVar(&opts.Update, "update", false, "resolve branches, tags and version ranges again")
	cmd.Flags().Var((*globs)(&opts.Clusters), "clusters", "select folders by this glob as well as the configured ones; repeatable")
	format := addFormat(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !(fetch.Location{Repo: repoIn(args)}).IsWorkingTree() {
			return exit.Usagef("vendor writes files, so REPO must be a folder with a working tree")
		}
		progress := startProgress(env, "reading the kustomizations")
		opts.Downloading = func(in vendored.Input) { progress.setText(escape.Line("downloading " + in.String())) }
		result, err := vendoring.Run(cmd.Context(), repoIn(args), opts)
		progress.stop()
		if err != nil {
			return err
		}
		err = printResult(env, format, result, result.Findings, result.Summary())
		if result.Unreachable {
			return errors.New("a download failed")
		}
		return err
	}
	return cmd
}
