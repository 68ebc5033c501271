package argocd

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
)

// Application returns the name and labels of a folder's Application. objects are the folder's.
//
// A published name never changes while the folder keeps one of its clusters, and it follows the clusters when the folder
// moves: Argo CD tracks objects by that name, and an Application that is left behind prunes what it still tracks.
// A new name comes from the first cluster object or, if there is none, from the path.
func Application(f *fleet.Folder, objects *object.Index, published []fleet.Name) (string, map[string]string) {
	clusters := f.Clusters()
	ids := make([]object.ID, len(clusters))
	for i, o := range clusters {
		ids[i] = o.ID()
	}
	name := publishedName(f, ids, published)
	if len(clusters) == 0 {
		return cmp.Or(name, nameFrom(strings.ReplaceAll(f.Path, "/", "-"))), nil
	}
	if name == "" {
		name = NameAfter(ids[0])
		if slices.ContainsFunc(published, func(n fleet.Name) bool { return n.App == name && staysTaken(n) }) {
			name = nameFrom(name + "-" + fleet.ShortHash([]byte(f.Path))[:5])
		}
	}
	namesake := max(0, slices.IndexFunc(ids, func(id object.ID) bool { return NameAfter(id) == name }))
	labels := providers.ClusterLabels(objects, clusters, clusters[namesake])
	maps.DeleteFunc(labels, func(key, value string) bool {
		// On an Application, Argo CD's tracking labels would make it another Application's child.
		// auto-detect is a request to the hub, and no value.
		return key == "app.kubernetes.io/instance" || value == "auto-detect" || key == "argocd.argoproj.io/instance" ||
			len(validation.IsQualifiedName(key)) > 0 || len(validation.IsValidLabelValue(value)) > 0
	})
	return name, labels
}

// publishedName returns the name that a folder with these clusters keeps or inherits, or "".
func publishedName(f *fleet.Folder, clusters []object.ID, published []fleet.Name) string {
	has := func(id object.ID) bool { return slices.Contains(clusters, id) }
	// An imported cluster is kept even if it becomes a registration, or an object of a hub folder.
	keeps := func(id object.ID) bool { return f.Objects.Find(id) != nil }
	var inherited string
	for _, n := range published {
		switch {
		case n.Path == f.Path && !n.Gone && (len(n.Clusters) == 0 || slices.ContainsFunc(n.Clusters, keeps)):
			return n.App
		case inherited != "" || len(n.Clusters) == 0 || !has(n.Clusters[0]):
		case n.Gone && !n.Released, !slices.ContainsFunc(n.Clusters, func(id object.ID) bool { return !has(id) }):
			inherited = n.App
		}
	}
	return inherited
}

// staysTaken reports whether a name may remain in use although the cluster that it is named after is in another folder.
func staysTaken(n fleet.Name) bool {
	return n.Released || !n.Gone && len(n.Clusters) > 0 && (len(n.Clusters) > 1 || NameAfter(n.Clusters[0]) != n.App)
}

// NameAfter returns the name of a new Application for a cluster.
func NameAfter(cluster object.ID) string {
	if cluster.Namespace == cluster.Name || cluster.Namespace == "" {
		return nameFrom(cluster.Name)
	}
	return nameFrom(cluster.Namespace + "." + cluster.Name)
}

// Names returns the names that Application needs to know in a planned run.
func Names(run *fleet.Run) []fleet.Name {
	var names []fleet.Name
	for _, f := range run.Folders {
		n := fleet.Name{App: f.Before.App, Path: f.Path, Clusters: fleet.Clusters(f.Before.Objects), Gone: f.Plan == fleet.Gone}
		if n.App != "" && (f.Plan == fleet.Render || n.Gone || staysTaken(n)) {
			names = append(names, n)
		}
	}
	for i, d := range slices.Concat(run.LedgerBefore.Released, run.LedgerBefore.Tombstones) {
		released := i < len(run.LedgerBefore.Released)
		names = append(names, fleet.Name{App: d.App, Path: d.Path, Clusters: fleet.Clusters(d.Objects), Gone: true, Released: released})
	}
	return names
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameFrom makes a valid object name. A hash keeps apart the texts that would otherwise become the same.
func nameFrom(text string) string {
	if len(validation.IsDNS1123Subdomain(text)) == 0 {
		return text
	}
	name := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.TrimLeft(strings.Trim(name[:min(len(name), 50)], "-")+"-"+fleet.ShortHash([]byte(text)), "-")
}
