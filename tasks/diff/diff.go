// Package diff is the step that says what a change to the source does to the hub.
package diff

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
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

// cluster is one folder before and after.
type cluster struct {
	provider.Change
	// written is the apiVersion that an old object had in Git. It is compared as the hub has converted it.
	written map[object.ID]string
}

type comparison struct {
	cfg           *config.Config
	base          Side
	before, after map[key]place
	run           *fleet.Run
	// origins maps a folder of the head to the same folder in the base, which may have had another path.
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
	c := &comparison{cfg: cfg, base: base, before: base.index(), after: head.index(), run: run}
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
	cl := &cluster{provider.Change{Path: f.Path, Old: objectsOf(origin), New: objectsOf(f), Fleet: c.run}, map[object.ID]string{}}
	for i, o := range cl.Old {
		cl.Old[i] = providers.Like(o, cl.New.Find(o.ID()))
	}
	for i, o := range cl.New {
		was, existed := c.before[keyOf(f, o.ID())]
		if !existed {
			cl.Pairs = append(cl.Pairs, provider.Pair{New: o})
		} else if text := was.folder.Files[was.file]; !bytes.Equal(text, f.Files[f.After.Objects[i].File]) {
			old := object.Parse(text)
			cl.Pairs, cl.written[o.ID()] = append(cl.Pairs, provider.Pair{Old: providers.Like(old, o), New: o}), old.APIVersion()
		}
	}
	for _, o := range cl.Old {
		if _, stays := c.after[keyOf(origin, o.ID())]; !stays {
			cl.Pairs = append(cl.Pairs, provider.Pair{Old: o})
		}
	}
	known := secret.Known{}
	known.AddFrom(slices.Concat(cl.Old, cl.New))
	d := review.Diff{Changes: changes(cl, known)}
	if f.After.App != "" || origin != nil && origin.After.App != "" {
		d.Effects = effects(&cl.Change, c.cfg)
	}
	for i := range d.Effects {
		d.Effects[i].Text = known.Cut(d.Effects[i].Text)
	}
	return d.About(cl.name())
}

// name returns the name of the folder's cluster, by which its objects differ from those of its siblings.
func (cl *cluster) name() string {
	return append(providers.Clusters(slices.Concat(cl.New, cl.Old)), nil)[0].Name()
}
