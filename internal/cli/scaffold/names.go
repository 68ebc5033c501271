package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// These are the conventional names of folders.
var (
	baseName   = regexp.MustCompile(`(?i)^_*(bases?|templates?)_*$`)
	sampleName = regexp.MustCompile(`(?i)^_*(tests|test-?data|fixtures?|examples|samples|docs|skeleton|templates?|` +
		`.+[-_](template|sample|example)s?)_*$`)
	testName        = regexp.MustCompile(`(?i)^(test|e2e)$`)
	offName         = regexp.MustCompile(`(?i)^_*(disabled|archived?|decommissioned)_*$`)
	environmentName = regexp.MustCompile(`(?i)^(dev|development|qa|uat|stage|staging|prod|production)$`)
)

func hasName(dir string, name *regexp.Regexp) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), name.MatchString)
}

func namedAsBase(dir string) bool { return hasName(dir, baseName) }

// namedAsSample reports whether dir is among templates, examples or test fixtures. A folder called test is as often an
// environment, so it counts only at the top, and not beside other environments.
func (s *survey) namedAsSample(dir string) bool {
	top, _, _ := strings.Cut(dir, "/")
	return hasName(dir, sampleName) || testName.MatchString(top) && !s.hasEnvironments
}

// amongClusters reports whether a folder above dir is named for clusters.
func amongClusters(dir string) bool {
	return strings.Contains(strings.ToLower(path.Dir(dir)), "clusters")
}

// isOwnBase reports whether o is the base of one cluster, as in clusters/NAME/base, and not one for all.
func (o *overlay) isOwnBase() bool {
	owner := path.Dir(o.dir)
	return path.Base(o.dir) == "base" && !namedAsBase(owner) &&
		(amongClusters(owner) || slices.ContainsFunc(o.reached, func(c cluster) bool { return c.name == path.Base(owner) }))
}
