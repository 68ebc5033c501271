package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/run/exit"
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
		if c.wait && selected.Settled() {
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

// printWaiting prints what the command waits for, so that a misspelled name shows before the timeout.
func (c *statusCommand) printWaiting(all, selected status.Snapshot) {
	if !c.watch || c.scope.Cluster != "" && len(selected.Clusters) == 0 {
		summary, _, _ := strings.Cut(c.describeUnsettled(all, selected), "\n")
		fmt.Fprintln(c.env.Stderr, "Waiting:", escape.Line(summary))
	}
}

func (c *statusCommand) describeUnsettled(all, selected status.Snapshot) string {
	switch {
	case len(selected.Clusters) > 0 || selected.Lost != nil:
		return statusview.Unsettled(selected)
	case c.scope.Cluster != "":
		return all.Absent(c.scope.Cluster)
	case c.scope.Selector != "":
		return "no cluster matches " + c.scope.Selector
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
