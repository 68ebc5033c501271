package capi

import (
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/run/finding"
)

// replicasManagedBy is the annotation of a MachinePool whose replicas a cloud's own autoscaler sets.
const replicasManagedBy = Group + "/replicas-managed-by"

// overwritten returns the fields that Git sets, and that a controller or a webhook would change.
func overwritten(f *provider.Folder, o object.Object) []finding.Finding {
	switch o.Kind() {
	case Cluster:
		return bareVersion(o, "spec", "topology", "version")
	case KubeadmControlPlane:
		return bareVersion(o, "spec", "version")
	case MachineDeployment, MachinePool:
		return append(bareVersion(o, "spec", "template", "spec", "version"), autoscaledReplicas(f.Objects, o)...)
	}
	if o.Kind().Name == "ROSAControlPlane" && o.String("spec", "versionGate") == "Acknowledge" {
		return provider.Overwritten(o, "the AWS provider sets versionGate back to WaitForAcknowledge after an upgrade",
			"remove the field once the upgrade is over, or use AlwaysAcknowledge", "spec", "versionGate")
	}
	return nil
}

func bareVersion(o object.Object, path ...string) []finding.Finding {
	if version := o.String(path...); version != "" && !strings.HasPrefix(version, "v") {
		return provider.Overwritten(o, "Cluster API puts a v before the version", "write v"+version, path...)
	}
	return nil
}

// autoscaledReplicas checks a pool that its cloud scales. The provider annotates it on the hub, but Argo CD ignores
// the replicas only if Git has the annotation too.
func autoscaledReplicas(objects *object.Index, pool object.Object) []finding.Finding {
	if _, annotated := pool.Annotation(replicasManagedBy); annotated || pool.Get("spec", "replicas") == nil {
		return nil
	}
	infra := objects.Find(Referent(pool, "spec", "template", "spec", "infrastructureRef"))
	scales := func(resource object.Object) bool { return resource.Get("spec", "enableAutoScaling") == true }
	var manager string
	switch kind := infra.Kind().Name; {
	case kind == "ROSAMachinePool" && infra.Map("spec", "autoscaling") != nil:
		manager = "rosa"
	case kind == "AzureManagedMachinePool" && infra.Map("spec", "scaling") != nil:
		manager = `"true"`
	case kind == "AzureASOManagedMachinePool" && slices.ContainsFunc(infra.Maps("spec", "resources"), scales):
		manager = "aks"
	default:
		return nil
	}
	return provider.Overwritten(pool, "the provider copies the size of an autoscaled pool into replicas",
		"add the annotation "+replicasManagedBy+": "+manager, "spec", "replicas")
}
