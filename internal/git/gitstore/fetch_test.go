package gitstore

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gittest"
)

func TestFetchRefs(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		work := gittest.New(t)
		first := work.Commit("One", files{"a": "1"})
		second := work.Commit("Two", files{"a": "2"})
		third := work.Commit("Three\n\nWhy.", files{"a": "3"})
		work.Git("tag", "--annotate", "--message=v1", "v1", first)
		work.Git("branch", "team/old", first)
		work.Git("pack-refs", "--all")
		work.Git("tag", "light", first)
		work.Git("update-ref", "refs/pull/1/head", first)
		work.Git("update-ref", "refs/remotes/origin/main", first)
		work.Git("fetch", "--quiet", ".", "team/old", "main")
		work.Git("update-ref", "ORIG_HEAD", first)
		repo := serve(t, transport, work)

		cases := map[string][2]string{
			"": {third, "main"}, "main": {third, "main"}, "team/old": {first, "team/old"}, "refs/heads/main": {third, "main"},
			"v1": {first}, "light": {first}, "refs/pull/1/head": {first}, second: {second}, third: {third},
		}
		if repo.Local() {
			for _, ref := range []string{"HEAD~2", "main^^", "@~1^1", "origin/main", first[:8], "v1^{commit}", "FETCH_HEAD", "ORIG_HEAD"} {
				cases[ref] = [2]string{first}
			}
		}
		for ref, want := range cases {
			commit := fetch(t, repo, ref)
			equal(t, "Fetch "+ref, [2]string{commit.Hash.String(), commit.Branch}, want)
			tip, err := repo.Tip(t.Context(), ref)
			check(t, err)
			equal(t, "Tip "+ref, tip, commit.Hash)
		}
		head := fetch(t, repo, "")
		equal(t, "HEAD", []string{head.Message, head.Author.Email, head.Committer.Name}, []string{"Three\n\nWhy.\n", "test@example.com", "Test"})

		for _, ref := range []string{"absent", "team", "main/x", "HEAD~9", "HEAD^2", "../config", strings.Repeat("1", 40)} {
			_, err := repo.Fetch(t.Context(), ref)
			wraps(t, err, ErrNoRef)
		}
		_, err := repo.FetchBranch(t.Context(), "v1")
		wraps(t, err, ErrNoRef)
		for _, branch := range []string{"", "a..b", "-x", "HEAD", "a b", "x.lock", "main~1"} {
			_, err := repo.FetchBranch(t.Context(), branch)
			fails(t, err, exit.Usage, "not a valid branch name")
		}

		work.Git("config", "uploadpack.allowAnySHA1InWant", "true")
		equal(t, "by id", fetch(t, repo, second).Hash.String(), second)
		_, err = repo.Fetch(t.Context(), strings.Repeat("1", 40))
		wraps(t, err, ErrNoRef)

		fourth := work.Commit("Four", nil)
		work.Git("gc", "--quiet", "--prune=now")
		equal(t, "after a commit and gc", fetch(t, repo, "main").Hash.String(), fourth)
	})
}

func TestFetchFromEmptyRepo(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		repo := serve(t, transport, gittest.NewBare(t))
		for _, ref := range []string{"", "main", strings.Repeat("1", 40)} {
			_, err := repo.Fetch(t.Context(), ref)
			wraps(t, err, ErrNoRef)
		}
		_, err := repo.Tip(t.Context(), "main")
		wraps(t, err, ErrNoRef)
	})
}

func TestEveryWayOfStoringObjects(t *testing.T) {
	t.Parallel()
	want := fleet(40, 3)
	want["empty"], want["größe/a b"], want["large"] = "", "\x00\xff", strings.Repeat("many lines\n", 50000)
	loose := gittest.New(t)
	loose.Commit("One", want)
	want["large"] += "one more\n"
	loose.Commit("Two", want)
	offsets, ids := loose.Clone("--bare"), loose.Clone("--bare")
	offsets.Git("gc", "--quiet", "--aggressive")
	ids.Git("-c", "repack.useDeltaBaseOffset=false", "repack", "-adfq")
	shared := gittest.NewBare(t)
	shared.Write(files{"objects/info/alternates": offsets.Dir + "/objects\n", "refs/heads/main": loose.Git("rev-parse", "HEAD")})

	for name, repo := range map[string]*Repo{
		"loose": open(t, loose.Dir), "offset deltas": open(t, offsets.Dir), "id deltas": open(t, ids.Dir),
		"alternates": open(t, shared.Dir), "shallow": open(t, loose.Clone("--depth=1").Dir),
		"http": serve(t, "http", offsets), "ssh": serve(t, "ssh", ids),
	} {
		content := fetch(t, repo, "").Tree()
		var readers sync.WaitGroup
		for range 3 {
			readers.Go(func() { equal(t, name, readAll(t, content, ".", files{}), want) })
		}
		readers.Wait()
		for _, path := range []string{"large", "clusters/cluster-00007/object-1.yaml"} {
			_, err := content.Read(path, int64(len(want[path])))
			check(t, err)
			_, err = content.Read(path, int64(len(want[path])-1))
			wraps(t, err, tree.ErrTooLarge)
		}
	}
}

func TestTreeKinds(t *testing.T) {
	work := gittest.New(t)
	check(t, os.Symlink("a/file", filepath.Join(work.Dir, "link")))
	head := work.Commit("One", files{"a/file": "1", "a.yaml": "2"})
	work.Git("update-index", "--add", "--cacheinfo", "160000,"+head+",module")
	work.Git("commit", "--quiet", "--message=Two")
	content := fetch(t, open(t, work.Dir), "").Tree()

	list, err := content.List(".")
	check(t, err)
	equal(t, "List", list, []tree.Entry{
		{Name: "a", Kind: tree.Dir}, {Name: "a.yaml", Kind: tree.File},
		{Name: "link", Kind: tree.Symlink}, {Name: "module", Kind: tree.Submodule},
	})
	for path, want := range map[string][]any{
		".": {tree.Dir, plumbing.ZeroHash, 4}, "a": {tree.Dir, plumbing.ZeroHash, 1},
		"a/file": {tree.File, tree.HashOf([]byte("1")), 0}, "link": {tree.Symlink, tree.HashOf([]byte("a/file")), 0},
		"module": {tree.Submodule, plumbing.ZeroHash, 0}, "a/file/x": {tree.Missing, plumbing.ZeroHash, 0},
		"no/such": {tree.Missing, plumbing.ZeroHash, 0},
	} {
		kind, err := content.Kind(path)
		check(t, err)
		id, err := content.Hash(path)
		check(t, err)
		list, err := content.List(path)
		check(t, err)
		equal(t, path, []any{kind, id, len(list)}, want)
	}
	_, err = content.Read("a", 10)
	wraps(t, err, os.ErrNotExist)
}

func TestBranchWinsOverShortID(t *testing.T) {
	t.Parallel()
	work := gittest.New(t)
	first, second, third := work.Commit("1", nil), work.Commit("2", nil), work.Commit("3", nil)
	work.Git("branch", first[:6], third)
	repo := open(t, work.Dir)
	equal(t, "the branch", fetch(t, repo, first[:6]).Hash.String(), third)
	equal(t, "its parent", fetch(t, repo, first[:6]+"^").Hash.String(), second)
	equal(t, "the names", repo.RefNames(), []string{first[:6], "main"})
}
