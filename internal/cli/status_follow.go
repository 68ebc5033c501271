package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/internal/hub/settled"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// follow implements --watch and --wait.
func (c *statusCommand) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var expired <-chan time.Time
	first := ctx
	if c.timeout > 0 {
		expired = time.After(c.timeout)
		// Read the hub once, however short the timeout.
		var stop context.CancelFunc
		first, stop = context.WithTimeout(ctx, max(c.timeout, 30*time.Second))
		defer stop()
	}
	hub, err := c.read(first)
	if err != nil {
		return err
	}
	snapshots, show := hub.Watch(quietly(ctx)), c.follower()
	resize := time.Tick(time.Second)
	for all, announced := hub.Snapshot(), false; ; announced = true {
		selected, err := c.narrow(all)
		if err == nil {
			err = show(selected)
		}
		if err != nil {
			return err
		}
		if c.wait && selected.Settled() && c.checkPublished(all) == nil && c.confirm(ctx, all) {
			printBehind(c.env.Stderr, selected)
			return c.finish(selected, nil)
		}
		if !announced {
			c.printWaiting(all, selected)
		}
		select {
		case <-resize:
		case <-expired:
			return c.finish(selected, exit.Inputf("timed out after %s: %s", c.timeout, c.describeUnsettled(all, selected)))
		case next, open := <-snapshots:
			if !open {
				return c.interrupted()
			}
			all = next
		}
	}
}

// checkPublished returns why the selected clusters may not show all that is published.
func (c *statusCommand) checkPublished(all status.Snapshot) error {
	selector, err := labels.Parse(c.scope.Selector)
	if c.scope.Cluster != "" {
		selector = labels.Nothing() // the one cluster has to be on the hub anyway
	}
	for _, f := range all.Fleets {
		if err == nil {
			err = settled.CheckPublished(f, selector)
		}
	}
	return err
}

// confirm reads the hub again, because the clusters of a snapshot may be older than its Fleets.
func (c *statusCommand) confirm(ctx context.Context, all status.Snapshot) bool {
	if !slices.ContainsFunc(all.Fleets, func(f *v1alpha1.Fleet) bool { return f.Status.Reflected != nil }) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	hub, err := c.read(ctx)
	if err != nil {
		return false // the watch reports the outage
	}
	selected, err := c.narrow(hub.Snapshot())
	return err == nil && selected.Settled()
}

// printBehind says how many of the settled clusters have yet to get their newest output.
func printBehind(w io.Writer, s status.Snapshot) {
	behind := 0
	for _, c := range s.Clusters {
		if c.Status.Source != nil && c.Status.Source.Behind {
			behind++
		}
	}
	if behind > 0 {
		fmt.Fprintf(w, "Settled on what is published, with %s behind the source: see `slipway rollout`.\n", english.Count(behind, "cluster"))
	}
}

// printWaiting prints what the command waits for, so that a misspelled name shows before the timeout.
func (c *statusCommand) printWaiting(all, selected status.Snapshot) {
	if !c.watch || c.scope.Cluster != "" && len(selected.Clusters) == 0 {
		summary, _, _ := strings.Cut(c.describeUnsettled(all, selected), "\n")
		fmt.Fprintln(c.env.Stderr, "Waiting:", escape.Line(summary))
	}
}

func (c *statusCommand) describeUnsettled(all, selected status.Snapshot) string {
	switch err := c.checkPublished(all); {
	case err != nil && selected.Settled():
		return escape.Line(err.Error())
	case len(selected.Clusters) > 0 || selected.Lost != nil:
		return statusview.Unsettled(selected)
	case c.scope.Cluster != "":
		return all.Absent(c.scope.Cluster)
	case c.filter() != "":
		return "no cluster matches " + c.filter()
	default:
		return "there is no cluster on the hub"
	}
}

// finish prints the last state, unless --watch already has, and returns outcome.
func (c *statusCommand) finish(s status.Snapshot, outcome error) error {
	if !c.watch {
		if err := c.print(s); err != nil {
			return err
		}
	}
	return outcome
}

// interrupted returns nil for --watch, and an error for --wait, so that no script takes an interrupt for success.
func (c *statusCommand) interrupted() error {
	if c.wait {
		return errors.New("interrupted before the clusters were settled")
	}
	return nil
}
