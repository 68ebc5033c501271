package gitstore

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gittest"
)

func TestPushLeavesWorkTreesAlone(t *testing.T) {
	work := gittest.New(t)
	work.Commit("One", files{"a": "1"})
	work.Write(files{"a": "staged"})
	work.Git("add", "a")
	work.Write(files{"a": "edited"})
	linked := filepath.Join(t.TempDir(), "linked")
	work.Git("worktree", "add", "--quiet", "-b", "side", linked)
	work.Git("symbolic-ref", "refs/heads/alias", "refs/heads/main")
	work.Git("branch", "env/prod")
	before := work.Git("status", "--porcelain=v2", "--branch")

	for _, repo := range []*Repo{open(t, work.Dir), open(t, linked)} {
		for branch, want := range (files{
			"main": "checked out in", "side": "linked", "alias": "another name", "env": "beside", "env/prod/x": "beside",
		}) {
			fails(t, repo.CanPush(branch), exit.Usage, want)
			fails(t, tryPush(t, repo, branch, nil), exit.Usage, want)
		}
	}
	id := push(t, open(t, linked), "rendered", nil, writes(files{"b": "2"}))
	equal(t, "the branch", work.Git("rev-parse", "rendered"), id)
	equal(t, "status", work.Git("status", "--porcelain=v2", "--branch"), before)
	work.Fsck()
}

func TestOnlyLargeWritesMakeAPack(t *testing.T) {
	bare := gittest.NewBare(t)
	repo := open(t, bare.Dir)
	want := fleet(700, 3) // More than one round of compression.
	push(t, repo, "main", nil, writes(want))
	want["a"] = "1"
	push(t, repo, "main", fetch(t, repo, ""), writes(want))
	packed, _ := filepath.Glob(bare.Dir + "/objects/pack/*")
	loose, _ := filepath.Glob(bare.Dir + "/objects/??/*")
	equal(t, "a pack and its index; a blob, a tree and a commit", []int{len(packed), len(loose)}, []int{2, 3})
	equal(t, "files", readAll(t, fetch(t, repo, "").Tree(), ".", files{}), want)
	bare.Fsck()
}

func TestKilledPublisherBlocksNobody(t *testing.T) {
	claim := "slipway/" + tree.HashOf([]byte("refs/heads/main")).String() + ".claim"
	for killed, linkTo := range (files{"before locking": "", "with the lock": "refs/heads/main.lock", "after moving": "refs/heads/main"}) {
		bare := seeded(t)
		theirs := bare.Git("commit-tree", "-p", "main", "-m", "Killed", "main^{tree}")
		bare.Write(files{claim: theirs + "\n", "objects/pack/tmp_pack_1": "PACK", "objects/ab/tmp_obj_1": "x"})
		if linkTo != "" {
			bare.Remove(linkTo)
			check(t, os.Link(filepath.Join(bare.Dir, claim), filepath.Join(bare.Dir, linkTo)))
		}
		bare.Fsck()
		repo := open(t, bare.Dir)
		id := push(t, repo, "main", fetch(t, repo, ""), writes(files{"a": "2"}))
		equal(t, killed, bare.Git("rev-parse", "main"), id)
		left, _ := filepath.Glob(bare.Dir + "/refs/heads/*")
		equal(t, killed+": refs", len(left), 1)
	}
}

func TestGitsLockIsLeftAlone(t *testing.T) {
	t.Parallel()
	bare := seeded(t)
	claim := "slipway/" + tree.HashOf([]byte("refs/heads/main")).String() + ".claim"
	bare.Write(files{"refs/heads/main.lock": "", claim: ""})
	repo := open(t, bare.Dir)
	parent := fetch(t, repo, "")
	fails(t, tryPush(t, repo, "main", parent), exit.Environment, "refs/heads/main.lock exists")
	_, err := os.Stat(filepath.Join(bare.Dir, "refs/heads/main.lock"))
	check(t, err)
	equal(t, "the branch", fetch(t, repo, "").Hash, parent.Hash)
}

// A limit on the size of files stands in for a full disk, which takes privileges to make. It binds the whole
// process, so this test must not be parallel.
func TestFailedWriteLeavesTheBranch(t *testing.T) {
	bare := seeded(t)
	repo := open(t, bare.Dir)
	parent := fetch(t, repo, "")
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	for _, changes := range []tree.Changes{writes(nil), writes(fleet(50, 3))} {
		changes.Write["large"] = make([]byte, 5<<20)
		_, _ = rand.Read(changes.Write["large"])
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4 << 20, Max: limit.Max}))
		_, err := repo.Push(t.Context(), "main", parent, changes, "Large", robot)
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
		wraps(t, err, syscall.EFBIG)
	}
	equal(t, "the branch", bare.Git("rev-parse", "main"), parent.Hash.String())
	left, _ := filepath.Glob(bare.Dir + "/objects/*/tmp_*")
	equal(t, "temporary files", left, nil)
	bare.Fsck()
	fails(t, explainWrite(&fs.PathError{Op: "write", Path: "x", Err: syscall.ENOSPC}), exit.Environment, "the disk is full")
}
