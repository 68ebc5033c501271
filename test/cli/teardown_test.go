package cli_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func published(t *testing.T, files fixture.Files) (*drive.Repo, fixture.Files) {
	t.Helper()
	repo := drive.NewRepo(t)
	if r := repo.Publish(files); r.Paths("failed") != nil {
		t.Fatalf("findings: %+v", r.Findings)
	}
	return repo, repo.Rendered()
}

func manifests(rendered fixture.Files) fixture.Files {
	return rendered.Without("slipway.lock", "hydrator.metadata")
}

func TestNoWayRoundTheGuard(t *testing.T) {
	files := fixture.Hive("a")
	const destroyed = "error cluster-destroyed clusters/a ...destroy: [ClusterDeployment/a/a]"
	const none = "error config-invalid ...no folder"
	for name, c := range map[string]struct {
		files fixture.Files
		want  []string
	}{
		"emptied repo":        {fixture.Files{}, []string{none, destroyed}},
		"glob matches none":   {files.With(fixture.Config(`clusters: ["other/*"]`)), []string{none, destroyed}},
		"excluded":            {files.With(fixture.Config(`exclude: [clusters]`)), []string{none, destroyed}},
		"other consent":       {fixture.Config("destroy: [ClusterDeployment/z/z]"), []string{none, destroyed}},
		"renamed":             {fixture.Hive("z").Move("clusters/z", "clusters/a"), []string{destroyed}},
		"no cluster any more": {fixture.Folder("clusters/a", fixture.Namespace("a")), []string{destroyed}},
		"pool removed": {files.Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "").With(fixture.Config("destroy: [ClusterDeployment/a/a]")),
			[]string{"error cluster-destroyed clusters/a ...destroy: [MachinePool/a/a-worker]", "warning patch-unmatched"}},
		"pool released": {files.Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "").With(fixture.Config("release: [MachinePool/a/a-worker]")),
			[]string{"error cluster-destroyed clusters/a ...its Application a stays", "warning patch-unmatched"}},
		"own namespace removed": {files.Edit("bases/hive/kustomization.yaml", "- namespace.yaml\n", ""),
			[]string{"error cluster-destroyed clusters/a ...Namespace/a is removed, but holds ClusterDeployment/a/a"}},
	} {
		t.Run(name, func(t *testing.T) {
			repo, before := published(t, files)
			repo.Publish(c.files).ExpectFindings(t, c.want...)
			drive.JSON(t, "publish", repo.Dir, "--full").ExpectFindings(t, c.want...)
			fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
		})
	}
}

func TestGuardOutlivesTheLock(t *testing.T) {
	const name = "slipway.lock"
	repo, before := published(t, fixture.Hive("a", "b"))
	lines := strings.SplitAfter(before[name], "\n")
	damaged := []fixture.Files{
		before.Without(name), before.With(fixture.Files{name: "<<<<<<< HEAD\n"}), before.With(fixture.Files{name: `{"version":1}`}),
		before.Edit(name, lines[1], ""), before.Edit(name, `"vital":true`, `"vital":false`), before.Edit(name, `"app":"a"`, `"app":""`),
		before.Edit(name, "/a/a", "/b/b"), before.Edit(name, `"objects"`, `"object"`), before.Edit(name, `"path":"clusters/a"`, `"path":"clusters/0"`),
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 12 {
		text := []byte(before[name])
		for range 3 {
			text[len(lines[0])+random.IntN(len(lines[1]))] = 'x'
		}
		damaged = append(damaged, before.With(fixture.Files{name: string(text)}))
	}
	repo.Set(fixture.Hive("b"))
	for _, branch := range damaged {
		repo.EditBranch("rendered", branch)
		drive.Run(t, "publish", repo.Dir).Expect(t, 1, "cluster-destroyed", "destroy: [ClusterDeployment/a/a]")
		fixture.Same(t, "the manifests after "+branch[name], manifests(before), manifests(repo.Rendered()))
	}
}

// Earlier releases wrote no checksum. What only the lock knows has to survive: a held folder's record, and which files are the user's.
func TestLockWithoutAChecksum(t *testing.T) {
	files := fixture.Hive("a", "b").With(fixture.Config("hold: []"))
	repo, before := published(t, files)
	text, _, _ := strings.Cut(before["slipway.lock"], `,"sum":`)
	before = before.With(fixture.Files{"slipway.lock": text + "}\n", "clusters/b/configmap-mine.yaml": fixture.ConfigMap("mine", "x")})
	repo.EditBranch("rendered", before)
	repo.Publish(files.With(fixture.Config("hold: [clusters/a]"))).ExpectStates(t, "clusters/a held")
	after := repo.Rendered()
	fixture.Same(t, "the manifests", manifests(before), manifests(after))
	record := func(lock string) string {
		_, rest, _ := strings.Cut(strings.Split(lock, "\n")[1], `"output":`)
		return history.ReplaceAllString(rest, "")
	}
	fixture.Same(t, "the held folder's record", record(text), record(after["slipway.lock"]))
}

func TestDestroyKeepsTheMarkerWhileTheEntryStays(t *testing.T) {
	repo, before := published(t, fixture.Hive("a", "b"))
	marker, consent := fixture.Files{"slipway.app": before["clusters/a/slipway.app"]}, fixture.Config("destroy: [ClusterDeployment/a/a]")
	repo.Publish(fixture.Hive("a", "b").With(consent)).ExpectStates(t)
	repo.Publish(fixture.Hive("b").With(consent)).ExpectStates(t, "clusters/a removed")
	fixture.Same(t, "the destroyed folder", marker, repo.Rendered().Under("clusters/a"))
	repo.Publish(fixture.Hive("b", "c").With(consent)).ExpectStates(t, "clusters/c changed")
	fixture.Same(t, "a commit later", marker, repo.Rendered().Under("clusters/a"))
	repo.Publish(fixture.Hive("b", "c")).ExpectFindings(t)
	fixture.Same(t, "without the entry", fixture.Files{}, repo.Rendered().Under("clusters/a"))
}

func TestLastClustersCanGo(t *testing.T) {
	repo, _ := published(t, fixture.Hive("a", "b"))
	repo.Publish(fixture.Config("destroy: [ClusterDeployment/a/a]\nrelease: [ClusterDeployment/b/b]")).ExpectFindings(t)
	fixture.Same(t, "what is left", []string{"clusters/a/slipway.app"}, manifests(repo.Rendered()).Names())
}

func TestReplacingAClusterInPlaceKeepsBothApplications(t *testing.T) {
	repo, before := published(t, fixture.Hive("a"))
	repo.Publish(fixture.Hive("z").Move("clusters/z", "clusters/a").With(fixture.Config("destroy: [ClusterDeployment/a/a]"))).ExpectFindings(t)
	after := repo.Rendered()
	fixture.Same(t, "the old marker", fixture.Files{"a/slipway.app": before["clusters/a/slipway.app"]}, after.Under("slipway.destroyed"))
	fixture.Same(t, "the new cluster", drive.Render(t, fixture.Hive("z")).Under("clusters/z"), after.Under("clusters/a"))
}

func TestConsentCoversOneCluster(t *testing.T) {
	files := fixture.Hosted("x", "z").Move("clusters", "parts").With(fixture.Hive("a"),
		fixture.Files{"clusters/both/kustomization.yaml": "resources: [../../parts/x, ../../parts/z]\n"})
	repo, _ := published(t, files)
	files = files.Without("clusters/both")
	repo.Publish(files.With(fixture.Config("destroy: [HostedCluster/hosted/x]"))).ExpectFindings(t, "cluster-destroyed...destroy: [HostedCluster/hosted/z]")
	repo.Publish(files.With(fixture.Config("destroy: [HostedCluster/hosted/x]\nrelease: [HostedCluster/hosted/z]"))).ExpectFindings(t, "cluster-destroyed...would prune it")
}

func TestRemovedNamespaceHoldsANeighbour(t *testing.T) {
	files := fixture.WithObject(fixture.Hosted("a", "b"), "a", fixture.Namespace("hosted"))
	repo, _ := published(t, files)
	consent := "destroy: [HostedCluster/hosted/a]\n"
	repo.Publish(fixture.Hosted("b").With(fixture.Config(consent))).
		ExpectFindings(t, "cluster-destroyed clusters/a ...Namespace/hosted is removed, but holds HostedCluster/hosted/b of clusters/b")
	repo.Publish(fixture.Hosted("b").With(fixture.Config(consent+"hub: [hub/*]"), fixture.Folder("hub/ns", fixture.Namespace("hosted")))).
		ExpectStates(t, "clusters/a removed", "hub/ns changed")
}

func TestMoveChangesNothingOnTheHub(t *testing.T) {
	repo, before := published(t, fixture.Hive("a", "b"))
	r := repo.Publish(fixture.Hive("a", "b").Move("clusters/a", "clusters/mövéd here"))
	r.ExpectFindings(t)
	fixture.Same(t, "the manifests", manifests(before).Move("clusters/a", "clusters/mövéd here"), manifests(repo.Rendered()))
}

func TestMovePublishesBothPathsOrNeither(t *testing.T) {
	moved := fixture.Hive("a").Move("clusters/a", "clusters/z")
	for name, c := range map[string]struct {
		files  fixture.Files
		states []string
	}{
		"the new path does not build": {moved.Append("clusters/z/kustomization.yaml", "\tbroken"), []string{"clusters/a failed", "clusters/z failed"}},
		"the new path fails a rule": {moved.Append("clusters/z/kustomization.yaml", "commonAnnotations: {argocd.argoproj.io/hook: Sync}\n"),
			[]string{"clusters/a held", "clusters/z failed"}},
		"a pool is lost on the way": {moved.Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", ""), []string{"clusters/a failed", "clusters/z skipped"}},
		"the old path is held":      {moved.With(fixture.Config("hold: [clusters/a]")), []string{"clusters/a held", "clusters/z failed"}},
	} {
		t.Run(name, func(t *testing.T) {
			repo, before := published(t, fixture.Hive("a"))
			repo.Publish(c.files).ExpectStates(t, c.states...)
			fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
			repo.Publish(moved).ExpectStates(t, "clusters/a removed", "clusters/z changed")
		})
	}
}

func TestMoveIntoAFolderThatIsNotRendered(t *testing.T) {
	shared := fixture.ConfigMap("shared", "x")
	files := fixture.Hive("a").With(fixture.Config("hub: [hub/*]"), fixture.Folder("hub/old", fixture.Namespace("kept"), shared))
	repo, before := published(t, files)
	repo.Publish(files.Move("hub/old", "hub/new").Append("slipway.yaml", "hold: [hub/new]\n")).ExpectStates(t, "hub/new failed", "hub/old held")
	split := files.With(fixture.Folder("hub/old", fixture.Namespace("kept")), fixture.Folder("hub/new", shared))
	repo.Publish(split.Append("hub/new/kustomization.yaml", "- gone.yaml\n")).ExpectStates(t, "hub/new failed", "hub/old held")
	fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
	repo.Publish(split).ExpectStates(t, "hub/new changed", "hub/old changed")
	back := files.With(fixture.Folder("hub/new", fixture.Namespace("other")))
	repo.Publish(back.Append("hub/old/kustomization.yaml", "- gone.yaml\n")).ExpectStates(t, "hub/new held", "hub/old failed")
}

func TestConsentLeavesOutThePoolsOfAClusterThatStays(t *testing.T) {
	files := fixture.Hosted("x", "z").Move("clusters", "parts").With(fixture.Files{"clusters/both/kustomization.yaml": "resources: [../../parts/x, ../../parts/z]\n"})
	repo, _ := published(t, files)
	files = files.Edit("clusters/both/kustomization.yaml", ", ../../parts/z", "").With(fixture.Config("destroy: [HostedCluster/hosted/z]"))
	repo.Publish(files.Edit("parts/x/kustomization.yaml", "- pool.yaml\n", "")).ExpectFindings(t, "cluster-destroyed...destroy: [NodePool/hosted/x-workers]")
	repo.Publish(files).ExpectFindings(t)
}

func TestNewFolderCannotOverrideAHeldOne(t *testing.T) {
	files := fixture.Hosted("a")
	repo, _ := published(t, files)
	pool := strings.NewReplacer("replicas: 2", "replicas: 0", "metadata:\n", "metadata:\n  namespace: hosted\n").Replace(files["clusters/a/pool.yaml"])
	repo.Publish(files.With(fixture.Config("hub: [hub/*]\nhold: [clusters/a]"), fixture.Folder("hub/x", pool))).ExpectFindings(t, "error object-conflict hub/x")
}

func TestLockThatLostALine(t *testing.T) {
	repo, before := published(t, fixture.Hive("a", "b"))
	lines := slices.DeleteFunc(strings.SplitAfter(before["slipway.lock"], "\n"), func(line string) bool { return strings.HasPrefix(line, `{"path":"clusters/a"`) })
	repo.EditBranch("rendered", before.With(fixture.Files{"slipway.lock": strings.Join(lines, "")}))
	repo.Publish(fixture.Hive("z", "b").Move("clusters/z", "clusters/a")).ExpectFindings(t, "cluster-destroyed clusters/a")
}

func TestLockOfAnEarlierCommit(t *testing.T) {
	repo, earlier := published(t, fixture.Hive("b"))
	repo.Publish(fixture.Hive("a", "b"))
	repo.EditBranch("rendered", repo.Rendered().With(fixture.Files{"slipway.lock": earlier["slipway.lock"]}))
	repo.Publish(fixture.Hive("z", "b").Move("clusters/z", "clusters/a")).ExpectFindings(t, "cluster-destroyed clusters/a")
}

func TestTombstoneOutlivesTheLock(t *testing.T) {
	repo, _ := published(t, fixture.Hive("a", "b"))
	repo.Publish(fixture.Hive("b").With(fixture.Config("destroy: [ClusterDeployment/a/a]")))
	want := repo.Rendered()
	repo.EditBranch("rendered", want.Without("slipway.lock"))
	drive.JSON(t, "publish", repo.Dir)
	fixture.Same(t, "the branch", want.Without("slipway.lock"), repo.Rendered().Without("slipway.lock"))
	// Only the lock knew the destroyed folder's other objects.
	others := regexp.MustCompile(`"objects":\[.*\],"entries"|` + history.String())
	fixture.Same(t, "the lock", others.ReplaceAllString(want["slipway.lock"], ""), others.ReplaceAllString(repo.Rendered()["slipway.lock"], ""))
}
