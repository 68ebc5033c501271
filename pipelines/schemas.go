package pipelines

import (
	"context"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/object/schema"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/tasks/fetch"
)

// Pulled is what PullSchemas did.
type Pulled struct{ Files, Notes []string }

// FindCRDs returns the CRDs that a hub or a Git repo has for the kinds.
type FindCRDs func(kinds []object.Kind) (schema.CRDs, error)

// PullSchemas writes the CRDs for the kinds that a working tree sends to the hub.
func PullSchemas(ctx context.Context, at fetch.Location, opts Options, find FindCRDs) (Pulled, error) {
	if !at.IsWorkingTree() {
		return Pulled{}, exit.Usagef("%s is not a working tree to write to", at.Repo)
	}
	in, done, err := fetch.Source(ctx, at)
	if err != nil {
		return Pulled{}, err
	}
	defer done()
	j, err := plan(ctx, in, opts)
	if err == nil {
		err = j.render(ctx, j.run.Planned(fleet.Render))
	}
	if err != nil {
		return Pulled{}, err
	}
	if finding.HasError(j.run.Findings) {
		return Pulled{}, exit.Inputf("the configuration has errors: see `slipway check`")
	}
	kinds, notes := kindsInUse(j.run)
	crds, err := find(kinds)
	if err != nil {
		return Pulled{}, err
	}
	changes := tree.Changes{Write: map[string][]byte{}}
	for _, kind := range kinds {
		if crd := crds[kind]; crd != nil {
			name, text := schema.File(crd)
			changes.Write[j.cfg.Schemas+"/"+name] = text
		} else if !strings.HasSuffix(kind.Group, ".k8s.io") {
			notes = append(notes, "Found no CRD for "+kind.String()+".")
		}
	}
	return Pulled{slices.Sorted(maps.Keys(changes.Write)), notes}, tree.Folder(at.Repo).Apply(changes)
}

// kindsInUse leaves out the kinds that cannot have a CRD, and slipway's own, which it knows.
func kindsInUse(run *fleet.Run) (kinds []object.Kind, notes []string) {
	for _, f := range run.Folders {
		if len(f.After.Objects) == 0 {
			notes = append(notes, f.Path+" does not render, so its kinds may be missing.")
		}
		for _, item := range f.After.OnHub() {
			if kind := item.ID.Kind; strings.Contains(kind.Group, ".") && kind.Group != v1alpha1.Group && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds, notes
}
