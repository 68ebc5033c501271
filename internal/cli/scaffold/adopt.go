package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/repo/config"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
)

// role is what the globs have to do about a folder.
type role uint8

const (
	unwanted role = iota
	wanted
	// unclear is a folder that could not be read in full. Beside clusters it stays selected,
	// so that `slipway check` says what is wrong with it.
	unclear
)

// survey sorts the folders of an existing repo.
type survey struct {
	graph
	folders []string // all that a glob can select, sorted
	roles   map[string]role
	notes   []string
}

func adopt(repo *source.Repo) (Result, error) {
	folders, err := repo.Folders([]string{"**"})
	if err != nil {
		return Result{}, err
	}
	visible := slices.DeleteFunc(slices.Clone(folders), isHidden)
	g, err := readGraph(repo, append(visible, "."))
	if err != nil {
		return Result{}, err
	}
	s := &survey{graph: g, folders: folders, roles: map[string]role{}}
	s.noteRoot()
	for _, dir := range visible {
		// A symlink to a folder has no overlay under its own name: the cluster is taken once, where it really is.
		if o := g.overlays[dir]; o != nil {
			s.roles[dir] = s.classify(o)
		}
	}
	return s.result(), nil
}

// isHidden keeps out the copies that tools leave in such folders, worktrees and caches among them.
func isHidden(dir string) bool { return strings.Contains("/"+dir, "/.") }

func (s *survey) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *survey) noteRoot() {
	switch root := s.overlays["."]; {
	case root.isAggregate():
		s.noteAggregate(root)
	case root.reachesCluster:
		s.notef("The kustomization at the root holds a cluster, but a cluster needs a folder of its own: move it to clusters/NAME.")
	}
}

func (s *survey) noteAggregate(o *overlay) {
	if o.adds || o.transforms {
		s.notef("The kustomization in %q lists clusters, which are now rendered one by one: what it adds to them is not applied.", o.dir)
	}
}

// classify needs the roles of the folders above o.
func (s *survey) classify(o *overlay) role {
	switch outer := s.clusterAbove(o.dir); {
	case o.isAggregate():
		s.noteAggregate(o)
	case o.component || o.isBase():
	case !o.reachesCluster:
		if o.unreadable && outer == "" && !namedAsBase(o.dir) && !s.hasFolderBelow(o.dir) {
			return unclear
		}
	case namedAsBase(o.dir) && len(o.usedBy) == 0:
		s.notef("%s is left out: it holds a cluster object, but is named like a base. If it is a cluster, add it to clusters.", o.dir)
	case outer != "":
		s.notef("%s is left out: it lies inside the cluster %s. Move it to a folder of its own.", o.dir, outer)
	default:
		return wanted
	}
	return unwanted
}

func (o *overlay) isBase() bool {
	return slices.ContainsFunc(o.usedBy, func(user *overlay) bool { return user != o && !user.isAggregate() })
}

func (s *survey) clusterAbove(dir string) string {
	for dir = path.Dir(dir); dir != "."; dir = path.Dir(dir) {
		if s.roles[dir] == wanted {
			return dir
		}
	}
	return ""
}

func (s *survey) hasFolderBelow(dir string) bool {
	next, _ := slices.BinarySearch(s.folders, dir+"/")
	return next < len(s.folders) && tree.Inside(s.folders[next], dir)
}

func (s *survey) result() Result {
	var r Result
	r.Clusters, r.Exclude = condense(s.folders, s.roles)
	for _, dir := range s.folders {
		if source.Matches(r.Clusters, dir) && !source.Covers(r.Exclude, dir) {
			r.Folders = append(r.Folders, dir)
		} else if s.roles[dir] == unclear {
			s.notef("%s is left out: it names a file that is broken, missing or remote. If it is a cluster, add it to clusters.", dir)
		}
	}
	if len(r.Folders) == 0 {
		r.Clusters = []string{defaultClusters}
		s.notef("No cluster was found: that is a folder whose kustomization leads to a ClusterDeployment, ClusterPool, "+
			"HostedCluster or Cluster API Cluster. %s has the default, %s.", config.File, defaultClusters)
	}
	if s.hasHub() {
		r.Hub = []string{defaultHub}
	}
	r.Notes = s.notes
	return r
}

// hasHub reports whether hub/ is laid out as slipway's own convention has it. Anything less certain is not sent to a hub.
func (s *survey) hasHub() bool {
	found := false
	for _, dir := range s.folders {
		if !tree.Inside(dir, path.Dir(defaultHub)) {
			continue
		}
		o := s.overlays[dir]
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
