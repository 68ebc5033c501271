package scaffold

import (
	"fmt"
	"path"
	"slices"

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
	*switches
	folders []string // all that have a kustomization, sorted
	roles   map[string]role
	notes   []string
	// prefersSynced is set if the repo's apps lead to clusters, so that a folder which none leads to is not one.
	prefersSynced bool
}

func adopt(repo *source.Repo) (Result, error) {
	folders, others, err := repo.SplitFolders([]string{"**"})
	if err != nil {
		return Result{}, err
	}
	found, err := takeSurvey(repo)
	if err != nil {
		return Result{}, err
	}
	dirs := slices.DeleteFunc(slices.Clone(folders), isForeign)
	for _, file := range found.clusterFiles {
		if found.chartAround(file) == "" {
			dirs = append(dirs, path.Dir(file))
		}
	}
	dirs = append(dirs, ".")
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	overlays, err := readOverlays(repo, dirs, found)
	if err != nil {
		return Result{}, err
	}
	c := &classifier{switches: readSwitches(found, overlays), folders: folders, roles: map[string]role{}}
	c.prefersSynced = c.hasSyncedClusters()
	c.noteRoot()
	for _, dir := range dirs {
		// A symlink to a folder has no overlay under its own name: the cluster is taken once, where it really is.
		if o := overlays[dir]; o != nil && dir != "." {
			c.roles[dir] = c.classify(o)
		}
	}
	c.presumeRemote(dirs)
	return c.result(others)
}

// presumeRemote selects the folders that are kept like clusters and take their objects from elsewhere, if the repo shows no
// other cluster.
func (c *classifier) presumeRemote(dirs []string) {
	if len(c.charts) > 0 || slices.ContainsFunc(dirs, func(dir string) bool { return c.roles[dir] == wanted }) {
		return
	}
	for _, dir := range dirs {
		if c.roles[dir] == unclear && c.overlays[dir].needsVendor() && amongClusters(path.Base(path.Dir(dir))+"/") {
			c.roles[dir] = wanted
			c.notef("%s is taken for a cluster by its path alone, since what it names is remote. If it is none, list it under exclude.", dir)
		}
	}
}

func (c *classifier) notef(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *classifier) noteRoot() {
	switch root := c.overlays["."]; {
	case root.isAggregate():
		c.noteAggregate(root)
	case root.plain && root.provisions():
		c.notef("A file at the root holds a cluster, but a cluster needs a folder of its own: move it to clusters/NAME.")
	case !root.plain && root.reachesCluster():
		c.notef("The kustomization at the root holds a cluster, but a cluster needs a folder of its own: move it to clusters/NAME.")
	}
}

func (c *classifier) noteAggregate(o *overlay) {
	if o.adds || o.transforms {
		c.notef("The kustomization in %q lists clusters, which are now rendered one by one: what it adds to them is not applied.", o.dir)
	}
}

func (c *classifier) hasSyncedClusters() bool {
	for o := range c.maybeSynced {
		if o.provisions() {
			return true
		}
	}
	return slices.ContainsFunc(c.apps, func(a app) bool { return c.charts[a.dir()] != nil })
}

// classify returns the role of o. The folders above it must be classified first.
func (c *classifier) classify(o *overlay) role {
	switch {
	case o.isAggregate():
		c.noteAggregate(o)
	case o.component || c.isPart(o) && !c.targets[o]:
	case !o.reachesCluster():
		if !o.any(func(b *overlay) bool { return b.unreadable || b.remote }) || o.plain || c.clusterAbove(o.dir) != "" ||
			namedAsBase(o.dir) || c.namedAsSample(o.dir) || c.hasFolderBelow(o.dir) {
			break
		}
		if why := c.whyOff(o); why != "" {
			c.notef("%s is left out: %s.", o.dir, why)
			break
		}
		return unclear
	case !o.provisions() && source.Matches([]string{defaultHub}, o.dir):
	default:
		why := c.whyLeftOut(o)
		if why == "" {
			return wanted
		}
		c.notef("%s is left out: %s.", o.dir, why)
	}
	return unwanted
}

// whyLeftOut says why a folder that has a cluster object is not to be selected, or returns "".
func (c *classifier) whyLeftOut(o *overlay) string {
	add := ". If it is a cluster, add it to clusters"
	if o.plain {
		add = ". If it is a cluster, add it to directories"
	}
	switch off, outer := c.whyOff(o), c.clusterAbove(o.dir); {
	case o.hasPlaceholders():
		return "it is a template, with a name that is still to be filled in"
	case off != "":
		return off
	case outer != "":
		return "it lies inside the cluster " + outer + ". Move it to a folder of its own"
	case o.plain && c.hasClusterBelow(o.dir):
		return "it has the folders of other clusters below it. Move its own cluster to a folder too"
	case c.filtered[o] != "":
		return "the Application in " + c.filtered[o] + " takes only some of its files. List those in a kustomization"
	case c.synced[o]:
	case c.namedAsSample(o.dir):
		return "it is named like a template, an example or a test" + add
	case namedAsBase(o.dir) && len(o.usedBy) == 0 && !o.isOwnBase():
		return "it holds a cluster object, but is named like a base" + add
	case c.prefersSynced && !c.maybeSynced[o]:
		return "the repo's Applications or Flux Kustomizations point at other clusters, and not at this one" + add
	}
	return ""
}

// isPart reports whether other folders build on o. A test that builds on a cluster does not make it a base.
func (c *classifier) isPart(o *overlay) bool {
	if o.plain {
		return !slices.ContainsFunc(c.clusterFiles, func(file string) bool { return path.Dir(file) == o.dir && len(c.namedBy[file]) == 0 })
	}
	return slices.ContainsFunc(o.usedBy, func(user *overlay) bool {
		return user != o && !user.isAggregate() && (!c.namedAsSample(user.dir) || !amongClusters(o.dir))
	})
}

func (c *classifier) hasClusterBelow(dir string) bool {
	for name, o := range c.overlays {
		if name != dir && tree.Inside(name, dir) && o.reachesCluster() {
			return true
		}
	}
	return false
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
