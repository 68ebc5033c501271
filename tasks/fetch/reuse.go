package fetch

import (
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
)

// reuseAll plans to skip the folders that the lock has a current record of.
func reuseAll(ctx context.Context, in *Input, cfg *config.Config, run *fleet.Run, opts Options) error {
	pending := map[string]*fleet.Pending{}
	for _, e := range in.Lock.Clusters {
		if e.Pending != nil && run.Guarded {
			pending[e.Path] = e.Pending
		}
	}
	schemas := schema.NewSet(in.Repo, cfg.SchemaFiles, opts.HubCRDs)
	// A review that has none of the hub's CRDs accepts what a run on the hub has found.
	anyCRDs := opts.Review && len(opts.HubCRDs) == 0
	current := func(f *fleet.Folder, r *fleet.Record) (bool, error) {
		if !anyCRDs && r.HubCRDs != schemas.HubDigest(r.Kinds()) {
			return false, nil
		}
		return Current(in.Repo, cfg, run.Settings, f.Hub, r)
	}
	return fleet.Each(ctx, run.Planned(fleet.Render), func(f *fleet.Folder) error {
		if p := pending[f.Path]; p != nil {
			same, err := current(f, &p.Record)
			if same {
				f.PlanWait(p)
			}
			return err
		}
		if same, err := current(f, &f.Before); !same {
			return err
		}
		output, err := f.Before.OutputDigest(func(file string) (plumbing.Hash, error) { return tree.FileHash(in.Output, f.Path+"/"+file) })
		if err == nil && output == f.Before.Output {
			f.PlanReuse(f.Before)
		}
		return err
	})
}

// Current reports whether a render of a folder would read what it read for a record.
func Current(repo *source.Repo, cfg *config.Config, settings string, hub bool, r *fleet.Record) (bool, error) {
	if r.Fingerprint == "" || r.Config != cfg.DigestFor(hub, r.Selectable()) {
		return false, nil
	}
	fingerprint, err := repo.Fingerprint(settings, r.Inputs)
	return fingerprint == r.Fingerprint, err
}

// renderUsers plans to render the unchanged folders whose checks read an object that a changing hub folder has or may gain.
func renderUsers(run *fleet.Run) {
	changing, stable := false, map[object.ID]bool{}
	for _, f := range run.Folders {
		switch {
		case f.Hub && f.Plan == fleet.Render, f.Plan == fleet.Gone && len(f.Before.Labels) == 0:
			changing = true
		case f.Hub:
			for _, item := range f.Before.Objects {
				stable[item.ID] = true
			}
		}
	}
	for _, f := range slices.Concat(run.Planned(fleet.Reuse), run.Planned(fleet.Wait)) {
		if changing && slices.ContainsFunc(f.After.Uses, func(id object.ID) bool { return !stable[id] }) {
			f.PlanRender()
		}
	}
}
