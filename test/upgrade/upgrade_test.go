// Package upgrade_test publishes on a rendered branch that an earlier release of slipway wrote.
//
// testdata/source and testdata/rendered hold the tips of the two branches as slipway 5ec3d4f left them, and the
// .commit files hold their commit objects, without parents. Never regenerate them with a later version. In that repo:
//
//	clusters/hive     is a Hive cluster
//	clusters/hosted   is a HyperShift cluster
//	clusters/capi     is a Cluster API cluster
//	clusters/pair     has two HyperShift clusters
//	clusters/held     is held, and its source has changed since
//	clusters/gone     is destroyed, and keeps its marker
//	hub/namespace     has the Namespace of the HyperShift clusters
package upgrade_test

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// released returns the repo as the earlier release left it, with the files of its source and of its rendered branch.
func released(t *testing.T) (repo *drive.Repo, source, rendered fixture.Files) {
	t.Helper()
	repo = drive.NewRepo(t)
	restore := func(branch, name string) fixture.Files {
		files := fixture.Read(t, "testdata/"+name)
		files.Write(t, repo.Dir)
		repo.Git("add", "--all")
		repo.Git("write-tree")
		commit := repo.Git("hash-object", "-w", "-t", "commit", fixture.Root(t, "test/upgrade/testdata/"+name+".commit"))
		repo.Git("update-ref", "refs/heads/"+branch, commit)
		return files
	}
	rendered = restore("rendered", "rendered")
	source = restore("main", "source")
	repo.Fsck() // an edit of the test data leaves a commit without its tree
	return repo, source, rendered
}

var digest = regexp.MustCompile(`(?m)^  digest: .*\n`)

// manifests returns the objects and markers, without the sync option and the digest that the earlier release did not set.
func manifests(rendered fixture.Files) fixture.Files {
	files := rendered.Without("slipway.lock", "hydrator.metadata")
	for name, text := range files {
		text = digest.ReplaceAllString(text, "")
		text = strings.ReplaceAll(text, "  annotations:\n    argocd.argoproj.io/sync-options: PruneLast=true\n", "")
		files[name] = strings.ReplaceAll(text, ",PruneLast=true", "")
	}
	return files
}

func markers(rendered fixture.Files) fixture.Files {
	found := fixture.Files{}
	for name, text := range rendered {
		if path.Base(name) == "slipway.app" {
			found[name] = text
		}
	}
	return found
}

func TestRepublishingKeepsEveryFolder(t *testing.T) {
	for _, flags := range [][]string{nil, {"--full"}} {
		repo, source, before := released(t)
		fixture.Same(t, "the folders", 7, len(markers(before)))
		tip := repo.Git("rev-parse", "rendered")
		result := repo.Publish(source, flags...)
		result.ExpectFindings(t)
		fixture.Same(t, "the held folders", []string{"clusters/held"}, result.Paths("held"))
		repo.Publish(source, flags...).ExpectStates(t, "clusters/held held")
		fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
		repo.Git("merge-base", "--is-ancestor", tip, "rendered")
	}
}

func TestAChangeReachesOnlyItsFolder(t *testing.T) {
	repo, source, before := released(t)
	repo.Publish(source)
	repo.Publish(source.Edit("clusters/hosted/pool.yaml", "replicas: 2", "replicas: 4")).
		ExpectStates(t, "clusters/held held", "clusters/hosted changed")
	after := repo.Rendered()
	fixture.Same(t, "the files", before.Names(), after.Names())
	fixture.Same(t, "the markers", markers(before), markers(after))
	fixture.Same(t, "the other folders", manifests(before).Without("clusters/hosted"), manifests(after).Without("clusters/hosted"))
}

func TestTheGuardKnowsWhatWasPublished(t *testing.T) {
	source := fixture.Read(t, "testdata/source")
	const destroyed = "error cluster-destroyed "
	for name, c := range map[string]struct {
		source fixture.Files
		want   []string
	}{
		"Hive":        {source.Without("clusters/hive"), []string{destroyed + "clusters/hive ...destroy: [ClusterDeployment/hive/hive]"}},
		"HyperShift":  {source.Without("clusters/hosted"), []string{destroyed + "clusters/hosted ...destroy: [HostedCluster/hosted/hosted]"}},
		"Cluster API": {source.Without("clusters/capi"), []string{destroyed + "clusters/capi ...destroy: [Cluster/capi/capi]"}},
		"one of two": {source.Edit("clusters/pair/kustomization.yaml", "- ../../parts/two\n", ""),
			[]string{destroyed + "clusters/pair ...destroy: [HostedCluster/hosted/two]"}},
		"a pool": {source.Edit("clusters/hosted/kustomization.yaml", "- pool.yaml\n", ""),
			[]string{destroyed + "clusters/hosted ...destroy: [NodePool/hosted/hosted-workers]"}},
		"a Namespace with clusters": {source.Without("hub"), []string{destroyed + "hub/namespace ...Namespace/hosted is removed, but holds"}},
		"a folder that was held": {source.Without("clusters/held").Edit("slipway.yaml", "hold: [clusters/held]\n", ""),
			[]string{destroyed + "clusters/held ...destroy: [ClusterDeployment/held/held]"}},
	} {
		t.Run(name, func(t *testing.T) {
			repo, _, before := released(t)
			repo.Publish(c.source).ExpectFindings(t, c.want...)
			fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
		})
	}
}

func TestAHoldAndADestroyCanEnd(t *testing.T) {
	repo, source, before := released(t)
	repo.Publish(source.With(fixture.Config("hub: [hub/*]"))).ExpectFindings(t)
	after := repo.Rendered()
	fixture.Same(t, "the markers", markers(before).Without("clusters/gone"), markers(after))
	replicas, _ := drive.Object(t, after, "clusters/held/machinepool-held-worker.yaml").Int("spec", "replicas")
	fixture.Same(t, "the replicas that the hold kept back", 5, replicas)
}

func TestTheEntryOfAnEarlierTeardownIsSpent(t *testing.T) {
	repo, source, _ := released(t)
	entries := drive.Object(t, source, "slipway.yaml").List("destroy")
	lock := drive.JSON(t, "publish", repo.Dir).Published + ":slipway.lock"
	want := fmt.Sprintf(`"spent":[%q]`, entries[0])
	if text := repo.Git("show", lock); !strings.Contains(text, want) {
		t.Errorf("the lock lacks %s:\n%s", want, text)
	}
}

func TestAnEntryThatWasListedBeforeTheUpgradeIsSpent(t *testing.T) {
	repo, source, _ := released(t)
	source = source.Edit("slipway.yaml", "destroy: [", "destroy: [Cluster/capi/capi, ")
	repo.Publish(source).ExpectFindings(t, "warning config-invalid ...Cluster/capi/capi is spent")
	fixture.Same(t, "the failed folders", []string{"clusters/capi"}, repo.Publish(source.Without("clusters/capi")).Paths("failed"))
}

func TestTheReleasedBranchTakesRings(t *testing.T) {
	repo, source, before := released(t)
	source = source.Append("slipway.yaml", `rollout:
  rings:
  - {name: canary, clusterSelector: {matchLabels: {slipway.dev/name: hive}}}
  - {name: prod, maxConcurrent: 2}
`)
	for _, step := range []struct{ flags, waiting []string }{
		{nil, []string{"clusters/capi", "clusters/hosted", "clusters/pair"}},
		{[]string{"--promote", "prod"}, []string{"clusters/pair"}},
		{[]string{"--promote", "prod"}, nil},
	} {
		result := repo.Publish(source, step.flags...)
		result.ExpectFindings(t)
		fixture.Same(t, "the waiting folders", step.waiting, result.Paths("waiting"))
		fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
	}
}
