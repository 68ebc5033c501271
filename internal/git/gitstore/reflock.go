package gitstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/repo/tree"
)

const (
	lockPoll  = 5 * time.Millisecond
	lockWait  = 2 * time.Second // for git, which holds a ref's lock for milliseconds
	guardWait = time.Minute     // for other publishers, of which many may be waiting
)

// moveRef moves a ref as Git does: it makes <ref>.lock with the new id, compares, and renames that over the ref.
//
// Git cannot tell a dead process's lock from a live one's. So that a killed publisher blocks no later one, publishers
// take turns through an flock, which the kernel releases, and make <ref>.lock as a hard link to a claim file of their
// own. A publisher that holds the flock and finds that the lock is that file knows that its owner is dead.
// Any other lock is git's.
func (d gitDir) moveRef(ctx context.Context, u update) error {
	stem := d.path("slipway/" + tree.HashOf([]byte(u.ref)).String())
	guard, err := lockGuard(ctx, stem+".flock")
	if err != nil {
		return err
	}
	defer func() { _ = guard.Close() }()

	ref := d.path(u.ref)
	lock, claim, content := ref+".lock", stem+".claim", u.to.String()+"\n"
	if err := dropClaim(claim, lock); err != nil {
		return err
	}
	defer func() { _ = dropClaim(claim, lock) }() // The next publisher tries again.
	if err := createDurably(claim, content); err != nil {
		return err
	}
	if err := takeLock(ctx, claim, lock, content); err != nil {
		return err
	}
	if err = d.compare(u); err == nil {
		if isDir(ref) {
			_ = os.Remove(ref) // An empty folder that deleted branches left. The rename reports any other.
		}
		err = os.Rename(lock, ref)
	}
	if err != nil {
		_ = os.Remove(lock)
		return err
	}
	odb.SyncFolder(filepath.Dir(ref))
	return nil
}

func lockGuard(ctx context.Context, path string) (*flock.Flock, error) {
	if err := odb.MakeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, guardWait)
	defer cancel()
	guard := flock.New(path, flock.SetPermissions(0o666))
	if _, err := guard.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fmt.Errorf("taking %s, which publishers hold in turn: %w", path, err)
	}
	return guard, nil
}

// dropClaim removes the claim file, and before it the lock if that is the same file.
func dropClaim(claim, lock string) error {
	claimed, err := os.Lstat(claim)
	if absent(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if locked, err := os.Lstat(lock); err == nil && os.SameFile(claimed, locked) {
		if err := os.Remove(lock); err != nil {
			return err
		}
	}
	return os.Remove(claim)
}

func takeLock(ctx context.Context, claim, lock, content string) error {
	for deadline := time.Now().Add(lockWait); ctx.Err() == nil; time.Sleep(lockPoll) {
		if err := odb.MakeFolder(filepath.Dir(lock)); err != nil {
			return err
		}
		err := os.Link(claim, lock)
		if err != nil && !errors.Is(err, fs.ErrExist) {
			err = createDurably(lock, content) // The file system has no hard links.
		}
		held, late := errors.Is(err, fs.ErrExist), time.Now().After(deadline)
		if held && late {
			return fmt.Errorf("%s exists: wait for the git process that holds it or, if there is none, remove the file", lock)
		}
		// Git removes a folder of refs as soon as it is empty.
		if late || !held && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return ctx.Err()
}

func createDurably(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.WriteString(content); err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
