package gitstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/git/odb"
)

// A local is a repository in a folder.
type local struct {
	gitDir
	config config
	disk   *odb.Disk
}

func openLocal(folder string) (*local, error) {
	dir, err := findGitDir(folder)
	if err != nil {
		return nil, err
	}
	l := &local{gitDir: dir}
	l.config, err = readConfig(dir)
	if err == nil {
		l.disk, err = odb.OpenDisk(dir.path("objects"))
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", folder, err)
	}
	return l, nil
}

func (l *local) close() error { return l.disk.Close() }

func (l *local) same(other store) bool {
	o, ok := other.(*local)
	return ok && l.common == o.common
}

// Read implements odb.Reader, and says why an object may be missing.
func (l *local) Read(id plumbing.Hash, limit int64) (odb.Object, error) {
	object, err := l.disk.Read(id, limit)
	if errors.Is(err, odb.ErrMissing) && l.config.isPartial() {
		err = fmt.Errorf("%w from this partial clone: clone without --filter, or give the server's URL", err)
	}
	return object, err
}

var (
	revision = regexp.MustCompile(`^([^~^]+)((?:\^\{(?:commit)?\}|~\d{0,9}|\^\d{0,9})*)$`)
	suffix   = regexp.MustCompile(`\^\{\w*\}|([~^])(\d*)`)
	shortID  = regexp.MustCompile(`^[0-9a-fA-F]{4,39}$`)
)

// fetch does not use go-git's ResolveRevision, which would prefer a short id to a branch, accept an ambiguous id,
// report a corrupt branch as absent, and refuse a third parent.
func (l *local) fetch(ctx context.Context, ref string) (*Commit, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	parts := revision.FindStringSubmatch(ref)
	if parts == nil {
		return nil, ErrNoRef
	}
	commit, err := l.named(parts[1])
	if errors.Is(err, ErrNoRef) && l.isShallow() {
		return nil, fmt.Errorf("%w in this shallow clone", err)
	}
	for _, step := range suffix.FindAllStringSubmatch(parts[2], -1) {
		n, _ := strconv.Atoi(cmp.Or(step[2], "1")) // It has at most nine digits.
		if step[1] == "^" && n > 0 && err == nil {
			commit, err = l.parent(commit, n-1)
		}
		for ; step[1] == "~" && n > 0 && err == nil; n-- {
			commit, err = l.parent(commit, 0)
		}
	}
	return commit, err
}

func (l *local) parent(c *Commit, i int) (*Commit, error) {
	if i >= len(c.Parents) {
		return nil, ErrNoRef
	}
	parent, err := readCommit(l, c.Parents[i])
	if errors.Is(err, odb.ErrMissing) && l.isShallow() {
		return nil, errShallow
	}
	return parent, err
}

func (l *local) tip(ctx context.Context, ref string) (plumbing.Hash, error) {
	commit, err := l.fetch(ctx, ref)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return commit.Hash, nil
}

// named returns the commit of a ref or an id.
func (l *local) named(name string) (*Commit, error) {
	if plumbing.IsHash(name) {
		return l.byID(plumbing.NewHash(name))
	}
	if name == "@" {
		name = "HEAD"
	}
	for _, ref := range refsFor(name) {
		id, final, err := l.resolveRef(ref)
		if err != nil {
			return nil, err
		}
		if id.IsZero() {
			continue
		}
		commit, err := readCommit(l, id)
		if err == nil {
			commit.Branch = branchOf(final)
		}
		return commit, err
	}
	if shortID.MatchString(name) {
		return l.abbreviated(strings.ToLower(name))
	}
	return nil, ErrNoRef
}

// byID reads a commit, and returns ErrNoRef if it is missing.
func (l *local) byID(id plumbing.Hash) (*Commit, error) {
	commit, err := readCommit(l, id)
	if errors.Is(err, odb.ErrMissing) {
		return nil, ErrNoRef
	}
	return commit, err
}

func (l *local) abbreviated(prefix string) (*Commit, error) {
	ids, err := l.disk.Expand(prefix)
	if err != nil {
		return nil, err
	}
	var found *Commit
	for _, id := range ids {
		switch commit, err := l.byID(id); {
		case errors.Is(err, ErrNoRef):
		case err != nil:
			return nil, err
		case found != nil && found.Hash != commit.Hash:
			return nil, fmt.Errorf("%w: more than one starts with %s", ErrNoRef, prefix)
		default:
			found = commit
		}
	}
	if found == nil {
		return nil, ErrNoRef
	}
	return found, nil
}

func (l *local) mergeBase(ctx context.Context, a, b string) (*Commit, error) {
	first, err := l.tip(ctx, a)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a, err)
	}
	second, err := l.tip(ctx, b)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b, err)
	}
	switch base, complete, err := newHistory(l).mergeBase(first, second); {
	case base != nil || err != nil:
		return base, err
	case complete:
		return nil, errUnrelated
	default:
		return nil, errShallow
	}
}

func (l *local) push(ctx context.Context, u update, objects *odb.Batch) error {
	// This early check avoids writing objects after a lost race. moveRef checks again under the lock.
	err := l.compare(u)
	if err == nil {
		err = l.disk.Write(objects)
	}
	if err == nil {
		err = l.moveRef(ctx, u)
	}
	return explainWrite(err)
}

func explainWrite(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("the disk is full, and the branch is as it was: %w", err)
	}
	return err
}
