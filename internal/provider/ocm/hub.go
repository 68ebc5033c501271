package ocm

import "slipway.dev/slipway/internal/provider"

// Platform implements provider.Provider.
func (Provider) Platform() (name, group string) { return "Open Cluster Management", Group }

// IgnoredFields implements provider.Provider.
func (Provider) IgnoredFields() []provider.IgnoredFields {
	return []provider.IgnoredFields{{Group: Group, Kind: ManagedCluster.Name, JSONPointers: []string{
		"/spec/taints", "/spec/managedClusterClientConfigs", "/spec/leaseDurationSeconds",
		"/metadata/labels/cloud", "/metadata/labels/vendor", // the hub replaces auto-detect with what it finds
	}}}
}
