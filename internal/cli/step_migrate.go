package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/gitstore"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/migrate/hub"
	"slipway.dev/slipway/tasks/report"
)

func stepMigrateFetch(env Env) *cobra.Command {
	at := fetch.Location{Credentials: gitstore.CredentialsFromEnv(env.Getenv)}
	var name, mode string
	const short = "Start a step of a migration, and read the source if it needs that"
	cmd := stepCommand(env, "migrate-fetch", short, func(ctx context.Context, c *stepCall) error {
		m := &pipelines.Migration{Step: v1alpha1.MigrationStep(name), Apply: mode == string(v1alpha1.MigrationApply)}
		if !slices.Contains(v1alpha1.MigrationSteps(), m.Step) || m.Step == v1alpha1.StepWait {
			return exit.Usagef("the step %q is not Inventory, Verify, Propose, Storage or Contract", name)
		} else if !m.Apply && mode != string(v1alpha1.MigrationPlan) {
			return exit.Usagef("the mode %q is not Plan or Apply", mode)
		}
		return c.StartMigration(ctx, m, at)
	})
	cmd.Flags().StringVar(&name, "step", string(v1alpha1.StepInventory), "Inventory, Verify, Propose, Storage or Contract")
	cmd.Flags().StringVar(&mode, "mode", string(v1alpha1.MigrationPlan), "Plan, which writes nothing, or Apply")
	cmd.Flags().StringVar(&at.Repo, "url", "", "the config repo")
	cmd.Flags().StringVar(&at.Ref, "ref", "", "the source branch (default: HEAD)")
	return cmd
}

// migrationCommand returns the command for a container that continues a migration step.
func migrationCommand(env Env, use, short string, part func(context.Context, *stepCall, *pipelines.Migration) error) *cobra.Command {
	return stepCommand(env, use, short, func(ctx context.Context, c *stepCall) error {
		var before step.Outcome
		after, err := c.ContinueMigration(func(m *pipelines.Migration) error {
			before = m.Outcome
			return part(ctx, c, m)
		})
		c.results[step.ResultReason], c.results[step.ResultMessage] = after.Reason, after.Message
		if err == nil && after != before {
			fmt.Fprintf(env.Stdout, "%s: %s.\n", after.Reason, escape.Line(after.Message))
		}
		return err
	})
}

func stepMigratePlan(env Env) *cobra.Command {
	const short = "Migrate the source in the work folder, and prove it"
	return migrationCommand(env, "migrate-plan [GLOB...]", short, func(ctx context.Context, c *stepCall, m *pipelines.Migration) error {
		findings, err := c.PlanMigration(ctx, m, c.options.Clusters)
		fmt.Fprint(env.Stdout, report.Findings(findings, style.Style{}))
		return err
	})
}

func stepMigrateHub(env Env) *cobra.Command {
	var kube kubeFlags
	var manager, hosted string
	const short = "Do the step's work on the hub"
	cmd := migrationCommand(env, "migrate-hub", short, func(ctx context.Context, c *stepCall, m *pipelines.Migration) error {
		c.endRender()
		log.SetLogger(logr.Discard())
		access, err := kube.config(env)
		if err != nil {
			return err
		}
		h, err := hub.Open(access, env.Stdout)
		if err != nil {
			return err
		}
		return m.OnHub(ctx, h, manager, strings.Fields(hosted))
	})
	kube.add(cmd)
	cmd.Flags().StringVar(&manager, "field-manager", "argocd-controller", "the field manager that syncs the rendered branch")
	cmd.Flags().StringVar(&hosted, "hosted-clusters", "",
		"for Contract: NAMESPACE/NAME of HostedClusters, separated by spaces (default: all)")
	return cmd
}

func stepMigratePropose(env Env) *cobra.Command {
	at := forge.Config{Credentials: credentialsIn(env, outputCredentials, gitCredentials)}
	var tokenFile string
	const short = "Push the migrated source to a branch of its own, and open a pull request"
	cmd := migrationCommand(env, "migrate-propose", short, func(ctx context.Context, c *stepCall, m *pipelines.Migration) error {
		to := pipelines.Destination{
			Repo: at.Repo, Credentials: &at.Credentials,
			Name: env.Getenv("GIT_COMMITTER_NAME"), Email: env.Getenv("GIT_COMMITTER_EMAIL"),
		}
		return c.Propose(ctx, m, to, func() (*forge.Client, error) { return openForge(at, tokenFile) })
	})
	cmd.Flags().StringVar(&at.Repo, "url", "", "the config repo")
	forgeFlags(cmd, &at, &tokenFile)
	return cmd
}
