// Package capi is the provider for Cluster API. It also converts Cluster API objects to v1beta2.
package capi

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// Cluster API's groups. Its infrastructure and control plane providers add kinds to the last three.
const (
	Group               = "cluster.x-k8s.io"
	groupAddons         = "addons." + Group
	groupIPAM           = "ipam." + Group
	groupRuntime        = "runtime." + Group
	GroupBootstrap      = "bootstrap." + Group
	GroupControlPlane   = "controlplane." + Group
	GroupInfrastructure = "infrastructure." + Group
)

// Cluster API's kinds. Nothing assigns to these.
var (
	Cluster             = object.Kind{Group: Group, Name: "Cluster"}
	MachineDeployment   = object.Kind{Group: Group, Name: "MachineDeployment"}
	MachinePool         = object.Kind{Group: Group, Name: "MachinePool"}
	KubeadmControlPlane = object.Kind{Group: GroupControlPlane, Name: "KubeadmControlPlane"}
	kubeadmTemplate     = object.Kind{Group: GroupControlPlane, Name: "KubeadmControlPlaneTemplate"}
	clusterClass        = object.Kind{Group: Group, Name: "ClusterClass"}
)

// Provider implements provider.Provider.
type Provider struct{}

// Kinds implements provider.Provider.
func (Provider) Kinds() []provider.Kind {
	pool := func(kind object.Kind) provider.Kind {
		return provider.Kind{
			Kind: kind, Role: provider.Pool, ClusterRef: clusterRef, Generated: madeByHyperShift,
			RunningVersion: versionAt("spec", "template", "spec", "version"), DeclarePool: declareTemplates,
			Parts: poolParts, Destroys: remediated, References: templateRefs, Facts: uses,
		}
	}
	vital := func(group, name string) provider.Kind {
		return provider.Kind{
			Kind: object.Kind{Group: group, Name: name}, Role: provider.Vital, Generated: madeByHyperShift, Owner: owner, Needs: credentials,
			Destroys: remediated,
		}
	}
	controlPlane := vital(GroupControlPlane, "*ControlPlane")
	controlPlane.RunningVersion, controlPlane.References, controlPlane.Facts = versionAt("spec", "version"), templateRefs, uses
	kubeadm := controlPlane
	kubeadm.Kind = KubeadmControlPlane
	template := func(group string) provider.Kind {
		return provider.Kind{Kind: object.Kind{Group: group, Name: "*Template"}, MayBeElsewhere: true, Removed: removedInUse}
	}
	others := vital(Group, "*")
	others.References, others.Facts = templateRefs, uses
	machine := others
	machine.Name, machine.Parts = "Machine", machineParts
	azure := vital(GroupInfrastructure, "AzureASOManagedCluster")
	azure.Destroys = removedResources
	azureControlPlane, azurePool := azure, azure
	azureControlPlane.Name, azurePool.Name = "AzureASOManagedControlPlane", "AzureASOManagedMachinePool"
	rows := slices.Concat([]provider.Kind{
		{
			Kind: Cluster, Role: provider.Cluster, Parts: parts, References: clusterRefs, Generated: madeByHyperShift,
			RunningVersion: versionAt("spec", "topology", "version"), Version: clusterVersion, Destroys: topologyLosses,
			Facts: uses,
		},
		pool(MachineDeployment),
		pool(MachinePool),
		kubeadm,
		controlPlane,
		{Kind: clusterClass, References: templateRefs, Facts: uses, Removed: removedInUse},
		template(GroupControlPlane),
		template(GroupInfrastructure),
		template(GroupBootstrap),
		{Kind: object.Kind{Group: GroupInfrastructure, Name: "*Identity"}, Needs: credentials},
	},
		provider.HarmlessKinds(Group, "MachineHealthCheck", "MachineDrainRule"),
		provider.HarmlessKinds(GroupInfrastructure, "*FailureDomain", "*DeploymentZone", "*Remediation"),
		provider.HarmlessKinds(GroupBootstrap, "*"),
		provider.HarmlessKinds(groupAddons, "*"),
		provider.HarmlessKinds(groupRuntime, "*"),
		[]provider.Kind{machine, others, azure, azureControlPlane, azurePool, vital(GroupInfrastructure, "*")},
	)
	for i := range rows {
		rows[i].Judged = judged(rows[i].Kind)
		rows[i].Validate, rows[i].Frozen = validate, validateUpdate
	}
	return rows
}

// Referent returns the object that the reference at path names, in the form of either API version.
func Referent(o object.Object, path ...string) object.ID {
	return referent(o.Map(path...), o.Namespace())
}

func referent(ref object.Object, namespace string) object.ID {
	group := cmp.Or(ref.String("apiGroup"), object.GroupOf(ref.String("apiVersion")))
	return object.ID{Kind: object.Kind{Group: group, Name: ref.String("kind")}, Namespace: namespace, Name: ref.String("name")}
}

func clusterRef(o object.Object) object.Reference {
	return provider.RefByName(o, Cluster, "spec", "clusterName")
}

func parts(cluster object.Object) []object.ID {
	return []object.ID{Referent(cluster, "spec", "controlPlaneRef"), Referent(cluster, "spec", "infrastructureRef")}
}

func clusterRefs(cluster object.Object) []object.Reference {
	if cluster.Map("spec", "topology") != nil {
		return nil // the topology controller creates them
	}
	return []object.Reference{
		{To: Referent(cluster, "spec", "controlPlaneRef"), Path: []string{"spec", "controlPlaneRef", "name"}},
		{To: Referent(cluster, "spec", "infrastructureRef"), Path: []string{"spec", "infrastructureRef", "name"}},
	}
}

func versionAt(path ...string) func(object.Object) ([]string, string) {
	return func(o object.Object) ([]string, string) { return path, o.String(path...) }
}

func clusterVersion(objects *object.Index, cluster object.Object) string {
	version := cluster.String("spec", "topology", "version")
	if id := Referent(cluster, "spec", "controlPlaneRef"); version == "" && id.Kind.Group == GroupControlPlane {
		return objects.Find(id).String("spec", "version")
	}
	return version
}

func declareTemplates(pool object.Object, into *v1alpha1.DeclaredPool) {
	machine := pool.Map("spec", "template", "spec")
	into.Infrastructure = machine.String("infrastructureRef", "name")
	into.Bootstrap = cmp.Or(machine.String("bootstrap", "configRef", "name"), machine.String("bootstrap", "dataSecretName"))
}

// madeByHyperShift recognises the objects that HyperShift creates. They have no owner, which is in another namespace.
func madeByHyperShift(o object.Object) bool {
	annotations := o.Strings("metadata", "annotations")
	return annotations["hypershift.openshift.io/cluster"] != "" || annotations["hypershift.openshift.io/nodePool"] != ""
}
