package cli_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func document(apiVersion, kind, namespace, name, rest string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: %q}\n%s\n", apiVersion, kind, name, namespace, rest)
}

// folderOf returns a folder with one cluster that has the pools small and large.
func folderOf(kind, namespace, name string) fixture.Files {
	return fixture.Folder("clusters/"+name, clusterOf(kind, namespace, name)...)
}

func clusterOf(kind, namespace, name string) []string {
	return draftCluster{kind: kind, namespace: namespace, name: name, pools: []string{"small", "large"}, replicas: 2}.objects()
}

func withHub(fields string, objects ...string) fixture.Files {
	settings := document("v1", "ConfigMap", "default", "settings", "")
	return fixture.Folder("hub/shared", append(objects, settings)...).With(fixture.Config("hub: [hub/*]\n"+fields), folderOf("Cluster", "other", "other"))
}

// expectRefused checks that a publish reports one loss without consent, with these texts, and keeps the folder.
func expectRefused(t *testing.T, r drive.Result, folder string, texts ...string) {
	t.Helper()
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return !f.IsError() })
	r.ExpectFindings(t, "error cluster-destroyed "+folder+" ..."+strings.Join(texts, "..."))
	fixture.Same(t, "the failed folders", []string{folder}, r.Paths("failed"))
}

func TestAnEditNeedsTheEntryOfItsPart(t *testing.T) {
	both := folderOf("Cluster", "a", "a")
	one := fixture.Folder("clusters/a", draftCluster{kind: "Cluster", namespace: "a", name: "a", pools: []string{"small"}, replicas: 2}.objects()...)
	repo, _ := published(t, both)
	for _, entry := range []string{"", "Cluster/a/a", "Cluster/a/a/small"} {
		expectRefused(t, repo.Publish(one.With(fixture.Config("destroy: ["+entry+"]"))), "clusters/a",
			"destroys the workers large", "no confirmation", "destroy: [Cluster/a/a/large]")
	}
	consent := fixture.Config("destroy: [Cluster/a/a/large]")
	repo.Publish(one.With(consent)).ExpectStates(t, "clusters/a changed")
	repo.Publish(both.With(consent)).ExpectStates(t, "clusters/a changed")
	expectRefused(t, repo.Publish(one.With(consent)), "clusters/a", "is spent")
}

func TestAnEntryNeverCoversALaterCluster(t *testing.T) {
	other, cluster := folderOf("Cluster", "b", "b"), folderOf("HostedCluster", "a", "a")
	consent := fixture.Config("destroy: [HostedCluster/a/a]")
	for name, first := range map[string]fixture.Files{"used": other.With(cluster), "never used": other} {
		t.Run(name, func(t *testing.T) {
			repo, _ := published(t, first)
			repo.Publish(other.With(consent)).ExpectFindings(t)
			repo.Publish(other.With(consent, cluster)).ExpectFindings(t, "warning config-invalid ...HostedCluster/a/a is spent")
			expectRefused(t, repo.Publish(other.With(consent)), "clusters/a", "is spent")
			repo.Publish(other)
			repo.Publish(other.With(consent)).ExpectStates(t, "clusters/a removed")
		})
	}
}

func TestAClustersEntryCoversOnlyItsOwnParts(t *testing.T) {
	const hive = "hive.openshift.io/v1"
	other := folderOf("HostedCluster", "shared", "b")
	for entry, stranger := range map[string]string{
		"NodePool/shared/stray":  document("hypershift.openshift.io/v1beta1", "NodePool", "shared", "stray", "spec: {clusterName: b}"),
		"BareMetalHost/shared/h": document("metal3.io/v1alpha1", "BareMetalHost", "shared", "h", ""),
		"MachineSet/shared/set":  document("cluster.x-k8s.io/v1beta2", "MachineSet", "shared", "set", "spec: {clusterName: c, template: {spec: {clusterName: c, bootstrap: {dataSecretName: s}}}}"),
		"NewKind/shared/new":     document(hive, "NewKind", "shared", "new", ""),
		"ClusterClaim/shared/c":  document(hive, "ClusterClaim", "shared", "c", "spec: {clusterPoolName: a}"),
	} {
		t.Run(entry, func(t *testing.T) {
			pool := document(hive, "ClusterPool", "shared", "a", "spec: {size: 1, platform: {none: {}}}")
			repo, _ := published(t, other.With(fixture.Folder("clusters/a", pool, stranger)))
			expectRefused(t, repo.Publish(other.With(fixture.Config("destroy: [ClusterPool/shared/a]"))), "clusters/a", "destroy: ["+entry+"]")
			repo.Publish(other.With(fixture.Config("destroy: [ClusterPool/shared/a, "+entry+"]"))).ExpectStates(t, "clusters/a removed")
		})
	}
}

func TestACRDOrAProjectHoldsItsClusters(t *testing.T) {
	cluster := folderOf("HostedCluster", "shared", "a")
	for entry, holder := range map[string]string{
		sharedCRD: sharedObjects()[sharedCRD], "Project/shared": "apiVersion: project.openshift.io/v1\nkind: Project\nmetadata: {name: shared}\n",
	} {
		repo, before := published(t, withHub("", holder).With(cluster))
		guarded := slices.ContainsFunc(slices.Collect(maps.Values(before.Under("hub"))), func(text string) bool { return strings.Contains(text, "Prune=") })
		fixture.Same(t, "whether "+entry+" has a guard", true, guarded)
		expectRefused(t, repo.Publish(withHub("destroy: ["+entry+"]").With(cluster)), "hub/shared", entry+" is removed, but holds HostedCluster/shared/a")
	}
}

func TestCredentialsStayUntilTheTeardownIsOver(t *testing.T) {
	credentials := sharedObjects()[sharedCredentials]
	repo, _ := published(t, withHub("", credentials).With(folderOf("ClusterDeployment", "shared", "a")))
	for range 2 {
		expectRefused(t, repo.Publish(withHub("destroy: [ClusterDeployment/shared/a]")), "hub/shared", "needed to delete ClusterDeployment/shared/a")
	}
	result := repo.Publish(withHub(""))
	result.ExpectStates(t, "hub/shared changed")
	fixture.Same(t, "the notes", []string{
		"clusters/a: ends the teardown of ClusterDeployment/shared/a: what is not yet deleted stays on the hub, unmanaged",
	}, result.Notes)
}

func TestAReleasedClusterIsStillProtected(t *testing.T) {
	other, host, guest := folderOf("Cluster", "z", "z"), folderOf("HostedCluster", "a", "a"), folderOf("HostedCluster", "a", "guest")
	repo, _ := published(t, other.With(host, guest))
	repo.Publish(other.With(host, fixture.Config("release: [HostedCluster/a/guest]"))).ExpectStates(t, "clusters/guest removed")
	expectRefused(t, repo.Publish(other.With(fixture.Config("destroy: [HostedCluster/a/a]"))), "clusters/a", "holds the released HostedCluster/a/guest")

	// Its Application would come back, and prune the pool that does not.
	fewer := draftCluster{kind: "HostedCluster", namespace: "a", name: "guest", pools: []string{"small"}}.objects()
	expectRefused(t, repo.Publish(other.With(host, fixture.Folder("clusters/guest", fewer...))), "clusters/guest", "NodePool/a/guest-large")

	repo.Publish(other.With(host, fixture.Config("destroy: [HostedCluster/a/guest]"))).ExpectFindings(t)
	fixture.Same(t, "its folder", []string{"slipway.app"}, repo.Rendered().Under("clusters/guest").Names())
}

func TestAFolderKeepsItsApplicationsName(t *testing.T) {
	a, m := clusterOf("HostedCluster", "a", "a"), clusterOf("HostedCluster", "m", "m")
	repo, _ := published(t, fixture.Folder("clusters/x", m...))
	expect := func(files fixture.Files, want map[string]string) {
		t.Helper()
		repo.Publish(files).ExpectFindings(t)
		got, rendered := map[string]string{}, repo.Rendered()
		for name := range rendered {
			if path.Base(name) == "slipway.app" {
				got[path.Dir(name)], _, _ = strings.Cut(drive.Object(t, rendered, name).String("name"), "-")
			}
		}
		fixture.Same(t, "the Applications", want, got)
	}
	expect(fixture.Folder("clusters/x", slices.Concat(a, m)...), map[string]string{"clusters/x": "m"})
	expect(fixture.Folder("clusters/moved", slices.Concat(a, m)...), map[string]string{"clusters/moved": "m"})
	expect(fixture.Config("destroy: [HostedCluster/a/a, HostedCluster/m/m]"), map[string]string{"clusters/moved": "m"})
	expect(fixture.Folder("clusters/back", slices.Concat(a, m)...), map[string]string{"clusters/back": "m"})
	// The name is taken, so the new folder's gets a suffix.
	expect(fixture.Folder("clusters/back", a...).With(fixture.Folder("clusters/m", m...)), map[string]string{"clusters/back": "m", "clusters/m": "m"})
}

func TestWhatAClusterDeletesItselfIsPrunedAfterIt(t *testing.T) {
	const infrastructure = "infrastructure.cluster.x-k8s.io"
	rendered := drive.Render(t, fixture.Folder("clusters/a",
		document("cluster.x-k8s.io/v1beta2", "Cluster", "a", "a", "spec: {infrastructureRef: {apiGroup: "+infrastructure+", kind: AWSCluster, name: a}}"),
		document(infrastructure+"/v1beta2", "AWSCluster", "a", "a", ""),
	).With(fixture.Hive("h").Edit("bases/hive/cluster.yaml", "spec:\n", "spec:\n  preserveOnDelete: true\n")))
	for name, want := range map[string]bool{"cluster-a.yaml": false, "awscluster-a.yaml": true, "fleetcluster-a.yaml": true} {
		fixture.Same(t, "whether "+name+" is pruned last", want, strings.Contains(rendered["clusters/a/"+name], "PruneLast=true"))
	}
	fixture.Same(t, "the wave of a preserved cluster's pool", -1, fixture.Wave(drive.Object(t, rendered, "clusters/h/machinepool-h-worker.yaml")))
}

func TestAHookOnANamespaceIsUnsafe(t *testing.T) {
	for _, hook := range []string{"helm.sh/hook: pre-install", "argocd.argoproj.io/hook: PreSync", "argocd.argoproj.io/sync-options: Force=true"} {
		namespace := "apiVersion: v1\nkind: Namespace\nmetadata: {name: shared, annotations: {" + hook + "}}\n"
		drive.Check(t, withHub("", namespace)).ExpectFindings(t, "error argocd-unsafe hub/shared")
	}
}

func TestAnOlderLockStrandsNoPool(t *testing.T) {
	one := fixture.Folder("clusters/a", draftCluster{kind: "HostedCluster", namespace: "a", name: "a", pools: []string{"small"}, replicas: 2}.objects()...)
	repo, before := published(t, one)
	repo.Publish(folderOf("HostedCluster", "a", "a"))
	repo.EditBranch("rendered", repo.Rendered().With(fixture.Files{"slipway.lock": before["slipway.lock"]}))
	expectRefused(t, repo.Publish(one), "clusters/a", "NodePool/a/a-large")
	repo.Publish(one.With(fixture.Config("destroy: [NodePool/a/a-large]")))
	fixture.Same(t, "the manifests", manifests(before), manifests(repo.Rendered()))
}

func withPools(kind, name string, pools ...string) fixture.Files {
	return fixture.Folder("clusters/"+name, draftCluster{kind: kind, namespace: name, name: name, pools: pools, replicas: 2}.objects()...)
}

func TestNothingMovesIntoANamespaceThatWaitsToBePruned(t *testing.T) {
	other, consent := folderOf("Cluster", "z", "z"), fixture.Config("destroy: [HostedCluster/a/a]")
	repo, _ := published(t, other.With(folderOf("HostedCluster", "a", "a")))
	repo.Publish(other.With(consent))
	guest := other.With(folderOf("Cluster", "a", "guest"))
	expectRefused(t, repo.Publish(guest.With(consent)), "clusters/guest", "would be deleted with Namespace/a")
	repo.Publish(guest).ExpectStates(t, "clusters/guest changed")
}

func TestWhatARevertLeavesOutNeedsConsent(t *testing.T) {
	for kind, entry := range map[string]string{"HostedCluster": "NodePool/a/a-large", "Cluster": "Cluster/a/a/large"} {
		for _, list := range []string{"destroy", "release"} {
			other := folderOf("Cluster", "z", "z")
			repo, _ := published(t, other.With(folderOf(kind, "a", "a")))
			repo.Publish(other.With(fixture.Config(list+": ["+kind+"/a/a]"))).ExpectStates(t, "clusters/a removed")
			partly := other.With(withPools(kind, "a", "small"))
			for range 2 {
				expectRefused(t, repo.Publish(partly), "clusters/a", "destroy: ["+entry+"]")
			}
			repo.Publish(partly.With(fixture.Config("destroy: ["+entry+"]"))).ExpectStates(t, "clusters/a changed")
		}
	}
}

func TestAnEntryForALifetimeOrAFuturePartIsSpent(t *testing.T) {
	consent := fixture.Config("destroy: [ClusterDeployment/a/a, Cluster/b/b/large]")
	lifetime := func(age string) fixture.Files {
		objects := draftCluster{kind: "ClusterDeployment", namespace: "a", name: "a", expires: true}.objects()
		return fixture.Folder("clusters/a", objects...).Edit("clusters/a/objects.yaml", "1h", age).With(consent)
	}
	repo, _ := published(t, withPools("ClusterDeployment", "a").With(withPools("Cluster", "b", "small")))
	repo.Publish(lifetime("900h").With(folderOf("Cluster", "b", "b"))).ExpectStates(t, "clusters/a changed", "clusters/b changed")
	repo.Publish(lifetime("1h").With(withPools("Cluster", "b", "small"))).ExpectStates(t, "clusters/a failed", "clusters/b failed")
}

func TestAPoolThatWaitsToBePrunedCannotBeReleased(t *testing.T) {
	repo, _ := published(t, folderOf("HostedCluster", "a", "a"))
	fewer := withPools("HostedCluster", "a", "small")
	repo.Publish(fewer.With(fixture.Config("destroy: [NodePool/a/a-large]"))).ExpectStates(t, "clusters/a changed")
	repo.Publish(fewer.With(fixture.Config("release: [NodePool/a/a-large]"))).ExpectFindings(t, "error cluster-destroyed ...still prunes it")
	fixture.Same(t, "the number of notes", 1, len(repo.Publish(fewer).Notes))
}

func TestCredentialsCannotBeRenamedAwayFromTheirCluster(t *testing.T) {
	credentials, cluster := sharedObjects()[sharedCredentials], folderOf("ClusterDeployment", "shared", "a")
	repo, _ := published(t, withHub("", credentials).With(cluster))
	expectRefused(t, repo.Publish(withHub("", credentials+"spec: {target: {name: other}}\n").With(cluster)), "hub/shared", "Secret/shared/cloud is removed")
}
