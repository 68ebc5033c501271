package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/util/retry"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/tasks/report"
)

type promoteCommand struct {
	env      Env
	fleets   fleetFlags
	revision string
	dryRun   bool
}

func newPromote(env Env) *cobra.Command {
	c := &promoteCommand{env: env}
	cmd := &cobra.Command{
		Use:   "promote RING",
		Short: "Let a ring's next clusters go, and approve the rest",
		Long: `Promote lets the next clusters of a ring go, as many as its maxConcurrent, whatever they wait for: an earlier ring, a
failed cluster, a soak or a window. It also approves the rest of the ring, which goes on under the usual conditions.
It covers the output that waits now, and no later one.

It annotates the Fleet, and the controller then starts a run. The exit code is 1 if nothing can be promoted.`,
		Example: `  slipway rollout promote prod --dry-run
  slipway rollout promote prod --revision 9f2c41d`,
		Args:              cobra.MatchAll(needsArg("RING"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: c.complete,
	}
	c.fleets.add(cmd, "the `NAME` of the Fleet, if there are several")
	format := addFormat(cmd)
	cmd.Flags().StringVar(&c.revision, "revision", "", "fail unless the Fleet rolls out this source `COMMIT`")
	cmd.Flags().BoolVar(&c.dryRun, "dry-run", false, "say what would go, and promote nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("revision") && c.revision == "" {
			return exit.Usagef("--revision is empty")
		}
		var plan status.Promotion
		err := retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
			plan, err = c.promote(cmd.Context(), args[0])
			return err
		})
		if err != nil {
			return err
		}
		if format.value == "json" {
			return report.JSON(env.Stdout, plan)
		}
		_, err = io.WriteString(env.Stdout, statusview.View{Style: env.style()}.Promotion(plan, c.dryRun))
		return err
	}
	return cmd
}

// promote returns a conflict if the Fleet changes between its read and its write.
func (c *promoteCommand) promote(ctx context.Context, ring string) (status.Promotion, error) {
	hub, err := c.fleets.read(ctx, c.env)
	if err != nil {
		return status.Promotion{}, err
	}
	f, err := hub.Snapshot().Fleet(c.fleets.name)
	if err != nil {
		return status.Promotion{}, err
	}
	plan, err := status.PlanPromotion(f, ring, c.revision, time.Now())
	if err != nil || c.dryRun {
		return plan, err
	}
	c.revision = cmp.Or(plan.Revision, c.revision)                                                // another attempt must not approve another commit
	value, _ := json.Marshal(rollout.Promotion{Ring: ring, ID: rand.Text(), Serial: plan.Serial}) // it always encodes
	if err := hub.Annotate(ctx, f, v1alpha1.AnnotationPromote, string(value)); err != nil {
		return plan, fmt.Errorf("promoting ring %s: %w", ring, err)
	}
	return plan, nil
}

func (c *promoteCommand) complete(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
	defer cancel()
	hub, err := c.fleets.read(ctx, c.env)
	if err != nil || len(args) > 0 {
		return offer(nil, prefix)
	}
	return offer(status.RingNames(hub.Snapshot().Fleets...), prefix)
}
