package vendoring

import (
	"errors"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
	"slipway.dev/slipway/internal/run/exit"
)

// Each copy has these two files, which override the rules of the user's repo.
const (
	gitIgnore     = "# Written by `slipway vendor`: every file of this copy is to be committed.\n!*\n"
	gitAttributes = "# Written by `slipway vendor`: Git keeps these files byte for byte.\n" +
		"* -text -filter -ident !working-tree-encoding -export-ignore -export-subst\n"
)

var gitNames = regexp.MustCompile(`(?i)(^|/)(\.git(ignore|attributes|modules)?|git~1)[. ]*(/|$)`)

// steersGit reports whether a path would change what Git does with the user's repo.
func steersGit(name string) bool { return gitNames.MatchString(name) }

// A snapshot is a copy in memory.
type snapshot struct {
	tree.Tree
	files map[string][]byte
	links map[string]bool
}

func (s *snapshot) Kind(name string) (tree.Kind, error) {
	if s.links[name] {
		return tree.Symlink, nil
	}
	return s.Tree.Kind(name)
}

func (s *snapshot) List(dir string) ([]tree.Entry, error) {
	entries, err := s.Tree.List(dir)
	for i, e := range entries {
		if s.links[tree.Join(dir, e.Name)] {
			entries[i].Kind = tree.Symlink
		}
	}
	return entries, err
}

// snapshot returns the copy of an input: all of a file or a chart, and of a repository the paths that are read.
func (c *content) snapshot(read map[string]bool) (*snapshot, error) {
	names := slices.Sorted(maps.Keys(read))
	if c.entry.Kind != vendored.Git {
		names = nil
		err := tree.Walk(c.files, ".", func(name string, kind tree.Kind) (bool, error) {
			if kind != tree.Dir {
				names = append(names, name)
			}
			return true, nil
		})
		if err != nil {
			return nil, err
		}
	}
	s := &snapshot{
		files: map[string][]byte{".gitignore": []byte(gitIgnore), ".gitattributes": []byte(gitAttributes)}, links: map[string]bool{},
	}
	room := int64(limit.Vendored)
	for _, name := range slices.DeleteFunc(names, steersGit) {
		if err := s.add(c.files, name, room); err != nil {
			return nil, err
		}
		room -= int64(len(s.files[name]))
	}
	s.Tree = tree.Memory(s.files)
	return s, nil
}

func (s *snapshot) add(from tree.Tree, name string, room int64) error {
	kind, err := from.Kind(name)
	if kind != tree.File && kind != tree.Symlink {
		return err
	}
	data, err := from.Read(name, room)
	if errors.Is(err, tree.ErrTooLarge) || int64(len(data)) > room {
		return errTooLarge
	} else if err != nil {
		return err
	}
	if kind == tree.Symlink {
		_, _, err := tree.Resolve(from, name)
		if tree.IsContentError(err) || !filepath.IsLocal(path.Join(path.Dir(name), string(data))) {
			return exit.Inputf("its symlink %s leads to nothing in its repository", name)
		} else if err != nil {
			return err
		}
	}
	s.files[name], s.links[name] = data, kind == tree.Symlink
	return nil
}
