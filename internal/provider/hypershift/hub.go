package hypershift

import "slipway.dev/slipway/internal/provider"

// Platform implements provider.Provider.
func (Provider) Platform() (name, group string) { return "HyperShift", Group }

// IgnoredFields implements provider.Provider.
func (Provider) IgnoredFields() []provider.IgnoredFields {
	return []provider.IgnoredFields{
		{
			Group: Group, Kind: HostedCluster.Name, JSONPointers: []string{"/spec/clusterID", "/spec/infraID"},
			// HyperShift fills in an empty one, which then cannot change.
			JQPathExpressions: []string{`select(.spec.platform.type == "KubeVirt") | .spec.dns.baseDomain`},
		},
	}
}
