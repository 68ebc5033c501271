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

// follow serves --watch, --wait and both together.
func (c *statusCommand) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var expired <-chan time.Time
	first := ctx
	if c.timeout > 0 {
		expired = time.After(c.timeout)
		// However short the timeout, there is one look.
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
	for all, looked := hub.Snapshot(), false; ; looked = true {
		selected, err := c.narrow(all)
		if err == nil {
			err = show(selected)
		}
		if err != nil {
			return err
		}
		if c.wait && selected.Settled() {
			return c.conclude(selected, nil)
		}
		if !looked {
			c.announce(all, selected)
		}
		select {
		case <-resize:
		case <-expired:
			return c.conclude(selected, exit.Inputf("timed out after %s: %s", c.timeout, c.left(all, selected)))
		case next, open := <-snapshots:
			if all = next; !open {
				return c.interrupted()
			}
		}
	}
}

// announce says why nothing happens for now, which shows a misspelt name before the timeout does.
func (c *statusCommand) announce(all, selected status.Snapshot) {
	if !c.watch || c.scope.Cluster != "" && len(selected.Clusters) == 0 {
		summary, _, _ := strings.Cut(c.left(all, selected), "\n")
		fmt.Fprintln(c.env.Stderr, "Waiting:", escape.Line(summary))
	}
}

func (c *statusCommand) left(all, selected status.Snapshot) string {
	switch {
	case len(selected.Clusters) > 0 || selected.Lost != nil:
		return statusview.Left(selected)
	case c.scope.Cluster != "":
		return all.Absent(c.scope.Cluster)
	case c.scope.Selector != "":
		return "no cluster matches " + c.scope.Selector
	default:
		return "there is no cluster on the hub"
	}
}

// conclude prints the last state, unless --watch has.
func (c *statusCommand) conclude(s status.Snapshot, outcome error) error {
	if !c.watch {
		if err := c.print(s); err != nil {
			return err
		}
	}
	return outcome
}

// interrupted is the usual end of a watch, but no script may take it for the end of a wait.
func (c *statusCommand) interrupted() error {
	if c.wait {
		return errors.New("interrupted before the clusters were settled")
	}
	return nil
}
