package vendoring

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/repo/vendored"
)

const editedIgnore = "# Written by `slipway vendor`: this copy may have edits, and is no longer used. Delete it when you are done with it.\n*\n"

// edited returns the copies that are to be replaced or removed, and that no digest shows to be as they were downloaded.
// It maps each to the folder in which it is to be kept.
func (g *gatherer) edited(e edits, index vendored.Index) (map[string]string, error) {
	kept := map[string]string{}
	for _, root := range slices.Concat(slices.Collect(maps.Keys(e.copies)), e.remove) {
		kind, err := g.view.repo.Kind(root)
		if err != nil {
			return nil, err
		}
		if kind != tree.Dir {
			continue
		}
		digest, err := vendored.Digest(g.view.repo, root)
		if err != nil {
			return nil, err
		}
		if digest == g.old[root].Digest || digest == index[root].Digest {
			continue
		}
		if kept[root], err = unusedName(g.view.repo, root); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// keep makes Git ignore an edited copy, and moves it to its new folder.
func keep(root *os.Root, from, to string) error {
	ignore := path.Join(from, ".gitignore")
	if err := root.RemoveAll(ignore); err != nil { // it may be a link
		return err
	}
	if err := root.WriteFile(ignore, []byte(editedIgnore), 0o644); err != nil {
		return err
	}
	return root.Rename(from, to)
}

// unusedName returns a folder for an edited copy. It is named like a copy, so that no glob selects it.
func unusedName(repo tree.Tree, root string) (string, error) {
	name, hash, _ := strings.Cut(root, "@")
	for n := 1; ; n++ {
		folder := fmt.Sprintf("%s.edited-%d@%s", name, n, hash)
		if kind, err := repo.Kind(folder); kind == tree.Missing || err != nil {
			return folder, err
		}
	}
}
