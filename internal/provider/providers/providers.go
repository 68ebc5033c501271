// Package providers has the table of providers, and answers questions about kinds and objects from it.
// A kind that no provider lists belongs to none.
package providers

import (
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/baremetal"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/ocm"
)

// All returns the providers.
func All() []provider.Provider {
	return []provider.Provider{hive.Provider{}, hypershift.Provider{}, capi.Provider{}, ocm.Provider{}, baremetal.Provider{}}
}

// kinds are the providers' kinds by group. It never changes.
var kinds = func() map[string][]provider.Kind {
	byGroup := map[string][]provider.Kind{}
	for _, p := range All() {
		for _, kind := range p.Kinds() {
			byGroup[kind.Group] = append(byGroup[kind.Group], kind)
		}
	}
	return byGroup
}()

// Lookup returns the description of a kind. An unlisted kind is vital if a provider lists others of its API group,
// and otherwise has the zero description.
func Lookup(kind object.Kind) provider.Kind {
	rows := kinds[kind.Group]
	for i := range rows {
		if rows[i].Matches(kind) {
			return rows[i]
		}
	}
	if len(rows) > 0 {
		return provider.Kind{Kind: kind, Role: provider.Vital}
	}
	return provider.Kind{}
}

// IsCluster reports whether objects of a kind are cluster objects in any folder.
func IsCluster(kind object.Kind) bool { return Lookup(kind).Role == provider.Cluster }

// Imports reports whether objects of a kind are cluster objects where their folder has no other.
func Imports(kind object.Kind) bool { return Lookup(kind).Imports }

// IsPool reports whether an object of a kind is a group of one cluster's machines.
func IsPool(kind object.Kind) bool { return Lookup(kind).Role == provider.Pool }

// IsVital reports whether deleting any object of a kind destroys machines or a cluster, or detaches one.
func IsVital(kind object.Kind) bool { return Lookup(kind).Role != provider.Harmless }

// ClusterKinds returns the kinds of cluster objects.
func ClusterKinds() []object.Kind {
	return KindsWhere(func(kind provider.Kind) bool { return kind.Role == provider.Cluster })
}

// KindsWhere returns the kinds whose description passes a test.
func KindsWhere(test func(provider.Kind) bool) []object.Kind {
	var found []object.Kind
	for _, p := range All() {
		for _, kind := range p.Kinds() {
			if test(kind) {
				found = append(found, kind.Kind)
			}
		}
	}
	return found
}
