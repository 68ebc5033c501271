package capi

import (
	"slices"

	"slipway.dev/slipway/internal/object"
)

// judged returns the fields of a kind's spec, in either API version, whose effect is known.
func judged(kind object.Kind) []string {
	below := func(prefix string, fields ...string) []string {
		paths := []string{}
		// These reach the machines in place, or say how a later rollout goes.
		for _, field := range append(fields, "metadata", "deletion", "minReadySeconds", "nodeDrainTimeout", "nodeDeletionTimeout",
			"nodeVolumeDetachTimeout", "rollout.after", "rolloutAfter", "rollout.strategy.rollingUpdate", "strategy.rollingUpdate") {
			paths = append(paths, prefix+field)
		}
		return paths
	}
	switch kind {
	case Cluster:
		return slices.Concat(below("topology.", "class", "classNamespace", "classRef", "variables"),
			below("topology.controlPlane.", "replicas", "variables"),
			below("topology.workers.*.*.", "name", "class", "replicas", "variables", "failureDomain"))
	case MachineDeployment, MachinePool:
		return slices.Concat(below("", "template.metadata", "failureDomains"),
			below("template.spec.", "bootstrap", "infrastructureRef", "failureDomain"))
	case KubeadmControlPlane:
		return below("", "kubeadmConfigSpec", "machineTemplate", "rolloutStrategy")
	default:
		return nil
	}
}
