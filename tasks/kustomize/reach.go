package kustomize

import (
	"maps"
	"slices"
)

// Inputs returns the paths that building a folder would read or look for, at a fraction of the cost:
// it opens only the files that name others.
func (b *Builder) Inputs(folder string) ([]string, error) {
	s := b.newSurvey(folder)
	s.namesOnly = true
	s.walk(false)
	return slices.Sorted(maps.Keys(s.inputs)), s.err
}
