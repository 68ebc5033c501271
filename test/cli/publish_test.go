package cli_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

func rendered(r drive.Result) []string {
	var paths []string
	for _, c := range r.Clusters {
		if c.Rendered {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

func TestPublishIsIncremental(t *testing.T) {
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	first := repo.Publish(files)
	first.ExpectStates(t, "clusters/a changed", "clusters/b changed")
	fixture.Same(t, "the tip", repo.Git("rev-parse", "rendered"), first.Published)
	fixture.Same(t, "the branch", withoutHistory(drive.Render(t, files)), withoutHistory(repo.Rendered()))

	again := drive.JSON(t, "publish", repo.Dir)
	fixture.Same(t, "a second run's commit", "", again.Published)
	fixture.Same(t, "a second run's renders", nil, rendered(again))

	files = fixture.Scaled(files, "b", "5")
	one := repo.Publish(files)
	one.ExpectStates(t, "clusters/b changed")
	fixture.Same(t, "the renders", []string{"clusters/b"}, rendered(one))
	fixture.Same(t, "the files", "clusters/b/fleetcluster-b.yaml\nclusters/b/machinepool-b-worker.yaml\nhydrator.metadata\nslipway.lock",
		repo.Git("diff", "--name-only", "rendered~", "rendered"))
	fixture.Same(t, "the message", "Render clusters/b from "+one.Source[:7]+"\n\n> Change the fleet\n\nChanged:\n  clusters/b\n\nSource-Branch: main\nSource-Commit: "+one.Source,
		strings.TrimSpace(repo.Git("log", "-1", "--format=%B", "rendered")))

	none := repo.Publish(files.With(fixture.Files{"README.md": "text"}))
	fixture.Same(t, "a commit of metadata alone", "hydrator.metadata", repo.Git("diff", "--name-only", "rendered~", "rendered"))
	fixture.Same(t, "drySha", true, strings.Contains(repo.Rendered()["hydrator.metadata"], `"drySha": "`+none.Source+`"`))
	repo.Fsck()
}

func TestPublishLeavesTheWorkingTreeAlone(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a"))
	repo.Write(fixture.Files{"clusters/a/kustomization.yaml": "not: [committed", "staged": "x"})
	repo.Git("add", "staged")
	state := func() []string {
		index, _ := os.ReadFile(repo.Dir + "/.git/index")
		return []string{string(index), repo.Git("symbolic-ref", "HEAD"), repo.Git("rev-parse", "HEAD"), strings.Join(fixture.Read(t, repo.Dir).Names(), " ")}
	}
	before := state()
	drive.Run(t, "publish", repo.Dir, "--dry-run").Expect(t, 0, "Dry run", "1 changed")
	fixture.Same(t, "the branches after a dry run", "main", repo.Git("branch", "--format=%(refname:short)"))
	drive.Run(t, "publish", repo.Dir).Expect(t, 0, "Published")
	fixture.Same(t, "the checkout", before, state())
}

func TestPublishRefusesTheSourceBranch(t *testing.T) {
	repo := drive.NewRepo(t)
	sha := repo.Set(fixture.Hive("a"))
	bare := repo.Clone("--bare")
	repo.Set(fixture.Hive("a", "b"))
	for _, args := range [][]string{{repo.Dir}, {bare.Dir}, {bare.Dir, "--ref", sha}, {repo.Dir, "--to", "file://" + bare.Dir}} {
		drive.Run(t, append([]string{"publish", "--branch", "main"}, args...)...).Expect(t, 2, "cannot be the target")
	}
	drive.Run(t, "publish", repo.Dir+"/clusters/a").Expect(t, 2, "not the top of a config repo")
	fixture.Same(t, "main", sha, bare.Git("rev-parse", "main"))
}

func TestFailingClusterKeepsItsOutput(t *testing.T) {
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	repo.Publish(files)
	before := repo.Rendered()
	broken := files.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 4").Append("clusters/a/kustomization.yaml", "\tbroken")
	repo.Publish(broken).ExpectStates(t, "clusters/a failed", "clusters/b changed")
	fixture.Same(t, "its output", before.Under("clusters/a"), repo.Rendered().Under("clusters/a"))

	again := drive.JSON(t, "publish", repo.Dir)
	again.ExpectFindings(t, "error build-failed clusters/a")
	fixture.Same(t, "a second run's commit", "", again.Published)

	invalid := repo.Publish(files.With(fixture.Config("nonsense: 1")))
	invalid.ExpectStates(t, "clusters/a held", "clusters/b held")
	repo.Publish(files).ExpectStates(t, "clusters/b changed")
}

func TestHold(t *testing.T) {
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	repo.Publish(files)
	before := repo.Rendered()
	files = files.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 4")
	hold := fixture.Config("hold: [clusters/a]")
	repo.Publish(files.With(hold)).ExpectStates(t, "clusters/a held", "clusters/b changed")
	repo.Publish(files.With(hold).Without("clusters/a")).ExpectStates(t, "clusters/a held")
	fixture.Same(t, "its output", before.Under("clusters/a"), repo.Rendered().Under("clusters/a"))
	slip := repo.Publish(files.With(fixture.Config("hold: [cluster/a]")))
	slip.ExpectFindings(t, "error config-invalid...matches no folder, and narrowly misses clusters/a")
	slip.ExpectStates(t, "clusters/a held", "clusters/b held")
}

func TestHandEditsAreUndoneAndOtherFilesLeft(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Publish(fixture.Hive("a", "b", "c"))
	want := repo.Rendered().With(fixture.Files{"README.md": "ours", "clusters/a/notes.txt": "ours"})
	repo.EditBranch("rendered", want.Edit("clusters/a/machinepool-a-worker.yaml", "replicas: 3", "replicas: 0").Without("clusters/b/slipway.app"))
	drive.JSON(t, "publish", repo.Dir).ExpectStates(t, "clusters/a changed", "clusters/b changed")
	fixture.Same(t, "the branch", want, repo.Rendered())
}

func TestOneBranchServesOneSetOfGlobs(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Publish(fixture.Hive("a", "b"), "--clusters", "clusters/a").ExpectStates(t, "clusters/a changed")
	drive.Run(t, "publish", repo.Dir, "--clusters", "clusters/b").Expect(t, 2, "serves the clusters clusters/a")
	drive.Run(t, "publish", repo.Dir).Expect(t, 2, "serves the clusters clusters/a")
	drive.JSON(t, "publish", repo.Dir, "--clusters", "clusters/b", "--branch", "b").ExpectStates(t, "clusters/b changed")
}

func TestLaterLockFormatIsRefused(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Publish(fixture.Hive("a"))
	repo.EditBranch("rendered", repo.Rendered().Edit("slipway.lock", `{"version":2`, `{"version":3`))
	drive.Run(t, "publish", repo.Dir).Expect(t, 2, "format 3")
}

func TestOlderSourceNeedsRollback(t *testing.T) {
	repo, target := drive.NewRepo(t), gittest.NewBare(t)
	old := repo.Set(fixture.Hive("a"))
	newer := repo.Publish(fixture.Scaled(fixture.Hive("a"), "a", "5"), "--to", target.Dir)
	stale := drive.JSON(t, "publish", repo.Dir, "--to", target.Dir, "--ref", old)
	fixture.Same(t, "superseded", []string{newer.Source, ""}, []string{stale.SupersededBy, stale.Published})
	drive.JSON(t, "publish", repo.Dir, "--to", target.Dir, "--ref", old, "--rollback").ExpectStates(t, "clusters/a changed")
}

func TestEnvironmentFailuresLeaveTheBranch(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Publish(fixture.Hive("a"))
	repo.Set(fixture.Hive("a", "b"))
	bare := repo.Clone("--bare")
	tip, server := bare.Git("rev-parse", "rendered"), gitserver.Start(t, "https", bare.Dir)

	wrong := slices.Concat(server.Env, []string{"SLIPWAY_GIT_TOKEN=not-the-token"})
	out := drive.RunWith(t, wrong, "", "publish", server.URL)
	out.Expect(t, 3, "credentials")
	fixture.Same(t, "the token is printed", false, strings.Contains(out.Stdout+out.Stderr, "not-the-token"))

	bare.Hook("pre-receive", "echo 'rendered is a protected branch' >&2; exit 1")
	drive.RunWith(t, server.Env, "", "publish", server.URL).Expect(t, 3, "protected branch")

	server.Close()
	drive.Run(t, "publish", server.URL).Expect(t, 3, "refused")
	fixture.Same(t, "the branch", tip, bare.Git("rev-parse", "rendered"))
}

// The commits of one rebase share a second, so their dates do not tell them apart.
func TestStaleSourceOfTheSameSecond(t *testing.T) {
	repo := drive.NewRepo(t)
	old := repo.Set(fixture.Hive("a"))
	stale := repo.Clone()
	repo.Set(fixture.Hive("a", "b"))
	amend := exec.CommandContext(t.Context(), "git", "-C", repo.Dir, "commit", "--amend", "--no-edit")
	amend.Env = append(gittest.Env(), "GIT_COMMITTER_DATE="+repo.Git("log", "-1", "--format=%cI", old))
	fixture.Must(t, amend.Run())
	newer := drive.JSON(t, "publish", repo.Dir).Source
	fixture.Same(t, "from a clone", newer, drive.JSON(t, "publish", stale.Dir, "--to", repo.Dir).SupersededBy)
	server := gitserver.Start(t, "http", repo.Clone("--bare").Dir)
	drive.RunWith(t, server.Env, "", "publish", server.URL, "--ref", old).Expect(t, 0, "holds the newer source")
}

var history = regexp.MustCompile(`,"progress":\{"source":"\w+"\}|"sum":"\w+"`)

// withoutHistory returns an output without what says which commits it came from.
func withoutHistory(output fixture.Files) fixture.Files {
	return output.Without("hydrator.metadata").With(fixture.Files{"slipway.lock": history.ReplaceAllString(output["slipway.lock"], "")})
}
