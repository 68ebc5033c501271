package scaffold

import (
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
)

// result chooses the globs. others are the folders that have no kustomization.
func (c *classifier) result(others []string) (Result, error) {
	r := Result{Offers: c.offers()}
	built, plain, err := c.selectable(others, r.Offers)
	if err != nil {
		return r, err
	}
	r.Clusters, r.Exclude = condense(built, c.roles, func(dir string) bool { return !isIn(plain, dir) }, false)
	var exclude []string
	// A glob of directories selects the folders with a kustomization too, and at the root it would take in any YAML.
	r.Directories, exclude = condense(slices.Concat(built, plain), c.roles, func(dir string) bool { return isIn(plain, dir) }, true)
	r.Exclude = append(r.Exclude, exclude...)
	if len(r.Clusters)+len(r.Directories) == 0 {
		r.Clusters = []string{defaultClusters}
	}
	for _, dir := range slices.Concat(built, plain) {
		// The default may match what is left out, and check warns of a plain folder that is passed over.
		o := c.overlays[dir]
		if c.roles[dir] == unwanted && source.Matches(r.Clusters, dir) && (o != nil || isIn(c.folders, dir)) && !c.hasWantedBelow(dir) {
			r.Exclude = append(r.Exclude, escape(dir))
		}
	}
	slices.Sort(r.Exclude)
	r.Exclude = slices.Compact(r.Exclude)
	c.list(&r, plain)
	if c.hasHub() {
		r.Hub = []string{defaultHub}
	}
	r.Notes = c.notes
	return r, nil
}

// selectable returns the folders that a glob can select: those that have or will have a kustomization, and the others.
func (c *classifier) selectable(others []string, offers []Offer) (built, plain []string, err error) {
	built = slices.Clone(c.folders)
	for _, offer := range offers {
		built, c.roles[offer.Dir] = append(built, offer.Dir), wanted
	}
	for _, dir := range others {
		files, err := c.repo.Manifests(dir)
		if err != nil {
			return nil, nil, err
		}
		if len(files) > 0 && dir != "." {
			plain = append(plain, dir)
		}
	}
	return built, plain, nil
}

func (c *classifier) hasWantedBelow(dir string) bool {
	for name, role := range c.roles {
		if role == wanted && tree.Inside(name, dir) {
			return true
		}
	}
	return false
}

// list fills in the folders that the globs select, and notes those that may be clusters and are not selected.
func (c *classifier) list(r *Result, plain []string) {
	var doubtful []string
	r.Remote = slices.ContainsFunc(r.Offers, func(o Offer) bool { return o.Remote })
	for _, dir := range slices.Sorted(slices.Values(slices.Concat(c.folders, plain))) {
		o := c.overlays[dir]
		matches := source.Matches(r.Directories, dir) || isIn(c.folders, dir) && source.Matches(r.Clusters, dir)
		if matches && !source.Covers(r.Exclude, dir) {
			r.Folders = append(r.Folders, dir)
			r.Remote = r.Remote || o != nil && o.needsVendor()
		} else if c.roles[dir] == unclear {
			doubtful = append(doubtful, dir)
		}
	}
	if len(doubtful) == 1 {
		c.notef("%s is left out: it names a file that is broken, missing or remote. If it is a cluster, add it to clusters.", doubtful[0])
	} else if len(doubtful) > 1 {
		c.notef("These are left out, since each names a file that is broken, missing or remote. Add any that is a cluster to clusters: %s.",
			strings.Join(doubtful, ", "))
	}
	if len(r.Folders)+len(r.Offers) == 0 {
		c.notef("No cluster was found: that is a folder whose manifests, bases or charts have a %s. %s has the default, %s.",
			clusterKindNames(), config.File, defaultClusters)
		if len(c.incompleteCharts) > 0 && len(c.charts) == 0 {
			c.notef("The dependencies of these charts are not in the repo: %s. If one holds a cluster, run `helm dependency build` "+
				"on the chart, delete %s, and run init again.", strings.Join(c.incompleteCharts, ", "), config.File)
		}
	}
}

// hasHub reports whether hub/ is laid out as slipway's own convention has it. Anything less certain is not sent to a hub.
func (c *classifier) hasHub() bool {
	found := false
	for _, dir := range c.folders {
		if !tree.Inside(dir, path.Dir(defaultHub)) {
			continue
		}
		o := c.overlays[dir]
		if o == nil || o.provisions() {
			return false
		}
		if source.Matches([]string{defaultHub}, dir) {
			if o.component || o.unreadable || c.isPart(o) || namedAsBase(dir) {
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
	for _, kind := range providers.KindsWhere(func(kind provider.Kind) bool { return isCluster(kind.Kind) }) {
		names = append(names, kind.Name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func isIn(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}
