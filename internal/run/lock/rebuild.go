package lock

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/rollout"
)

// migrate brings a lock of format 1 up to date. That format lacks the graph of objects, which their files have.
func (l *Lock) migrate(output tree.Tree) error {
	l.Version = Version
	for i := range l.Clusters {
		e := &l.Clusters[i]
		e.Fingerprint = ""
		found, err := summarize(output, e.Path)
		if err != nil {
			return err
		}
		e.OtherLabels, e.Uses = found.OtherLabels, found.Uses
		for j, listed := range e.Objects {
			if k := slices.IndexFunc(found.Objects, func(item fleet.Item) bool { return item.ID == listed.ID }); k >= 0 {
				e.Objects[j] = found.Objects[k]
				e.Objects[j].File, e.Objects[j].Digest = listed.File, listed.Digest
			}
		}
	}
	for i, t := range l.Tombstones {
		l.Tombstones[i].Objects, l.Spent = fleet.ItemsOfEntries(t.Entries), append(l.Spent, t.Entries...)
	}
	return nil
}

// reconcile makes the lock agree with the folders that have a marker, in all that the teardown guard reads.
// Of a trusted lock it checks only the names of files. Of any other it clears the fingerprints, so that every folder
// is rendered again.
func (l *Lock) reconcile(output tree.Tree, trusted bool) error {
	entries := map[string]Entry{}
	if !trusted {
		l.Rollout = rollout.State{}
	}
	for _, e := range l.Clusters {
		if !trusted {
			e.Fingerprint, e.Progress, e.Pending = "", rollout.Progress{}, nil
		}
		entries[e.Path] = e
	}
	err := eachMarked(output, ".", func(dir string, files []tree.Entry) error {
		listed := entries[dir]
		if trusted && listed.App != "" && listsAll(listed.Objects, files) {
			return nil
		}
		found, err := summarize(output, dir)
		if len(found.Objects) == 0 {
			l.addTombstone(dir, found)
		} else if !matchesFiles(listed.Summary, found) {
			entries[dir] = Entry{Path: dir, Record: fleet.Record{Summary: found}}
		}
		return err
	})
	l.Clusters = slices.SortedFunc(maps.Values(entries), func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return err
}

// eachMarked calls visit for each folder below dir that has a marker.
func eachMarked(output tree.Tree, dir string, visit func(dir string, files []tree.Entry) error) error {
	files, err := output.List(dir)
	if err == nil && dir != "." && slices.Contains(files, tree.Entry{Name: argocd.MarkerFile, Kind: tree.File}) {
		err = visit(dir, files)
	}
	for _, e := range files {
		if err == nil && e.Kind == tree.Dir && e.Name != ".git" {
			err = eachMarked(output, tree.Join(dir, e.Name), visit)
		}
	}
	return err
}

func listsAll(items []fleet.Item, files []tree.Entry) bool {
	listed := make(map[string]bool, len(items))
	for _, item := range items {
		listed[item.File] = true
	}
	return !slices.ContainsFunc(files, func(e tree.Entry) bool { return path.Ext(e.Name) == ".yaml" && !listed[e.Name] })
}

// matchesFiles reports whether a summary is true of a folder's files. It may omit one that is not vital, which may be the user's.
func matchesFiles(listed, found fleet.Summary) bool {
	byFile := map[string]fleet.Item{}
	for _, item := range listed.Objects {
		item.Digest, item.Retained = "", false
		byFile[item.File] = item
	}
	return listed.App == found.App && listed.Digest == found.Digest && !slices.ContainsFunc(found.Objects, func(item fleet.Item) bool {
		known, isListed := byFile[item.File]
		return !reflect.DeepEqual(known, item) && (isListed || item.Vital)
	})
}

// addTombstone records a marker with no objects beside it. Its labels name the destroyed cluster.
func (l *Lock) addTombstone(dir string, marker fleet.Summary) {
	kind := marker.Labels[v1alpha1.LabelKind]
	if kind == "" || slices.ContainsFunc(l.Tombstones, func(t fleet.Departed) bool { return t.Path == dir }) {
		return
	}
	namespace, _, _ := strings.Cut(marker.App, ".")
	entries := []string{kind + "/" + namespace + "/" + marker.Labels[v1alpha1.LabelName]}
	if ids := providers.ParseEntry(entries[0]); len(ids) > 0 && ids[0].Kind.ClusterScoped() {
		entries[0] = kind + "/" + ids[0].Name
	}
	l.Spent = append(l.Spent, entries...)
	l.Tombstones = append(l.Tombstones, fleet.Departed{
		Path: dir, App: marker.App, Labels: marker.Labels, Objects: fleet.ItemsOfEntries(entries), Entries: entries,
	})
}

// summarize describes a folder from its files.
func summarize(output tree.Tree, dir string) (fleet.Summary, error) {
	entries, err := output.List(dir)
	if err != nil {
		return fleet.Summary{}, err
	}
	var objects object.Set
	fileOf := map[object.ID]string{}
	for _, e := range entries {
		if e.Kind != tree.File || path.Ext(e.Name) != ".yaml" {
			continue
		}
		o, err := fleet.ReadObject(output, tree.Join(dir, e.Name))
		if err != nil {
			return fleet.Summary{}, err
		}
		// Any other name is not one that slipway gave.
		if o.Name() != "" && strings.HasPrefix(e.Name, strings.ToLower(o.Kind().Name)+"-") {
			objects, fileOf[o.ID()] = append(objects, o), e.Name
		}
	}
	objects.Sort()
	index := objects.Index()
	marker, err := fleet.ReadObject(output, tree.Join(dir, argocd.MarkerFile))
	summary := fleet.Summary{App: marker.String("name"), Labels: marker.Strings("labels"), Objects: fleet.Items(index)}
	for _, o := range objects.OfKind(object.FleetCluster) {
		summary.Digest = o.String("spec", "digest")
	}
	clusters := providers.Clusters(objects)
	if summary.App == "" {
		summary.App, summary.Labels = argocd.Application(&fleet.Folder{Path: dir, Hub: len(clusters) == 0, Objects: objects}, index, nil)
	}
	summary.OtherLabels, summary.Uses = fleet.OtherLabels(index, clusters, summary.Labels), fleet.References(objects...)
	for i, item := range summary.Objects {
		summary.Objects[i].File, summary.Objects[i].Digest = fileOf[item.ID], ""
	}
	return summary, err
}
