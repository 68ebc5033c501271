package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
)

// role says whether the globs must select a folder.
type role uint8

const (
	unwanted role = iota
	wanted
	// unclear is a folder that could not be read in full. Beside clusters it stays selected,
	// so that `slipway check` says what is wrong with it.
	unclear
)

// classifier sorts the folders of an existing repo.
type classifier struct {
	overlays map[string]*overlay
	folders  []string // all that a glob can select, sorted
	roles    map[string]role
	notes    []string
}

func adopt(repo *source.Repo) (Result, error) {
	folders, err := repo.Folders([]string{"**"})
	if err != nil {
		return Result{}, err
	}
	visible := slices.DeleteFunc(slices.Clone(folders), isHidden)
	overlays, err := readOverlays(repo, append(visible, "."))
	if err != nil {
		return Result{}, err
	}
	c := &classifier{overlays: overlays, folders: folders, roles: map[string]role{}}
	c.noteRoot()
	for _, dir := range visible {
		// A symlink to a folder has no overlay under its own name: the cluster is taken once, where it really is.
		if o := overlays[dir]; o != nil {
			c.roles[dir] = c.classify(o)
		}
	}
	return c.result(), nil
}

// isHidden reports whether dir is in a hidden folder, where tools keep copies such as worktrees and caches.
func isHidden(dir string) bool { return strings.Contains("/"+dir, "/.") }

func (c *classifier) notef(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *classifier) noteRoot() {
	switch root := c.overlays["."]; {
	case root.isAggregate():
		c.noteAggregate(root)
	case root.reachesCluster:
		c.notef("The kustomization at the root holds a cluster, but a cluster needs a folder of its own: move it to clusters/NAME.")
	}
}

func (c *classifier) noteAggregate(o *overlay) {
	if o.adds || o.transforms {
		c.notef("The kustomization in %q lists clusters, which are now rendered one by one: what it adds to them is not applied.", o.dir)
	}
}

// classify returns the role of o. The folders above it must be classified first.
func (c *classifier) classify(o *overlay) role {
	switch outer := c.clusterAbove(o.dir); {
	case o.isAggregate():
		c.noteAggregate(o)
	case o.component || o.isBase():
	case !o.reachesCluster:
		if o.unreadable && outer == "" && !namedAsBase(o.dir) && !c.hasFolderBelow(o.dir) {
			return unclear
		}
	case namedAsBase(o.dir) && len(o.usedBy) == 0:
		c.notef("%s is left out: it holds a cluster object, but is named like a base. If it is a cluster, add it to clusters.", o.dir)
	case outer != "":
		c.notef("%s is left out: it lies inside the cluster %s. Move it to a folder of its own.", o.dir, outer)
	default:
		return wanted
	}
	return unwanted
}

func (o *overlay) isBase() bool {
	return slices.ContainsFunc(o.usedBy, func(user *overlay) bool { return user != o && !user.isAggregate() })
}

func (c *classifier) clusterAbove(dir string) string {
	for dir = path.Dir(dir); dir != "."; dir = path.Dir(dir) {
		if c.roles[dir] == wanted {
			return dir
		}
	}
	return ""
}

func (c *classifier) hasFolderBelow(dir string) bool {
	next, _ := slices.BinarySearch(c.folders, dir+"/")
	return next < len(c.folders) && tree.Inside(c.folders[next], dir)
}

func (c *classifier) result() Result {
	var r Result
	r.Clusters, r.Exclude = condense(c.folders, c.roles)
	for _, dir := range c.folders {
		if source.Matches(r.Clusters, dir) && !source.Covers(r.Exclude, dir) {
			r.Folders = append(r.Folders, dir)
		} else if c.roles[dir] == unclear {
			c.notef("%s is left out: it names a file that is broken, missing or remote. If it is a cluster, add it to clusters.", dir)
		}
	}
	if len(r.Folders) == 0 {
		r.Clusters = []string{defaultClusters}
		c.notef("No cluster was found: that is a folder whose kustomization leads to a %s. %s has the default, %s.",
			clusterKindNames(), config.File, defaultClusters)
	}
	if c.hasHub() {
		r.Hub = []string{defaultHub}
	}
	r.Notes = c.notes
	return r
}

// hasHub reports whether hub/ is laid out as slipway's own convention has it. Anything less certain is not sent to a hub.
func (c *classifier) hasHub() bool {
	found := false
	for _, dir := range c.folders {
		if !tree.Inside(dir, path.Dir(defaultHub)) {
			continue
		}
		o := c.overlays[dir]
		if o == nil || o.reachesCluster {
			return false
		}
		if source.Matches([]string{defaultHub}, dir) {
			if o.component || o.unreadable || o.isBase() || namedAsBase(dir) {
				return false
			}
			found = true
		}
	}
	return found
}

// clusterKindNames returns the kinds of cluster objects as "A, B or C".
func clusterKindNames() string {
	var names []string
	for _, kind := range providers.ClusterKinds() {
		names = append(names, kind.Name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
