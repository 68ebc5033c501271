package gitstore

import (
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gittest"
)

func TestDescends(t *testing.T) {
	t.Parallel()
	work := gittest.New(t)
	first, second, third := work.Commit("1", nil), work.Commit("2", nil), work.Commit("3", nil)
	side := work.Git("commit-tree", "-p", first, "-m", "side", "HEAD^{tree}")
	work.Git("branch", "side", side)
	absent := "1111111111111111111111111111111111111111"
	clone, picky := work.Clone("--depth=1"), work.Clone("--bare")
	unpushed := clone.Commit("4", nil)
	picky.Git("config", "uploadpack.allowFilter", "true")
	picky.Git("config", "uploadpackfilter.tree.allow", "false")
	full, shallow, served := []*Repo{open(t, work.Dir)}, []*Repo{open(t, clone.Dir)}, []*Repo{serve(t, "http", work)}
	for name, c := range map[string]struct {
		repos      []*Repo
		a, b       string
		yes, known bool
	}{
		"ancestor":               {full, third, first, true, true},
		"itself":                 {full, third, third, true, true},
		"descendant":             {full, first, third, false, true},
		"diverged":               {full, third, side, false, true},
		"a missing":              {full, absent, first, false, false},
		"b missing":              {full, third, absent, false, true},
		"shallow, ancestor":      {shallow, unpushed, second, true, true},
		"shallow, descendant":    {shallow, third, unpushed, false, true},
		"shallow, beyond":        {shallow, third, first, false, false},
		"shallow, with a server": {append(shallow, served...), unpushed, first, true, true},
		"server":                 {served, third, first, true, true},
		"server, another branch": {served, side, second, false, true},
		"server, missing":        {served, absent, first, false, false},
		"a forbidden filter":     {[]*Repo{serve(t, "ssh", picky)}, third, first, true, true},
	} {
		yes, known, err := NewAncestry([]string{"main"}, "", c.repos...).Descends(t.Context(), plumbing.NewHash(c.a), plumbing.NewHash(c.b))
		check(t, err)
		equal(t, name, []bool{yes, known}, []bool{c.yes, c.known})
	}
}

func TestParents(t *testing.T) {
	t.Parallel()
	work := gittest.New(t)
	first, second, third := work.Commit("1", nil), work.Commit("2", nil), work.Commit("3", nil)
	work.Git("reset", "--quiet", work.Git("commit-tree", "-p", third, "-p", first, "-p", second, "-m", "Octopus", "HEAD^{tree}"))
	repo := open(t, work.Dir)
	for _, ref := range []string{"HEAD^3", "HEAD^3^", "main^0^2", "HEAD~0~2", "HEAD^{}^03"} {
		equal(t, ref, fetch(t, repo, ref).Hash.String(), work.Git("rev-parse", ref))
	}
	_, err := open(t, work.Clone("--depth=1").Dir).Fetch(t.Context(), "HEAD^1")
	fails(t, err, exit.Environment, "too shallow")
}

func TestMergeBase(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		bare := seeded(t)
		direct := open(t, bare.Dir)
		grow := func(branch string, commits int) (id string) {
			for i := range commits {
				id = push(t, direct, branch, fetch(t, direct, branch), writes(files{branch: string(rune('a' + i))}))
			}
			return id
		}
		fork := grow("main", 2)
		bare.Git("branch", "old", "main")
		bare.Git("branch", "merged", "main")
		grow("old", 1)
		grow("merged", 1)
		taken := grow("main", 40) // Deeper than the first fetch goes.
		bare.Git("branch", "--force", "merged", bare.Git("commit-tree", "-p", "merged", "-p", "main", "-m", "Merge", "main^{tree}"))
		grow("main", 1)
		push(t, direct, "orphan", nil, writes(files{"b": "2"}))

		repo := serve(t, transport, bare)
		for branch, want := range (files{"old": fork, "merged": taken, "main": bare.Git("rev-parse", "main")}) {
			base, err := repo.MergeBase(t.Context(), "main", branch)
			check(t, err)
			equal(t, branch, base.Hash.String(), want)
			equal(t, branch+"'s files", readAll(t, base.Tree(), ".", files{})["main"], bare.Git("show", want+":main"))
		}
		_, err := repo.MergeBase(t.Context(), "main", "orphan")
		fails(t, err, exit.Environment, "no history in common")
		_, err = repo.MergeBase(t.Context(), "main", "absent")
		wraps(t, err, ErrNoRef)
		_, err = open(t, bare.Clone("--bare", "--depth=1", "--no-single-branch").Dir).MergeBase(t.Context(), "main", "old")
		fails(t, err, exit.Environment, "--unshallow")
	})
}
