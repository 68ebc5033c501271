package check

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
)

// ReachesOthers reports whether the folders rendered so far lose or change something that a folder with unchanged
// inputs may rely on: a Namespace, an image set, or any object of a hub folder.
func ReachesOthers(run *fleet.Run) bool {
	return slices.ContainsFunc(run.Folders, func(f *fleet.Folder) bool {
		digests := map[object.ID]string{}
		for _, item := range f.Desired().OnHub() {
			digests[item.ID] = item.Digest
		}
		forHub := len(f.Before.Labels) == 0 // it holds no cluster
		return slices.ContainsFunc(f.Before.OnHub(), func(item fleet.Item) bool {
			digest, stays := digests[item.ID]
			return !stays && (forHub || item.ID.Kind == object.Namespace) ||
				digest != item.Digest && providers.Lookup(item.ID.Kind).Removed != nil
		})
	})
}
