package capi

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	bootstrap "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/admission"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
)

// impact is what a change does to a group's machines. The greater of two prevails.
type impact int

const (
	stays impact = iota
	mayRoll
	rolls
)

func rollsIf(differs bool) impact {
	if differs {
		return rolls
	}
	return stays
}

// effects describes the impact on the machines of what. With onDelete, Cluster API replaces none by itself.
func (v impact) effects(c *provider.Change, what string, machines int64, onDelete bool) []review.Effect {
	switch {
	case v == stays:
		return nil
	case onDelete:
		return []review.Effect{c.Effect(review.NewMachines, "changes %s, for new machines only: the strategy is OnDelete", what)}
	case v == mayRoll:
		return []review.Effect{c.Effect(review.Unknown, "may replace the machines of %s", what).WithMachines(machines)}
	}
	return []review.Effect{c.Effect(review.Replace, "replaces the machines of %s", what).WithMachines(machines)}
}

// Effects implements provider.Provider.
func (Provider) Effects(c *provider.Change) []review.Effect {
	var effects []review.Effect
	for _, p := range c.Kept(Cluster) {
		effects = append(effects, topologyEffects(c, p)...)
	}
	for _, p := range c.Kept(KubeadmControlPlane) {
		effects = append(effects, controlPlaneEffects(c, p)...)
	}
	for _, p := range c.Kept(MachineDeployment) {
		effects = append(effects, slices.Concat(deploymentEffects(c, p), boundsEffects(c, p))...)
	}
	for _, p := range c.Kept(MachinePool) {
		effects = append(effects, slices.Concat(poolEffects(c, p), boundsEffects(c, p))...)
	}
	return effects
}

func deploymentEffects(c *provider.Change, p provider.Pair) []review.Effect {
	old, md := decode[clusterv1.MachineDeployment](p.Old), decode[clusterv1.MachineDeployment](p.New)
	if old == nil || md == nil {
		return nil
	}
	if machinesDiffer(old.Spec.Template.Spec, md.Spec.Template.Spec) || restarts(old.Spec.Rollout.After, md.Spec.Rollout.After) {
		onDelete := md.Spec.Rollout.Strategy.Type == clusterv1.OnDeleteMachineDeploymentStrategyType
		return rolls.effects(c, "the "+provider.Named(p.New), machinesOf(md.Spec.Replicas, md.Annotations), onDelete)
	}
	return editedTemplates(c, p.New)
}

func poolEffects(c *provider.Change, p provider.Pair) []review.Effect {
	old, mp := decode[clusterv1.MachinePool](p.Old), decode[clusterv1.MachinePool](p.New)
	if old == nil || mp == nil {
		return nil
	}
	v := rollsIf(machinesDiffer(old.Spec.Template.Spec, mp.Spec.Template.Spec))
	config := c.Pair(Referent(p.New, "spec", "template", "spec", "bootstrap", "configRef"))
	if !slices.Equal(old.Spec.FailureDomains, mp.Spec.FailureDomains) || edited(config, "spec") {
		v = max(v, mayRoll) // the infrastructure provider decides
	}
	return v.effects(c, "the "+provider.Named(p.New), machinesOf(mp.Spec.Replicas, mp.Annotations), false)
}

func controlPlaneEffects(c *provider.Change, p provider.Pair) []review.Effect {
	before, after := decode[controlplanev1.KubeadmControlPlane](p.Old), decode[controlplanev1.KubeadmControlPlane](p.New)
	if before == nil || after == nil {
		return nil
	}
	old, spec := before.Spec, after.Spec
	v := max(compareKubeadm(old.KubeadmConfigSpec, spec.KubeadmConfigSpec), rollsIf(withV(old.Version) != withV(spec.Version) ||
		restarts(old.Rollout.After, spec.Rollout.After) ||
		old.MachineTemplate.Spec.InfrastructureRef != spec.MachineTemplate.Spec.InfrastructureRef))
	if v == stays {
		return editedTemplates(c, p.New)
	}
	return v.effects(c, "the "+provider.Named(p.New), provider.Machines(p.New), false)
}

// machinesDiffer reports whether two templates make other machines. Labels, timeouts and taints change in place.
func machinesDiffer(old, spec clusterv1.MachineSpec) bool {
	return withV(old.Version) != withV(spec.Version) || old.FailureDomain != spec.FailureDomain ||
		old.InfrastructureRef != spec.InfrastructureRef || !reflect.DeepEqual(old.Bootstrap, spec.Bootstrap)
}

// restarts reports whether a rollout is asked for. Removing the time, or moving it back, asks for none.
func restarts(old, after metav1.Time) bool { return after.After(old.Time) }

// compareKubeadm judges a control plane's kubeadm settings, without those that its controller leaves out.
func compareKubeadm(old, spec bootstrapv1.KubeadmConfigSpec) impact {
	for _, s := range []*bootstrapv1.KubeadmConfigSpec{&old, &spec} {
		bootstrap.ApplyPreviousKubeadmConfigDefaults(s)
		s.ClusterConfiguration.DNS, s.ClusterConfiguration.ControlPlaneEndpoint = bootstrapv1.DNS{}, ""
		s.InitConfiguration.Timeouts.ControlPlaneComponentHealthCheckSeconds = nil
		join := &s.JoinConfiguration
		join.Discovery, join.Timeouts.ControlPlaneComponentHealthCheckSeconds = bootstrapv1.Discovery{}, nil
		join.ControlPlane = cmp.Or(join.ControlPlane, &bootstrapv1.JoinControlPlane{})
	}
	if equality.Semantic.DeepEqual(old, spec) {
		return stays
	}
	// initConfiguration counts only for the first machine, which may be long gone.
	old.InitConfiguration = spec.InitConfiguration
	return max(mayRoll, rollsIf(!equality.Semantic.DeepEqual(old, spec)))
}

// editedTemplates returns the effects of editing a pool's templates in place, where the hub allows that.
func editedTemplates(c *provider.Change, pool object.Object) []review.Effect {
	var effects []review.Effect
	for _, ref := range templatesOf(pool) {
		if !isFrozenTemplate(ref.To.Kind) && edited(c.Pair(ref.To), "spec.template.spec") {
			effects = append(effects, c.ForNewMachines(pool, "the "+ref.To.Kind.Name))
		}
	}
	return effects
}

// edited reports whether an object differs below a path. Metal3 passes the cleaning mode on to the machines that exist.
func edited(p provider.Pair, dotted string) bool {
	return p.Old != nil && p.Old.APIVersion() == p.New.APIVersion() &&
		slices.ContainsFunc(changed(p.Old, p.New, dotted), func(path []string) bool { return !slices.Contains(path, "automatedCleaningMode") })
}

// boundsEffects returns the effect of changing the autoscaler's annotations.
func boundsEffects(c *provider.Change, p provider.Pair) []review.Effect {
	from, to := boundsOf(p.Old.Strings("metadata", "annotations")), boundsOf(p.New.Strings("metadata", "annotations"))
	if from == to {
		return nil
	}
	return []review.Effect{c.Effect(review.Scale, "changes the autoscaler's bounds for the %s from %s to %s",
		provider.Named(p.New), cmp.Or(from, "unset"), cmp.Or(to, "unset"))}
}

// boundsOf formats the autoscaler's bounds, or returns "". It needs both.
func boundsOf(annotations map[string]string) string {
	low, errLow := strconv.Atoi(annotations[clusterv1.AutoscalerMinSizeAnnotation])
	high, errHigh := strconv.Atoi(annotations[clusterv1.AutoscalerMaxSizeAnnotation])
	if errLow != nil || errHigh != nil {
		return ""
	}
	return fmt.Sprintf("%d-%d", low, high)
}

func sizeOf(replicas *int32, annotations map[string]string) string {
	if bounds := boundsOf(annotations); bounds != "" {
		return bounds + " (autoscaled)"
	}
	if replicas == nil {
		return "unset"
	}
	return fmt.Sprint(*replicas)
}

// machinesOf returns the number of machines, or the autoscaler's minimum.
func machinesOf(replicas *int32, annotations map[string]string) int64 {
	if replicas != nil {
		return int64(*replicas)
	}
	low, _ := strconv.ParseInt(annotations[clusterv1.AutoscalerMinSizeAnnotation], 10, 32)
	return low
}
