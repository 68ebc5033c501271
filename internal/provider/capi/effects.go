package capi

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
)

// Effects implements provider.Provider.
func (Provider) Effects(c *provider.Change) []review.Effect {
	var effects []review.Effect
	for _, p := range c.Kept(Cluster, MachineDeployment, MachinePool, KubeadmControlPlane) {
		if rolls(p) {
			effects = append(effects, c.Replaces(p.New).WithMachines(provider.Machines(p.New)+topologyMachines(p.New)))
		} else if p.New.Kind() == MachineDeployment {
			config := c.Pair(Referent(p.New, "spec", "template", "spec", "bootstrap", "configRef"))
			if config.Old != nil && config.Old.APIVersion() == config.New.APIVersion() && config.SpecDiffers("template.spec") {
				effects = append(effects, c.ForNewMachines(p.New, "the "+config.New.Kind().Name))
			}
		}
	}
	for _, p := range c.Updated(Cluster) {
		effects = append(effects, scaleTopology(c, p)...)
	}
	return effects
}

// rolls reports whether the change replaces the object's machines.
func rolls(p provider.Pair) bool {
	switch p.New.Kind() {
	case MachineDeployment, MachinePool: // labels, timeouts and taints change in place
		return p.SpecDiffers("template.spec.version", "template.spec.failureDomain", "template.spec.bootstrap.dataSecretName") ||
			p.SpecDiffers("rollout.after", "rolloutAfter") ||
			referentDiffers(p, "template.spec.bootstrap.configRef", "template.spec.infrastructureRef")
	case KubeadmControlPlane:
		return p.SpecDiffers("version", "kubeadmConfigSpec", "rollout.after", "rolloutAfter") ||
			referentDiffers(p, "machineTemplate.infrastructureRef", "machineTemplate.spec.infrastructureRef")
	default:
		return p.SpecDiffers("topology.version")
	}
}

// referentDiffers reports whether a reference below spec names another object. Cluster API ignores its API version.
func referentDiffers(p provider.Pair, paths ...string) bool {
	return slices.ContainsFunc(paths, func(dotted string) bool {
		path := strings.Split("spec."+dotted, ".")
		return Referent(p.Old, path...) != Referent(p.New, path...)
	})
}

func scaleTopology(c *provider.Change, p provider.Pair) []review.Effect {
	var effects []review.Effect
	before, after := topologyPools(p.Old), topologyPools(p.New)
	for _, name := range object.KeysOf(before, after) {
		from, to := provider.Count(before.Get(name, "replicas")), provider.Count(after.Get(name, "replicas"))
		if after[name] != nil && from != to {
			effects = append(effects, c.Effect(review.Scale, "scales the %s of the %s from %s to %s", name, provider.Named(p.New), from, to))
		}
	}
	return effects
}

// topologyPools returns the groups of machines in a Cluster's topology, keyed by a description.
func topologyPools(o object.Object) object.Object {
	pools := object.Object{}
	if topology := o.Map("spec", "topology"); topology != nil {
		pools["control plane"] = map[string]any{"replicas": topology.Get("controlPlane", "replicas")}
		for _, pool := range slices.Concat(topology.Maps("workers", "machineDeployments"), topology.Maps("workers", "machinePools")) {
			pools["workers "+pool.String("name")] = map[string]any(pool)
		}
	}
	return pools
}

func topologyMachines(o object.Object) (sum int64) {
	pools := topologyPools(o)
	for name := range pools {
		n, _ := pools.Int(name, "replicas")
		sum += n
	}
	return sum
}
