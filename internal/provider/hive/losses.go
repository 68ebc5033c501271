package hive

import (
	"fmt"
	"slices"
	"time"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/text/english"
)

// deleteAfter returns the loss of a cluster that Hive deletes once it has a certain age.
func deleteAfter(old, o object.Object) []provider.Loss {
	return shortened(old, o, "has Hive destroy the %s once it is %s old", "metadata", "annotations", "hive.openshift.io/delete-after")
}

func claimLifetime(old, o object.Object) []provider.Loss {
	return shortened(old, o, "has Hive destroy the cluster of the %s once it has been claimed for %s", "spec", "lifetime")
}

func poolClaimLifetime(old, o object.Object) []provider.Loss {
	const text = "has Hive destroy the claimed clusters of the %s once they have been claimed for %s"
	return append(shortened(old, o, text, "spec", "claimLifetime", "default"), shortened(old, o, text, "spec", "claimLifetime", "maximum")...)
}

// shortened returns a loss if an edit sets or lowers the lifetime at path. Hive counts a lifetime from a moment in the past,
// so it may be over at once. The lifetime of a new object puts nothing that exists at risk.
func shortened(old, o object.Object, format string, path ...string) []provider.Loss {
	before, after := old.String(path...), o.String(path...)
	was, errWas := time.ParseDuration(before)
	is, errIs := time.ParseDuration(after)
	if old == nil || after == "" || after == before || errWas == nil && errIs == nil && is >= was {
		return nil
	}
	return []provider.Loss{{Text: fmt.Sprintf(format, provider.Named(o), after), Path: path}}
}

// removedZones returns the zones that leave a pool. Hive keeps a MachineSet for each zone, and deletes the others.
func removedZones(old, o object.Object) []provider.Loss {
	before, after := zonesOf(old), zonesOf(o)
	path := []string{"spec", "platform", Platform(o.Map("spec", "platform")), "zones"}
	if len(after) == 0 || len(old) == 0 { // a pool that lists no zone has all of the region's
		return nil
	}
	if len(before) == 0 {
		text := fmt.Sprintf("destroys the machines of the %s outside %s", provider.Named(o), english.List(after))
		return []provider.Loss{{Part: "other-zones", Text: text, Path: path}}
	}
	var losses []provider.Loss
	for _, zone := range before {
		if !slices.Contains(after, zone) {
			text := fmt.Sprintf("destroys the machines of the %s in the zone %s", provider.Named(o), zone)
			losses = append(losses, provider.Loss{Part: zone, Text: text, Path: path, Machines: provider.Machines(old) / int64(len(before))})
		}
	}
	return losses
}

func zonesOf(pool object.Object) []string {
	var zones []string
	for _, zone := range pool.List("spec", "platform", Platform(pool.Map("spec", "platform")), "zones") {
		zones = append(zones, fmt.Sprint(zone))
	}
	return zones
}

// clusterIsPreserved reports whether a pool's cluster outlives its ClusterDeployment. Hive deletes the pool's machines
// if it sees the pool go first.
func clusterIsPreserved(objects object.Set, pool object.Object) bool {
	cluster := provider.RefByName(pool, ClusterDeployment, "spec", "clusterDeploymentRef", "name").To
	return objects.Find(cluster).Get("spec", "preserveOnDelete") == true
}
