package config

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
)

// Select returns the folders to render, sorted. Globs from the command line replace the configured ones and those
// of hub, so that several branches can each serve a part of one repo without all publishing its hub folders.
func (c *Config) Select(repo *source.Repo, override []string) ([]string, []finding.Finding, error) {
	globs := slices.Concat(c.Clusters, c.Hub, c.Directories)
	if c.Overridden(override) {
		globs = override
	}
	folders, others, err := repo.SplitFolders(globs)
	if err != nil {
		return nil, nil, err
	}
	excluded := func(folder string) bool { return source.Covers(c.Exclude, folder) }
	folders, passedOver, err := c.addDirectories(repo, slices.DeleteFunc(folders, excluded), slices.DeleteFunc(others, excluded))
	if err != nil {
		return nil, nil, err
	}
	if len(folders) > limit.Clusters {
		return nil, []finding.Finding{c.onClusters(finding.New(finding.LimitExceeded,
			"the globs select %d folders, over the limit of %d", len(folders), limit.Clusters))}, nil
	}
	findings := append(c.nested(folders), passedOver...)
	submodules, err := repo.Submodules(globs)
	for _, name := range submodules {
		if !source.Covers(c.Exclude, name) {
			findings = append(findings, inSubmodule("folders", name).AsWarning().
				WithHint("commit the files to this repo, or list it under exclude"))
		}
	}
	return folders, findings, err
}

// Overridden reports whether globs from the command line differ from the configured ones.
func (c *Config) Overridden(override []string) bool {
	return len(override) > 0 && !SameGlobs(override, c.Clusters)
}

// SameGlobs compares globs as sets.
func SameGlobs(a, b []string) bool {
	set := func(globs []string) []string { return slices.Compact(slices.Sorted(slices.Values(globs))) }
	return slices.Equal(set(a), set(b))
}

func (c *Config) onClusters(f finding.Finding) finding.Finding {
	if c.top == nil {
		return f
	}
	return f.At(File, c.Line("clusters"))
}

func (c *Config) nested(folders []string) []finding.Finding {
	var findings []finding.Finding
	reported := map[string]bool{}
	for _, folder := range folders {
		for above := path.Dir(folder); above != "."; above = path.Dir(above) {
			if _, selected := slices.BinarySearch(folders, above); selected && !reported[above] {
				reported[above] = true
				findings = append(findings, c.onClusters(invalid("the globs select both %s and %s, which is inside it", above, folder)).
					WithHint("narrow the globs, or list the inner folder under exclude"))
			}
		}
	}
	return findings
}

// NoFolders is the finding for globs that select nothing. It suggests globs that would.
func (c *Config) NoFolders(repo *source.Repo, globs []string) (finding.Finding, error) {
	f := c.onClusters(invalid("no folder with a kustomization matches %s", strings.Join(globs, ", ")))
	if len(c.Directories) > 0 {
		f.Message += ", and no folder of manifests matches " + strings.Join(c.Directories, ", ")
	}
	if c.Overridden(globs) {
		f = f.At("", 0) // the file is not at fault
	}
	all, err := repo.Folders([]string{"**"})
	counts := map[string]int{}
	for _, folder := range all {
		counts[path.Join(path.Dir(folder), "*")]++
	}
	best := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(best, func(a, b string) int { return counts[b] - counts[a] })
	var elsewhere string
	if c.top == nil {
		elsewhere = "if this is not the top of the config repo, name that as REPO\n"
	}
	best = best[:min(len(best), 3)]
	if len(best) == 0 {
		return f.WithHint("%sthere is no kustomization below this folder; `slipway init` starts a repo", elsewhere), err
	}
	for i, glob := range best {
		best[i] = strconv.Quote(glob) + " (" + strconv.Itoa(counts[glob]) + ")"
	}
	return f.WithHint("%skustomizations are under %s: set clusters in %s, or let `slipway init` do it",
		elsewhere, strings.Join(best, ", "), File), err
}
