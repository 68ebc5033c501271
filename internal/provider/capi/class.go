package capi

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	core "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// finder returns an object of the repo, or nil.
type finder func(object.ID) object.Object

// classID returns the ClusterClass that a Cluster names. Its name is empty if there is none.
func classID(cluster object.Object) object.ID {
	topology := cluster.Map("spec", "topology")
	return object.ID{
		Kind:      clusterClass,
		Namespace: cmp.Or(topology.String("classRef", "namespace"), topology.String("classNamespace"), cluster.Namespace()),
		Name:      cmp.Or(topology.String("classRef", "name"), topology.String("class")),
	}
}

// classOf returns a Cluster's class with the status that its controller would write, or nil if the repo does not have it.
func classOf(find finder, cluster object.Object) *clusterv1.ClusterClass {
	class := decode[clusterv1.ClusterClass](find(classID(cluster)))
	if class == nil {
		return nil
	}
	for _, v := range class.Spec.Variables {
		class.Status.Variables = append(class.Status.Variables, clusterv1.ClusterClassStatusVariable{
			Name: v.Name, Definitions: []clusterv1.ClusterClassStatusVariableDefinition{
				{From: clusterv1.VariableDefinitionFromInline, Required: v.Required, Schema: v.Schema},
			},
		})
	}
	return class
}

// anyClass stands in for a class that is not in the repo. It allows all that some class could, and leaves variables
// and patches to an extension.
func anyClass(cluster *clusterv1.Cluster) *clusterv1.ClusterClass {
	const unknown = "unknown"
	class := &clusterv1.ClusterClass{}
	spec := &class.Spec
	spec.Upgrade.External.GenerateUpgradePlanExtension = unknown
	spec.Patches = []clusterv1.ClusterClassPatch{
		{External: &clusterv1.ExternalPatchDefinition{DiscoverVariablesExtension: unknown, GeneratePatchesExtension: unknown}},
	}
	spec.ControlPlane.MachineInfrastructure.TemplateRef.Name = unknown
	spec.ControlPlane.HealthCheck.Checks.NodeStartupTimeoutSeconds = new(int32)
	for _, md := range cluster.Spec.Topology.Workers.MachineDeployments {
		workers := clusterv1.MachineDeploymentClass{Class: md.Class}
		workers.HealthCheck.Checks.NodeStartupTimeoutSeconds = new(int32)
		spec.Workers.MachineDeployments = append(spec.Workers.MachineDeployments, workers)
	}
	for _, mp := range cluster.Spec.Topology.Workers.MachinePools {
		spec.Workers.MachinePools = append(spec.Workers.MachinePools, clusterv1.MachinePoolClass{Class: mp.Class})
	}
	return class
}

// discoversVariables reports whether an extension may define variables that the class does not list.
func discoversVariables(class *clusterv1.ClusterClass) bool {
	return slices.ContainsFunc(class.Spec.Patches, func(p clusterv1.ClusterClassPatch) bool {
		return p.External != nil && p.External.DiscoverVariablesExtension != ""
	})
}

// dropUndefined removes the variables and overrides that the class does not list.
func dropUndefined(topology *clusterv1.Topology, class *clusterv1.ClusterClass) {
	drop := func(values *[]clusterv1.ClusterVariable) {
		*values = slices.DeleteFunc(*values, func(v clusterv1.ClusterVariable) bool {
			return !slices.ContainsFunc(class.Spec.Variables, func(d clusterv1.ClusterClassVariable) bool { return d.Name == v.Name })
		})
	}
	drop(&topology.Variables)
	drop(&topology.ControlPlane.Variables.Overrides)
	for i := range topology.Workers.MachineDeployments {
		drop(&topology.Workers.MachineDeployments[i].Variables.Overrides)
	}
	for i := range topology.Workers.MachinePools {
		drop(&topology.Workers.MachinePools[i].Variables.Overrides)
	}
}

// admitCluster is admit for a Cluster, whose webhook reads its class and its control plane.
func admitCluster(f *provider.Folder, old, o object.Object) error {
	before, after := decode[clusterv1.Cluster](old), decode[clusterv1.Cluster](o)
	if after == nil || !after.Spec.Topology.IsDefined() {
		return call(&core.Cluster{}, old, o)
	}
	hub := settledHub{key: after.GetClassKey(), class: classOf(f.Find, o)}
	if hub.class == nil {
		hub.class = anyClass(after)
	} else if before != nil {
		hub.oldClass = classOf(f.Find, old)
	}
	if discoversVariables(hub.class) {
		dropUndefined(&after.Spec.Topology, hub.class)
	}
	// Once defaulting has failed, Default also reports each required variable that has a default.
	if errs := core.DefaultVariables(after, hub.class); len(errs) > 0 {
		return apierrors.NewInvalid(schema.GroupKind{}, o.Name(), errs)
	}
	ctx, hook := request(), &core.Cluster{Client: &hub}
	if err := hook.Default(ctx, after); err != nil {
		return err
	}
	if before == nil {
		_, err := hook.ValidateCreate(ctx, after)
		return err
	}
	_ = hook.Default(ctx, before) // only the new object is judged
	// This runs the rules that compare a variable with its old value, for which Default needs a real request.
	if errs := hook.DefaultAndValidateVariables(ctx, after, before, hub.class); len(errs) > 0 {
		return apierrors.NewInvalid(schema.GroupKind{}, o.Name(), errs)
	}
	hub.version = before.Spec.Topology.Version
	for _, cluster := range []*clusterv1.Cluster{before, after} { // the topology controller sets these
		ref := clusterv1.ContractVersionedObjectReference{APIGroup: GroupControlPlane, Kind: KubeadmControlPlane.Name, Name: o.Name()}
		cluster.Spec.ControlPlaneRef, cluster.Spec.InfrastructureRef = ref, ref
	}
	_, err := hook.ValidateUpdate(ctx, before, after)
	return err
}

// settledHub is what the webhooks read: a hub that has reconciled the classes, and on which no upgrade is under way.
type settledHub struct {
	key             client.ObjectKey
	class, oldClass *clusterv1.ClusterClass
	// version is that of the control plane.
	version string
}

// Get implements client.Reader.
func (h settledHub) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	switch o := into.(type) {
	case *clusterv1.ClusterClass:
		*o = *h.class
		if key != h.key && h.oldClass != nil {
			*o = *h.oldClass
		}
		o.Generation = 0
		o.Status.Conditions = []metav1.Condition{{Type: clusterv1.ClusterClassVariablesReadyCondition, Status: metav1.ConditionTrue}}
	case *metav1.PartialObjectMetadata: // the control plane's CRD
		o.Labels = map[string]string{clusterv1.GroupVersion.String(): Version}
	case *unstructured.Unstructured:
		o.Object["spec"], o.Object["status"] = map[string]any{"version": h.version}, map[string]any{"version": h.version}
	}
	return nil
}

// List implements client.Reader. It lists nothing: a Cluster is checked against its class whenever either changes.
func (settledHub) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

// checkTopology notes what cannot be checked of a topology, and finds a control plane that its controller cannot create.
func checkTopology(f *provider.Folder, o object.Object) []finding.Finding {
	id := classID(o)
	if id.Name == "" {
		return nil
	}
	source := f.Find(id)
	if source == nil {
		f.Unchecked = append(f.Unchecked, "the variables and worker classes of clusters that use "+id.String())
		return nil
	}
	for _, ref := range templatesOf(source) {
		f.Find(ref.To) // so that a review shows what a change to the template does to the cluster
	}
	path := []string{"spec", "topology", "controlPlane", "replicas"}
	if replicas, isSet := o.Int(path...); !isSet || replicas%2 == 1 {
		return nil
	}
	t := newTopology(f.Find, o, classOf(f.Find, o))
	if t == nil || t.external {
		return nil
	}
	template := decodeTemplate(t.controlPlane().plane.patched)
	if template == nil || template.Spec.Template.Spec.KubeadmConfigSpec.ClusterConfiguration.Etcd.External.IsDefined() {
		return nil
	}
	return []finding.Finding{provider.Refused(o, path,
		"the hub would refuse the KubeadmControlPlane of a Cluster: replicas cannot be an even number when etcd is stacked")}
}
