package diff

import (
	"path"
	"slices"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
)

// Unforeseen returns what a change to slipway.yaml may do that cannot be known without the rendered branch, because it
// concerns folders whose published output may differ from the base's render.
func Unforeseen(before, after *config.Config, head *fleet.Run) []review.Effect {
	if head.Halted {
		return nil
	}
	var effects []review.Effect
	unknown := func(folder, format string, args ...any) {
		effects = append(effects, review.NewEffect(review.Unknown, folder, format, args...))
	}
	var paths []string
	rendered := map[string]bool{}
	for _, f := range head.Folders {
		paths = append(paths, f.Path)
		if source.Covers(before.Hold, f.Path) && !source.Covers(after.Hold, f.Path) {
			unknown(f.Path, "lifts the hold, which publishes all that changed while it stood: that is not shown here")
		}
		for _, item := range f.Before.OnHub() {
			rendered[item.ID.String()] = true
		}
	}
	for _, hold := range before.Hold {
		if !source.CoversAny(hold, paths) && !source.Covers(after.Hold, hold) {
			unknown(hold, "lifts the hold on a folder that is gone: if it is still published, its destroy or release takes effect now")
		}
	}
	for _, entry := range after.Destroy {
		if !slices.Contains(before.Destroy, entry) && !rendered[entry] && !rendered[path.Dir(entry)] && !head.Partial() {
			unknown(config.File, "consents to deleting %s, which the base does not have: if it is still on the hub, that starts now", entry)
		}
	}
	return effects
}
