package capi

import (
	"cmp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	hooks "sigs.k8s.io/cluster-api/api/runtime/hooks/v1alpha1"
	"sigs.k8s.io/cluster-api/core/reconcilers/topology/cluster/patches/inline"
	"sigs.k8s.io/cluster-api/core/reconcilers/topology/cluster/patches/variables"
	core "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/util"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// topology is a Cluster and its class, from which the topology controller makes the groups of machines.
type topology struct {
	find    finder
	cluster *clusterv1.Cluster
	class   *clusterv1.ClusterClass
	// defined has the names of the variables that the class's own patches see.
	defined map[string]bool
	// external is set if an extension patches the templates too, or the class is unknown.
	external bool
}

// group is a topology's control plane, or one of its groups of workers.
type group struct {
	name, class, failureDomain string
	replicas                   *int32
	annotations                map[string]string
	after                      metav1.Time
	// onDelete is set if machines are replaced only when someone deletes them, and deferred if an upgrade is held back.
	onDelete, deferred bool
	// pool is set for a MachinePool, whose provider decides what a changed template does.
	pool bool
	// values are the variables, with the group's overrides.
	values map[string]string
	// care is what the class says of when machines count as failed, and of how they are replaced.
	care []any
	// plane is the control plane's own template.
	plane, infrastructure, bootstrap template
}

// template is one of a class's templates, as it is for one group.
type template struct {
	ref clusterv1.ClusterClassTemplateReference
	// source is nil if the repo does not have it.
	source object.Object
	// patches are the JSON patches that the class makes of the variables.
	patches []string
	// patched is nil if it cannot be worked out.
	patched object.Object
	// failed is set if the patches cannot be worked out either.
	failed bool
}

// newTopology returns nil if the Cluster has no topology. class is nil if it is unknown.
func newTopology(find finder, o object.Object, class *clusterv1.ClusterClass) *topology {
	cluster := decode[clusterv1.Cluster](o)
	if cluster == nil || !cluster.Spec.Topology.IsDefined() {
		return nil
	}
	if class == nil {
		class = anyClass(cluster)
	}
	cluster.UID, cluster.Spec.Topology.Version = "uid", withV(cluster.Spec.Topology.Version) // patches may read both
	t := &topology{find: find, cluster: cluster, class: class, defined: map[string]bool{}}
	for _, v := range class.Spec.Variables {
		t.defined[v.Name] = true
	}
	t.external = len(t.extensions()) > 0
	core.DefaultVariables(cluster, class) // validate reports its errors
	return t
}

// extensions returns the patches that an extension makes.
func (t *topology) extensions() []clusterv1.ClusterClassPatch {
	return slices.DeleteFunc(slices.Clone(t.class.Spec.Patches), func(p clusterv1.ClusterClassPatch) bool {
		return p.External == nil || p.External.GeneratePatchesExtension == ""
	})
}

func withV(version string) string { return "v" + strings.TrimPrefix(version, "v") }

func (t *topology) groups() []group {
	groups := []group{t.controlPlane()}
	held := false
	for _, md := range t.cluster.Spec.Topology.Workers.MachineDeployments {
		groups = append(groups, t.deployment(md).withDeferral(&held))
	}
	held = false
	for _, mp := range t.cluster.Spec.Topology.Workers.MachinePools {
		groups = append(groups, t.machinePool(mp).withDeferral(&held))
	}
	return groups
}

// withDeferral sets deferred. held is set once a group holds back the upgrade of those after it too.
func (g group) withDeferral(held *bool) group {
	_, holds := g.annotations[clusterv1.ClusterTopologyHoldUpgradeSequenceAnnotation]
	_, defers := g.annotations[clusterv1.ClusterTopologyDeferUpgradeAnnotation]
	*held = *held || holds
	g.deferred = *held || defers
	return g
}

// infrastructure returns the template of the cluster's own infrastructure.
func (t *topology) infrastructure() template {
	return t.template(t.class.Spec.Infrastructure.TemplateRef, Cluster.Name, "spec.infrastructureRef", nil)
}

func (t *topology) controlPlane() group {
	own, class := t.cluster.Spec.Topology.ControlPlane, t.class.Spec.ControlPlane
	g := group{name: "control plane", replicas: own.Replicas, after: own.Rollout.After, values: t.values(own.Variables.Overrides)}
	g.care = []any{class.HealthCheck, class.ReadinessGates}
	plane := named(t.cluster.Name)
	plane.SetLabels(util.MergeMap(own.Metadata.Labels, class.Metadata.Labels))
	plane.SetAnnotations(util.MergeMap(own.Metadata.Annotations, class.Metadata.Annotations))
	plane.Object["spec"] = map[string]any{"version": t.cluster.Spec.Topology.Version, "replicas": int64(ptr.Deref(own.Replicas, 0))}
	values, _ := variables.ControlPlane(&own, plane, plane, t.defined) // it has the fields that this reads
	g.plane = t.template(class.TemplateRef, Cluster.Name, "spec.controlPlaneRef", values)
	g.infrastructure = t.template(class.MachineInfrastructure.TemplateRef, "", "spec.machineTemplate.spec.infrastructureRef", values)
	return g
}

func (t *topology) deployment(own clusterv1.MachineDeploymentTopology) group {
	class := first(t.class.Spec.Workers.MachineDeployments, func(c clusterv1.MachineDeploymentClass) bool { return c.Class == own.Class })
	md := &clusterv1.MachineDeployment{ObjectMeta: t.metadata(own.Name, own.Metadata, class.Metadata)}
	md.Spec.Replicas, md.Spec.Template.Spec.Version = own.Replicas, t.cluster.Spec.Topology.Version
	strategy := class.Rollout.Strategy.Type
	if own.Rollout != (clusterv1.MachineDeploymentTopologyRolloutSpec{}) {
		strategy = own.Rollout.Strategy.Type
	}
	values, _ := variables.MachineDeployment(&own, md, named(md.Name), named(md.Name), t.defined) // it only marshals them
	return group{
		name: "workers " + own.Name, class: own.Class, replicas: own.Replicas, annotations: md.Annotations, after: own.Rollout.After,
		failureDomain: cmp.Or(own.FailureDomain, class.FailureDomain), onDelete: strategy == clusterv1.OnDeleteMachineDeploymentStrategyType,
		care:           []any{class.HealthCheck, class.ReadinessGates, class.Rollout.Strategy.Type},
		values:         t.values(own.Variables.Overrides),
		infrastructure: t.template(class.Infrastructure.TemplateRef, MachineDeployment.Name, "spec.template.spec.infrastructureRef", values),
		bootstrap:      t.template(class.Bootstrap.TemplateRef, MachineDeployment.Name, "spec.template.spec.bootstrap.configRef", values),
	}
}

func (t *topology) machinePool(own clusterv1.MachinePoolTopology) group {
	class := first(t.class.Spec.Workers.MachinePools, func(c clusterv1.MachinePoolClass) bool { return c.Class == own.Class })
	mp := &clusterv1.MachinePool{ObjectMeta: t.metadata(own.Name, own.Metadata, class.Metadata)}
	mp.Spec.Replicas, mp.Spec.Template.Spec.Version = own.Replicas, t.cluster.Spec.Topology.Version
	values, _ := variables.MachinePool(&own, mp, named(mp.Name), named(mp.Name), t.defined) // it only marshals them
	return group{
		name: "workers " + own.Name, class: own.Class, replicas: own.Replicas, annotations: mp.Annotations, pool: true,
		failureDomain:  cmp.Or(strings.Join(own.FailureDomains, ","), strings.Join(class.FailureDomains, ",")),
		values:         t.values(own.Variables.Overrides),
		infrastructure: t.template(class.Infrastructure.TemplateRef, MachinePool.Name, "spec.template.spec.infrastructureRef", values),
		bootstrap:      t.template(class.Bootstrap.TemplateRef, MachinePool.Name, "spec.template.spec.bootstrap.configRef", values),
	}
}

func (t *topology) metadata(name string, own, class clusterv1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:   t.cluster.Name + "-" + name,
		Labels: util.MergeMap(own.Labels, class.Labels), Annotations: util.MergeMap(own.Annotations, class.Annotations),
	}
}

func (t *topology) values(overrides []clusterv1.ClusterVariable) map[string]string {
	values := map[string]string{}
	for _, v := range slices.Concat(t.cluster.Spec.Topology.Variables, overrides) {
		values[v.Name] = string(v.Value.Raw)
	}
	return values
}

// template patches a template with Cluster API's own generator. The kind and field that hold it decide which patches select it.
func (t *topology) template(ref clusterv1.ClusterClassTemplateReference, holder, field string, values []hooks.Variable) template {
	result := template{ref: ref}
	if ref.Kind == "" {
		return result
	}
	kind := object.Kind{Group: object.GroupOf(ref.APIVersion), Name: ref.Kind}
	result.source = t.find(object.ID{Kind: kind, Namespace: t.class.Namespace, Name: ref.Name})
	global, _ := variables.Global(t.cluster.Spec.Topology, t.cluster, t.defined) // it only marshals them
	selected := &unstructured.Unstructured{Object: map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind}}
	req := &hooks.GeneratePatchesRequest{Variables: global, Items: []hooks.GeneratePatchesRequestItem{{
		HolderReference: hooks.HolderReference{Kind: holder, FieldPath: field}, Object: runtime.RawExtension{Object: selected}, Variables: values,
	}}}
	for i := range t.class.Spec.Patches {
		if !affordable(&t.class.Spec.Patches[i], ref.Kind, global, values) {
			result.failed = true
			return result
		}
		response, err := inline.NewGenerator(&t.class.Spec.Patches[i]).Generate(request(), t.cluster, req)
		if err != nil {
			result.failed = true
			return result
		}
		for _, item := range response.Items {
			result.patches = append(result.patches, string(item.Patch))
		}
	}
	if len(result.patches) == 0 {
		result.patched = result.source
	} else if result.source.APIVersion() == ref.APIVersion { // else the hub converts it first
		result.patched = applyPatches(result.source, result.patches)
	}
	return result
}

// applyPatches returns nil if one does not apply. It may still do so on the hub, where the template has its defaults.
func applyPatches(o object.Object, patches []string) object.Object {
	text := yamltext.ToJSON(o)
	for _, operations := range patches {
		patch, err := jsonpatch.DecodePatch([]byte(operations))
		if err == nil {
			text, err = patch.Apply(text)
		}
		if err != nil {
			return nil
		}
	}
	value, _ := yamltext.FromJSON(text) // it has just been written
	patched, _ := value.(map[string]any)
	return patched
}

// named stands in for an object of which patches see the name. The real name is random, and the same before and after.
func named(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": name}}}
}

// first returns the first item that matches, or the zero value.
func first[T any](items []T, matches func(T) bool) (item T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return item
}
