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

// credentials returns the Secrets and the identity through which an infrastructure provider reaches its cloud.
func credentials(o object.Object) []object.ID {
	ids := provider.CloudCredentials(o)
	for _, field := range []string{"identityRef", "sourceIdentityRef"} {
		ref := o.Map("spec", field)
		id := object.ID{Kind: object.Kind{Group: GroupInfrastructure, Name: ref.String("kind")}, Name: ref.String("name")}
		if !id.Kind.ClusterScoped() {
			id.Namespace = cmp.Or(ref.String("namespace"), o.Namespace())
		}
		if strings.HasSuffix(id.Kind.Name, "Identity") {
			ids = append(ids, id)
		}
	}
	return ids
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
