package cli_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/test/fixture"
)

// hubModel is what Argo CD, Kubernetes and the platforms do with a rendered branch when somebody confirms every prune.
// It shares no code with slipway. Objects are keyed as destroy spells them.
type hubModel map[string]liveObject

type liveObject struct {
	Kind     string
	Metadata struct {
		Name, Namespace string
		Annotations     map[string]string
	}
	Spec struct {
		ClusterName          string
		ClusterDeploymentRef struct{ Name string }
		Names                struct{ Kind string }
		Topology             struct {
			Workers struct{ MachineDeployments []struct{ Name string } }
		}
	}
	// app is the Application that tracks the object.
	app string
}

func (o liveObject) key() string { return path.Join(o.Kind, o.Metadata.Namespace, o.Metadata.Name) }

func (o liveObject) isCluster() bool {
	return slices.Contains([]string{"HostedCluster", "ClusterDeployment", "Cluster"}, o.Kind)
}

// owner returns the key of a pool's cluster, or "".
func (o liveObject) owner() string {
	switch o.Kind {
	case "NodePool":
		return path.Join("HostedCluster", o.Metadata.Namespace, o.Spec.ClusterName)
	case "MachinePool":
		return path.Join("ClusterDeployment", o.Metadata.Namespace, o.Spec.ClusterDeploymentRef.Name)
	default:
		return ""
	}
}

// deletion is something vital that the hub deleted, or was set to delete.
type deletion struct {
	key, name string
	// owner is the cluster that was deleted with it, if any.
	owner, ownerName string
}

// sync applies a branch, and returns the clusters that it creates and what it deletes.
func (h hubModel) sync(t *testing.T, branch fixture.Files) (created []string, deleted []deletion) {
	t.Helper()
	apps, applied := map[string]bool{}, map[string]bool{}
	for _, name := range branch.Names() {
		var marker struct{ Name string }
		fixture.Must(t, yaml.Unmarshal([]byte(branch[path.Dir(name)+"/slipway.app"]), &marker))
		apps[marker.Name] = true
		if marker.Name == "" || path.Ext(name) != ".yaml" {
			continue
		}
		o := liveObject{app: marker.Name}
		fixture.Must(t, yaml.Unmarshal([]byte(branch[name]), &o))
		if old, exists := h[o.key()]; exists {
			deleted = append(deleted, deletedByEdit(old, o)...)
		} else if o.isCluster() {
			created = append(created, o.Metadata.Name)
		}
		h[o.key()], applied[o.key()] = o, true
	}
	gone := hubModel{}
	for key, o := range h {
		if apps[o.app] && !applied[key] && !strings.Contains(o.Metadata.Annotations["argocd.argoproj.io/sync-options"], "Prune=false") {
			h.remove(key, gone)
		}
	}
	for key, o := range gone {
		d := deletion{key: key, name: o.Metadata.Name}
		if owner, too := gone[o.owner()]; too {
			d.owner, d.ownerName = o.owner(), owner.Metadata.Name
		}
		if o.isCluster() || o.owner() != "" || key == sharedCredentials && h.needsCredentials(gone) {
			deleted = append(deleted, d)
		}
	}
	return created, deleted
}

func deletedByEdit(old, o liveObject) (deleted []deletion) {
	for _, group := range old.Spec.Topology.Workers.MachineDeployments {
		if !slices.Contains(o.Spec.Topology.Workers.MachineDeployments, group) {
			deleted = append(deleted, deletion{key: o.key() + "/" + group.Name, name: group.Name})
		}
	}
	const expiry = "hive.openshift.io/delete-after"
	if old.Metadata.Annotations[expiry] == "" && o.Metadata.Annotations[expiry] != "" {
		deleted = append(deleted, deletion{key: o.key(), name: o.Metadata.Name})
	}
	return deleted
}

// remove deletes an object, and all that it holds or owns.
func (h hubModel) remove(key string, gone hubModel) {
	o, exists := h[key]
	if !exists {
		return
	}
	delete(h, key)
	gone[key] = o
	for other, inner := range h {
		if o.Kind == "Namespace" && inner.Metadata.Namespace == o.Metadata.Name || inner.Kind == o.Spec.Names.Kind || inner.owner() == key {
			h.remove(other, gone)
		}
	}
}

// needsCredentials reports whether a cluster that uses the shared credentials exists, or is only now deleted.
func (h hubModel) needsCredentials(gone hubModel) bool {
	uses := func(key string) bool { return strings.HasPrefix(key, "ClusterDeployment/shared/") }
	return slices.ContainsFunc(slices.Collect(maps.Keys(h)), uses) || slices.ContainsFunc(slices.Collect(maps.Keys(gone)), uses)
}
