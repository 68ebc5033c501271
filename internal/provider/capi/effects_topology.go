package capi

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	bootstrap "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/admission"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/review"
)

// topologyChange is a topology before and after a change to the Cluster, its class or the class's templates.
type topologyChange struct{ before, after *topology }

func topologyEffects(c *provider.Change, p provider.Pair) []review.Effect {
	if !topologyTouched(c, p) {
		return nil
	}
	findOld, findNew := func(id object.ID) object.Object { return c.Pair(id).Old }, func(id object.ID) object.Object { return c.Pair(id).New }
	oldClass, class := classOf(findOld, p.Old), classOf(findNew, p.New)
	if oldClass == nil || class == nil {
		oldClass, class = nil, nil // one alone gives nothing to compare
	}
	t := topologyChange{newTopology(findOld, p.Old, oldClass), newTopology(findNew, p.New, class)}
	if t.before == nil || t.after == nil {
		return nil
	}
	t.keepDefaults(p)
	var inPlace, rolled []review.Effect
	var machines int64
	whole, oldGroups := t.upgrades(), t.before.groups()
	for _, g := range t.after.groups() {
		old := first(oldGroups, func(old group) bool { return old.name == g.name && old.pool == g.pool })
		what := "the " + g.name + " of the " + provider.Named(p.New)
		inPlace = append(inPlace, groupEffects(c, what, old, g)...)
		if old.name == "" {
			continue
		}
		result, count := t.impactOn(old, g), machinesOf(g.replicas, g.annotations)
		rolled = append(rolled, result.effects(c, what, count, g.onDelete)...)
		whole, machines = whole && result == rolls && !g.onDelete, machines+count
	}
	if whole {
		rolled = []review.Effect{c.Replaces(p.New).WithMachines(machines)}
	}
	if compareTemplates(t.before.infrastructure(), t.after.infrastructure()) != stays {
		rolled = append(rolled, c.Effect(review.Unknown, "changes the infrastructure of the %s: not judged", provider.Named(p.New)))
	}
	return append(rolled, inPlace...)
}

// groupEffects returns the effects on a group other than a rollout. old has no name if the group is new.
func groupEffects(c *provider.Change, what string, old, g group) []review.Effect {
	from, to := sizeOf(old.replicas, old.annotations), sizeOf(g.replicas, g.annotations)
	if old.name == "" {
		return []review.Effect{c.Effect(review.Scale, "adds %s", what).WithMachines(machinesOf(g.replicas, g.annotations))}
	}
	var effects []review.Effect
	if from != to {
		effects = append(effects, c.Effect(review.Scale, "scales %s from %s to %s", what, from, to))
	}
	if !equality.Semantic.DeepEqual(old.care, g.care) {
		effects = append(effects, c.Effect(review.Unknown, "changes the class's health checks or strategy for %s: not judged", what))
	}
	return effects
}

// topologyTouched reports whether a Cluster, its class or one of the class's templates differs.
func topologyTouched(c *provider.Change, p provider.Pair) bool {
	class := c.Pair(classID(p.New))
	return p.Differs() || class.Differs() ||
		slices.ContainsFunc(templatesOf(class.New), func(ref object.Reference) bool { return c.Pair(ref.To).Differs("spec") })
}

// keepDefaults gives the variables that Git never set their old values. The webhook wrote those into the Cluster,
// so a class's new default does not reach it.
func (t topologyChange) keepDefaults(p provider.Pair) {
	set := slices.Concat(p.Old.Maps("spec", "topology", "variables"), p.New.Maps("spec", "topology", "variables"))
	values := t.after.cluster.Spec.Topology.Variables
	for i, v := range values {
		old := first(t.before.cluster.Spec.Topology.Variables, func(old clusterv1.ClusterVariable) bool { return old.Name == v.Name })
		if old.Name != "" && !slices.ContainsFunc(set, func(s object.Object) bool { return s["name"] == v.Name }) {
			values[i] = old
		}
	}
}

func (t topologyChange) upgrades() bool {
	return t.before.cluster.Spec.Topology.Version != t.after.cluster.Spec.Topology.Version
}

// impactOn returns what the change does to the machines of a group.
func (t topologyChange) impactOn(old, g group) impact {
	switch {
	case t.upgrades() && g.deferred: // the controller leaves it alone altogether
		return stays
	case t.upgrades() || restarts(old.after, g.after):
		return rolls
	}
	v := max(compareTemplates(old.infrastructure, g.infrastructure),
		compareTemplates(old.bootstrap, g.bootstrap), comparePlanes(old.plane, g.plane))
	if old.failureDomain != g.failureDomain {
		v = rolls
	}
	if old.deferred && !g.deferred || t.differsForExtensions(old, g) {
		v = max(v, mayRoll)
	}
	if g.pool {
		return min(v, mayRoll)
	}
	return v
}

// differsForExtensions reports whether patches that cannot be seen get another input.
func (t topologyChange) differsForExtensions(old, g group) bool {
	return (t.before.external || t.after.external) && (!maps.Equal(old.values, g.values) || old.class != g.class ||
		t.before.cluster.GetClassKey() != t.after.cluster.GetClassKey() ||
		!reflect.DeepEqual(t.before.extensions(), t.after.extensions()) ||
		!reflect.DeepEqual(t.before.cluster.Spec.ClusterNetwork, t.after.cluster.Spec.ClusterNetwork))
}

// sameInput reports whether two templates are made of the same source and patches.
func sameInput(old, t template) bool {
	return !old.failed && !t.failed && old.ref == t.ref && slices.Equal(old.patches, t.patches) &&
		(old.source == nil || t.source == nil || reflect.DeepEqual(old.source["spec"], t.source["spec"]))
}

// compareTemplates judges a machine or bootstrap template. The controller copies it for each group, and makes a new
// copy, which replaces the machines, whenever the patched spec differs. Its name in the class does not count.
func compareTemplates(old, t template) impact {
	switch {
	case sameInput(old, t):
		return stays
	case old.failed || t.failed:
		return mayRoll
	case old.patched == nil || t.patched == nil:
		if old.ref.APIVersion != t.ref.APIVersion || old.source != nil || t.source != nil {
			return mayRoll
		}
		return rolls
	}
	if before, after := bootstrapSpec(old.patched), bootstrapSpec(t.patched); before != nil && after != nil {
		return rollsIf(!equality.Semantic.DeepEqual(before, after))
	}
	v := rollsIf(len(object.Changed(old.patched, t.patched, "spec")) > 0)
	if old.patched.APIVersion() != t.patched.APIVersion() {
		return min(v, mayRoll) // only the hub can convert it
	}
	return v
}

// comparePlanes judges a control plane's template, with which the controller updates the control plane in place.
func comparePlanes(old, t template) impact {
	if sameInput(old, t) {
		return stays
	}
	if before, after := decodeTemplate(old.patched), decodeTemplate(t.patched); before != nil && after != nil {
		from, to := before.Spec.Template.Spec, after.Spec.Template.Spec
		return max(compareKubeadm(from.KubeadmConfigSpec, to.KubeadmConfigSpec), rollsIf(restarts(from.Rollout.After, to.Rollout.After)))
	}
	if old.patched != nil && t.patched != nil && len(object.Changed(old.patched, t.patched, "spec")) == 0 {
		return stays
	}
	return mayRoll
}

// decodeTemplate returns nil for any other control plane's template.
func decodeTemplate(o object.Object) *controlplanev1.KubeadmControlPlaneTemplate {
	if o.Kind() != kubeadmTemplate {
		return nil
	}
	return decode[controlplanev1.KubeadmControlPlaneTemplate](o)
}

// bootstrapSpec returns the spec of a KubeadmConfigTemplate with its defaults, or nil for any other kind.
func bootstrapSpec(o object.Object) *bootstrapv1.KubeadmConfigTemplateSpec {
	if o.Kind() != (object.Kind{Group: GroupBootstrap, Name: "KubeadmConfigTemplate"}) {
		return nil
	}
	typed := decode[bootstrapv1.KubeadmConfigTemplate](o)
	if typed == nil {
		return nil
	}
	bootstrap.ApplyPreviousKubeadmConfigDefaults(&typed.Spec.Template.Spec)
	return &typed.Spec
}
