package adopt

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/client-go/rest"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
)

// Orphan is a cluster object whose Application is gone.
type Orphan struct {
	ID          object.ID
	Application string
	Deleting    bool
}

// Orphans returns the cluster objects whose Application is gone, and what could not be read.
func Orphans(ctx context.Context, config *rest.Config) (orphans []Orphan, notChecked []string, err error) {
	h, err := connect(config)
	if err != nil {
		return nil, nil, err
	}
	exists := map[string]bool{}
	if !h.forEach(ctx, kindApplication, "", "", func(o object.Object) { exists[o.Name()], exists[o.Namespace()+"_"+o.Name()] = true, true }) {
		return nil, h.notChecked(), nil
	}
	// An object that is tracked by label has no annotation, but its FleetCluster has the Application's name.
	declared := map[object.ID]string{}
	h.forEach(ctx, object.FleetCluster, "", "", func(o object.Object) {
		for _, c := range o.Maps("spec", "clusters") {
			kind := object.Kind{Group: object.GroupOf(c.String("apiVersion")), Name: c.String("kind")}
			declared[object.ID{Kind: kind, Namespace: c.String("namespace"), Name: c.String("name")}] = o.Name()
		}
	})
	kinds := providers.ClusterKinds()
	for id := range declared {
		if providers.Imports(id.Kind) && !slices.Contains(kinds, id.Kind) {
			kinds = append(kinds, id.Kind)
		}
	}
	for _, kind := range kinds {
		h.forEach(ctx, kind, "", "", func(o object.Object) {
			if providers.Imports(kind) && declared[o.ID()] == "" {
				return // it registers another cluster object
			}
			if app := cmp.Or(annotatedApp(o.ID(), o), declared[o.ID()]); app != "" && !exists[app] {
				orphans = append(orphans, Orphan{o.ID(), app, o.Get("metadata", "deletionTimestamp") != nil})
			}
		})
	}
	slices.SortStableFunc(orphans, func(a, b Orphan) int { return cmp.Compare(a.Application, b.Application) })
	return orphans, h.notChecked(), nil
}
