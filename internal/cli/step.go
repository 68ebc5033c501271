package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
)

// stepCall holds a step's inputs and results.
type stepCall struct {
	pipelines.Steps
	env Env
	// options hold the globs, which come as arguments because Tekton passes an array.
	options   pipelines.Options
	results   step.Results
	endRender func()
}

func newStep(env Env) *cobra.Command {
	cmd := group("step", "Run one step of a Tekton pipeline", stepFetch(env), stepKustomize(env),
		stepCommand(env, "json-patch", "Apply the Customizations", func(ctx context.Context, c *stepCall) error {
			return c.logCount(c.JSONPatch(ctx))
		}),
		stepCommand(env, "check", "Run the rules", func(ctx context.Context, c *stepCall) error { return c.logCount(c.Check(ctx)) }),
		stepCommand(env, "diff [GLOB...]", "Check a change, and compare it with its base", func(ctx context.Context, c *stepCall) error {
			return c.logCount(c.Diff(ctx, c.options))
		}),
		stepPublish(env), stepReport(env), stepMigrateFetch(env), stepMigratePlan(env), stepMigrateHub(env), stepMigratePropose(env))
	cmd.Hidden = true // the StepActions are the interface
	return cmd
}

func stepCommand(env Env, use, short string, run func(context.Context, *stepCall) error) *cobra.Command {
	var work string
	var resultFiles []string
	cmd := &cobra.Command{Use: use, Short: short, Example: "  slipway step " + strings.Fields(use)[0] + " --work /var/slipway"}
	cmd.Flags().StringVar(&work, "work", "", "the `FOLDER` that the steps share")
	_ = cmd.MarkFlagRequired("work") // the flag exists
	cmd.Flags().StringArrayVar(&resultFiles, "result", nil, "write the result of this `FILE`'s name to it; repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c := &stepCall{Steps: pipelines.Steps{Work: step.Workspace(work)}, env: env, results: step.Results{}}
		c.endRender = env.prepareRender(new(collector))
		defer c.endRender()
		err := c.selectFolders(args)
		if err == nil {
			err = run(cmd.Context(), c)
		}
		if err != nil && !errors.Is(err, exit.ErrFindings) {
			c.results[step.ResultMessage] = err.Error()
		}
		return cmp.Or(c.results.WriteTo(resultFiles), err)
	}
	return cmd
}

func (c *stepCall) selectFolders(globs []string) error {
	c.options.Version = buildID(c.env.Version)
	for _, glob := range globs {
		clean, err := config.CleanGlob(glob)
		if err != nil {
			return exit.Usagef("the clusters %q: %w", glob, err)
		}
		c.options.Clusters = append(c.options.Clusters, clean)
	}
	return nil
}

// logCount logs how many folders a step processed. The report step prints the findings.
func (c *stepCall) logCount(run *fleet.Run, err error) error {
	if err == nil {
		fmt.Fprintf(c.env.Stdout, "Done with %s.\n", english.Count(len(run.Planned(fleet.Render)), "folder"))
	}
	return err
}

// credentialsIn returns the credentials in the folders of the first variable whose folders have any file. An absent
// Secret mounts as an empty folder.
func credentialsIn(env Env, variables ...string) gitstore.Credentials {
	return gitstore.CredentialsFromEnv(func(name string) string {
		if name != gitCredentials {
			return env.Getenv(name)
		}
		for _, variable := range variables {
			if hasFiles(env.Getenv(variable)) {
				return env.Getenv(variable)
			}
		}
		return ""
	})
}

const (
	gitCredentials    = "SLIPWAY_GIT_CREDENTIALS"
	outputCredentials = "SLIPWAY_OUTPUT_CREDENTIALS"
)

func hasFiles(folders string) bool {
	for _, folder := range filepath.SplitList(folders) {
		entries, _ := os.ReadDir(folder) // whoever connects reports a folder that cannot be read
		for _, e := range entries {
			if !strings.HasPrefix(e.Name(), "..") { // the kubelet's own
				return true
			}
		}
	}
	return false
}

// destinationFlags adds the flags that fetch and publish share.
func destinationFlags(env Env, cmd *cobra.Command, url *string, to *pipelines.Destination) {
	*to = pipelines.Destination{
		Name: env.Getenv("GIT_COMMITTER_NAME"), Email: env.Getenv("GIT_COMMITTER_EMAIL"),
		Credentials: new(credentialsIn(env, outputCredentials, gitCredentials)),
	}
	cmd.Flags().StringVar(url, "url", "", "the config repo")
	cmd.Flags().StringVar(&to.Repo, "to", "", "the repo of the rendered branch (default: the config repo)")
	cmd.Flags().StringVar(&to.Branch, "branch", "rendered", "the rendered branch")
}

func stepFetch(env Env) *cobra.Command {
	at := fetch.Location{Credentials: gitstore.CredentialsFromEnv(env.Getenv)}
	var to pipelines.Destination
	var base, crds, evidence, promote string
	var full bool
	cmd := stepCommand(env, "fetch [GLOB...]", "Read the source and the rendered branch, and plan the run",
		func(ctx context.Context, c *stepCall) error {
			var run *fleet.Run
			var err error
			c.options.Full, c.options.Promote = full, promote
			if c.options.HubCRDs, err = schema.ReadHub(crds); err != nil {
				fmt.Fprintf(env.Stdout, "Going on without some of the hub's CRDs: %v\n", err)
			}
			if evidence != "" {
				if c.options.Evidence, err = rollout.ParseEvidence(evidence); err != nil {
					return exit.Usagef("the param rollout: %w", err)
				}
			}
			if base == "" {
				run, err = c.Fetch(ctx, at, to, c.options)
			} else {
				run, err = c.FetchChange(ctx, at, base,
					fetch.Rendered{Repo: to.Repo, Branch: to.Branch, Credentials: *to.Credentials}, c.options.HubCRDs)
			}
			if err != nil {
				return err
			}
			c.results[step.ResultSource] = run.Source.SHA
			_, err = fmt.Fprintf(env.Stdout, "Fetched %s.\n", run.Source.SHA)
			return err
		})
	destinationFlags(env, cmd, &at.Repo, &to)
	cmd.Flags().StringVar(&at.Ref, "ref", "", "the branch, tag or commit (default: HEAD)")
	cmd.Flags().StringVar(&base, "base", "", "for a preview: also read the merge base with this ref")
	cmd.Flags().StringVar(&crds, "hub-crds", "", "the `FOLDER` on which the ConfigMap slipway-hub-crds is mounted, if it exists")
	cmd.Flags().StringVar(&evidence, "rollout", "", "the status of the clusters, as the controller encodes it")
	cmd.Flags().StringVar(&promote, "promote", "", "let the next clusters of this `RING` go, whatever they wait for")
	cmd.Flags().BoolVar(&full, "full", false, "render every cluster")
	cmd.Flags().BoolVar(&to.Rollback, "rollback", false, "allow a commit or tag that is older than the published source")
	return cmd
}

func stepKustomize(env Env) *cobra.Command {
	var dir string
	cmd := stepCommand(env, "kustomize [GLOB...]", "Build the clusters with kustomize", func(ctx context.Context, c *stepCall) error {
		if dir != "" {
			if err := c.Start(ctx, dir, c.options); err != nil {
				return err
			}
		}
		return c.logCount(c.Kustomize(ctx))
	})
	cmd.Flags().StringVar(&dir, "source", "", "start a run on the config repo in this `FOLDER`, where there is no fetch step")
	return cmd
}

func stepPublish(env Env) *cobra.Command {
	var url string
	var to pipelines.Destination
	cmd := stepCommand(env, "publish", "Push what was checked to the rendered branch", func(ctx context.Context, c *stepCall) error {
		to.Repo = cmp.Or(to.Repo, url)
		return c.logCount(c.Publish(ctx, to))
	})
	destinationFlags(env, cmd, &url, &to)
	cmd.Flags().BoolVar(&to.DryRun, "dry-run", false, "push nothing")
	return cmd
}
