package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/spf13/cobra"

	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/tasks/report"
)

// fleetFlags select the Fleets of a hub.
type fleetFlags struct {
	kube            kubeFlags
	namespace, name string
}

func (f *fleetFlags) add(cmd *cobra.Command, usage string) {
	f.kube.add(cmd)
	cmd.Flags().StringVarP(&f.namespace, "namespace", "n", defaultNamespace, "slipway's namespace")
	cmd.Flags().StringVar(&f.name, "fleet", "", usage)
}

func (f *fleetFlags) read(ctx context.Context, env Env) (*status.Hub, error) {
	if err := validateNamespaces(f.namespace); err != nil {
		return nil, err
	}
	config, err := f.kube.config(env)
	if err != nil {
		return nil, err
	}
	return status.ReadFleets(quietly(ctx), config, f.namespace)
}

type rolloutCommand struct {
	env    Env
	fleets fleetFlags
	format *choice
	watch  bool
}

func newRollout(env Env) *cobra.Command {
	c := &rolloutCommand{env: env}
	cmd := &cobra.Command{
		Use:   "rollout",
		Short: "Show how far a change has come through the rings",
		Long: `Rollout shows each ring's progress, what holds the next one and until when, the clusters that have failed, and the
commands to go on or back. The exit code is 0 whatever it shows.`,
		Example: `  slipway rollout
  slipway rollout --watch
  slipway rollout promote prod`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.fleets.add(cmd, "show only the Fleet of this `NAME`")
	c.format = addFormat(cmd)
	cmd.Flags().BoolVarP(&c.watch, "watch", "w", false, "go on showing changes")
	cmd.AddCommand(newPromote(env))
	return cmd
}

func (c *rolloutCommand) run(ctx context.Context) error {
	hub, err := c.fleets.read(ctx, c.env)
	if err != nil {
		return err
	}
	first := hub.Snapshot()
	if c.fleets.name != "" {
		if _, err := first.Fleet(c.fleets.name); err != nil {
			return err
		}
	}
	switch {
	case c.watch:
		return c.follow(ctx, hub)
	case c.format.value == "json":
		return report.JSON(c.env.Stdout, c.report(first))
	default:
		_, err := io.WriteString(c.env.Stdout, c.view().RolloutPage(c.report(first), time.Now()))
		return err
	}
}

func (c *rolloutCommand) view() statusview.View {
	width, _ := terminalSize(c.env)
	return statusview.View{Style: c.env.style(), Width: width, Namespace: c.fleets.namespace, Kubectl: c.fleets.kube.kubectl()}
}

func (c *rolloutCommand) report(s status.Snapshot) statusview.RolloutReport {
	return c.view().RolloutReport(s, c.fleets.name)
}

// follow redraws a terminal, whose times count down. Elsewhere it prints the whole report again when that changes.
func (c *rolloutCommand) follow(ctx context.Context, hub *status.Hub) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	redraw := c.format.value == "text" && isTerminal(c.env, c.env.Stdout)
	snapshots, tick := hub.Watch(quietly(ctx)), time.Tick(time.Second)
	var last statusview.RolloutReport
	for current, lastFrame := c.report(hub.Snapshot()), ""; ; {
		var err error
		if redraw {
			_, height := terminalSize(c.env)
			if frame := c.view().RolloutFrame(current, time.Now(), height); frame != lastFrame {
				lastFrame = frame
				_, err = io.WriteString(c.env.Stdout, frame)
			}
		} else if !reflect.DeepEqual(current, last) {
			last, err = current, c.log(current)
		}
		if err != nil {
			return err
		}
		select {
		case <-tick:
		case next, open := <-snapshots:
			if !open {
				return nil
			}
			current = c.report(next)
		}
	}
}

func (c *rolloutCommand) log(r statusview.RolloutReport) error {
	r.Time = time.Now().UTC().Truncate(time.Second)
	if c.format.value == "json" {
		encoder := json.NewEncoder(c.env.Stdout)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r)
	}
	_, err := fmt.Fprintf(c.env.Stdout, "%s\n%s\n", r.Time.Format(time.RFC3339), c.view().RolloutPage(r, r.Time))
	return err
}
