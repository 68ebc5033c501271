package hive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/text/english"
)

// markedForDeletion returns the loss of a ClusterDeployment that gets an annotation on which Hive deletes it.
func markedForDeletion(_ *object.Index, old, o object.Object) []provider.Loss {
	at := func(key string) []string { return []string{"metadata", "annotations", Group + "/" + key} }
	path := at("delete-after")
	losses := shortened(old, o, old.String(path...), o.String(path...), "has Hive destroy the %s once it is %s old", path)
	for _, key := range []string{"remove-cluster-from-pool", "remove-claimed-cluster-from-pool"} {
		was, _ := strconv.ParseBool(old.String(at(key)...))
		if is, _ := strconv.ParseBool(o.String(at(key)...)); is && !was {
			losses = append(losses, provider.Loss{Text: "has its pool destroy the " + provider.Named(o), Path: at(key)})
		}
	}
	path = at("relocate")
	if state := o.String(path...); strings.HasSuffix(state, "/complete") && state != old.String(path...) {
		text := "has Hive delete the " + provider.Named(o) + ", as if it had moved to another hub"
		losses = append(losses, provider.Loss{Text: text, Path: path})
	}
	return losses
}

// relocated returns the loss of the ClusterDeployments that a ClusterRelocate selects. An empty selector selects all.
func relocated(_ *object.Index, old, o object.Object) []provider.Loss {
	path := []string{"spec", "clusterDeploymentSelector"}
	if len(old) > 0 && len(object.Changed(old, o, path...)) == 0 {
		return nil
	}
	text := "has Hive move the clusters that the " + provider.Named(o) + " selects to another hub, and delete them from this one"
	return []provider.Loss{{Part: "clusters", Text: text, Path: path}}
}

// synced returns the resources that Hive deletes from a cluster once a SyncSet or SelectorSyncSet no longer applies them.
func synced(set object.Object) []object.Object {
	if set.String("spec", "resourceApplyMode") != "Sync" {
		return nil
	}
	return set.Maps("spec", "resources")
}

// unsynced returns the machines that a SyncSet or SelectorSyncSet no longer applies, to all of its clusters or to some.
func unsynced(_ *object.Index, old, o object.Object) []provider.Loss {
	if o.String("spec", "resourceApplyMode") != "Sync" {
		return nil // Hive forgets what it has applied
	}
	losses := provider.Dropped(synced(old), o, "spec", "resources")
	path := []string{"spec", "clusterDeploymentSelector"}
	narrowed := len(object.Changed(old, o, path...)) > 0
	for _, ref := range old.Maps("spec", "clusterDeploymentRefs") {
		same := func(kept object.Object) bool { return kept.String("name") == ref.String("name") }
		if !slices.ContainsFunc(o.Maps("spec", "clusterDeploymentRefs"), same) {
			narrowed, path = true, []string{"spec", "clusterDeploymentRefs"}
		}
	}
	if narrowed && slices.ContainsFunc(synced(old), func(r object.Object) bool { return provider.HasMachines(r.Kind()) }) {
		text := "destroys the machines of the " + provider.Named(o) + " in any cluster that it no longer selects"
		losses = append(losses, provider.Loss{Part: "other-clusters", Text: text, Path: path})
	}
	return losses
}

// onlyTarget returns the cluster of a SyncSet that has exactly one.
func onlyTarget(set object.Object) object.ID {
	if refs := set.Maps("spec", "clusterDeploymentRefs"); len(refs) == 1 {
		return object.ID{Kind: ClusterDeployment, Namespace: set.Namespace(), Name: refs[0].String("name")}
	}
	return object.ID{}
}

// removedZones returns the zones that leave a pool. Hive keeps a MachineSet for each zone, and deletes the others.
func removedZones(_ *object.Index, old, o object.Object) []provider.Loss {
	before, after := zonesOf(old), zonesOf(o)
	path := zonesPath(o)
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

func zonesPath(pool object.Object) []string {
	platform := Platform(pool.Map("spec", "platform"))
	if platform == "nutanix" {
		return []string{"spec", "platform", platform, "failureDomains"}
	}
	return []string{"spec", "platform", platform, "zones"}
}

func zonesOf(pool object.Object) []string {
	var zones []string
	for _, zone := range pool.List(zonesPath(pool)...) {
		zones = append(zones, fmt.Sprint(zone))
	}
	return zones
}

// clusterIsPreserved reports whether a pool's cluster outlives its ClusterDeployment. Hive deletes the pool's machines
// if it sees the pool go first.
func clusterIsPreserved(objects *object.Index, pool object.Object) bool {
	cluster := provider.RefByName(pool, ClusterDeployment, "spec", "clusterDeploymentRef", "name").To
	return objects.Find(cluster).Get("spec", "preserveOnDelete") == true
}
