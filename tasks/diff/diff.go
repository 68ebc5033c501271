// Package diff is the step that says what a change to the source does to the hub.
package diff

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/internal/secret"
)

// version is a folder's output on one side of a comparison.
type version struct {
	path string
	*fleet.Record
	// files are those that differ from the published ones.
	files map[string][]byte
	// unpublished is set if the folder fails on both sides. No other folder's objects are then compared with its own.
	unpublished bool
}

// update is a folder whose output differs. from has no objects if the folder is new, and to has none if it is removed.
type update struct {
	folder   *fleet.Folder
	from, to version
	// unchanged is set if only objects that the folder uses differ.
	unchanged bool
}

// key identifies an object. Folders that do not go to the hub may have objects with the same identities.
type key struct {
	id    object.ID
	local string
}

func (v version) key(id object.ID) key {
	if v.App == "" || v.unpublished {
		return key{id, v.path}
	}
	return key{id: id}
}

// place is where an object is rendered.
type place struct {
	version
	file string
}

type comparison struct {
	base, head *fleet.Run
	published  tree.Tree
	// before and after have the objects of the folders that differ.
	before, after map[key]place
	// sharedBefore and sharedAfter have the objects of all hub folders.
	sharedBefore, sharedAfter fleet.Shared
	// explained has the fields that a refusal or a loss accounts for.
	explained map[object.ID][][]string
	// refused has the fields whose edits the hub would refuse.
	refused map[object.ID][][]string
}

// Compare describes what a publish of head would do that a publish of base would not. Both are checked runs that start
// from published.
func Compare(ctx context.Context, base, head *fleet.Run, published tree.Tree) (review.Diff, error) {
	c := &comparison{base: base, head: head, published: published, before: map[key]place{}, after: map[key]place{}}
	c.explained, c.refused = explainedFields(head), refusedFields(head)
	updates := c.updates()
	updates = append(updates, c.users(updates)...)
	found := make([]review.Diff, len(updates))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, u := range updates {
		group.Go(func() (err error) {
			if err = context.Cause(ctx); err == nil {
				found[i], err = c.describe(u)
			}
			return err
		})
	}
	err := group.Wait()
	all := review.Diff{Effects: slices.Concat(refusals(head), c.ofDeparted())}
	for _, d := range found {
		all.Effects, all.Changes = append(all.Effects, d.Effects...), append(all.Changes, d.Changes...)
	}
	return all, err
}

// updates returns the folders that differ. A folder that has moved is one update, under its new path.
func (c *comparison) updates() []update {
	var updates []update
	gone := map[string]int{}
	for _, f := range c.head.Folders {
		from := c.from(f)
		u := update{folder: f, from: from, to: version{f.Path, f.Desired(), f.Files, from.unpublished}}
		broken := f.Plan != fleet.Gone && len(f.After.Objects) == 0
		if broken || f.Plan == fleet.Ignore ||
			u.from.Output == u.to.Output && u.from.App == u.to.App && len(u.from.Objects) == len(u.to.Objects) {
			continue
		}
		for _, item := range u.from.Objects {
			c.before[u.from.key(item.ID)] = place{u.from, item.File}
		}
		for _, item := range u.to.Objects {
			c.after[u.to.key(item.ID)] = place{u.to, item.File}
		}
		if f.Plan == fleet.Gone && u.from.App != "" && !from.unpublished {
			gone[u.from.App] = len(updates)
		}
		updates = append(updates, u)
	}
	for i, u := range updates {
		if j, moved := gone[u.to.App]; moved && len(u.from.Objects) == 0 {
			updates[i].from, updates[j].folder = updates[j].from, nil
		}
	}
	return slices.DeleteFunc(updates, func(u update) bool { return u.folder == nil })
}

// from returns a folder's output without the change. If the folder fails on both sides, that is what the base asks for.
func (c *comparison) from(f *fleet.Folder) version {
	twin := c.base.Folder(f.Path)
	switch {
	case twin == nil:
		return version{f.Path, &f.Before, nil, false}
	case twin.Kept() && (f.State != fleet.Failed || twin.Desired() != &twin.After):
		return version{f.Path, &twin.Before, nil, false}
	default:
		return version{f.Path, &twin.After, twin.Files, twin.Kept()}
	}
}

func (c *comparison) read(v version, file string) ([]byte, error) {
	if text, differs := v.files[file]; differs {
		return text, nil
	}
	name := v.path + "/" + file
	if kind, err := c.published.Kind(name); kind != tree.File {
		return nil, err // it was deleted by hand
	}
	return c.published.Read(name, limit.OtherOutput)
}

// load returns a version's objects and their files. A file that was damaged by hand yields only the object's identity.
func (c *comparison) load(v version) (object.Set, [][]byte, error) {
	objects, texts := make(object.Set, len(v.Objects)), make([][]byte, len(v.Objects))
	for i, item := range v.Objects {
		var err error
		if texts[i], err = c.read(v, item.File); err != nil {
			return nil, nil, err
		}
		objects[i] = parse(item.ID, texts[i])
	}
	return objects, texts, nil
}

func parse(id object.ID, text []byte) object.Object {
	if o := object.Parse(text); o.ID() == id {
		return o
	}
	return object.New(id, "unknown")
}

// cluster is one folder before and after.
type cluster struct {
	provider.Change
	// written is the apiVersion that an old object had in Git. It is compared as the hub has converted it.
	written map[object.ID]string
}

func (c *comparison) pair(u update) (*cluster, error) {
	before, _, errBefore := c.load(u.from)
	after, texts, errAfter := c.load(u.to)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return nil, err
	}
	cl := &cluster{provider.Change{Path: u.folder.Path, New: after.Index(), Fleet: c.head, Shared: c.shared}, map[object.ID]string{}}
	for i, o := range before {
		before[i] = providers.Like(o, cl.New.Find(o.ID()))
	}
	cl.Old = before.Index()
	for i, o := range after {
		was, existed := c.before[u.to.key(o.ID())]
		if !existed {
			cl.Pairs = append(cl.Pairs, provider.Pair{New: o})
			continue
		}
		text, err := c.read(was.version, was.file)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(text, texts[i]) {
			old := parse(o.ID(), text)
			cl.Pairs, cl.written[o.ID()] = append(cl.Pairs, provider.Pair{Old: providers.Like(old, o), New: o}), old.APIVersion()
		}
	}
	for _, o := range before {
		if _, stays := c.after[u.from.key(o.ID())]; !stays {
			cl.Pairs = append(cl.Pairs, provider.Pair{Old: o})
		}
	}
	return cl, nil
}

func (c *comparison) describe(u update) (review.Diff, error) {
	f := u.folder
	if u.unchanged {
		return c.describeUser(u)
	}
	if twin := c.base.Folder(f.Path); c.head.Assumed && len(u.from.Objects) == 0 && (c.base.Halted || twin != nil) {
		unknown := review.NewEffect(review.Unknown, f.Path, "does not render at the base, so there is nothing to compare with")
		return review.Diff{Effects: []review.Effect{unknown}}, nil
	}
	cl, err := c.pair(u)
	if err != nil {
		return review.Diff{}, err
	}
	known := secret.Known{}
	known.AddFrom(slices.Concat(cl.Old.All, cl.New.All))
	d := review.Diff{Changes: changes(cl, known)}
	if (u.from.App != "" || u.to.App != "") && !c.neverPublished(f) {
		d.Effects = slices.Concat(c.losses(f, cl), c.additions(&cl.Change), effects(c.accepted(&cl.Change)),
			c.requestedUpgrades(&cl.Change), c.unjudged(&cl.Change))
	}
	for i := range d.Effects {
		d.Effects[i].Text = known.Cut(d.Effects[i].Text)
	}
	return d.About(cl.name()), nil
}

// neverPublished reports whether a folder is known to keep its output although the review passes,
// so that its changes have no effect.
func (c *comparison) neverPublished(f *fleet.Folder) bool {
	return f.Kept() && !c.head.Assumed &&
		!slices.ContainsFunc(c.head.Findings, func(found finding.Finding) bool { return found.Cluster == f.Path && found.IsError() })
}

// name returns the name of the folder's cluster, by which its objects differ from those of its siblings.
func (cl *cluster) name() string {
	return append(providers.Clusters(slices.Concat(cl.New.All, cl.Old.All)), nil)[0].Name()
}
