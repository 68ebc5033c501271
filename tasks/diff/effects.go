package diff

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/internal/provider/ocm"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/text/english"
)

// refusals are the new errors for which the hub would reject the change.
func refusals(run *fleet.Run) []review.Effect {
	var all []review.Effect
	for _, f := range run.Findings {
		if f.IsError() && (f.Rule == finding.SchemaInvalid || f.Rule == finding.ImmutableField) {
			all = append(all, review.NewEffect(review.Refused, f.Cluster, "the hub would refuse %s of %s", cmp.Or(f.Field, "all"), english.A(f.Object.Kind.Name)))
		}
	}
	return all
}

// effects says in an operator's words what a cluster's changes do.
func effects(cl *cluster, cfg *config.Config) []review.Effect {
	all := slices.Concat(lifecycle(cl, cfg), rollouts(cl), newMachines(cl), nextInstall(cl))
	for _, p := range cl.pairs {
		if p.old != nil && p.new != nil {
			all = slices.Concat(all, upgrade(cl, p), scale(cl, p), power(cl, p), stale(cl, p))
		}
	}
	return all
}

func (cl *cluster) effect(kind review.Kind, format string, args ...any) []review.Effect {
	return []review.Effect{review.NewEffect(kind, cl.path, format, args...)}
}

func (p pair) differs(paths ...[]string) bool {
	return slices.ContainsFunc(paths, func(path []string) bool { return !reflect.DeepEqual(p.old.Get(path...), p.new.Get(path...)) })
}

func spec(path ...string) []string { return append([]string{"spec"}, path...) }

func named(o object.Object) string { return o.Kind().Name + " " + o.Name() }

func lifecycle(cl *cluster, cfg *config.Config) []review.Effect {
	var ofClusters, ofParts []review.Effect
	vital := providers.Vital(cl.old)
	for _, p := range cl.pairs {
		switch o := p.either(); {
		case p.old == nil && providers.IsCluster(o.Kind()):
			ofClusters = append(ofClusters, cl.effect(review.Create, "%s", strings.TrimSuffix("creates the "+named(o)+" at "+providers.Version(cl.new, o), " at "))...)
		case p.old == nil && providers.IsPool(o.Kind()):
			ofParts = append(ofParts, withMachines(cl.effect(review.Scale, "adds the %s", named(o)), o)...)
		case p.new != nil || !vital[o.ID()]:
		case slices.Contains(cfg.Release, o.ID().String()):
			ofClusters = append(ofClusters, cl.effect(review.Release, "stops managing the %s, and leaves it running", named(o))...)
		case o.Get("spec", "preserveOnDelete") == true:
			ofClusters = append(ofClusters, cl.effect(review.Destroy, "deletes the %s; with preserveOnDelete its cloud resources stay", named(o))...)
		case providers.IsCluster(o.Kind()):
			ofClusters = append(ofClusters, cl.effect(review.Destroy, "destroys the %s", named(o))...)
		case o.Kind() == ocm.ManagedCluster:
			ofParts = append(ofParts, cl.effect(review.Destroy, "detaches the %s", named(o))...)
		default:
			ofParts = append(ofParts, withMachines(cl.effect(review.Destroy, "destroys the %s", named(o)), o)...)
		}
	}
	if len(ofClusters) > 0 && len(providers.Clusters(cl.old)) <= 1 { // the parts come and go with it
		return ofClusters
	}
	return append(ofClusters, ofParts...)
}

func upgrade(cl *cluster, p pair) []review.Effect {
	path, from := providers.RunningVersion(p.old)
	_, to := providers.RunningVersion(p.new)
	switch {
	case path == nil || !p.differs(path):
		return nil
	case from == "" || to == "" || from == to:
		return cl.effect(review.Upgrade, "moves the %s to another release image", named(p.new))
	case provider.Older(to, from):
		return cl.effect(review.Upgrade, "downgrades the %s from %s to %s", named(p.new), from, to)
	default:
		return cl.effect(review.Upgrade, "upgrades the %s from %s to %s", named(p.new), from, to)
	}
}

func scale(cl *cluster, p pair) []review.Effect {
	if p.new.Kind() == capi.Cluster {
		return scaleTopology(cl, p)
	}
	if from, to := size(p.old), size(p.new); from != to && providers.Vital(cl.new)[p.new.ID()] {
		return cl.effect(review.Scale, "scales the %s from %s to %s", named(p.new), from, to)
	}
	return nil
}

// size words the number of a pool's machines, or of a ClusterPool's clusters.
func size(o object.Object) string {
	for _, bounds := range [][3]string{{"autoscaling", "minReplicas", "maxReplicas"}, {"autoScaling", "min", "max"}, {"scaling", "minSize", "maxSize"}} {
		if auto := o.Map("spec", bounds[0]); auto != nil {
			return fmt.Sprintf("%v-%v (autoscaled)", auto[bounds[1]], auto[bounds[2]])
		}
	}
	if o.Kind() == hive.ClusterPool {
		return count(o.Get("spec", "size"))
	}
	return count(o.Get("spec", "replicas"))
}

func count(value any) string {
	if n, isNumber := value.(int64); isNumber {
		return fmt.Sprint(n)
	}
	return "unset"
}

func scaleTopology(cl *cluster, p pair) []review.Effect {
	var all []review.Effect
	before, after := topologyPools(p.old), topologyPools(p.new)
	for _, name := range object.KeysOf(before, after) {
		from, to := count(object.Object(before).Get(name, "replicas")), count(object.Object(after).Get(name, "replicas"))
		switch {
		case after[name] == nil:
			all = append(all, cl.effect(review.Destroy, "destroys the %s of the %s", name, named(p.new))...)
		case from != to:
			all = append(all, cl.effect(review.Scale, "scales the %s of the %s from %s to %s", name, named(p.new), from, to)...)
		}
	}
	return all
}

// topologyPools returns the groups of machines of a Cluster with a ClusterClass, by what to call them.
func topologyPools(o object.Object) map[string]any {
	pools := map[string]any{}
	if topology := o.Map("spec", "topology"); topology != nil {
		pools["control plane"] = map[string]any{"replicas": topology.Get("controlPlane", "replicas")}
		for _, pool := range slices.Concat(topology.Maps("workers", "machineDeployments"), topology.Maps("workers", "machinePools")) {
			pools["workers "+pool.String("name")] = map[string]any(pool)
		}
	}
	return pools
}

func power(cl *cluster, p pair) []review.Effect {
	asleep := func(o object.Object) bool { return o.String("spec", "powerState") == "Hibernating" }
	switch {
	case p.new.Kind() != hive.ClusterDeployment || asleep(p.old) == asleep(p.new):
		return nil
	case asleep(p.new):
		return cl.effect(review.Power, "hibernates the %s", named(p.new))
	default:
		return cl.effect(review.Power, "resumes the %s", named(p.new))
	}
}
