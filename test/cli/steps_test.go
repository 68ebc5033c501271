package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
)

// pod runs steps on one work folder, as Tekton does.
type pod struct {
	t                  *testing.T
	url, work, results string
	environ            []string
}

func newPod(t *testing.T, url string) *pod {
	return &pod{t: t, url: url, work: t.TempDir(), results: t.TempDir()}
}

func (p *pod) step(name string, args ...string) drive.Output {
	p.t.Helper()
	args = append([]string{"step", name, "--work", p.work}, args...)
	if name == "fetch" || name == "publish" {
		args = append(args, "--url", p.url)
	}
	for _, result := range []string{"message", "source", "published", "counts", "failed"} {
		args = append(args, "--result", filepath.Join(p.results, result))
	}
	return drive.RunWith(p.t, p.environ, "", args...)
}

func (p *pod) steps(names ...string) {
	p.t.Helper()
	for _, name := range names {
		p.step(name).Expect(p.t, 0)
	}
}

func (p *pod) publish() drive.Output {
	p.t.Helper()
	p.steps("fetch", "kustomize", "json-patch", "check", "publish")
	return p.step("report")
}

func TestStepsGiveTheBytesAndFindingsOfPublish(t *testing.T) {
	t.Parallel()
	awkward := "apiVersion: example.com/v1\nkind: Odd\nmetadata: {name: odd}\nspec:\n  big: 9007199254740993\n  float: 1.5e300\n  whole: 2.0\n" +
		"  texts: [\"012\", \"4.20\", \"yes\", \"\", \" a \", \"a\\r\\nb\", \"\\ufeffa\", \"2026-01-01\", \"<<\", \"a\\n\\n\"]\n  nothing: null\n  empty: {}\n"
	first := fixture.Read(t, fixture.Root(t, "examples/fleet")).Without("slipway.yaml").With(
		fixture.Hive("a", "b", "c"), fixture.Folder("clusters/odd", awkward), fixture.Files{"clusters/link": "-> ../elsewhere"},
		fixture.Folder("elsewhere", fixture.ConfigMap("linked", "x")), fixture.Config(`clusters: ["clusters/*", "clusters/*/*"]`))
	frozen := first.Edit("clusters/a/kustomization.yaml", "clusterName, value: a", "clusterName, value: other")
	history := []fixture.Files{
		first,
		first.Edit("clusters/b/install-config.yaml", "replicas: 3 #", "replicas: 4 #"),
		frozen,
		frozen.Move("clusters/a", "clusters/moved"),
		first.Append("clusters/b/kustomization.yaml", "components: [missing]\n").Without("clusters/c"),
		first.With(fixture.Files{"clusters/odd/objects.yaml": "-> /etc/passwd"}),
		first.With(fixture.Config("unknown: 1")),
		first.Without("clusters/c").Append("slipway.yaml", "destroy: [ClusterDeployment/c/c]\nhold: [clusters/b]\n"),
	}
	repo, failures := drive.NewRepo(t), 0
	for i, files := range history {
		repo.Set(files)
		want := drive.Run(t, "publish", repo.Dir, "--branch", "cli")
		got := newPod(t, repo.Dir).publish()
		fixture.Same(t, "the branch", drive.Branch(t, repo.Dir, "cli"), repo.Rendered())
		text := strings.Replace(want.Stdout, repo.Git("rev-parse", "--short=7", "cli")+" to cli", repo.Git("rev-parse", "--short=7", "rendered")+" to rendered", 1)
		fixture.Same(t, "the report", drive.Output{Code: want.Code, Stdout: text}, got)
		if failures += got.Code; i == 0 && !strings.Contains(repo.Rendered()["clusters/odd/odd-odd.yaml"], "9007199254740993") {
			t.Fatalf("the first commit was not published: %s", got.Stdout)
		}
	}
	fixture.Same(t, "the commits with errors", 5, failures)
}

func TestStepsSeeASubmoduleAsPublishDoes(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	commit := repo.Set(fixture.Files{"clusters/a/kustomization.yaml": "resources: [../../vendor]\n"})
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+",vendor")
	repo.Git("commit", "--quiet", "--message", "Add a submodule")
	newPod(t, repo.Dir).publish().Expect(t, 1, "submodule")
}

func TestAStepOfTheUsersSeesWhatIsToBePublished(t *testing.T) {
	t.Parallel()
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b", "c")
	repo.Publish(files)
	repo.Set(files.Edit("clusters/a/install-config.yaml", "replicas: 3 #", "replicas: 4 #").Edit("clusters/b/install-config.yaml", "us-east-1", "eu-west-1"))
	p := newPod(t, repo.Dir)
	p.steps("fetch", "kustomize", "json-patch", "check")
	seen := fixture.Read(t, filepath.Join(p.work, "rendered"))
	fixture.Same(t, "the source", files["bases/hive/pool.yaml"], fixture.Read(t, filepath.Join(p.work, "source"))["bases/hive/pool.yaml"])

	pool, tip := filepath.Join(p.work, "rendered/clusters/a/machinepool-a-worker.yaml"), repo.Git("rev-parse", "rendered")
	fixture.Must(t, os.WriteFile(pool, []byte("unchecked: true\n"), 0o644))
	p.step("publish").Expect(t, 2, "a step has changed the files")
	fixture.Same(t, "the tip", tip, repo.Git("rev-parse", "rendered"))

	fixture.Must(t, os.WriteFile(pool, []byte(seen["clusters/a/machinepool-a-worker.yaml"]), 0o644))
	p.steps("publish")
	fixture.Same(t, "only the changed cluster without errors", seen.Under("clusters/a"), repo.Rendered().Under("clusters/a").Without("slipway.app"))
	fixture.Same(t, "the other clusters", fixture.Files{}, seen.Without("clusters/a"))
	p.step("report").Expect(t, 1)
	results := fixture.Read(t, p.results)
	if !strings.HasPrefix(results["message"], "install-config-invalid at clusters/b/install-config.yaml") {
		t.Errorf("the message is %q", results["message"])
	}
	fixture.Same(t, "the results", fixture.Files{
		"source": repo.Git("rev-parse", "main"), "published": repo.Git("rev-parse", "rendered"), "failed": "clusters/b",
		"counts": `{"folders":3,"changed":1,"removed":0,"failed":1,"held":0,"errors":1,"warnings":1}`,
	}, results.Without("message"))
}

func TestThePublishStepExits3IfTheBranchHasMoved(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	for _, names := range [][]string{{"a"}, {"a", "b"}} { // from no branch, and from one
		repo.Set(fixture.Hive(names...))
		p := newPod(t, repo.Dir)
		p.steps("fetch", "kustomize", "json-patch", "check")
		tip := repo.Publish(fixture.Hive(names...)).Published
		p.step("publish").Expect(t, 3, "the branch has moved")
		fixture.Same(t, "the tip", tip, repo.Git("rev-parse", "rendered"))
		if message := fixture.Read(t, p.results)["message"]; !strings.Contains(message, "the branch has moved") {
			t.Errorf("the message is %q", message)
		}
	}
}

func TestStepsDoNotGoBackInTimeUnasked(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	old := repo.Set(fixture.Hive("a"))
	tip := repo.Publish(fixture.Hive("a")).Published
	p := newPod(t, repo.Dir)
	p.step("fetch", "--ref", old).Expect(t, 0)
	p.steps("kustomize", "json-patch", "check", "publish")
	p.step("report").Expect(t, 0, "holds the newer source")
	fixture.Same(t, "the tip", tip, repo.Git("rev-parse", "rendered"))
}

func TestStepsUseTheOutputsOwnCredentials(t *testing.T) {
	t.Parallel()
	repo, output := drive.NewRepo(t), gittest.NewBare(t)
	repo.Set(fixture.Hive("a"))
	serve := func(dir, password string) (url, credentials string) {
		server, err := gitserver.HTTP(dir, gitserver.HTTPOptions{Password: password})
		fixture.Must(t, err)
		t.Cleanup(server.Close)
		return server.URL, fixture.Files{"username": "u", "password": password}.Dir(t)
	}
	from, read := serve(repo.Clone("--bare").Dir, "to-read")
	to, write := serve(output.Dir, "to-write")
	p := newPod(t, from)
	p.environ = []string{"SLIPWAY_GIT_CREDENTIALS=" + read + "::", "SLIPWAY_OUTPUT_CREDENTIALS=" + fixture.Files{"..data/x": ""}.Dir(t)}
	p.step("fetch", "--to", to).Expect(t, 3, "authentication failed")
	p.environ = append(p.environ, "SLIPWAY_OUTPUT_CREDENTIALS="+write)
	p.step("fetch", "--to", to).Expect(t, 0)
	p.steps("kustomize", "json-patch", "check")
	p.step("publish", "--to", to).Expect(t, 0)
	drive.Object(t, drive.Branch(t, output.Dir, "rendered"), "clusters/a/clusterdeployment-a.yaml")
}

func TestThePreviewStepsGiveTheDiff(t *testing.T) {
	t.Parallel()
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	repo.Set(files)
	repo.Git("checkout", "--quiet", "-b", "change")
	repo.Set(files.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 5").Without("clusters/b"))
	p := newPod(t, repo.Dir)
	p.step("fetch", "--ref", "change", "--base", "main").Expect(t, 0)
	p.step("publish").Expect(t, 2, "has to follow the step check")
	p.steps("diff")
	got := p.step("report")
	got.Expect(t, 1, "cluster-destroyed", "scales")
	fixture.Same(t, "the report", drive.Run(t, "diff", repo.Dir, "--ref", "change", "--base", "main"), got)
}

func TestTheStandaloneStepsTakeEditsBetweenThem(t *testing.T) {
	t.Parallel()
	files := fixture.Hive("a", "b").With(fixture.Customization("big", "  resourcePatches:\n  - target: {kind: MachinePool}\n    patches: [{op: replace, path: /spec/replicas, value: 9}]"))
	dir := files.Dir(t)
	p := newPod(t, "")
	p.work = dir
	p.step("kustomize", "--source", dir).Expect(t, 2, "is not empty")
	p.work = filepath.Join(dir, ".slipway")
	for range 2 { // a workspace may be used again
		p.step("kustomize", "--source", dir).Expect(t, 0)
	}
	p.step("report").Expect(t, 0, "2 changed")
	fixture.Must(t, os.WriteFile(filepath.Join(p.work, "rendered/clusters/b/mine.yml"), []byte(fixture.ConfigMap("x", "y")+"---\n"+fixture.ConfigMap("z", "y")), 0o644))
	p.steps("json-patch", "report")
	got := fixture.Read(t, filepath.Join(p.work, "rendered"))
	fixture.Same(t, "a cluster", drive.Render(t, files).Under("clusters/a").Without("slipway.app"), got.Under("clusters/a"))
	drive.Object(t, got, "clusters/b/configmap-z.yaml")

	files.Append("clusters/a/kustomization.yaml", "components: [missing]\n").Write(t, dir)
	p.step("kustomize", "--source", dir).Expect(t, 0)
	p.step("report").Expect(t, 1, "build-failed", "1 changed, 1 failed")
}

func TestTheCheckStepRefusesFilesEditedAfterJSONPatch(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a"))
	p := newPod(t, repo.Dir)
	p.steps("fetch", "kustomize", "json-patch")
	folder := filepath.Join(p.work, "rendered/clusters/a")
	files := fixture.Read(t, folder)
	files.Edit("machinepool-a-worker.yaml", "replicas: 3", "replicas: 4").Write(t, folder)
	p.step("check").Expect(t, 2, "a step has changed the files")

	files.With(fixture.Files{"mine.yaml": fixture.ConfigMap("mine", "x")}).Write(t, folder)
	p.steps("check", "publish")
	fixture.Same(t, "what was published", files, repo.Rendered().Under("clusters/a").Without("slipway.app"))
}
