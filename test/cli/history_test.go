package cli_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

// team is a server, and people whose clones are stale and shallow and whose clocks are wrong.
type team struct {
	*testing.T
	random         *rand.Rand
	server, output *gittest.Repo
	url            string
	lead           *gittest.Repo
	clones         []*gittest.Repo
	parents        map[string][]string
}

func (m *team) commit(in *gittest.Repo, parents ...string) string {
	args := []string{"-C", in.Dir, "commit-tree", "-m", fmt.Sprint("Change ", len(m.parents)), "HEAD^{tree}"}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	cmd := exec.CommandContext(m.Context(), "git", args...)
	cmd.Env = append(gittest.Env(), fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", 1_700_000_000+m.random.IntN(4)*86400))
	out, err := cmd.Output()
	fixture.Must(m, err)
	id := strings.TrimSpace(string(out))
	m.parents[id] = parents
	in.Git("update-ref", "HEAD", id)
	return id
}

func (m *team) descends(a, b string) bool {
	return a == b || slices.ContainsFunc(m.parents[a], func(parent string) bool { return m.descends(parent, b) })
}

func (m *team) published() string {
	var metadata struct{ DrySha string }
	fixture.Must(m, json.Unmarshal([]byte(m.output.Git("show", "rendered:hydrator.metadata")), &metadata))
	return metadata.DrySha
}

// work does something other than publishing.
func (m *team) work() {
	clone, tip := m.clones[m.random.IntN(len(m.clones))], m.lead.Git("rev-parse", "HEAD")
	switch action := m.random.IntN(12); {
	case action < 3:
		m.commit(m.lead, tip)
	case action == 3:
		m.commit(m.lead, m.commit(m.lead, tip), m.commit(m.lead, tip))
	case action == 4:
		m.commit(m.lead, m.parents[tip]...)
	case action < 8:
		clone = m.server.Clone([][]string{nil, {"--depth=1"}, {"--depth=2"}}[m.random.IntN(3)]...)
		if m.random.IntN(3) > 0 {
			clone.Git("remote", "set-url", "origin", m.url)
		}
		m.clones = append(m.clones, clone)
	case action < 10:
		m.commit(clone, clone.Git("rev-parse", "HEAD"))
	case action == 10:
		clone.Git("fetch", "--quiet", "file://"+m.server.Dir, "+main:refs/remotes/origin/main")
	default:
		clone.Git("checkout", "--quiet", "--detach")
	}
	m.lead.Git("push", "--quiet", "--force", m.server.Dir, "main")
}

// publish publishes from some place, checks the outcome, and returns its name.
func (m *team) publish() string {
	newest, before := m.lead.Git("rev-parse", "HEAD"), m.published()
	from, source := m.url, newest
	if m.random.IntN(4) > 0 {
		clone := m.clones[max(0, len(m.clones)-1-m.random.IntN(4))]
		from, source = clone.Dir, clone.Git("rev-parse", "HEAD")
	}
	out := drive.Run(m, "publish", from, "--to", m.output.Dir)
	after := m.published()
	said := fmt.Sprintf("publishing %.7s from %s over %.7s, with main at %.7s: %+v", source, from, before, newest, out)
	switch {
	case after != before && (after != source || out.Code != 0):
		m.Fatal("the branch has moved, ", said)
	case !m.descends(after, before) && m.descends(newest, before) && (m.output == m.server || source == newest):
		m.Fatal("a newer commit is undone, ", said)
	case !m.descends(after, before) && from != m.url && source != newest && !hasCommit(from, before):
		m.Fatal("a commit that the clone has never seen is undone, ", said)
	case out.Code == 0 && !m.descends(after, source):
		m.Fatal("a commit is skipped, ", said)
	case from == m.url && after != newest && !m.descends(after, newest):
		m.Fatal("the server's newest commit is refused, ", said)
	case out.Code != 0:
		return fmt.Sprint("exit ", out.Code)
	case after != source:
		return "superseded"
	case !m.descends(after, before):
		return "rewritten"
	}
	return "published"
}

func hasCommit(dir, id string) bool {
	_, err := gittest.Run(dir, "cat-file", "-e", id)
	return err == nil
}

func TestNoPublishUndoesANewerOne(t *testing.T) {
	t.Parallel()
	outcomes := map[string]int{}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &team{T: t, random: rand.New(rand.NewPCG(seed, 15)), lead: gittest.New(t), parents: map[string][]string{}}
			m.commit(m.lead, m.lead.Commit("Add a cluster", fixture.Hosted("a")))
			m.server = m.lead.Clone("--bare")
			m.server.Git("config", "uploadpack.allowFilter", fmt.Sprint(seed < 2))
			server, err := gitserver.HTTP(m.server.Dir, gitserver.HTTPOptions{})
			fixture.Must(t, err)
			t.Cleanup(server.Close)
			m.url, m.output, m.clones = server.URL, m.server, []*gittest.Repo{m.server.Clone()}
			if seed%2 == 1 {
				m.output = gittest.NewBare(t)
			}
			drive.Run(t, "publish", m.url, "--to", m.output.Dir).Expect(t, 0)
			for range 20 {
				m.work()
				m.work()
				outcomes[m.publish()]++
			}
		})
	}
	if t.Log(outcomes); len(outcomes) != 5 {
		t.Error("want publishes that go on, follow a rewrite, are superseded, are refused and lack history")
	}
}

func replicas(count string) fixture.Files { return fixture.Scaled(fixture.Hive("a"), "a", count) }

func TestOnlyTheRewrittenSourceBranchGoesBack(t *testing.T) {
	overEachTransport(t, func(t *testing.T, f *forge) {
		publish := func(flags ...string) drive.Output {
			return drive.RunWith(t, f.server.Env, "", append([]string{"publish", f.server.URL}, flags...)...)
		}
		f.push(replicas("1"))
		f.bare.Git("branch", "old", "main")
		f.push(replicas("2"))
		f.publish()
		f.bare.Git("branch", "backup", "main")
		f.bare.Git("branch", "side", f.bare.Git("commit-tree", "-p", "old", "-m", "Side", "old^{tree}"))
		publish("--ref", "old").Expect(t, 0, "holds the newer source")
		publish("--ref", "side").Expect(t, 2, "does not descend", "--rollback")

		f.bare.Git("update-ref", "refs/heads/main", "old")
		publish("--ref", "side").Expect(t, 2, "does not descend")
		publish().Expect(t, 0, "1 changed")
	})
}

func TestCheckedOutOldBranch(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	old := repo.Set(replicas("1"))
	repo.Publish(replicas("2"))
	repo.Git("checkout", "--quiet", "-b", "old", old)
	drive.Run(t, "publish", repo.Dir).Expect(t, 0, "holds the newer source")
	repo.Commit("Notes", fixture.Files{"README.md": "notes"})
	drive.Run(t, "publish", repo.Dir).Expect(t, 2, "does not descend")
	repo.Git("checkout", "--quiet", "main")
	repo.Git("commit", "--quiet", "--amend", "--message", "Reword")
	drive.Run(t, "publish", repo.Dir).Expect(t, 0, "Published")
}

// GitHub's checkout sets origin/main to the job's commit, even if the branch has moved on.
func TestLateJobDoesNotGoBack(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	old := repo.Set(replicas("1"))
	repo.Publish(replicas("2"))
	job := repo.Clone()
	job.Git("update-ref", "refs/remotes/origin/main", old)
	job.Git("reset", "--quiet", "--hard", old)
	drive.Run(t, "publish", job.Dir).Expect(t, 0, "holds the newer source")
	job.Git("remote", "set-url", "origin", gitserver.Start(t, "http", repo.Dir).URL)
	drive.Run(t, "publish", job.Dir).Expect(t, 3, "cannot show that the source branch was reset")
}

func TestCloneGoesOnFromTheRemotesBranch(t *testing.T) {
	t.Parallel()
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	repo.Publish(files)
	files = files.With(fixture.Config("hold: [clusters/b]"))
	repo.Set(files)
	clone := repo.Clone("--origin=forge")
	drive.JSON(t, "publish", clone.Dir, "--dry-run").ExpectStates(t, "clusters/b held")
	fixture.Same(t, "the branches after a dry run", "main", clone.Git("branch", "--format=%(refname:short)"))
	for i := range 2 { // first the clone has no branch, and then one that has diverged
		drive.JSON(t, "publish", clone.Dir).ExpectStates(t, "clusters/b held")
		clone.Git("merge-base", "--is-ancestor", "forge/rendered", "rendered")
		repo.Publish(fixture.Scaled(files, "a", fmt.Sprint(i+5)))
		clone.Git("pull", "--quiet")
	}
	own := clone.Git("rev-parse", "rendered")
	drive.Run(t, "publish", clone.Dir, "--ref", "HEAD~").Expect(t, 0, "holds the newer source")
	drive.Run(t, "publish", clone.Dir).Expect(t, 0)
	clone.Git("merge-base", "--is-ancestor", own, "rendered")
	clone.Git("push", "--quiet", "forge", "rendered")
	clone.Fsck()

	repo.Publish(files)
	clone.Git("pull", "--quiet")
	drive.Run(t, "publish", clone.Dir).Expect(t, 0, "Nothing to publish")
	fixture.Same(t, "a branch that was behind", repo.Git("rev-parse", "rendered"), clone.Git("rev-parse", "rendered"))

	shallow := repo.Clone("--depth=1")
	drive.Run(t, "publish", shallow.Dir).Expect(t, 2, "git fetch origin rendered:rendered")
	shallow.Git("fetch", "--quiet", "origin", "rendered:rendered")
	drive.Run(t, "publish", shallow.Dir).Expect(t, 0, "Nothing to publish")
}

func TestFolderWithNoOutputIsNotHeld(t *testing.T) {
	t.Parallel()
	r := drive.NewRepo(t).Publish(fixture.Hive("a", "b").With(fixture.Config("hold: [clusters/b]")))
	r.ExpectStates(t, "clusters/a changed", "clusters/b failed")
	r.ExpectFindings(t, "error config-invalid clusters/b slipway.yaml...no published output to keep")
}

func TestRollbackLiftsNoHold(t *testing.T) {
	t.Parallel()
	repo, hold := drive.NewRepo(t), fixture.Config("hold: [clusters/a]")
	first, second := repo.Set(replicas("1")), repo.Set(replicas("2"))
	repo.Publish(replicas("3"))
	repo.Publish(replicas("4").With(hold))
	for _, args := range [][]string{{first, "--rollback"}, {first, "--rollback"}, {first}, {second}, {second, "--rollback"}} {
		drive.JSON(t, append([]string{"publish", repo.Dir, "--ref"}, args...)...).ExpectStates(t, "clusters/a held")
	}
	repo.Publish(replicas("4")).ExpectStates(t, "clusters/a changed")

	repo.Publish(replicas("4").With(hold))
	repo.Git("checkout", "--quiet", "-b", "fix", first)
	repo.Publish(replicas("5"), "--rollback").ExpectStates(t, "clusters/a held")
	repo.Publish(replicas("6")).ExpectStates(t, "clusters/a held")
	repo.Publish(replicas("6").With(hold)).ExpectStates(t, "clusters/a held")
	repo.Publish(replicas("6")).ExpectStates(t, "clusters/a changed")
}

func TestRollbackRevivesNoConsent(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"destroy", "release"} {
		repo, both, one := drive.NewRepo(t), fixture.Hive("a", "b"), fixture.Hive("a")
		consent := fixture.Config(key + ": [ClusterDeployment/b/b]")
		repo.Publish(both)
		old := repo.Publish(one.With(consent)).Source
		repo.Publish(one)
		repo.Publish(both)
		drive.Run(t, "publish", repo.Dir, "--ref", old, "--rollback").Expect(t, 1, "cluster-destroyed", "consents to nothing")
		p := newPod(t, repo.Dir)
		p.step("fetch", "--ref", old, "--rollback").Expect(t, 0)
		p.steps("kustomize", "json-patch", "check", "publish")
		p.step("report").Expect(t, 1, "cluster-destroyed")
		repo.Publish(one.With(consent)).ExpectStates(t, "clusters/b removed")
	}
}

func TestUncommittedConfigurationIsMentioned(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	repo.Publish(replicas("1")).ExpectFindings(t)
	repo.Write(fixture.Config("hold: [clusters/a]"))
	drive.JSON(t, "publish", repo.Dir).ExpectFindings(t, "warning config-invalid...slipway.yaml has uncommitted changes")
}

func TestReviewOfACheckoutThatGitCallsClean(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	repo.Publish(fixture.Hive("a", "b").Append("clusters/a/kustomization.yaml", "configMapGenerator:\n- name: ca\n  files: [unix, dos]\n").
		With(fixture.Files{"clusters/a/unix": "a\nb\n", "clusters/a/dos": "a\r\nb\r\n"}, fixture.Config("hold: []")))
	sparse, crlf := []string{"sparse-checkout", "set", "clusters/a"}, []string{"-c", "core.autocrlf=true", "checkout", "--", "."}
	for _, command := range [][]string{sparse, append(sparse, "--sparse-index"), {"sparse-checkout", "set", "--no-cone", "/clusters/a/"}, crlf} {
		clone := repo.Clone()
		if slices.Equal(command, crlf) {
			clone.Remove("clusters", "bases", "slipway.yaml")
		}
		clone.Git(command...)
		drive.Run(t, "diff", clone.Dir, "--base", "main").Expect(t, 0, "No object changes")
		drive.Run(t, "check", clone.Dir).Expect(t, 0, "2 folders")
		drive.JSON(t, "publish", clone.Dir).ExpectFindings(t)
		clone.Write(fixture.Files{"clusters/a/unix": "a\r\nc\r\n"})
		drive.JSON(t, "diff", clone.Dir, "--base", "main").ExpectStates(t, "clusters/a changed")
	}
}

func TestReviewStartsFromWhatWasPublishedAtItsBase(t *testing.T) {
	t.Parallel()
	// At the base the removal of b has been refused, so only the rendered branch of that time shows what consent does.
	repo, one := drive.NewRepo(t), fixture.Hive("a")
	repo.Publish(fixture.Hive("a", "b"))
	base := repo.Publish(one).Source
	one = one.With(fixture.Config("destroy: [ClusterDeployment/b/b]"))
	repo.Git("checkout", "--quiet", "-b", "change")
	repo.Set(one)
	repo.Git("checkout", "--quiet", "main")
	stale := repo.Clone("--branch=change", "--origin=forge")
	for range 20 {
		repo.Publish(one.With(fixture.Files{"README.md": "notes"}))
	}
	repo.EditBranch("rendered", repo.Rendered().With(fixture.Files{"NOTICE": "by hand"}))
	stale.Git("fetch", "--quiet", "forge", "rendered")
	drive.Run(t, "diff", stale.Dir, "--base", base).Expect(t, 0, "destroys")
	shallow := repo.Clone("--depth=2", "--no-single-branch", "--branch=change")
	shallow.Git("fetch", "--quiet", "--depth=50", "origin", "main")
	drive.Run(t, "diff", shallow.Dir, "--base", "HEAD^1").Expect(t, 0, "No rendered branch was found")

	for _, filter := range []string{"true", "false"} {
		source, output := repo.Clone("--bare"), repo.Clone("--bare")
		output.Git("config", "uploadpack.allowFilter", filter)
		output.Git("branch", "--move", "rendered", "deploy")
		source.Git("branch", "--delete", "--force", "rendered")
		from, to := gitserver.Start(t, "http", source.Dir), gitserver.Start(t, "http", output.Dir)
		for branch, want := range map[string]string{"deploy": "destroys", "absent": "No rendered branch was found"} {
			p := newPod(t, from.URL)
			p.environ = from.Env
			p.step("fetch", "--ref", "change", "--base", "main", "--to", to.URL, "--branch", branch).Expect(t, 0)
			p.environ = nil
			p.steps("diff")
			p.step("report").Expect(t, 0, want)
		}
	}
}
