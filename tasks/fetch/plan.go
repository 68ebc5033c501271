package fetch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/internal/text/suggest"
)

// Options narrow or widen a run.
type Options struct {
	// Version is slipway's own. A change of it renders everything again.
	Version string
	// Clusters replace the configured globs. Only leaves every other folder as it is.
	Clusters, Only []string
	// Full renders the folders that the lock would let be skipped.
	Full       bool
	SkipChecks bool
	// Guarded is set if the output is, or represents, what the hub has.
	Guarded bool
	// Review is set if the run only shows what a publish would do.
	Review bool
	// HubCRDs check the kinds for which the repo has no schema.
	HubCRDs schema.Hub
	// Evidence is what the hub shows of the clusters, in a run that a controller has started.
	Evidence *rollout.Evidence
	// Promote names a ring whose next clusters go, whatever they wait for.
	Promote string
}

// ErrOtherGlobs is the error for a rendered branch that serves another part of the repo.
var ErrOtherGlobs = errors.New("the branch serves the clusters")

// Plan reads the configuration and the lock, and decides what to do about each folder.
func Plan(ctx context.Context, in *Input, opts Options) (*config.Config, *fleet.Run, error) {
	before, err := in.ReadLock()
	if err != nil {
		return nil, nil, err
	}
	cfg, findings, err := config.Load(in.Repo)
	if err != nil {
		return nil, nil, err
	}
	cfg.HubCRDs = opts.HubCRDs
	run := &fleet.Run{Source: in.Commit, Version: opts.Version, Guarded: opts.Guarded, SkipChecks: opts.SkipChecks,
		Globs: before.Globs, Override: before.Override, Findings: findings}
	var selected []string
	if !finding.HasError(run.Findings) {
		if selected, err = selectFolders(in.Repo, cfg, run, before, opts); err != nil {
			return nil, nil, err
		}
	}
	run.Halted, run.LedgerBefore = finding.HasError(run.Findings), before.Ledger
	carryOver(run, cfg, in.Rewind, before.Intent)
	if err := assign(run, cfg, selected, before, opts.Only); err != nil {
		return nil, nil, err
	}
	if err := resumeRollout(run, cfg, before, opts); err != nil || run.Halted {
		return cfg, run, err
	}
	if len(selected) == 0 && !allConsented(run, cfg) {
		none, err := cfg.NoFolders(in.Repo, run.Globs)
		run.Findings = append(run.Findings, none)
		return cfg, run, err
	}
	if run.Settings, err = in.Repo.Fingerprint(opts.Version+"\x00"+cfg.InstallerSample, cfg.Shared); err == nil && !opts.Full {
		err = reuseAll(ctx, in, cfg, run, opts)
	}
	renderUsers(run)
	renderNext(run, cfg)
	if run.Guarded {
		run.Names = argocd.Names(run)
	}
	return cfg, run, err
}

func selectFolders(repo *source.Repo, cfg *config.Config, run *fleet.Run, before *lock.Lock, opts Options) ([]string, error) {
	run.Globs, run.Override = cfg.Clusters, cfg.Overridden(opts.Clusters)
	if run.Override {
		run.Globs = opts.Clusters
	}
	// The configured globs may change, under the teardown guard. Globs from a command line may belong to another Fleet.
	if opts.Guarded && (run.Override || before.Override) && len(before.Globs) > 0 && !config.SameGlobs(run.Globs, before.Globs) {
		return nil, exit.Usagef("%w %s, not %s: "+advice.KeepClusters+", or use "+advice.OtherBranch, ErrOtherGlobs,
			strings.Join(before.Globs, ", "), strings.Join(run.Globs, ", "))
	}
	selected, findings, err := cfg.Select(repo, opts.Clusters)
	if err != nil {
		return nil, err
	}
	known := slices.Clone(selected)
	for _, e := range before.Clusters {
		known = append(known, e.Path)
	}
	missed, err := cfg.NearMisses(repo, known, run.Override)
	run.Findings = slices.Concat(run.Findings, findings, missed)
	return selected, err
}

// assign makes a folder for each path that is selected or published, with its plan.
func assign(run *fleet.Run, cfg *config.Config, selected []string, before *lock.Lock, only []string) error {
	byPath := map[string]*fleet.Folder{}
	for _, path := range selected {
		byPath[path] = &fleet.Folder{Path: path, Plan: fleet.Render, Hub: source.Matches(cfg.Hub, path)}
	}
	for _, e := range before.Clusters {
		if f := byPath[e.Path]; f != nil {
			f.Before, f.Progress = e.Record, e.Progress
		} else if len(e.Objects) > 0 {
			byPath[e.Path] = &fleet.Folder{Path: e.Path, Plan: fleet.Gone, Before: e.Record, Progress: e.Progress}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		run.Folders = append(run.Folders, byPath[path])
	}
	applyHolds(cfg, run)
	return Limit(only, run)
}

func applyHolds(cfg *config.Config, run *fleet.Run) {
	for _, f := range run.Folders {
		if run.Halted {
			f.PlanHold("the configuration has errors")
		} else if run.Guarded && source.Covers(cfg.Hold, f.Path) {
			f.PlanHold("it is listed under hold")
		} else if kept := run.Intent.Rollback; source.Covers(kept.Hold, f.Path) && len(f.Before.Objects) > 0 {
			f.PlanHold(fmt.Sprintf("it is listed under hold in source %.7s, from before the rollback", kept.From))
		}
	}
}

// Limit leaves the folders that only does not cover outside the runs. An empty only covers all.
func Limit(only []string, runs ...*fleet.Run) error {
	var paths []string
	halted := false
	for _, run := range runs {
		halted = halted || run.Halted
		for _, f := range run.Folders {
			paths = append(paths, f.Path)
			if len(only) > 0 && !source.Covers(only, f.Path) {
				f.PlanIgnore()
			}
		}
	}
	for _, wanted := range only {
		if !halted && !source.CoversAny(wanted, paths) {
			return exit.Usagef("%s", strings.TrimSpace("--only "+wanted+" is none of the selected folders. "+suggest.DidYouMean(wanted, slices.Values(paths))))
		}
	}
	return nil
}

// allConsented reports whether the repo is empty because its last clusters are being destroyed or released.
func allConsented(run *fleet.Run, cfg *config.Config) bool {
	consent := cfg.Consent()
	for _, f := range run.Folders {
		for _, item := range f.Before.OnHub() {
			if item.IsCluster() && !slices.Contains(consent, item.ID.String()) {
				return false
			}
		}
	}
	return len(consent) > 0
}
