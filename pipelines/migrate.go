package pipelines

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/tasks/migrate"
)

// Migrate plans the migration of a tree's Cluster API objects to v1beta2, and writes nothing.
func Migrate(ctx context.Context, files tree.Tree, scope migrate.Scope) (*migrate.Plan, error) {
	return migrate.Migrate(ctx, files, scope, renderAny)
}

// renderAny builds any kustomizations, and customizes those that the tree selects as clusters.
func renderAny(ctx context.Context, files tree.Tree, paths []string) (map[string]migrate.Built, error) {
	repo := source.New(files)
	cfg, _, err := config.Load(repo) // a Customization that cannot be read is not edited either
	if err != nil {
		return nil, err
	}
	clusters, _, err := cfg.Select(repo, nil)
	if err != nil {
		return nil, err
	}
	var folders []*fleet.Folder
	for _, path := range paths {
		folders = append(folders, &fleet.Folder{Path: path, Hub: source.Matches(cfg.Hub, path)})
	}
	r, all := newRenderer(repo, cfg, &fleet.Run{}, nil), map[string]migrate.Built{}
	var mutex sync.Mutex
	return all, fleet.Each(ctx, folders, r.through(step.Built, step.Built), func(f *fleet.Folder) error {
		inputs, err := r.builder.Inputs(f.Path)
		if slices.Contains(clusters, f.Path) {
			err = cmp.Or(err, r.through(step.Patched, step.Patched)(f))
			inputs = append(inputs, cfg.Inputs...)
		}
		built := migrate.Built{Objects: f.Objects, Inputs: inputs}
		f.Files = nil
		if f.Objects == nil {
			last := f.After.Findings[len(f.After.Findings)-1]
			built.Failure = last.Message
		}
		mutex.Lock()
		defer mutex.Unlock()
		all[f.Path] = built
		return err
	})
}
