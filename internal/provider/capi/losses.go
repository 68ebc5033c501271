package capi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// owner returns the Cluster that an object names in its spec or in its label.
func owner(o object.Object) object.ID {
	name := cmp.Or(o.String("spec", "clusterName"), o.String("metadata", "labels", Group+"/cluster-name"))
	return object.ID{Kind: Cluster, Namespace: o.Namespace(), Name: name}
}

// poolParts returns a MachinePool's infrastructure. A MachineDeployment refers only to templates.
func poolParts(pool object.Object) []object.ID {
	id := Referent(pool, "spec", "template", "spec", "infrastructureRef")
	if pool.Kind() != MachinePool || strings.HasSuffix(id.Kind.Name, "Template") {
		return nil
	}
	return []object.ID{id}
}

func machineParts(machine object.Object) []object.ID {
	return []object.ID{Referent(machine, "spec", "infrastructureRef")}
}

// remediated returns the loss of the machines that get the annotation on which a MachineHealthCheck has them deleted.
// A template passes its annotations on to the machines that exist.
func remediated(_ *object.Index, old, o object.Object) []provider.Loss {
	path := []string{"spec", "template"}
	switch {
	case o.Kind().Name == "Machine":
		path = nil
	case o.Kind().Group == GroupControlPlane:
		path = []string{"spec", "machineTemplate"}
	}
	if old == nil || !asksForRemediation(old.Map(path...), o.Map(path...)) {
		return nil
	}
	text := "has a MachineHealthCheck delete every machine of the " + provider.Named(o)
	return []provider.Loss{{Part: "machines", Text: text, Path: append(path, "metadata", "annotations"), Machines: provider.Machines(o)}}
}

func asksForRemediation(old, o object.Object) bool {
	_, was := old.Annotation(Group + "/remediate-machine")
	_, is := o.Annotation(Group + "/remediate-machine")
	return is && !was
}

// topologyLosses returns the groups of machines that leave a Cluster's topology, or are to be remediated.
func topologyLosses(_ *object.Index, old, o object.Object) []provider.Loss {
	losses := removedWorkers(old, o)
	before, after := old.Map("spec", "topology"), o.Map("spec", "topology")
	asks := before != nil && asksForRemediation(before.Map("controlPlane"), after.Map("controlPlane"))
	for _, was := range before.Maps("workers", "machineDeployments") {
		asks = asks || slices.ContainsFunc(after.Maps("workers", "machineDeployments"), func(is object.Object) bool {
			return is.String("name") == was.String("name") && asksForRemediation(was, is)
		})
	}
	if asks {
		text := "has a MachineHealthCheck delete machines of the " + provider.Named(o)
		losses = append(losses, provider.Loss{Part: "machines", Text: text, Path: []string{"spec", "topology"}})
	}
	return losses
}

// removedResources returns the Azure resources that leave an object's spec. The provider deletes them, and the Azure
// Service Operator then deletes what they stand for, unless their policy says otherwise.
func removedResources(_ *object.Index, old, o object.Object) []provider.Loss {
	managed := slices.DeleteFunc(old.Maps("spec", "resources"), func(resource object.Object) bool {
		policy, _ := resource.Annotation("serviceoperator.azure.com/reconcile-policy")
		return policy == "skip" || policy == "detach-on-delete"
	})
	return provider.Dropped(managed, o, "spec", "resources")
}

// removedWorkers returns the worker groups that leave a Cluster's topology. The topology controller deletes them.
func removedWorkers(old, o object.Object) []provider.Loss {
	var losses []provider.Loss
	for _, list := range []string{"machineDeployments", "machinePools"} {
		path := []string{"spec", "topology", "workers", list}
		for _, group := range old.Maps(path...) {
			name := group.String("name")
			if !slices.ContainsFunc(o.Maps(path...), func(g object.Object) bool { return g.String("name") == name }) {
				replicas, _ := group.Int("replicas")
				text := fmt.Sprintf("destroys the workers %s of the %s", name, provider.Named(o))
				losses = append(losses, provider.Loss{Part: name, Text: text, Path: path, Machines: replicas})
			}
		}
	}
	return losses
}
