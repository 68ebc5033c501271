// Package publish is the step that turns a checked run into changes to the output, and commits them.
package publish

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/lock"
)

// displaced holds the markers of destroyed clusters whose own folder is in use by something else.
const displaced = "slipway.destroyed"

// Trim drops a checked folder's objects, and the files that the output has already.
func Trim(f *fleet.Folder, output tree.Tree) error {
	f.Objects, f.Edits = nil, nil
	for name, data := range f.Files {
		hash, err := tree.FileHash(output, f.Path+"/"+name)
		if err != nil {
			return err
		}
		if hash == tree.HashOf(data) {
			delete(f.Files, name)
		}
	}
	return nil
}

// Changes returns what to write and delete, and sets each folder's final state.
// Only files that the lock lists, and markers, are ever deleted.
func Changes(run *fleet.Run, output tree.Tree) (tree.Changes, error) {
	d := &delta{output: output, Changes: tree.Changes{Write: map[string][]byte{}}, markers: map[string]bool{}}
	d.keepTexts(&run.Ledger)
	placeTombstones(run)
	for _, t := range run.Ledger.Tombstones {
		d.mark(t.Path, t.App, t.Labels)
	}
	for _, f := range run.Folders {
		d.folder(f)
	}
	for _, t := range run.LedgerBefore.Tombstones {
		d.unmark(t.Path)
	}
	d.write(lock.File, lockOf(run).Text())
	if run.Source.SHA == "" {
		d.remove(argocd.HydratorFile)
	} else {
		d.write(argocd.HydratorFile, argocd.HydratedFrom(run.Source).Text())
	}
	return d.Changes, d.err
}

func placeTombstones(run *fleet.Run) {
	taken := map[string]bool{}
	for _, f := range run.Folders {
		taken[f.Path] = len(f.Final().Objects) > 0
	}
	run.Ledger.Tombstones = slices.Clone(run.Ledger.Tombstones)
	for i := range run.Ledger.Tombstones {
		t := &run.Ledger.Tombstones[i]
		if taken[t.Path] {
			t.Path = displaced + "/" + t.App
		}
		taken[t.Path] = true
	}
}

// delta gathers the changes that make a difference.
type delta struct {
	tree.Changes
	output tree.Tree
	// markers are the folders that have one from now on.
	markers map[string]bool
	err     error
}

func (d *delta) folder(f *fleet.Folder) {
	if f.Kept() {
		d.markers[f.Path] = d.markers[f.Path] || f.Before.App != ""
		return
	}
	before := len(d.Write) + len(d.Delete)
	for name, data := range f.Files {
		d.Write[f.Path+"/"+name] = data // Trim has compared them
	}
	stays := map[string]bool{}
	for _, item := range f.After.Objects {
		stays[item.File] = true
	}
	for _, item := range f.Before.Objects {
		if !stays[item.File] {
			d.remove(f.Path + "/" + item.File)
		}
	}
	if f.After.App != "" {
		d.mark(f.Path, f.After.App, f.After.Labels)
	} else {
		d.unmark(f.Path)
	}
	f.Finish(len(d.Write)+len(d.Delete) > before)
}

// keepTexts moves the vital objects that leave the output into the ledger.
func (d *delta) keepTexts(l *fleet.Ledger) {
	for _, departed := range slices.Concat(l.Tombstones, l.Deleting, l.Released) {
		for i := range departed.Objects {
			item := &departed.Objects[i]
			if item.File != "" && item.Vital && item.ID.Kind != object.CRD {
				o, err := fleet.ReadObject(d.output, departed.Path+"/"+item.File)
				d.err, item.Text = cmp.Or(d.err, err), string(o.YAML())
			}
			item.File = ""
		}
	}
}

func (d *delta) mark(dir, app string, labels map[string]string) {
	d.markers[dir] = true
	d.write(dir+"/"+argocd.MarkerFile, argocd.Marker(app, labels))
}

func (d *delta) unmark(dir string) {
	if !d.markers[dir] {
		d.remove(dir + "/" + argocd.MarkerFile)
	}
}

func (d *delta) write(name string, data []byte) {
	hash, err := tree.FileHash(d.output, name)
	d.err = cmp.Or(d.err, err)
	if hash != tree.HashOf(data) {
		d.Write[name] = data
	}
}

func (d *delta) remove(name string) {
	kind, err := d.output.Kind(name)
	d.err = cmp.Or(d.err, err)
	if kind == tree.File || kind == tree.Symlink {
		d.Delete = append(d.Delete, name)
	}
}

func lockOf(run *fleet.Run) *lock.Lock {
	l := &lock.Lock{Header: lock.Header{
		Version: lock.Version, Slipway: run.Version, Globs: run.Globs, Override: run.Override, Ledger: run.Ledger, Intent: run.Intent,
		Rollout: run.Rollout,
	}}
	failures := map[string][]finding.Finding{}
	for _, f := range run.Findings {
		failures[f.Cluster] = append(failures[f.Cluster], f)
	}
	for _, f := range run.Folders {
		record := *f.Final()
		if f.Kept() && len(record.Uses) > 0 {
			record.Fingerprint = "" // a hub folder may change before it is checked again
		}
		if f.State == fleet.Failed {
			record.Inputs, record.Fingerprint, record.Findings = nil, "", failures[f.Path]
		}
		if len(record.Objects)+len(record.Findings) > 0 {
			l.Clusters = append(l.Clusters, lock.Entry{Path: f.Path, Record: record, Progress: f.Progress, Pending: f.Pending()})
		}
	}
	return l
}
