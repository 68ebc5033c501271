package vendoring

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
)

// plan compares what was gathered with what is in vendor/.
func (g *gatherer) plan() ([]Change, edits, error) {
	copies, err := g.snapshots()
	if err != nil {
		return nil, edits{}, err
	}
	index, e := maps.Clone(g.old), edits{copies: map[string]*snapshot{}}
	actions := map[string]Action{}
	for root, s := range copies {
		entry := g.view.inputs[root].entry
		if entry.Digest, err = vendored.Digest(s, "."); err != nil {
			return nil, edits{}, err
		}
		if actions[root], err = g.action(entry); err != nil {
			return nil, edits{}, err
		}
		if actions[root] != Unchanged {
			index[root], e.copies[root] = entry, s
		}
	}
	if e.remove, err = g.unreached(); err != nil {
		return nil, edits{}, err
	}
	if e.kept, err = g.edited(e, index); err != nil {
		return nil, edits{}, err
	}
	changes := []Change{}
	for _, root := range slices.Sorted(maps.Keys(index)) {
		change := Change{Entry: index[root], Path: root, Action: cmp.Or(actions[root], Unchanged), Kept: e.kept[root]}
		if change.Action == Updated {
			change.Was = g.old[root].Pin()
		}
		if slices.Contains(e.remove, root) {
			change.Action = Removed
			delete(index, root)
		}
		changes = append(changes, change)
	}
	for _, root := range e.remove {
		if _, listed := g.old[root]; !listed {
			changes = append(changes, Change{Path: root, Action: Removed, Kept: e.kept[root]})
		}
	}
	if !reflect.DeepEqual(index, g.old) {
		e.index = index
	}
	return changes, e, nil
}

// incomplete reports whether the folders may reach more than was gathered.
func (g *gatherer) incomplete() bool { return finding.HasError(g.findings()) }

// snapshots returns the copy of each input that may be written.
func (g *gatherer) snapshots() (map[string]*snapshot, error) {
	if g.incomplete() { // a folder that cannot be walked may need the other bases of a copy
		for root, c := range g.view.inputs {
			c.entry.Bases = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.entry.Bases, g.old[root].Bases))))
		}
		if err := g.readBases(); err != nil {
			return nil, err
		}
	}
	copies := map[string]*snapshot{}
	for root, c := range g.view.inputs {
		switch s, err := c.snapshot(g.view.read[root]); {
		case err == nil:
			copies[root] = s
		case exit.Code(err) == exit.Input:
			g.fail(g.namedBy[root], err)
		default:
			return nil, err
		}
	}
	if g.Update && len(g.faults) > 0 { // a new base may need the input that failed
		clear(copies)
	}
	return copies, nil
}

func (g *gatherer) action(entry vendored.Entry) (Action, error) {
	old, listed := g.old[entry.Root()]
	switch {
	case !listed:
		return Added, nil
	case old.Commit != entry.Commit || old.Version != entry.Version || old.Download != entry.Download:
		return Updated, nil
	}
	switch intact, err := g.store.Intact(old); {
	case !intact:
		return Restored, err
	case !reflect.DeepEqual(old, entry):
		return Adjusted, nil
	default:
		return Unchanged, nil
	}
}

// unreached returns the copies that no folder reads: those in the index, and those that an earlier run has left.
func (g *gatherer) unreached() ([]string, error) {
	if g.incomplete() {
		return nil, nil
	}
	roots := slices.Collect(maps.Keys(g.old))
	entries, err := g.view.repo.List(vendored.Dir)
	for _, e := range entries {
		root := path.Join(vendored.Dir, e.Name)
		if _, listed := g.old[root]; listed || e.Kind != tree.Dir || vendored.RootOf(root) == "" {
			continue
		}
		if mark, _ := g.view.repo.Read(root+"/.gitignore", limit.SourceFile); string(mark) == gitIgnore {
			roots = append(roots, root)
		}
	}
	return slices.DeleteFunc(roots, func(root string) bool { return g.view.inputs[root] != nil || g.view.read[root] != nil }), err
}

// ignored returns a warning if the repo's .gitignore keeps a copy or the index out of a commit. No file in an ignored
// folder can override that.
func ignored(files tree.Tree, changes []Change) []finding.Finding {
	var patterns []gitignore.Pattern
	var last string
	for _, dir := range [][]string{nil, {vendored.Dir}} {
		file := path.Join(append(dir, ".gitignore")...)
		text, _ := files.Read(file, limit.SourceFile) // without it, nothing is ignored
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
				patterns, last = append(patterns, gitignore.ParsePattern(line, dir)), file
			}
		}
	}
	matcher := gitignore.NewMatcher(patterns)
	noIndex := matcher.Match(strings.Split(vendored.IndexFile, "/"), false)
	for _, c := range changes {
		if c.Action != Removed && (noIndex || matcher.Match(strings.Split(c.Path, "/"), true)) {
			return []finding.Finding{finding.Warn(finding.RemoteInput, "Git ignores %s/, so a commit would lack the copies", vendored.Dir).
				At(last, 0).WithHint("remove the pattern, or run `git add --force %s`", vendored.Dir)}
		}
	}
	return nil
}
