// Package diff is the step that says what a change to the source does to the hub.
package diff

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/capi"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/secret"
)

// Side is the base or the head: the rendered files of the folders that the change reaches.
type Side map[string]*fleet.Folder

// place is where an object is rendered.
type place struct {
	folder *fleet.Folder
	file   string
}

// key tells apart the objects of folders that do not go to the hub, which may have the same identities.
type key struct {
	id    object.ID
	local string
}

func keyOf(f *fleet.Folder, id object.ID) key {
	if f.After.App == "" {
		return key{id, f.Path}
	}
	return key{id: id}
}

func (s Side) index() map[key]place {
	index := map[key]place{}
	for _, path := range slices.Sorted(maps.Keys(s)) {
		for _, item := range s[path].After.Objects {
			index[keyOf(s[path], item.ID)] = place{s[path], item.File}
		}
	}
	return index
}

func objectsOf(f *fleet.Folder) object.Set {
	if f == nil {
		return nil
	}
	objects := make(object.Set, len(f.After.Objects))
	for i, item := range f.After.Objects {
		objects[i] = object.Parse(f.Files[item.File])
	}
	return objects
}

// pair is one object before and after. One of the two may be nil.
type pair struct{ old, new object.Object }

func (p pair) either() object.Object {
	if p.new == nil {
		return p.old
	}
	return p.new
}

// cluster is one folder before and after.
type cluster struct {
	path string
	hub  bool
	// old and new are all of its objects, and pairs those that differ.
	old, new object.Set
	pairs    []pair
	// written is the apiVersion that an old object had in Git. It is compared as the hub has converted it.
	written map[object.ID]string
}

type comparison struct {
	cfg           *config.Config
	base          Side
	before, after map[key]place
	// fleet is every folder, reached by the change or not.
	fleet []*fleet.Folder
	// origins returns, for a folder of the head, that of the base which it continues, at whatever path.
	origins map[*fleet.Folder]*fleet.Folder
}

// Compare describes the change from base to the folders that the run has rendered. held are the base's holds.
func Compare(ctx context.Context, cfg *config.Config, held []string, base Side, run *fleet.Run) (review.Diff, error) {
	head := Side{}
	for _, f := range run.Folders {
		if f.Plan == fleet.Render && len(f.After.Objects) > 0 && f.Files != nil {
			head[f.Path] = f
		}
	}
	c := &comparison{cfg: cfg, base: base, before: base.index(), after: head.index(), fleet: run.Folders}
	folders := c.match(run, head)
	found := make(map[*fleet.Folder]*review.Diff, len(folders))
	for _, f := range folders {
		found[f] = &review.Diff{}
	}
	err := fleet.Each(ctx, folders, func(f *fleet.Folder) error {
		*found[f] = c.describe(f)
		return nil
	})
	all := review.Diff{Effects: append(refusals(run), liftedHolds(held, cfg.Hold, run)...)}
	for _, f := range folders {
		all.Effects, all.Changes = append(all.Effects, found[f].Effects...), append(all.Changes, found[f].Changes...)
	}
	return all.Grouped(), err
}

// match returns the folders to describe: those of the head, and those that are gone without a successor.
func (c *comparison) match(run *fleet.Run, head Side) []*fleet.Folder {
	c.origins = map[*fleet.Folder]*fleet.Folder{}
	gone := map[string]*fleet.Folder{}
	for _, f := range run.Planned(fleet.Gone) {
		gone[cmp.Or(f.Before.App, "/"+f.Path)] = f
	}
	var folders []*fleet.Folder
	for _, f := range run.Folders {
		if head[f.Path] == nil {
			continue
		}
		c.origins[f], folders = c.base[f.Path], append(folders, f)
		if moved := gone[f.After.App]; moved != nil && c.origins[f] == nil {
			c.origins[f] = c.base[moved.Path]
			delete(gone, f.After.App)
		}
	}
	for _, f := range run.Planned(fleet.Gone) {
		if gone[cmp.Or(f.Before.App, "/"+f.Path)] != nil {
			c.origins[f], folders = c.base[f.Path], append(folders, f)
		}
	}
	return folders
}

func (c *comparison) describe(f *fleet.Folder) review.Diff {
	origin := c.origins[f]
	if origin != nil && len(origin.After.Objects) == 0 {
		return review.Diff{Effects: []review.Effect{review.NewEffect(review.Unknown, f.Path, "does not render at the base, so there is nothing to compare with")}}
	}
	if origin != nil && origin.After.Output == f.After.Output && origin.After.App == f.After.App {
		return review.Diff{}
	}
	cl := &cluster{path: f.Path, hub: f.After.App != "" || origin != nil && origin.After.App != "", old: objectsOf(origin), new: objectsOf(f), written: map[object.ID]string{}}
	for i, o := range cl.old {
		cl.old[i] = capi.Like(o, cl.new.Find(o.ID()))
	}
	for i, o := range cl.new {
		was, existed := c.before[keyOf(f, o.ID())]
		if !existed {
			cl.pairs = append(cl.pairs, pair{new: o})
		} else if text := was.folder.Files[was.file]; !bytes.Equal(text, f.Files[f.After.Objects[i].File]) {
			old := object.Parse(text)
			cl.pairs, cl.written[o.ID()] = append(cl.pairs, pair{capi.Like(old, o), o}), old.APIVersion()
		}
	}
	for _, o := range cl.old {
		if _, stays := c.after[keyOf(origin, o.ID())]; !stays {
			cl.pairs = append(cl.pairs, pair{old: o})
		}
	}
	known := secret.Known{}
	known.AddFrom(slices.Concat(cl.old, cl.new))
	d := review.Diff{Changes: changes(cl, known)}
	if cl.hub {
		d.Effects = append(effects(cl, c.cfg), imageSets(cl, c.fleet)...)
	}
	for i := range d.Effects {
		d.Effects[i].Text = known.Cut(d.Effects[i].Text)
	}
	return d.About(cl.name())
}

// name returns the name of the folder's cluster, by which its objects differ from those of its siblings.
func (cl *cluster) name() string {
	return append(providers.Clusters(slices.Concat(cl.new, cl.old)), nil)[0].Name()
}
