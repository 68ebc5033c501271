package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// rings returns a slipway.yaml in which a is the canary. Its second ring, with these settings, is on line 7.
func rings(prod string) fixture.Files {
	return fixture.Config(`hub: [hub/*]
rollout:
  rings:
  - {name: canary, clusterSelector: {matchExpressions: [{key: slipway.dev/name, operator: In, values: [a]}, {key: late, operator: DoesNotExist}]}}
  - {name: prod, ` + prod + "}")
}

func allScaled(files fixture.Files, count string) fixture.Files {
	return files.With(fixture.Hive().Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: "+count))
}

func ringed(t *testing.T, files fixture.Files) *drive.Repo {
	t.Helper()
	t.Parallel()
	repo := drive.NewRepo(t)
	first := repo.Publish(files)
	first.ExpectFindings(t)
	fixture.Same(t, "the new folders that wait", []string(nil), first.Paths("waiting"))
	return repo
}

func TestWithNoHubEachPromotionLetsTheNextClustersGo(t *testing.T) {
	files := fixture.Hive("a", "b", "c", "d").With(rings("maxConcurrent: 67%"))
	repo := ringed(t, files)
	before, files := repo.Rendered(), allScaled(files, "4")
	first := repo.Publish(files)
	first.ExpectStates(t, "clusters/a changed", "clusters/b waiting", "clusters/c waiting", "clusters/d waiting")
	fixture.Same(t, "the ring and the reason", "prod: in ring canary, clusters/a must settle first", first.Clusters[1].Ring+": "+first.Clusters[1].Reason)
	fixture.Same(t, "a waiting folder", before.Under("clusters/b"), repo.Rendered().Under("clusters/b"))

	again := drive.JSON(t, "publish", repo.Dir)
	fixture.Same(t, "the commit and the renders of a second run", "[]", again.Published+fmt.Sprint(rendered(again)))
	drive.Run(t, "publish", repo.Dir).Expect(t, 0, "waiting  clusters/b (prod)", "slipway publish --promote prod")
	drive.Run(t, "publish", repo.Dir, "--promote", "prd").Expect(t, 2, "the rings are canary, prod")

	promoted := drive.JSON(t, "publish", repo.Dir, "--promote", "prod")
	promoted.ExpectStates(t, "clusters/b changed", "clusters/c changed", "clusters/d waiting")
	fixture.Same(t, "the rendered folders", []string{"clusters/b", "clusters/c"}, rendered(promoted))
	drive.JSON(t, "publish", repo.Dir, "--promote", "prod").ExpectStates(t, "clusters/d changed")
	fixture.Same(t, "the output", drive.Render(t, files).Under("clusters"), repo.Rendered().Under("clusters"))

	repo.Publish(fixture.Scaled(files, "c", "9")).ExpectStates(t, "clusters/c changed")
}

func TestWhatWaitsAndWhatDoesNot(t *testing.T) {
	start := fixture.Hive("a", "b").With(rings(""))
	changed := allScaled(start, "4")
	mayBeEmpty := start.With(rings("approval: true")).Append("slipway.yaml", "rules: {patch-unmatched: off}\n")
	late := func(files fixture.Files) fixture.Files {
		return files.Append("clusters/a/kustomization.yaml", "labels: [{pairs: {late: 'yes'}}]\n")
	}
	for name, c := range map[string]struct {
		history []fixture.Files
		want    []string
	}{
		"a revert ends the wait": {[]fixture.Files{start, changed, start}, []string{"clusters/a changed"}},
		"a new cluster":          {[]fixture.Files{start, allScaled(start.With(fixture.Hive("c")), "4")}, []string{"clusters/a changed", "clusters/b waiting", "clusters/c changed"}},
		"a removed folder": {[]fixture.Files{start, changed, changed.Without("clusters/b").Append("slipway.yaml", "destroy: [ClusterDeployment/b/b]\n")},
			[]string{"clusters/b removed"}},
		"a held canary":   {[]fixture.Files{start, changed.Append("slipway.yaml", "hold: [clusters/a]\n")}, []string{"clusters/a held", "clusters/b changed"}},
		"a lifted hold":   {[]fixture.Files{start, changed.Append("slipway.yaml", "hold: [clusters/b]\n"), changed}, []string{"clusters/b waiting"}},
		"a broken canary": {[]fixture.Files{start, changed.Without("clusters/a/install-config.yaml")}, []string{"clusters/a failed", "clusters/b waiting"}},
		"a broken last ring": {[]fixture.Files{start, changed.Edit("clusters/b/kustomization.yaml", "clusterName, value: b", "clusterName, value: x")},
			[]string{"clusters/a changed", "clusters/b failed"}},
		"a moved folder":       {[]fixture.Files{start, start.Move("clusters/b", "clusters/z")}, []string{"clusters/b removed", "clusters/z changed"}},
		"moved and changed":    {[]fixture.Files{start, changed.Move("clusters/b", "clusters/z")}, []string{"clusters/a changed", "clusters/b waiting", "clusters/z waiting"}},
		"into a later ring":    {[]fixture.Files{start.With(rings("approval: true")), late(start.With(rings("approval: true")))}, []string{"clusters/a waiting"}},
		"into an earlier ring": {[]fixture.Files{late(mayBeEmpty), mayBeEmpty}, []string{"clusters/a waiting"}},
		"a closed window": {[]fixture.Files{start, fixture.Scaled(start, "b", "9").With(rings(`window: {schedule: "0 0 29 2 *", duration: 1s}`))},
			[]string{"clusters/b waiting"}},
		"an open window": {[]fixture.Files{start, fixture.Scaled(start, "b", "9").With(rings(`window: {schedule: "0 * * * *", duration: 2h}`))},
			[]string{"clusters/b changed"}},
		"the rings are removed": {[]fixture.Files{start, changed, changed.Without("slipway.yaml")}, []string{"clusters/b changed"}},
		"broken rings":          {[]fixture.Files{start, changed, changed.With(rings("soak: 1")), changed}, []string{"clusters/b waiting"}},
	} {
		t.Run(name, func(t *testing.T) {
			repo := ringed(t, c.history[0])
			for _, files := range c.history[1 : len(c.history)-1] {
				repo.Publish(files)
			}
			repo.Publish(c.history[len(c.history)-1]).ExpectStates(t, c.want...)
		})
	}
}

func TestAnEmptyRingIsReportedIfALaterOneHasClusters(t *testing.T) {
	files := fixture.Hive("a", "b").With(rings(""))
	repo := ringed(t, files)
	mistyped := files.Edit("slipway.yaml", "values: [a]", "values: [typo]")
	repo.Publish(mistyped).ExpectFindings(t, "warning patch-unmatched  slipway.yaml:6 no cluster is in the ring canary")
	repo.Publish(files.Edit("slipway.yaml", "values: [a]", "values: [a, b]")).ExpectFindings(t)
	repo.Publish(files).ExpectFindings(t)
	drive.JSON(t, "check", repo.Dir, "--clusters", "clusters/b").ExpectFindings(t)
}

func TestBothEndsOfAMoveGoWithTheLaterRing(t *testing.T) {
	const moving = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: moving}\n"
	files := fixture.Hive("a", "b").With(rings("approval: true, maxConcurrent: 1"))
	repo := ringed(t, fixture.WithObject(files, "a", moving))
	repo.Publish(fixture.WithObject(files, "b", moving)).ExpectStates(t, "clusters/a waiting", "clusters/b waiting")
	drive.JSON(t, "publish", repo.Dir, "--promote", "prod").ExpectStates(t, "clusters/a changed", "clusters/b changed")
}

func TestALostLockLetsNoLaterRingGo(t *testing.T) {
	files := fixture.Hive("a", "b").With(rings(""))
	repo := ringed(t, files)
	repo.Publish(allScaled(files, "4"))
	repo.EditBranch("rendered", repo.Rendered().Without("slipway.lock"))
	for range 2 {
		drive.JSON(t, "publish", repo.Dir).ExpectStates(t, "clusters/b waiting")
	}
}

func TestAnObjectStaysWhileAWaitingClusterRefersToIt(t *testing.T) {
	imageSet := func(name string) string {
		return "apiVersion: hive.openshift.io/v1\nkind: ClusterImageSet\nmetadata: {name: " + name + "}\nspec: {releaseImage: 'example.com/release:4.20.1'}\n"
	}
	using := func(name string, more ...string) fixture.Files {
		patch := "  resourcePatches:\n  - target: {kind: ClusterDeployment}\n    patches:\n" +
			"    - {op: add, path: /spec/provisioning/imageSetRef, value: {name: " + name + "}}"
		return fixture.Hive("a", "b").With(rings(""), fixture.Customization("release", patch), fixture.Folder("hub/images", append(more, imageSet(name))...))
	}
	repo := ringed(t, using("old", fixture.ConfigMap("unused", "x")))
	result := repo.Publish(using("new"))
	result.ExpectStates(t, "clusters/a changed", "clusters/b waiting", "hub/images changed")
	fixture.Same(t, "the notes", []string{"hub/images: keeps ClusterImageSet/old while a waiting cluster refers to it"}, result.Notes)
	fixture.Same(t, "the commit of a second run", "", drive.JSON(t, "publish", repo.Dir).Published)
	fixture.Same(t, "the files", []string{"clusterimageset-new.yaml", "clusterimageset-old.yaml", "slipway.app"}, repo.Rendered().Under("hub/images").Names())
	drive.JSON(t, "publish", repo.Dir, "--promote", "prod").ExpectStates(t, "clusters/b changed", "hub/images changed")
	fixture.Same(t, "the output", drive.Render(t, using("new")).Under("hub"), repo.Rendered().Under("hub"))
}

func TestConsentIsSpentOnlyWhenItsClusterGoes(t *testing.T) {
	files := fixture.Hive("a", "b").With(rings(""))
	repo := ringed(t, files)
	without := files.Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "")
	consent := without.Append("slipway.yaml", "destroy: [MachinePool/a/a-worker, MachinePool/b/b-worker]\n")
	repo.Publish(consent).ExpectStates(t, "clusters/a changed", "clusters/b waiting")
	withdrawn := without.Append("slipway.yaml", "destroy: [MachinePool/a/a-worker]\n")
	repo.Publish(withdrawn, "--promote", "prod").ExpectStates(t, "clusters/b failed")
	repo.Publish(consent).ExpectStates(t, "clusters/b waiting")
	drive.JSON(t, "publish", repo.Dir, "--promote", "prod").ExpectStates(t, "clusters/b changed")
}

func TestARollbackGoesThroughTheRings(t *testing.T) {
	files := fixture.Hive("a", "b").With(rings(""))
	repo := ringed(t, files)
	first := repo.Git("rev-parse", "HEAD")
	repo.Publish(allScaled(files, "4"), "--promote", "prod").ExpectStates(t, "clusters/a changed", "clusters/b changed")
	drive.JSON(t, "publish", repo.Dir, "--ref", first, "--rollback").ExpectStates(t, "clusters/a changed", "clusters/b waiting")
}

func TestStepsFollowTheControllersEvidence(t *testing.T) {
	files := fixture.Hive("a", "b", "c", "d").With(rings("approval: true, maxConcurrent: 1"))
	repo := ringed(t, files)
	current := func() (l lock.Lock) {
		fixture.Must(t, json.Unmarshal([]byte(repo.Git("show", "rendered:slipway.lock")), &l))
		return l
	}
	// Each letter of health is one cluster's: settled, changing or failed.
	run := func(health string, promotion rollout.Promotion, want ...string) {
		t.Helper()
		e := rollout.Evidence{Lock: current().Sum, At: time.Now(), Promotion: promotion}
		for _, letter := range health {
			seen := map[rune]rollout.Health{'s': rollout.Settled, 'c': rollout.Changing, 'f': rollout.Failed}[letter]
			e.Seen = append(e.Seen, rollout.Observation{Health: seen})
		}
		p := newPod(t, repo.Dir)
		p.step("fetch", "--rollout", e.Text(nil)).Expect(t, 0)
		p.steps("kustomize", "json-patch", "check", "publish")
		p.step("report").Expect(t, 0, want...)
	}
	repo.Set(allScaled(files, "4"))
	none := rollout.Promotion{}
	run("ssss", none, "changed  clusters/a", "3 waiting")
	run("fsss", none, "Nothing to publish", "in ring canary, clusters/a failed")
	run("ssss", none, "Nothing to publish", "ring prod needs an approval")
	promotion := rollout.Promotion{Ring: "prod", ID: "first", Serial: current().Rollout.Serial}
	run("ssss", promotion, "changed  clusters/b", "2 waiting")
	run("scss", promotion, "Nothing to publish", "ring prod changes 1 cluster at a time")
	run("ssss", none, "changed  clusters/c", "1 waiting")
	promotion = rollout.Promotion{Ring: "prod", ID: "second", Serial: current().Rollout.Serial}
	repo.Set(fixture.Scaled(allScaled(files, "4"), "d", "9"))
	run("ssss", promotion, "clusters/d (prod): ring prod needs an approval")
}

func TestDiffShowsThePlan(t *testing.T) {
	files := fixture.Hive("a", "b", "c").With(rings("maxConcurrent: 1, approval: true"), fixture.Folder("hub/x", fixture.ConfigMap("m", "v1")))
	repo := ringed(t, files)
	diff := func(after fixture.Files, flags ...string) drive.Output {
		after.Write(t, repo.Dir)
		return drive.Run(t, append([]string{"diff", repo.Dir, "--base", "main"}, flags...)...)
	}
	changed := allScaled(files, "4").With(fixture.Folder("hub/x", fixture.ConfigMap("m", "v2")))
	diff(changed).Expect(t, 0, "Rollout\n  at once, paced by no ring: changes ConfigMap m, outside any cluster's folder\n      in hub/x\n"+
		"  ring canary goes first\n      in clusters/a\n  ring prod goes after canary, 1 at a time, with an approval\n", "Objects change in 4 folders")
	diff(changed, "-o", "markdown").Expect(t, 0, "#### Rollout", "`ring canary goes first`")
	diff(changed.Edit("slipway.yaml", "values: [a]", "values: [typo]")).Expect(t, 0, "ring prod goes first (no cluster is in canary), 1 at a time")

	repo.Publish(changed)
	if out := diff(changed.With(fixture.Files{"README": "x"})); !strings.Contains(out.Stdout, "No object changes") || strings.Contains(out.Stdout, "Rollout") {
		t.Errorf("an unrelated change shows the rollout:\n%s", out.Stdout)
	}
	diff(changed.With(fixture.Config("hub: [hub/*]"))).Expect(t, 0, "lets waiting clusters go", "Objects change in 2 folders")
	diff(changed.With(rings("maxConcurrent: 2"))).Expect(t, 0, "edits the rings, which may let waiting clusters go sooner")
	diff(allScaled(changed, "3")).Expect(t, 0, "ends the wait of clusters", "Objects change in 1 folder")
	diff(allScaled(changed, "5")).Expect(t, 0, "ring prod goes after canary", "Objects change in 3 folders")
}

func TestFaultsInTheRingsAreNamed(t *testing.T) {
	t.Parallel()
	for prod, want := range map[string]string{
		"soak: 30":                               `soak is "30", which is not a duration`,
		"soak: 2d":                               "as in 30m or 48h",
		"soak: [1h]":                             "must be a number or a string",
		"maxConcurrent: 0":                       "must be a whole number from 1",
		"maxConcurrent: 150%":                    "a percentage up to 100%",
		"maxFailed: -1":                          "must be a whole number from 0",
		"maxconcurrent: 1":                       "maxConcurrent",
		"clusterSelector: {matchLabels: {a: b}}": "the last ring takes the remaining clusters",
		"window: {schedule: '0 2 * *', duration: 1h}":                     "is not a cron expression",
		"window: {schedule: 'TZ=UTC', duration: 1h}":                      "the time zone goes in timeZone",
		"window: {schedule: '0 2 30 2 *', duration: 1h}":                  "names a day that does not exist",
		"window: {schedule: '0 2 * * *'}":                                 "a window needs a duration",
		"window: {schedule: '0 2 * * *', duration: 1h, timeZone: Berlin}": `there is no time zone "Berlin"`,
	} {
		drive.Check(t, fixture.Hive("a").With(rings(prod))).ExpectFindings(t, "error config-invalid ...slipway.yaml:7 ..."+want)
	}
	drive.Check(t, fixture.Hive("a").With(rings(`soak: 0, maxConcurrent: "2", maxFailed: 10 %`))).ExpectFindings(t)
	drive.Check(t, fixture.Hive("a").With(fixture.Config("rollout: {rings: [{name: a}, {name: a}]}"))).
		ExpectFindings(t, "selects every cluster", "two rings are named a")
}
