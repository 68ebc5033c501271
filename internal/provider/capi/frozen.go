package capi

import (
	"cmp"
	"slices"
	"strings"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

const renameHint = "give the changed template a new name, and refer to that"

// frozenFields returns the edits that the webhook of an infrastructure or control plane provider refuses.
func frozenFields(old, o object.Object) []finding.Finding {
	kind := o.Kind()
	switch kind.Name {
	case "AWSCluster":
		return provider.Immutable(o, "", awsCluster(old, o)...)
	case "AWSManagedControlPlane":
		return provider.Immutable(o, "", slices.Concat(changed(old, o, "spec.region"),
			changedOnceSet(old, o, "spec.eksClusterName", "spec.encryptionConfig.provider"))...)
	case "AWSManagedControlPlaneTemplate":
		return provider.Immutable(o, renameHint, changed(old, o, "spec.template.spec.region")...)
	case "AWSClusterTemplate", "VSphereFailureDomain":
		return provider.Immutable(o, "give the changed object a new name, and refer to that", changed(old, o, "spec")...)
	case "AWSMachineTemplate":
		const options = "instanceMetadataOptions" // may be added
		return provider.Immutable(o, renameHint, slices.DeleteFunc(changed(old, o, "spec.template.spec"), func(path []string) bool {
			return slices.Contains(path, options) && old.Get("spec", "template", "spec", options) == nil
		})...)
	case "Metal3DataTemplate":
		return provider.Immutable(o, renameHint, changed(old, o, "spec.metaData", "spec.networkData")...)
	}
	if !isFrozenTemplate(kind) {
		return nil
	}
	return frozenTemplate(old, o)
}

// isFrozenTemplate reports whether a kind follows Cluster API's advice that templates be immutable. Those of Metal3 and of
// the managed services, such as EKS and AKS, do not.
func isFrozenTemplate(kind object.Kind) bool {
	return isTemplate(kind) && kind.Group != GroupBootstrap &&
		!strings.HasPrefix(kind.Name, "Metal3") && !strings.Contains(kind.Name, "Managed")
}

func frozenTemplate(old, o object.Object) []finding.Finding {
	return provider.Immutable(o, renameHint, changed(old, o, "spec.template.spec")...)
}

func awsCluster(old, o object.Object) [][]string {
	paths := slices.Concat(changed(old, o, "spec.region"), changedOnceSet(old, o, "spec.controlPlaneEndpoint.host",
		"spec.controlPlaneEndpoint.port", "spec.network.vpc.id"), awsLoadBalancer(old, o, "controlPlaneLoadBalancer"))
	const secondary = "secondaryControlPlaneLoadBalancer"
	switch {
	case old.Map("spec", secondary) == nil:
	case o.Map("spec", secondary) == nil:
		paths = append(paths, []string{"spec", secondary})
	default:
		paths = append(paths, awsLoadBalancer(old, o, secondary)...)
	}
	_, wasExternal := old.Annotation(clusterv1.ManagedByAnnotation)
	if _, external := o.Annotation(clusterv1.ManagedByAnnotation); wasExternal && !external {
		paths = append(paths, []string{"metadata", "annotations", clusterv1.ManagedByAnnotation})
	}
	return paths
}

func awsLoadBalancer(old, o object.Object, name string) [][]string {
	before, after, at := old.Map("spec", name), o.Map("spec", name), "spec."+name+"."
	paths := changed(old, o, at+"name", at+"targetGroupIPType")
	if (before["scheme"] == "internal") != (after["scheme"] == "internal") {
		paths = append(paths, []string{"spec", name, "scheme"})
	}
	if (before["loadBalancerType"] == "disabled") != (after["loadBalancerType"] == "disabled") {
		paths = append(paths, []string{"spec", name, "loadBalancerType"})
	}
	if cmp.Or(before.String("loadBalancerType"), "classic") != "classic" {
		paths = append(paths, changedOnceSet(old, o, at+"healthCheckProtocol")...)
	}
	return paths
}

// changed returns the paths that differ at or below any of the dotted ones.
func changed(old, o object.Object, dotted ...string) (paths [][]string) {
	for _, path := range dotted {
		paths = append(paths, object.Changed(old, o, strings.Split(path, ".")...)...)
	}
	return paths
}

// changedOnceSet is changed for fields that may be set for the first time.
func changedOnceSet(old, o object.Object, dotted ...string) [][]string {
	return slices.DeleteFunc(changed(old, o, dotted...), func(path []string) bool { return Zero(old.Get(path...)) })
}
