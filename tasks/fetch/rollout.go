package fetch

import (
	"slices"
	"strings"
	"time"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/rollout"
)

// resumeRollout gives the run the state of the rollout, and what the hub shows of its clusters.
func resumeRollout(run *fleet.Run, cfg *config.Config, before *lock.Lock, opts Options) error {
	if !run.Guarded {
		return nil
	}
	run.Rollout, run.Time = before.Rollout, time.Now()
	if e := opts.Evidence; e != nil {
		run.Observed = true
		// A lock that was rebuilt since the request counts from 0 again.
		if e.Promotion.ID != before.Rollout.Promoted && e.Promotion.Serial <= before.Rollout.Serial {
			run.Promotion = e.Promotion
		}
		running := before.Running()
		for i, seen := range e.Of(before.Sum, len(running), run.Time) {
			run.Folder(running[i].Path).Seen = seen
		}
	}
	if run.Halted {
		return nil
	}
	run.Rollout.Rings, run.Rollout.Halted = cfg.Rings, false
	if opts.Promote == "" {
		return nil
	}
	run.Promotion = rollout.Promotion{Ring: opts.Promote}
	var names []string
	for _, r := range cfg.Rings {
		names = append(names, r.Name)
	}
	switch {
	case len(names) == 0:
		return exit.Usagef("--promote %s: %s has no rollout", opts.Promote, config.File)
	case !slices.Contains(names, opts.Promote):
		return exit.Usagef("--promote %s: the rings are %s", opts.Promote, strings.Join(names, ", "))
	default:
		return nil
	}
}

// renderNext plans to render the waiting folders that may go, and the folders that retain an object for them.
// What becomes of the other planned folders is not known yet, so it supposes that they hold nothing up.
func renderNext(run *fleet.Run, cfg *config.Config) {
	var clusters []rollout.Cluster
	for _, f := range run.Folders {
		if f.Plan == fleet.Reuse && slices.ContainsFunc(f.Before.Objects, func(item fleet.Item) bool { return item.Retained }) {
			f.PlanRender()
		}
		if !f.Before.HasCluster() || cfg.Rings == nil {
			continue
		}
		c := rollout.Cluster{Path: f.Path, Progress: f.Progress, Seen: f.Seen}
		if c.Group == "" {
			c.Progress = c.In(cfg.RingOf(slices.Concat(f.Before.AllLabels(), f.After.AllLabels())...))
		}
		if f.Plan != fleet.Wait && f.Plan != fleet.Reuse {
			c.Standing = rollout.Held
		}
		clusters = append(clusters, c)
	}
	decision := run.Decide(clusters)
	for _, f := range run.Planned(fleet.Wait) {
		// A group may have fallen apart.
		if decision.Waits[f.Path] == nil || f.Progress.Group != "" {
			f.PlanRender()
		}
	}
}
