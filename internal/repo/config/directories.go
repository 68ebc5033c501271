package config

import (
	"path"
	"slices"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// addDirectories adds to the folders that have a kustomization those of the others that directories selects. It reports
// the rest if they seem meant for the hub.
func (c *Config) addDirectories(repo *source.Repo, folders, others []string) ([]string, []finding.Finding, error) {
	// A folder inside or around a kustomization most likely holds its files.
	selected, around := map[string]bool{}, map[string]bool{}
	for _, folder := range folders {
		selected[folder] = true
		for dir := path.Dir(folder); dir != "." && !around[dir]; dir = path.Dir(dir) {
			around[dir] = true
		}
	}
	var findings []finding.Finding
	for _, dir := range others {
		listed, related := source.Matches(c.Directories, dir), around[dir]
		for above := path.Dir(dir); above != "."; above = path.Dir(above) {
			related = related || selected[above]
		}
		if !listed && related {
			continue
		}
		files, err := repo.Manifests(dir)
		if err != nil {
			return nil, nil, err
		}
		if listed && len(files) > 0 {
			folders = append(folders, dir)
		} else if file, what := meantForHub(repo, files, source.Matches(c.Hub, dir)); file != "" {
			f := invalid("%s holds %s and no kustomization, so it is not rendered", dir, what).At(file, 0).AsWarning()
			findings = append(findings,
				f.WithHint("to render it, add to %s:\n  directories: [%q]\nor else list it under exclude", File, dir))
		}
	}
	slices.Sort(folders)
	return folders, findings, nil
}

// meantForHub returns the first of the files that holds a cluster or, in a hub folder, anything, and says which it is.
func meantForHub(repo *source.Repo, files []string, hub bool) (file, what string) {
	for _, name := range files {
		if hub {
			return name, "manifests"
		}
		text, _, _ := repo.ReadYAML(name, finding.ConfigInvalid) // a file that cannot be read holds nothing
		for _, doc := range yamltext.Objects(text.Docs) {
			if providers.IsCluster(object.KindOf(doc)) {
				return name, "a cluster"
			}
		}
	}
	return "", ""
}
