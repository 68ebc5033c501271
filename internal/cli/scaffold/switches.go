package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// switches says which folders a repo syncs today, and which it has switched off.
type switches struct {
	*survey
	overlays map[string]*overlay
	apps     []app
	// commented has, for each path that is commented out of a kustomization, that kustomization.
	commented map[string]string
	// targets are the overlays that an app names, and synced those and their bases. maybeSynced also has those that
	// depend on the hub.
	targets, synced, maybeSynced map[*overlay]bool
	// filtered are the plain folders of which an app takes only some files, with that app's file.
	filtered map[*overlay]string
	// stopped says why the app that would sync an overlay does not.
	stopped map[*overlay]string
}

var commentedEntry = regexp.MustCompile(`(?m)^\s*(?:#[#\s]*-|-\s*#)\s*["']?([^\s"'#]+)`)

func readSwitches(found *survey, overlays map[string]*overlay) *switches {
	s := &switches{survey: found, overlays: overlays, commented: map[string]string{}}
	for _, file := range s.files {
		if !source.IsKustomization(path.Base(file)) {
			continue
		}
		data, _ := s.repo.ReadFile(file) // the walk has reported a failure
		for _, match := range commentedEntry.FindAllStringSubmatch(string(yamltext.Decode(data)), -1) {
			name := path.Join(path.Dir(file), match[1])
			if o := overlays[path.Dir(file)]; !slices.Contains(s.namedBy[name], o) && !tree.Inside(file, name) {
				s.commented[name] = file
			}
		}
	}
	for _, o := range s.syncers {
		if !s.namedAsSample(path.Dir(o.file)) {
			s.apps = append(s.apps, s.appsOf(o)...)
		}
	}
	s.followAll()
	// The first pass shows which of the files of apps are themselves synced.
	why := map[string]string{}
	for i, a := range s.apps {
		if _, known := why[a.file]; !known {
			why[a.file] = s.whyNotApplied(a)
		}
		s.apps[i].off = cmp.Or(why[a.file], a.off)
	}
	s.followAll()
	return s
}

func (s *switches) followAll() {
	s.targets, s.synced, s.maybeSynced = map[*overlay]bool{}, map[*overlay]bool{}, map[*overlay]bool{}
	s.filtered, s.stopped = map[*overlay]string{}, map[*overlay]string{}
	for _, a := range s.apps {
		s.follow(a)
	}
}

// whyNotApplied says why the file of an app is switched off, or returns "".
func (s *switches) whyNotApplied(a app) string {
	what := "what syncs it, in " + a.file + ", is "
	listed := s.namedBy[a.file]
	if len(listed) > 0 && !slices.ContainsFunc(listed, func(o *overlay) bool { return s.whyOff(o) == "" }) {
		return what + "switched off: " + s.whyOff(listed[0])
	}
	beside := s.overlays[path.Dir(a.file)]
	switch {
	case len(listed) > 0:
	case s.commented[a.file] != "":
		return what + "commented out of " + s.commented[a.file]
	case hasName(path.Dir(a.file), offName):
		return what + "set aside"
	// The app that syncs a list of apps is applied by hand, and need not be in it.
	case beside != nil && a.dir() != beside.dir &&
		slices.ContainsFunc(s.syncers, func(other fileObject) bool { return slices.Contains(s.namedBy[other.file], beside) }):
		return what + "not listed in the kustomization beside it"
	}
	return ""
}

func (s *switches) follow(a app) {
	certain := !strings.Contains(a.dir(), unknown)
	for _, target := range s.targetsOf(a) {
		if filter := a.source.Map("directory"); target.plain && filter.String("include")+filter.String("exclude") != "" {
			s.filtered[target] = a.file
		}
		if a.off == "" && certain {
			s.targets[target] = true
		}
		for _, o := range target.chain() {
			if a.off == "" {
				s.maybeSynced[o], s.synced[o] = true, s.synced[o] || certain
			} else if certain {
				s.stopped[o] = a.off
			}
		}
	}
}

// targetsOf returns the overlays that an app's path leads to.
func (s *switches) targetsOf(a app) (found []*overlay) {
	dir := a.dir()
	if o := s.overlays[dir]; o != nil && (!a.recurses || s.hasKustomization(dir)) {
		return []*overlay{o}
	} else if dir == "" || !a.recurses && !strings.Contains(dir, unknown) {
		return nil
	}
	glob := []string{strings.ReplaceAll(escape(dir), unknown, "*")}
	if dir == unknown {
		glob[0] = "**"
	}
	for name, o := range s.overlays {
		if source.Matches(glob, name) || a.recurses && s.scans(glob, name) {
			found = append(found, o)
		}
	}
	return found
}

// scans reports whether dir lies below a folder that matches, with no kustomization on the way.
func (s *switches) scans(glob []string, dir string) bool {
	for dir != "." {
		if dir = path.Dir(dir); s.hasKustomization(dir) {
			return false
		} else if source.Matches(glob, dir) {
			return true
		}
	}
	return false
}

// whyOff says how the repo has switched an overlay off, or returns "".
func (s *switches) whyOff(o *overlay) string { return s.whyOffBelow(o, nil) }

func (s *switches) whyOffBelow(o *overlay, below []*overlay) string {
	switch {
	case s.synced[o] || slices.Contains(below, o):
		return ""
	case s.stopped[o] != "":
		return s.stopped[o]
	}
	why := ""
	for _, user := range o.usedBy {
		if !s.namedAsSample(user.dir) {
			if why = s.whyOffBelow(user, append(below, o)); why == "" {
				return ""
			}
		}
	}
	return cmp.Or(why, s.whyUnlisted(o.dir))
}

// whyUnlisted says what shows that a folder which no kustomization lists is left out on purpose, or returns "".
func (s *switches) whyUnlisted(dir string) string {
	for above := dir; above != "."; above = path.Dir(above) {
		if file := s.commented[above]; file != "" {
			return "it is commented out of " + file
		}
	}
	for above := dir; above != "."; {
		above = path.Dir(above)
		if parent := s.overlays[above]; parent != nil && s.listsClusters(parent) {
			return fmt.Sprintf("the kustomization in %q lists other clusters, and not this one", above)
		}
	}
	if hasName(dir, offName) {
		return "its path says that it is switched off"
	}
	return ""
}

func (s *switches) listsClusters(o *overlay) bool {
	return o.isAggregate() &&
		slices.ContainsFunc(o.uses, func(base *overlay) bool { return base.reachesCluster() && tree.Inside(base.dir, o.dir) })
}
