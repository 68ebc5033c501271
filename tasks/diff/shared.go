package diff

import (
	"cmp"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/review"
)

// users returns the folders that do not change, and use an object of a hub folder that does.
func (c *comparison) users(updates []update) []update {
	c.sharedBefore, c.sharedAfter = fleet.Shared{}, fleet.SharedIn(c.head, c.published)
	for _, twin := range c.base.Folders {
		if twin.Hub {
			from := c.from(cmp.Or(c.head.Folder(twin.Path), twin))
			c.sharedBefore.Add(from.path, from.Record, from.files, c.published)
		}
	}
	changed, updated := map[object.ID]bool{}, map[*fleet.Folder]bool{}
	for _, u := range updates {
		updated[u.folder] = true
		for _, item := range slices.Concat(u.from.OnHub(), u.to.OnHub()) {
			changed[item.ID] = changed[item.ID] || !c.neverPublished(u.folder)
		}
	}
	var users []update
	for _, f := range c.head.Folders {
		// A folder that keeps its output is affected all the same.
		v := version{f.Path, f.Final(), nil, false}
		if !f.Kept() {
			v.files = f.Files
		}
		if !updated[f] && f.Plan != fleet.Ignore && slices.ContainsFunc(v.Uses, func(id object.ID) bool { return changed[id] }) {
			users = append(users, update{folder: f, from: v, to: v, unchanged: true})
		}
	}
	return users
}

// shared returns an object of a hub folder before and after. One that cannot be read counts as absent: the checks
// have read it already.
func (c *comparison) shared(id object.ID) provider.Pair {
	old, _ := c.sharedBefore.Find(id)
	o, _ := c.sharedAfter.Find(id)
	if old != nil && o != nil {
		old = providers.Like(old, o)
	}
	return provider.Pair{Old: old, New: o}
}

// describeUser returns the effects of other folders' changes on one that does not change.
func (c *comparison) describeUser(u update) (review.Diff, error) {
	objects, _, err := c.load(u.to)
	index := objects.Index()
	cl := &cluster{Change: provider.Change{Path: u.folder.Path, Old: index, New: index, Fleet: c.head, Shared: c.shared}}
	return review.Diff{Effects: effects(&cl.Change)}.About(cl.name()), err
}
