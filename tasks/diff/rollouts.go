package diff

import (
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hypershift"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/review"
)

// rollouts finds the pools whose machines are replaced. The cause may lie in another object.
func rollouts(cl *cluster) []review.Effect {
	var all []review.Effect
	for _, o := range cl.new {
		p := pair{cl.old.Find(o.ID()), o}
		switch {
		case p.old == nil || p.old.APIVersion() != o.APIVersion() || !rolls(cl, p):
		case o.String("spec", "management", "upgradeType") == "InPlace":
			all = append(all, withMachines(cl.effect(review.Replace, "updates and reboots, in place, the machines of the %s", named(o)), o)...)
		default:
			all = append(all, withMachines(cl.effect(review.Replace, "replaces the machines of the %s", named(o)), o)...)
		}
	}
	return all
}

func rolls(cl *cluster, p pair) bool {
	machine := func(path ...string) []string { return spec(append([]string{"template", "spec"}, path...)...) }
	switch kind := p.new.Kind(); kind {
	case hypershift.NodePool:
		return nodePoolRolls(cl, p)
	case capi.MachineDeployment, capi.MachinePool:
		// Labels, timeouts and taints change in place.
		return p.differs(machine("version"), machine("failureDomain"), machine("bootstrap", "dataSecretName"), spec("rollout", "after"), spec("rolloutAfter")) ||
			p.refersElsewhere(machine("bootstrap", "configRef")) || p.refersElsewhere(machine("infrastructureRef"))
	case object.Kind{Group: capi.GroupControlPlane, Name: "KubeadmControlPlane"}:
		return p.differs(spec("version"), spec("kubeadmConfigSpec"), spec("rollout", "after"), spec("rolloutAfter")) ||
			p.refersElsewhere(spec("machineTemplate", "infrastructureRef")) || p.refersElsewhere(spec("machineTemplate", "spec", "infrastructureRef"))
	default:
		return kind == capi.Cluster && p.differs(spec("topology", "version"))
	}
}

// refersElsewhere leaves out a reference's API version, which Cluster API does not roll on.
func (p pair) refersElsewhere(path []string) bool {
	return capi.Referent(p.old, path...) != capi.Referent(p.new, path...)
}

func nodePoolRolls(cl *cluster, p pair) bool {
	if p.differs(spec("release"), spec("config"), spec("tuningConfig")) || p.differs(spec("platform")) && p.new.String("spec", "management", "upgradeType") != "InPlace" {
		return true
	}
	// These go into the configuration of every node.
	id := providers.ClusterOfPool(p.new)
	if hosted := (pair{cl.old.Find(id), cl.new.Find(id)}); hosted.old != nil && hosted.differs(spec("pullSecret"), spec("sshKey"), spec("imageContentSources"),
		spec("additionalTrustBundle"), spec("configuration", "proxy"), spec("configuration", "image")) {
		return true
	}
	return slices.ContainsFunc(p.new.Maps("spec", "config"), func(ref object.Object) bool {
		id := object.ID{Kind: object.ConfigMap, Namespace: p.new.Namespace(), Name: ref.String("name")}
		return pair{cl.old.Find(id), cl.new.Find(id)}.differs([]string{"data"})
	})
}

// withMachines counts a pool's machines: at the least, if it is autoscaled.
func withMachines(effects []review.Effect, o object.Object) []review.Effect {
	for _, path := range [][]string{spec("replicas"), spec("autoScaling", "min"), spec("autoscaling", "minReplicas")} {
		n, _ := o.Int(path...)
		effects[0].Machines = max(effects[0].Machines, n)
	}
	pools := object.Object(topologyPools(o))
	for name := range pools {
		n, _ := pools.Int(name, "replicas")
		effects[0].Machines += n
	}
	return effects
}
