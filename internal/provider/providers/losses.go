package providers

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/hive"
)

// Destroys returns what is deleted because an object is created or edited. The arguments are those of provider.Kind's Destroys.
func Destroys(objects *object.Index, old, o object.Object) []provider.Loss {
	losses := newOwner(old, o)
	if destroys := Lookup(o.Kind()).Destroys; destroys != nil {
		losses = append(losses, destroys(objects, old, o)...)
	}
	return losses
}

// newOwner returns the loss of a vital object, a Namespace or a CRD that gets an owner reference. The garbage collector deletes it with that
// owner, and at once if no object has the UID.
func newOwner(old, o object.Object) []provider.Loss {
	path := []string{"metadata", "ownerReferences"}
	for _, owner := range o.Maps(path...) {
		same := func(had object.Object) bool { return had.String("uid") == owner.String("uid") }
		if old != nil && (IsVital(o.Kind()) || o.Kind().IsNamespace() || o.Kind() == object.CRD) && !slices.ContainsFunc(old.Maps(path...), same) {
			text := "has Kubernetes delete the " + provider.Named(o) + " whenever its new owner does not exist"
			return []provider.Loss{{Text: text, Path: path}}
		}
	}
	return nil
}

func embedsMachines(o object.Object) bool {
	embeds := Lookup(o.Kind()).Embeds
	return embeds != nil && slices.ContainsFunc(embeds(o), func(manifest object.Object) bool { return provider.HasMachines(manifest.Kind()) })
}

// Complete adds to the objects what their controllers would add to a list that Git sets, and what has Hive report
// on an upgrade.
func Complete(objects object.Set) {
	ask := askers(objects)
	for _, o := range objects {
		if complete := Lookup(o.Kind()).Complete; complete != nil {
			complete(o)
		}
		if requested(ask, o).Release() != "" {
			hive.FollowUpgrades(o)
		}
	}
}
