package config

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/source"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/suggest"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// otherName matches File as people and editors rename it.
var otherName = regexp.MustCompile(`(?i)^\.?slipway(\.ya?ml)+(\.txt)? *$`)

// misnamedConfigs reports the files that are meant as File. To ignore one would be to ignore its holds and exclusions.
func misnamedConfigs(repo *source.Repo) ([]finding.Finding, error) {
	entries, err := repo.List(".")
	hasFile := slices.ContainsFunc(entries, func(e tree.Entry) bool { return e.Name == File })
	var findings []finding.Finding
	for _, e := range entries {
		isOther := otherName.MatchString(e.Name)
		isNear := isOther || !hasFile && suggest.Nearest(e.Name, slices.Values([]string{File})) != ""
		if e.Name == File || e.Kind == tree.Dir || !isNear {
			continue
		}
		data, readErr := repo.ReadFile(e.Name)
		if readErr != nil && !source.IsContentError(readErr) {
			return nil, readErr
		}
		if isOther && !hasFile || object.Parse(data).Kind().Name == "FleetConfig" {
			findings = append(findings, invalid("the configuration must be named %s, not %s", File, e.Name).At(e.Name, 0))
		}
	}
	return findings, err
}

// respelled returns the globs that differ from glob in one name, which the repo has in another letter case.
// A name that the repo lacks may also be replaced by one that near accepts.
func respelled(repo *source.Repo, glob string, near func(a, b string) bool) ([]string, error) {
	var globs []string
	names := strings.Split(glob, "/")
	for i, name := range names {
		if strings.ContainsAny(name, `*?[{\`) {
			break
		}
		dir := path.Clean(strings.Join(names[:i], "/"))
		kind, err := repo.Kind(tree.Join(dir, name))
		if err != nil || kind != tree.Missing && i == len(names)-1 {
			return globs, err
		}
		entries, err := repo.List(dir)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if e.Name != name && (strings.EqualFold(e.Name, name) || kind == tree.Missing && near(name, e.Name)) {
				globs = append(globs, path.Join(dir, e.Name, path.Join(names[i+1:]...)))
			}
		}
	}
	return globs, nil
}

// missedInputs reports the Customizations and CRDs that are not read because of a slip in a folder's name.
func (c *Config) missedInputs(repo *source.Repo) ([]finding.Finding, error) {
	findings, err := missedFiles(repo, "customizations", c.Customizations, "Customization", c.Inputs)
	if err != nil {
		return nil, err
	}
	more, err := missedFiles(repo, "schemas", []string{c.Schemas + "/**"}, "CustomResourceDefinition", c.SchemaFiles)
	return append(findings, more...), err
}

// missedFiles reports, for each glob, a file of a kind that the glob would match but for a slip in a name.
func missedFiles(repo *source.Repo, key string, globs []string, kind string, read []string) ([]finding.Finding, error) {
	near := func(a, b string) bool {
		return suggest.Typo(a, b) || suggest.Nearest(b, slices.Values([]string{key})) == a
	}
	var findings []finding.Finding
	for _, glob := range globs {
		others, err := respelled(repo, glob, near)
		if err != nil {
			return nil, err
		}
		files, err := repo.Files(others)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(files, func(name string) bool { return !slices.Contains(read, name) && holdsKind(repo, name, kind) }); i >= 0 {
			findings = append(findings, invalid("%s is not read: %s narrowly misses it", files[i], glob).At(files[i], 0).
				WithHint("rename its folder, or set %s in %s", key, File))
		}
	}
	return findings, nil
}

func holdsKind(repo *source.Repo, name, kind string) bool {
	text, _, _ := repo.ReadYAML(name, finding.ConfigInvalid) // a file that cannot be read holds nothing
	for _, doc := range yamltext.Objects(text.Docs) {
		if yamltext.StringAt(doc, "kind") == kind {
			return true
		}
	}
	return false
}

// missedFolders reports, for each glob, a folder that the glob would select but for a slip in a name or a missing level.
func (c *Config) missedFolders(repo *source.Repo, key string, globs, known []string) ([]finding.Finding, error) {
	var findings []finding.Finding
	for _, glob := range globs {
		others, err := respelled(repo, glob, suggest.Typo)
		if err != nil {
			return nil, err
		}
		if key == "hub" && !slices.ContainsFunc(known, func(folder string) bool { return source.Matches([]string{glob}, folder) }) {
			others = append(others, glob+"/*")
			if !strings.Contains(glob, "/") {
				others = append(others, "*/"+glob)
			}
		}
		folders, err := repo.Folders(others)
		if err != nil {
			return nil, err
		}
		missed := func(folder string) bool {
			return !source.Covers(c.Exclude, folder) && !source.Matches(c.Hub, folder) && (key == "hub" || !source.Covers(globs, folder))
		}
		if i := slices.IndexFunc(folders, missed); i >= 0 {
			findings = append(findings, invalid("%s under %s narrowly misses %s", glob, key, folders[i]).At(folders[i], 0).
				WithHint("rename the folder, correct %s in %s, or list the folder under exclude", key, File))
		}
	}
	return findings, nil
}

// NearMisses reports the entries of clusters, hub, hold and exclude that seem meant for a folder which they do not match.
// The folders are those that are selected or published.
func (c *Config) NearMisses(repo *source.Repo, folders []string, overridden bool) ([]finding.Finding, error) {
	findings, err := c.missedEntries(repo, folders)
	if err != nil || overridden {
		return findings, err
	}
	for key, globs := range map[string][]string{"clusters": c.Clusters, "hub": c.Hub} {
		more, err := c.missedFolders(repo, key, globs, folders)
		if err != nil {
			return nil, err
		}
		findings = append(findings, more...)
	}
	return findings, nil
}

// missedEntries reports the entries of hold and exclude that cover none of the folders, and seem meant for one of them.
func (c *Config) missedEntries(repo *source.Repo, folders []string) ([]finding.Finding, error) {
	var findings []finding.Finding
	for key, entries := range map[string][]string{"hold": c.Hold, "exclude": c.Exclude} {
		uncovered := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return source.Covers(entries, folder) })
		for i, entry := range entries {
			if source.CoversAny(entry, folders) {
				continue
			}
			meant, err := meantFolder(repo, entry, key == "hold", uncovered)
			if err != nil {
				return nil, err
			}
			if meant != "" {
				findings = append(findings, invalid("%s under %s matches no folder, and narrowly misses %s", entry, key, meant).
					At(File, c.Line(key, strconv.Itoa(i))).WithHint("write %s, or remove the entry", meant))
			}
		}
	}
	return findings, nil
}

// meantFolder returns the folder that an entry seems meant for, or "". A hold may also name something inside its folder.
func meantFolder(repo *source.Repo, entry string, isHold bool, folders []string) (string, error) {
	if i := slices.IndexFunc(folders, func(folder string) bool { return isHold && tree.Inside(entry, folder) }); i >= 0 {
		return folders[i], nil
	}
	if kind, err := repo.Kind(entry); err != nil || kind == tree.Dir && !isHold {
		return "", err
	}
	names := strings.Split(strings.ToLower(strings.ReplaceAll(strings.TrimSpace(entry), `\`, "/")), "/")
	i := slices.IndexFunc(folders, func(folder string) bool {
		return resembles(names, strings.Split(strings.ToLower(folder), "/")) || isHold && names[len(names)-1] == path.Base(folder)
	})
	if i < 0 {
		return "", nil
	}
	// The entry is right if it names a folder that this run does not select.
	others, err := repo.Folders([]string{entry, entry + "/**"})
	if len(others) > 0 {
		return "", err
	}
	return folders[i], err
}

// resembles reports whether the names of a glob match consecutive names of a path, typos aside.
func resembles(glob, names []string) bool {
	alike := func(pattern, name string) bool {
		matched, _ := path.Match(pattern, name)
		return matched || suggest.Typo(pattern, name)
	}
	for ; len(names) >= len(glob); names = names[1:] {
		if slices.EqualFunc(glob, names[:len(glob)], alike) {
			return true
		}
	}
	return false
}
