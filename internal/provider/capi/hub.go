package capi

import "slipway.dev/slipway/internal/provider"

// Platform implements provider.Provider.
func (Provider) Platform() (name, group string) { return "Cluster API", Group }

// IgnoredFields implements provider.Provider.
func (Provider) IgnoredFields() []provider.IgnoredFields {
	return []provider.IgnoredFields{
		{Group: Group, Kind: Cluster.Name, JSONPointers: []string{
			"/spec/controlPlaneEndpoint",
			// In v1beta1, the controller moves these to the provider's newest version.
			"/spec/controlPlaneRef/apiVersion", "/spec/infrastructureRef/apiVersion",
		}},
		{Group: Group, Kind: "Machine*", JQPathExpressions: []string{
			`select(.metadata.annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"]) | .spec.replicas`,
		}},
		{Group: Group, Kind: MachinePool.Name, JQPathExpressions: []string{
			`select((.metadata.annotations["cluster.x-k8s.io/replicas-managed-by"] // "false") != "false") | .spec.replicas`,
		}},
	}
}
