package hypershift

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// tagPrefix and the infraID make the key of the tag that HyperShift appends to a cluster's resourceTags.
const tagPrefix = "kubernetes.io/cluster/"

func tagsPath() []string { return []string{"spec", "platform", "aws", "resourceTags"} }

// clusterTag returns HyperShift's own tag, or nil if the cluster lacks it.
func clusterTag(cluster object.Object) object.Object {
	for _, tag := range cluster.Maps(tagsPath()...) {
		if tag.String("key") == tagPrefix+cluster.String("spec", "infraID") {
			return tag
		}
	}
	return nil
}

func addClusterTag(cluster object.Object) {
	tags, isSet := cluster.Get(tagsPath()...).([]any)
	if id := cluster.String("spec", "infraID"); isSet && id != "" && clusterTag(cluster) == nil {
		cluster.Set(append(slices.Clip(tags), map[string]any{"key": tagPrefix + id, "value": "owned"}), tagsPath()...)
	}
}

// overwritten returns the atomic lists that Git sets, and that HyperShift would add to.
func overwritten(_ *provider.Folder, cluster object.Object) []finding.Finding {
	switch {
	case cluster.String("spec", "platform", "type") == "KubeVirt":
		return missingService(cluster)
	case cluster.Get(tagsPath()...) == nil:
		return nil
	case cluster.String("spec", "infraID") == "":
		return provider.Overwritten(cluster, "HyperShift adds "+tagPrefix+"INFRAID to resourceTags",
			"set spec.infraID, so that slipway can add the tag; for a running cluster, copy the infraID from the hub", tagsPath()...)
	case clusterTag(cluster).String("value") != "owned":
		return provider.Overwritten(cluster, "HyperShift sets its own tag in resourceTags to owned", "leave that tag out", tagsPath()...)
	default:
		return nil
	}
}

func missingService(cluster object.Object) []finding.Finding {
	services := cluster.Maps("spec", "services")
	for _, name := range []string{"APIServer", "Ignition", "Konnectivity", "OAuthServer"} {
		if len(services) > 0 && !slices.ContainsFunc(services, func(s object.Object) bool { return s.String("service") == name }) {
			return provider.Overwritten(cluster, "HyperShift adds "+name+" to the services of a KubeVirt cluster",
				"list APIServer, Ignition, Konnectivity and OAuthServer", "spec", "services")
		}
	}
	return nil
}
