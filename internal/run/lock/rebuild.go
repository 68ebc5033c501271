package lock

import (
	"maps"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/fleet"
)

// repair makes a lock that may be damaged agree with the folders that have a marker, in all that the teardown
// guard reads. It keeps the rest, but clears the fingerprints, so that every folder is rendered again.
func (l *Lock) repair(output tree.Tree) error {
	found, err := rebuild(output)
	if err != nil {
		return err
	}
	entries := map[string]Entry{}
	for _, e := range l.Clusters {
		e.Fingerprint = ""
		entries[e.Path] = e
	}
	for _, e := range found.Clusters {
		if !matchesFiles(entries[e.Path].Summary, e.Summary) {
			entries[e.Path] = e
		}
	}
	l.Clusters = slices.Collect(maps.Values(entries))
	l.sort()
	for _, t := range found.Tombstones {
		if !slices.ContainsFunc(l.Tombstones, func(known fleet.Tombstone) bool { return known.Path == t.Path }) {
			l.Tombstones = append(l.Tombstones, t)
		}
	}
	return nil
}

// matchesFiles reports whether a summary is true of a folder's files. It may leave out one that is not vital, which may be the user's.
func matchesFiles(listed, found fleet.Summary) bool {
	byFile := map[string]fleet.Item{}
	for _, item := range listed.Objects {
		item.Digest = ""
		byFile[item.File] = item
	}
	return listed.App == found.App && !slices.ContainsFunc(found.Objects, func(item fleet.Item) bool {
		known, isListed := byFile[item.File]
		return known != item && (isListed || item.Vital)
	})
}

// rebuild makes a lock from the folders that have a marker.
func rebuild(output tree.Tree) (*Lock, error) {
	l := &Lock{}
	return l, tree.Walk(output, ".", func(name string, kind tree.Kind) (bool, error) {
		dir := path.Dir(name)
		if kind != tree.File || path.Base(name) != argocd.MarkerFile || dir == "." {
			return true, nil
		}
		return true, l.recover(output, dir)
	})
}

// Complete adds those of the folders that have a marker and no line, as when an earlier lock has been put back.
func (l *Lock) Complete(output tree.Tree, folders []string) error {
	known := map[string]bool{}
	for _, e := range l.Clusters {
		known[e.Path] = true
	}
	for _, t := range l.Tombstones {
		known[t.Path] = true
	}
	defer l.sort()
	for _, dir := range folders {
		if known[dir] {
			continue
		}
		kind, err := output.Kind(dir + "/" + argocd.MarkerFile)
		if kind == tree.File {
			err = l.recover(output, dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Lock) sort() {
	slices.SortFunc(l.Clusters, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}

func (l *Lock) recover(output tree.Tree, dir string) error {
	summary, err := summarize(output, dir)
	if len(summary.Objects) > 0 || err != nil {
		l.Clusters = append(l.Clusters, Entry{dir, fleet.Record{Summary: summary}})
		return err
	}
	// A marker alone is a destroyed cluster's, and says which.
	marker, err := ReadObject(output, dir+"/"+argocd.MarkerFile)
	app, labels := marker.String("name"), marker.Strings("labels")
	if kind := labels[v1alpha1.LabelKind]; kind != "" {
		namespace, _, _ := strings.Cut(app, ".")
		entry := kind + "/" + namespace + "/" + labels[v1alpha1.LabelName]
		l.Tombstones = append(l.Tombstones, fleet.Tombstone{Path: dir, App: app, Labels: labels, Entries: []string{entry}})
	}
	return err
}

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
		o, err := ReadObject(output, tree.Join(dir, e.Name))
		if err != nil {
			return fleet.Summary{}, err
		}
		// Any other name is not one that slipway gave.
		if o.Name() != "" && strings.HasPrefix(e.Name, strings.ToLower(o.Kind().Name)+"-") {
			objects, fileOf[o.ID()] = append(objects, o), e.Name
		}
	}
	objects.Sort()
	summary := fleet.Summary{Objects: fleet.Items(objects)}
	summary.App, summary.Labels = argocd.Application(dir, objects)
	for i, item := range summary.Objects {
		summary.Objects[i].File, summary.Objects[i].Digest = fileOf[item.ID], ""
	}
	return summary, nil
}

// ReadObject reads a rendered file. It returns nil for one that is gone, or that an edit by hand has made into something else.
func ReadObject(output tree.Tree, name string) (object.Object, error) {
	if kind, err := output.Kind(name); kind != tree.File {
		return nil, err
	}
	data, err := output.Read(name, limit.OtherOutput)
	if err != nil && !tree.IsContentError(err) {
		return nil, err
	}
	return object.Parse(data), nil
}
