package baremetal

import (
	"fmt"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
)

// hostLosses returns the edits on which a host is deprovisioned, or taken out of its cluster.
func hostLosses(_ *object.Index, old, o object.Object) []provider.Loss {
	var losses []provider.Loss
	if path := deprovisionedBy(old, o); path != nil {
		text := "has Metal3 deprovision the " + provider.Named(o) + ", which loses what is installed on it"
		losses = append(losses, provider.Loss{Part: "image", Text: text, Path: path, Machines: 1})
	}
	// An empty annotation unbinds the host's Agent, and a missing one leaves it as it is.
	path := []string{"metadata", "annotations", "bmac." + groupAgent + "/cluster-reference"}
	if was := old.String(path...); was != "" && o.Get(path...) != nil && o.String(path...) != was {
		losses = append(losses, leavesCluster(o, path))
	}
	return losses
}

// deprovisionedBy returns the field whose edit makes Metal3 deprovision a host, or nil.
func deprovisionedBy(old, o object.Object) []string {
	image, method := []string{"spec", "image", "url"}, []string{"spec", "customDeploy", "method"}
	if external := []string{"spec", "externallyProvisioned"}; old.Get(external...) == true {
		// Metal3 takes over such a host as provisioned with whatever the spec then names.
		if o.Get(external...) != true && o.String(image...) == "" && o.String(method...) == "" {
			return external
		}
		return nil
	}
	for _, path := range [][]string{image, method} {
		if was := old.String(path...); was != "" && o.String(path...) != was {
			return path
		}
	}
	return nil
}

// unbound returns the loss of an Agent that no longer names its cluster.
func unbound(_ *object.Index, old, o object.Object) []provider.Loss {
	const field = "clusterDeploymentName"
	if was := deploymentAt(field)(old); was.Name != "" && was != deploymentAt(field)(o) {
		return []provider.Loss{leavesCluster(o, []string{"spec", field})}
	}
	return nil
}

func leavesCluster(host object.Object, path []string) provider.Loss {
	return provider.Loss{Part: "node", Text: "takes the " + provider.Named(host) + " out of its cluster", Path: path, Machines: 1}
}

// instanceLosses returns what SiteConfig deletes for a reinstall, or because it is listed under pruneManifests.
// It deletes nothing for a node that only leaves the list.
func instanceLosses(_ *object.Index, old, o object.Object) []provider.Loss {
	if old == nil {
		return nil
	}
	var losses []provider.Loss
	path := []string{"spec", "reinstall", "generation"}
	if generation := o.String(path...); generation != "" && generation != old.String(path...) {
		text := "has SiteConfig destroy the cluster of the " + provider.Named(o) + ", and install it again"
		losses = append(losses, provider.Loss{Part: "reinstall-" + generation, Text: text, Path: path})
	}
	for _, kind := range newlyPruned(old.Map("spec"), o.Map("spec")) {
		text := fmt.Sprintf("has SiteConfig delete every %s of the %s", kind, provider.Named(o))
		losses = append(losses, provider.Loss{Part: kind, Text: text, Path: []string{"spec", "pruneManifests"}})
	}
	before := map[string]object.Object{}
	for _, node := range old.Maps("spec", "nodes") {
		before[node.String("hostName")] = node
	}
	for _, node := range o.Maps("spec", "nodes") {
		name := node.String("hostName")
		if len(newlyPruned(before[name], node)) > 0 {
			text := fmt.Sprintf("has SiteConfig delete the host %s of the %s", name, provider.Named(o))
			losses = append(losses, provider.Loss{Part: name, Text: text, Path: []string{"spec", "nodes"}, Machines: 1})
		}
	}
	return losses
}

// newlyPruned returns the kinds with machines that an edit adds to the pruneManifests of a spec or a node.
func newlyPruned(old, o object.Object) []string {
	var kinds []string
	for _, ref := range o.Maps("pruneManifests") {
		same := func(had object.Object) bool { return had.APIVersion() == ref.APIVersion() && had.Kind() == ref.Kind() }
		if provider.HasMachines(ref.Kind()) && !slices.ContainsFunc(old.Maps("pruneManifests"), same) {
			kinds = append(kinds, ref.Kind().Name)
		}
	}
	return kinds
}
