package gitstore

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/run/exit"
)

// isHead reports whether a ref belongs to a single work tree.
func isHead(ref string) bool { return ref == "HEAD" || ref == "FETCH_HEAD" || ref == "ORIG_HEAD" }

func (d gitDir) path(name string) string {
	if isHead(name) {
		return filepath.Join(d.private, name)
	}
	return filepath.Join(d.common, filepath.FromSlash(name))
}

// resolveRef follows symbolic refs, and returns the last one's id and name. The id is zero if there is no such ref.
func (d gitDir) resolveRef(ref string) (plumbing.Hash, string, error) {
	const maxSymbolic = 5
	for range maxSymbolic {
		if !validRef(ref) && !isHead(ref) {
			return plumbing.ZeroHash, ref, nil
		}
		// The file first: `git pack-refs` removes it only after the packed list has the ref.
		data, err := os.ReadFile(d.path(ref))
		if absent(err) {
			packed, err := d.packedRefs()
			return packed[ref], ref, err
		}
		if err != nil {
			return plumbing.ZeroHash, ref, err
		}
		text := strings.TrimSpace(string(data))
		// FETCH_HEAD goes on after a tab, and a fetch that failed leaves it empty.
		if id, _, _ := strings.Cut(text, "\t"); plumbing.IsHash(id) || text == "" && ref == "FETCH_HEAD" {
			return plumbing.NewHash(id), ref, nil
		}
		target, ok := strings.CutPrefix(text, "ref:")
		if !ok {
			break
		}
		ref = strings.TrimSpace(target)
	}
	return plumbing.ZeroHash, ref, fmt.Errorf("%s is broken: run `git fsck`", d.path(ref))
}

func (d gitDir) packedRefs() (map[string]plumbing.Hash, error) {
	data, err := os.ReadFile(d.path("packed-refs"))
	if err != nil && !absent(err) {
		return nil, err
	}
	refs := map[string]plumbing.Hash{}
	for line := range strings.Lines(string(data)) {
		if id, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok && plumbing.IsHash(id) {
			refs[name] = plumbing.NewHash(id)
		}
	}
	return refs, nil
}

// compare returns ErrMoved unless the ref is where the update starts from.
func (d gitDir) compare(u update) error {
	id, _, err := d.resolveRef(u.ref)
	if err == nil && id != u.from {
		return ErrMoved
	}
	return err
}

func (l *local) canPush(ref string) error {
	id, final, err := l.resolveRef(ref)
	switch {
	case err != nil:
		return err
	case final != ref:
		return exit.Usagef("branch %s is only another name for %s: publish to another branch", branchOf(ref), final)
	case id.IsZero():
		if err := l.checkNameIsFree(ref); err != nil {
			return err
		}
	}
	linked, err := os.ReadDir(l.path("worktrees"))
	if err != nil && !absent(err) {
		return err
	}
	if !l.config.isTrue("core.bare") && worksOn(l.common, ref) {
		return errCheckedOut(ref, l.common)
	}
	for _, entry := range linked {
		if dir := l.path("worktrees/" + entry.Name()); worksOn(dir, ref) {
			dotGit, _ := readPointer(filepath.Join(dir, "gitdir"), "")
			return errCheckedOut(ref, dotGit)
		}
	}
	return nil
}

func errCheckedOut(ref, dotGit string) error {
	return exit.Usagef("branch %s is checked out in %s: switch to another branch there, or publish to another",
		branchOf(ref), strings.TrimSuffix(dotGit, string(filepath.Separator)+".git"))
}

// worksOn reports whether a work tree has ref checked out, or is rebasing it.
func worksOn(dir, ref string) bool {
	for _, name := range []string{"HEAD", "rebase-merge/head-name", "rebase-apply/head-name"} {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // Most are absent.
		if strings.TrimSpace(strings.TrimPrefix(string(data), "ref:")) == ref {
			return true
		}
	}
	return false
}

// checkNameIsFree rejects a new ref a/b if a ref a exists, and the reverse: Git cannot store both.
func (d gitDir) checkNameIsFree(ref string) error {
	others, err := d.listRefs()
	for _, other := range others {
		if strings.HasPrefix(other, ref+"/") || strings.HasPrefix(ref, other+"/") {
			return exit.Usagef("Git cannot hold a branch %s beside the branch %s: publish to another", branchOf(ref), branchOf(other))
		}
	}
	return err
}

// listRefs returns the full names of the packed and loose refs. It returns the loose ones even with an error.
func (d gitDir) listRefs() ([]string, error) {
	packed, err := d.packedRefs()
	return slices.AppendSeq(d.looseRefs(), maps.Keys(packed)), err
}

func (d gitDir) looseRefs() (refs []string) {
	_ = fs.WalkDir(os.DirFS(d.common), "refs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && validRef(name) {
			refs = append(refs, name)
		}
		return nil // Git may remove an empty folder at any time.
	})
	return refs
}

// RefNames returns the sorted short names of the branches, tags and remote branches that it can read.
// It returns nil for a server.
func (r *Repo) RefNames() []string {
	l, ok := r.store.(*local)
	if !ok {
		return nil
	}
	refs, _ := l.listRefs()
	var names []string
	for _, ref := range refs {
		if name := plumbing.ReferenceName(ref); name.IsBranch() || name.IsTag() || name.IsRemote() {
			names = append(names, strings.SplitN(ref, "/", 3)[2])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
