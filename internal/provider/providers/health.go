package providers

import (
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
)

// Watches returns the kinds that the providers need the controller to watch.
func Watches() (resources []view.Resource) {
	for _, p := range All() {
		resources = append(resources, p.Health().Watches...)
	}
	return resources
}

// ClusterHealth returns the health functions of every kind of cluster.
func ClusterHealth() (kinds []provider.ClusterHealth) {
	for _, p := range All() {
		kinds = append(kinds, p.Health().Clusters...)
	}
	return kinds
}

// PoolHealth returns the health functions of every kind of pool.
func PoolHealth() (kinds []provider.PoolHealth) {
	for _, p := range All() {
		kinds = append(kinds, p.Health().Pools...)
	}
	return kinds
}
