package diff

import (
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
)

// liftedHolds warns of what no comparison can show: the base stands for the hub, but a held folder there may be far behind it.
func liftedHolds(before, after []string, run *fleet.Run) []review.Effect {
	if run.Halted {
		return nil
	}
	var effects []review.Effect
	var paths []string
	for _, f := range run.Folders {
		paths = append(paths, f.Path)
		if source.Covers(before, f.Path) && !source.Covers(after, f.Path) {
			effects = append(effects, review.NewEffect(review.Unknown, f.Path, "lifts the hold, which publishes all that changed while it stood: that is not shown here"))
		}
	}
	for _, hold := range before {
		if !source.CoversAny(hold, paths) && !source.Covers(after, hold) {
			effects = append(effects, review.NewEffect(review.Unknown, hold, "lifts the hold on a folder that is gone: if it is still published, its destroy or release takes effect now"))
		}
	}
	return effects
}
