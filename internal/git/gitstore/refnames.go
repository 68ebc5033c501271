package gitstore

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// RefNames returns the short names of a folder's branches, tags and remote branches, sorted, as far as they can be read.
// It returns none for a server.
func (r *Repo) RefNames() []string {
	l, ok := r.store.(*local)
	if !ok {
		return nil
	}
	packed, _ := l.packedRefs()
	refs := slices.Collect(maps.Keys(packed))
	_ = fs.WalkDir(os.DirFS(l.common), "refs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			refs = append(refs, name)
		}
		return nil
	})
	var names []string
	for _, ref := range refs {
		for _, prefix := range []string{branchPrefix, "refs/tags/", "refs/remotes/"} {
			if name, found := strings.CutPrefix(ref, prefix); found && validRef(ref) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
