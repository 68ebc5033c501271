package scaffold

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// starDepth is how many of a path's last names may become a star. The globs to weigh double with each.
const starDepth = 6

// candidate is a glob with the folders that it matches.
type candidate struct {
	glob             string
	stars            int
	wanted, unwanted []string
}

// condense returns few globs that, with the exclusions, select every wanted folder that is due and no unwanted one.
// If anchored is set, no glob starts with a star.
func condense(folders []string, roles map[string]role, due func(dir string) bool, anchored bool) (globs, exclude []string) {
	left := map[string]bool{}
	for _, dir := range folders {
		if roles[dir] == wanted && due(dir) {
			left[dir] = true
		}
	}
	candidates := slices.DeleteFunc(candidatesFor(folders, roles), func(c *candidate) bool { return anchored && c.glob[0] == '*' })
	for best := pick(candidates, left); best != nil; best = pick(candidates, left) {
		globs = append(globs, best.glob)
		for _, dir := range best.wanted {
			delete(left, dir)
		}
		for _, dir := range best.unwanted {
			exclude = append(exclude, escape(dir))
		}
	}
	for dir := range left {
		globs = append(globs, escape(dir))
	}
	slices.Sort(globs)
	slices.Sort(exclude)
	return globs, slices.Compact(exclude)
}

// pick returns the glob that saves the most lines, the first of equals, or nil where plain paths are shorter.
func pick(candidates []*candidate, left map[string]bool) *candidate {
	var best *candidate
	bestGain := 0
	for _, c := range candidates {
		gain := -len(c.unwanted)
		if strings.HasPrefix(c.glob, "*") {
			gain-- // it would also take in whatever is added at the root later
		}
		for _, dir := range c.wanted {
			if left[dir] {
				gain++
			}
		}
		if gain > bestGain {
			best, bestGain = c, gain
		}
	}
	return best
}

// candidatesFor returns the usable globs, the narrowest first.
func candidatesFor(folders []string, roles map[string]role) []*candidate {
	byGlob := map[string]*candidate{}
	aboveWanted := map[string]bool{}
	for _, dir := range folders {
		for glob, stars := range generalize(dir) {
			c := cmp.Or(byGlob[glob], &candidate{glob: glob, stars: stars})
			byGlob[glob] = c
			switch roles[dir] {
			case wanted:
				c.wanted = append(c.wanted, dir)
			case unwanted:
				c.unwanted = append(c.unwanted, dir)
			case unclear:
			}
		}
	}
	for dir, role := range roles {
		for above := path.Dir(dir); above != "." && role == wanted; above = path.Dir(above) {
			aboveWanted[above] = true
		}
	}
	// An exclusion takes everything below it along, so it cannot spare a cluster there.
	maps.DeleteFunc(byGlob, func(_ string, c *candidate) bool {
		return len(c.wanted) == 0 || slices.ContainsFunc(c.unwanted, func(dir string) bool { return aboveWanted[dir] })
	})
	return slices.SortedFunc(maps.Values(byGlob), func(a, b *candidate) int {
		return cmp.Or(a.stars-b.stars, strings.LastIndex(b.glob, "*")-strings.LastIndex(a.glob, "*"), strings.Compare(a.glob, b.glob))
	})
}

// generalize returns the globs that match dir by a star in place of some of its names, each with its number of stars.
// `*/*` and the like are not among them: they say nothing of where clusters are kept.
func generalize(dir string) map[string]int {
	names := strings.Split(escape(dir), "/")
	globs := map[string]int{}
	for mask := 1; mask < 1<<min(len(names), starDepth); mask++ {
		parts, stars := slices.Clone(names), 0
		for i := range min(len(names), starDepth) {
			if mask&(1<<i) != 0 {
				parts[len(parts)-1-i] = "*"
				stars++
			}
		}
		if stars < len(names) || stars == 1 {
			globs[strings.Join(parts, "/")] = stars
		}
	}
	return globs
}

var globSyntax = regexp.MustCompile(`[*?\[\]{}\\]`)

func escape(dir string) string { return globSyntax.ReplaceAllString(dir, `\$0`) }
