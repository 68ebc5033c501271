package gitstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/test/gittest"
)

func TestPushMakesTheTreeThatGitWould(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		work := gittest.New(t)
		work.Write(files{"run.sh": "#!"})
		check(t, os.Chmod(filepath.Join(work.Dir, "run.sh"), 0o755))
		check(t, os.Symlink("run.sh", filepath.Join(work.Dir, "link")))
		work.Commit("One", files{"file": "1", "folder/a": "2", "deep/er/only": "3"})
		bare := work.Clone("--bare")
		repo := serve(t, transport, bare)

		for i, step := range []struct {
			write  files
			delete []string
		}{
			{files{"a.b": "", "a/b": "same", "a-b": "same", "a0": "é"}, []string{"deep/er/only", "absent/x"}},
			{files{"file/now/folder": "4", "folder": "now a file"}, []string{"file", "folder/a"}},
			{fleet(50, 3), nil},
			{files{"clusters/new": "5"}, []string{"clusters"}},
			{nil, []string{"a", "a.b", "a-b", "a0", "clusters", "file", "folder", "link", "run.sh"}},
			{files{"again": "6"}, nil},
		} {
			parent := fetch(t, repo, "main")
			id := push(t, repo, "main", parent, writes(step.write, step.delete...))
			work.Remove(step.delete...)
			if i == 1 {
				work.Remove("folder")
			}
			work.Commit("Next", step.write)
			equal(t, fmt.Sprint("step ", i), bare.Git("log", "-1", "--format=%H %T %P %an <%ae> %at %B", "main"),
				fmt.Sprintf("%s %s %s slipway <slipway@example.com> 1700000000 Publish\n", id, work.Git("rev-parse", "HEAD^{tree}"), parent.Hash))
		}
		bare.Fsck()
	})
}

func TestPushReplacesWithoutDeleting(t *testing.T) {
	bare := gittest.NewBare(t)
	repo := open(t, bare.Dir)
	push(t, repo, "main", nil, writes(files{"file": "1", "folder/a": "2", "kept": "3"}))
	push(t, repo, "main", fetch(t, repo, ""), writes(files{"file/a": "4", "folder": "5"}, "kept/inside"))
	equal(t, "files", readAll(t, fetch(t, repo, "").Tree(), ".", files{}), files{"file/a": "4", "folder": "5", "kept": "3"})

	for _, bad := range []files{{"../x": ""}, {"a//b": ""}, {"/a": ""}, {"a/.GIT/config": ""}, {"a": "", "a/b": ""}} {
		_, err := repo.Push(t.Context(), "other", nil, writes(bad), "Bad", robot)
		fails(t, err, exit.Environment)
	}
	bare.Fsck()
}

func TestPushNeverForces(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		bare := gittest.NewBare(t)
		repo := serve(t, transport, bare)
		push(t, repo, "env/prod", nil, writes(files{"a": "1"}))
		first := fetch(t, repo, "env/prod")
		bare.Git("pack-refs", "--all")
		wraps(t, tryPush(t, repo, "env/prod", nil), ErrMoved)
		second := push(t, repo, "env/prod", first, writes(files{"a": "2"}))
		wraps(t, tryPush(t, repo, "env/prod", first), ErrMoved)
		equal(t, "the branch", bare.Git("rev-parse", "env/prod"), second)
		bare.Git("branch", "-D", "env/prod")
		wraps(t, tryPush(t, repo, "env/prod", first), ErrMoved)
	})
}

func TestRacingPushesAllLandOnce(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		const racers, rounds = 4, 3
		bare := gittest.NewBare(t)
		var group sync.WaitGroup
		for racer := range racers {
			repo := serve(t, transport, bare)
			group.Go(func() {
				for round := 0; round < rounds; {
					parent, err := repo.FetchBranch(t.Context(), "main")
					if err == nil || errors.Is(err, ErrNoRef) {
						_, err = repo.Push(t.Context(), "main", parent, writes(files{fmt.Sprint(racer, "-", round): "x"}), "Race", robot)
					}
					if err == nil {
						round++
					} else if !errors.Is(err, ErrMoved) {
						t.Error(err)
						return
					}
				}
			})
		}
		group.Wait()
		equal(t, "commits", bare.Git("rev-list", "--count", "main"), fmt.Sprint(racers*rounds))
		equal(t, "files", len(readAll(t, fetch(t, open(t, bare.Dir), "").Tree(), ".", files{})), racers*rounds)
		bare.Fsck()
	})
}

func TestServerRefusals(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"https", "ssh"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			bare := seeded(t)
			repo := serve(t, transport, bare)
			parent := fetch(t, repo, "main")
			refused := func(parts ...string) {
				t.Helper()
				err := tryPush(t, repo, "main", parent)
				fails(t, err, exit.Environment, parts...)
				equal(t, "ErrMoved", errors.Is(err, ErrMoved), false)
				equal(t, "the branch", bare.Git("rev-parse", "main"), parent.Hash.String())
			}
			bare.Hook("pre-receive", "echo 'GH006: main is a protected branch' >&2; exit 1")
			refused("pre-receive hook declined", "main is a protected branch")
			bare.Remove("hooks")

			bare.Git("config", "receive.maxInputSize", "20")
			refused("exceeds maximum allowed size")
			bare.Git("config", "--unset", "receive.maxInputSize")

			bare.Write(files{"refs/heads/main.lock": ""})
			refused("main.lock")
			bare.Remove("refs/heads/main.lock")

			// The hook plays a publisher that wins after the server has listed its refs.
			winner := bare.Git("commit-tree", "-p", "main", "-m", "Winner", "main^{tree}")
			bare.Hook("pre-receive", "echo "+winner+" > refs/heads/main")
			wraps(t, tryPush(t, repo, "main", parent), ErrMoved)
			equal(t, "the branch", bare.Git("rev-parse", "main"), winner)
		})
	}
}

func TestPushWaitsForThePostReceiveHook(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"https", "ssh"} {
		bare := seeded(t)
		bare.Hook("post-receive", "sleep 0.3; touch finished")
		check(t, tryPush(t, serve(t, transport, bare), "new", nil))
		_, err := os.Stat(filepath.Join(bare.Dir, "finished"))
		check(t, err)
	}
}
