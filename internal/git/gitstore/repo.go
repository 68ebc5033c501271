// Package gitstore reads commits from a Git repository and pushes commits to it, without the git program.
//
// A folder is read and written in place. Over HTTP and SSH each fetch is shallow and lives in memory.
package gitstore

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"slipway.dev/slipway/internal/git/odb"
	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
)

// Errors that callers act on.
var (
	ErrNotRepo = errors.New("not a Git repository")
	ErrNoRef   = errors.New("no such branch, tag or commit")
	ErrMoved   = errors.New("the branch has moved")
)

// Credentials come from the environment or from files, never from an argument.
type Credentials = remote.Credentials

// CredentialsFromEnv does no I/O: files are read at each connection, so that rotated ones are picked up.
func CredentialsFromEnv(getenv func(string) string) Credentials { return remote.FromEnv(getenv) }

// CredentialsFromSecret takes the data of a Secret whose keys are the file names of a credentials folder.
// Only the proxy and the timeout are read from getenv, so that the process's own credentials are never used.
func CredentialsFromSecret(data map[string][]byte, getenv func(string) string) Credentials {
	return remote.FromSecret(data, getenv)
}

// Repo is a repository in a folder or on a server. It is safe for concurrent use.
type Repo struct {
	name  string
	store store
}

// A store is a *local or a *network.
type store interface {
	fetch(ctx context.Context, ref string) (*Commit, error)
	tip(ctx context.Context, ref string) (plumbing.Hash, error)
	mergeBase(ctx context.Context, a, b string) (*Commit, error)
	branches(ctx context.Context) ([]BranchTip, error)
	push(ctx context.Context, update update, objects *odb.Batch) error
	same(other store) bool
	close() error
}

// An update moves a ref. A zero from means that it must not exist.
type update struct {
	ref      string
	from, to plumbing.Hash
}

// Open takes a folder, a file://, http://, https:// or ssh:// URL, or user@host:path. It opens no connection.
func Open(location string, creds Credentials) (*Repo, error) {
	folder, endpoint, err := parseLocation(location)
	if err != nil {
		return nil, err
	}
	if endpoint != nil {
		return &Repo{endpoint.String(), &network{remote.Client{Endpoint: *endpoint, Credentials: creds}}}, nil
	}
	l, err := openLocal(folder)
	if err != nil {
		return nil, err
	}
	return &Repo{folder, l}, nil
}

// Close releases the repository. Its commits' trees must not be read afterwards.
func (r *Repo) Close() error { return r.store.close() }

// String returns the repository's location, without credentials.
func (r *Repo) String() string { return r.name }

// Local reports whether the repository is a folder.
func (r *Repo) Local() bool {
	_, ok := r.store.(*local)
	return ok
}

// Prefix returns the path of the opened folder within the work tree, or "." if there is no work tree.
func (r *Repo) Prefix() string {
	if l, ok := r.store.(*local); ok {
		return l.prefix
	}
	return "."
}

// Same reports whether both are one repository, however each was spelled.
func (r *Repo) Same(other *Repo) bool { return r.store.same(other.store) }

// Fetch returns the current commit of ref, which is a branch, tag, full ref or commit id, or "" for HEAD.
// A folder also accepts short ids, origin/main, FETCH_HEAD, HEAD~1 and HEAD^2.
// The error wraps ErrNoRef if there is no such commit.
func (r *Repo) Fetch(ctx context.Context, ref string) (*Commit, error) {
	commit, err := r.store.fetch(ctx, orHead(ref))
	if err != nil {
		return nil, fmt.Errorf("fetching %s from %s: %w", orHead(ref), r, err)
	}
	return commit, nil
}

// FetchBranch is like Fetch, but accepts only a branch name.
func (r *Repo) FetchBranch(ctx context.Context, branch string) (*Commit, error) {
	ref, err := branchRef(branch)
	if err != nil {
		return nil, err
	}
	return r.Fetch(ctx, ref)
}

// Tip returns the id of the commit that Fetch would, and fetches no objects.
func (r *Repo) Tip(ctx context.Context, ref string) (plumbing.Hash, error) {
	id, err := r.store.tip(ctx, orHead(ref))
	if err != nil {
		return plumbing.ZeroHash, fmt.Errorf("looking up %s in %s: %w", orHead(ref), r, err)
	}
	return id, nil
}

// MergeBase fetches both refs with as much history as it takes, and returns their best common ancestor.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (*Commit, error) {
	commit, err := r.store.mergeBase(ctx, orHead(a), orHead(b))
	if err != nil {
		return nil, fmt.Errorf("finding the merge base of %s and %s in %s: %w", orHead(a), orHead(b), r, err)
	}
	return commit, nil
}

// CanPush returns a usage error if branch is not a valid name, or is checked out in a work tree.
func (r *Repo) CanPush(branch string) error {
	ref, err := branchRef(branch)
	if l, ok := r.store.(*local); ok && err == nil {
		return l.canPush(ref)
	}
	return err
}

// Push makes one commit of changes on top of parent, or the first of a new branch if parent is nil, and moves
// branch from parent to it. Deleting a folder deletes all in it, and deletions come before writes.
// The error wraps ErrMoved if the branch is no longer at parent.
func (r *Repo) Push(
	ctx context.Context, branch string, parent *Commit, changes tree.Changes, message string, who object.Signature,
) (plumbing.Hash, error) {
	var from plumbing.Hash
	if parent != nil {
		from = parent.Hash
	}
	return r.push(ctx, branch, from, parent, changes, message, who)
}

// StartBranch creates a branch with one commit of changes on top of a commit of this repository.
// The error wraps ErrMoved if the branch exists.
func (r *Repo) StartBranch(
	ctx context.Context, branch string, parent *Commit, changes tree.Changes, message string, who object.Signature,
) error {
	_, err := r.push(ctx, branch, plumbing.ZeroHash, parent, changes, message, who)
	return err
}

func (r *Repo) push(
	ctx context.Context, branch string, from plumbing.Hash, parent *Commit, changes tree.Changes, message string, who object.Signature,
) (plumbing.Hash, error) {
	if err := r.CanPush(branch); err != nil {
		return plumbing.ZeroHash, err
	}
	var objects odb.Batch
	to, err := buildCommit(&objects, parent, changes, message, who)
	if err == nil {
		err = r.store.push(ctx, update{branchPrefix + branch, from, to}, &objects)
	}
	if err != nil {
		return plumbing.ZeroHash, fmt.Errorf("pushing to branch %s of %s: %w", branch, r, err)
	}
	return to, nil
}

const (
	branchPrefix = "refs/heads/"
	remotePrefix = "refs/remotes/"
)

func branchRef(branch string) (string, error) {
	if branch == "HEAD" || strings.HasPrefix(branch, "-") || !validRef(branchPrefix+branch) {
		return "", exit.Usagef("%q is not a valid branch name", branch)
	}
	return branchPrefix + branch, nil
}

func validRef(name string) bool { return plumbing.ReferenceName(name).Validate() == nil }

// branchOf returns "" for a ref that is not a branch.
func branchOf(ref string) string {
	if branch, ok := strings.CutPrefix(ref, branchPrefix); ok {
		return branch
	}
	return ""
}

func orHead(ref string) string {
	if ref == "" {
		return "HEAD"
	}
	return ref
}

// refsFor returns the refs that name may refer to, in Git's order.
func refsFor(name string) []string {
	if isHead(name) || strings.HasPrefix(name, "refs/") {
		return []string{name}
	}
	return []string{
		"refs/" + name, "refs/tags/" + name, branchPrefix + name, remotePrefix + name, remotePrefix + name + "/HEAD",
	}
}
