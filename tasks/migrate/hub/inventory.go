package hub

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/english"
)

// Inventory reports the served and stored versions, the writers of old versions, and unused machine templates. It only
// reads.
func (h *Hub) Inventory(ctx context.Context) (step.Outcome, error) {
	all, err := h.crds(ctx, "."+capi.Group)
	if err != nil {
		return step.Outcome{}, err
	}
	ours, err := own(all)
	if err != nil {
		return step.Outcome{}, err
	}
	objects, stale, writers := 0, 0, map[string]int{}
	for _, c := range ours {
		before := objects
		if err := h.each(ctx, c.kind(), capi.Version, func(o object.Object) {
			objects++
			for _, manager := range oldWriters(o) {
				writers[manager]++
			}
		}); err != nil {
			return step.Outcome{}, err
		}
		if !c.migrated() {
			stale++
		}
		h.logf("%s: served %v, storage %s, stored %v, %s", c.Name, c.served(),
			c.storage().Name, c.Status.StoredVersions, english.Count(objects-before, "object"))
	}
	var names []string
	for _, manager := range slices.Sorted(maps.Keys(writers)) {
		h.logf("%s has written %s through an old version", manager, english.Count(writers[manager], "object"))
		names = append(names, fmt.Sprintf("%s (%d)", manager, writers[manager]))
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	templates, err := h.reportUnused(ctx, all)
	return step.Done("%s; %d of %d CRDs may store an old version; writers of v1beta1: %s; unused machine templates: %s",
		english.Count(objects, "object"), stale, len(ours), english.List(names), templates), err
}

func oldWriters(o object.Object) (managers []string) {
	for _, entry := range o.Maps("metadata", "managedFields") {
		manager := entry.String("manager")
		if !strings.HasSuffix(entry.APIVersion(), "/"+capi.Version) && !slices.Contains(managers, manager) {
			managers = append(managers, manager)
		}
	}
	return managers
}
