package hive

import (
	"cmp"
	"fmt"
	"time"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// claimLifetime returns the loss of a claim's cluster if the lifetime that applies to it gets shorter.
// The pool's default applies to a claim that has no lifetime, and its maximum to every claim.
func claimLifetime(objects *object.Index, old, o object.Object) []provider.Loss {
	path := []string{"spec", "lifetime"}
	before, after := old.String(path...), o.String(path...)
	pool := objects.Find(provider.RefByName(o, ClusterPool, "spec", "clusterPoolName").To)
	if pool == nil && before != "" && after == "" { // the pool is in another folder, and may have a shorter default
		text := "leaves the cluster of the " + provider.Named(o) + " to its pool's default lifetime, if any, after which Hive destroys it"
		return []provider.Loss{{Text: text, Path: path}}
	}
	const text = "has Hive destroy the cluster of the %s once it has been claimed for %s"
	return shortened(old, o, lifetimeIn(pool, before), lifetimeIn(pool, after), text, path)
}

// poolClaimLifetime returns the loss of a pool's claimed clusters if its maximum or default lifetime gets shorter.
func poolClaimLifetime(_ *object.Index, old, o object.Object) []provider.Loss {
	const text = "has Hive destroy the claimed clusters of the %s once they have been claimed for %s"
	maximum := []string{"spec", "claimLifetime", "maximum"}
	losses := shortened(old, o, old.String(maximum...), o.String(maximum...), text, maximum)
	if byDefault := lifetimeIn(o, ""); byDefault != o.String(maximum...) {
		losses = append(losses, shortened(old, o, lifetimeIn(old, ""), byDefault, text, []string{"spec", "claimLifetime", "default"})...)
	}
	return losses
}

// lifetimeIn returns the lifetime that a pool grants to a claim that asks for one, or for none. It is "" if there is no limit.
func lifetimeIn(pool object.Object, asked string) string {
	limits := pool.Map("spec", "claimLifetime")
	lifetime := cmp.Or(asked, limits.String("default"))
	if maximum := limits.String("maximum"); isShorter(maximum, lifetime) {
		return maximum
	}
	return lifetime
}

// isShorter reports whether a lifetime is shorter than another, or may be, because one of them is no duration.
func isShorter(lifetime, than string) bool {
	a, errA := time.ParseDuration(lifetime)
	b, errB := time.ParseDuration(than)
	return lifetime != "" && lifetime != than && (errA != nil || errB != nil || a < b)
}

// shortened returns a loss if an edit sets or lowers a lifetime. Hive counts a lifetime from a moment in the past,
// so it may be over at once. The lifetime of a new object puts nothing that exists at risk.
func shortened(old, o object.Object, before, after, format string, path []string) []provider.Loss {
	if old == nil || !isShorter(after, before) {
		return nil
	}
	return []provider.Loss{{Text: fmt.Sprintf(format, provider.Named(o), after), Path: path}}
}
