package gitstore

import (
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
	settings
	disk *odb.Disk
}

func openLocal(folder string) (*local, error) {
	dir, err := findGitDir(folder)
	if err != nil {
		return nil, err
	}
	l := &local{gitDir: dir}
	if l.settings, err = readSettings(dir); err == nil {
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
	if l.partial && errors.Is(err, odb.ErrMissing) {
		err = fmt.Errorf("%w from this partial clone: clone without --filter, or give the server's URL", err)
	}
	return object, err
}

var (
	revision     = regexp.MustCompile(`^([^~^]+)((?:\^\{(?:commit)?\}|[~^]\d{0,9})*)$`)
	revisionStep = regexp.MustCompile(`\^\{\w*\}|[~^]\d*`)
	shortID      = regexp.MustCompile(`^[0-9a-fA-F]{4,39}$`)
)

func (l *local) fetch(ctx context.Context, ref string) (*Commit, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	parts := revision.FindStringSubmatch(ref)
	if parts == nil {
		return nil, ErrNoRef
	}
	commit, err := l.named(parts[1])
	for _, step := range revisionStep.FindAllString(parts[2], -1) {
		if err == nil {
			commit, err = l.ancestor(commit, step)
		}
	}
	return commit, err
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

// byID reads a commit that nothing promises to be there.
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

// ancestor takes one step of a revision: ~N, ^N or ^{commit}.
func (l *local) ancestor(commit *Commit, step string) (*Commit, error) {
	n := 1
	if len(step) > 1 {
		n, _ = strconv.Atoi(step[1:]) // 0 for ^{commit}, which stays where it is.
	}
	generations, parent := n, 0
	if step[0] == '^' && n > 0 {
		generations, parent = 1, n-1
	}
	commit.Branch = ""
	for range generations {
		if parent >= len(commit.Parents) {
			return nil, ErrNoRef
		}
		var err error
		if commit, err = l.byID(commit.Parents[parent]); err != nil {
			return nil, err
		}
	}
	return commit, nil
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
	switch base, sure, err := newHistory(l).mergeBase(first, second); {
	case base != nil || err != nil:
		return base, err
	case sure:
		return nil, errUnrelated
	default:
		return nil, errShallow
	}
}

func (l *local) push(ctx context.Context, u update, objects *odb.Batch) error {
	// Comparing first spares a loser the writing. The comparison that counts is made under the lock.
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
