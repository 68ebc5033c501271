package hive

import "slipway.dev/slipway/internal/provider"

// Platform implements provider.Provider.
func (Provider) Platform() (name, group string) { return "Hive", Group }

// IgnoredFields implements provider.Provider.
func (Provider) IgnoredFields() []provider.IgnoredFields {
	return []provider.IgnoredFields{
		{Group: Group, Kind: ClusterDeployment.Name, JSONPointers: []string{
			"/spec/provisioning", // Hive refuses any edit to it, which would block every other change to the cluster
			"/spec/installed", "/spec/clusterMetadata", "/spec/clusterPoolRef",
		}},
		{Group: Group, Kind: ClusterClaim.Name, JSONPointers: []string{"/spec/namespace"}},
	}
}
