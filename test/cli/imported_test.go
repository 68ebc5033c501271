package cli_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/internal/argocd"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func managedCluster(name, env string) string {
	return "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\n" +
		"metadata: {name: " + name + ", labels: {env: " + env + "}}\nspec: {hubAcceptsClient: true}\n"
}

func imported(name, env string) fixture.Files {
	return fixture.Folder("clusters/"+name, fixture.Namespace(name), managedCluster(name, env))
}

func TestAManagedClusterAloneIsACluster(t *testing.T) {
	t.Parallel()
	label := fixture.Customization("tier", `  clusterSelector: {matchLabels: {env: prod, slipway.dev/kind: ManagedCluster}}
  resourcePatches:
  - target: {kind: ManagedCluster}
    patches: [{op: add, path: /metadata/labels/tier, value: gold}]
`)
	rendered := drive.Render(t, imported("a", "prod").With(imported("b", "dev"), label,
		fixture.Config("registration: {addons: [policyController]}")))
	fixture.Same(t, "the files", []string{"fleetcluster-a.yaml", "managedcluster-a.yaml", "namespace-a.yaml", argocd.MarkerFile},
		rendered.Under("clusters/a").Names())
	fixture.Same(t, "the declared clusters",
		[]any{map[string]any{"apiVersion": "cluster.open-cluster-management.io/v1", "kind": "ManagedCluster", "name": "a"}},
		drive.Object(t, rendered, "clusters/a/fleetcluster-a.yaml").List("spec", "clusters"))
	selected := drive.Object(t, rendered, "clusters/a/managedcluster-a.yaml")
	fixture.Same(t, "the patched label", "gold", selected.Labels()["tier"])
	fixture.Same(t, "the other's label", "", drive.Object(t, rendered, "clusters/b/managedcluster-b.yaml").Labels()["tier"])
	fixture.Same(t, "the guards", []string{"Prune=confirm", "Delete=confirm"}, argocd.Options(selected))
}

func TestAManagedClusterIsNoClusterBesideOneOrInAHubFolder(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	files := fixture.WithObject(fixture.Hive("a"), "a", managedCluster("a", "prod")).With(imported("local", "prod"))
	repo.Publish(files.With(fixture.Config("hub: [clusters/local]")))
	rendered := repo.Rendered()
	declared := drive.Object(t, rendered, "clusters/a/fleetcluster-a.yaml").Maps("spec", "clusters")
	fixture.Same(t, "the number of clusters", 1, len(declared))
	fixture.Same(t, "the registration", "a", declared[0].String("managedCluster"))
	fixture.Same(t, "the hub folder", []string{"managedcluster-local.yaml", "namespace-local.yaml", argocd.MarkerFile},
		rendered.Under("clusters/local").Names())
	// The Application keeps its name whichever the folder is.
	for _, config := range []string{"hub: [clusters/local]", "", "hub: [clusters/local]"} {
		repo.Publish(files.With(fixture.Config(config))).ExpectFindings(t)
		fixture.Same(t, "the Application", "clusters-local", drive.Object(t, repo.Rendered(), "clusters/local/"+argocd.MarkerFile).String("name"))
	}
}

func TestDetachingAnImportedClusterNeedsConsent(t *testing.T) {
	t.Parallel()
	for key, marker := range map[string]bool{"destroy": true, "release": false} {
		repo, rest := drive.NewRepo(t), imported("b", "dev")
		repo.Publish(rest.With(imported("a", "prod")))
		repo.Publish(rest).ExpectFindings(t, "error cluster-destroyed clusters/a...ManagedCluster/a")
		consented := rest.With(fixture.Config(key + ": [ManagedCluster/a]"))
		repo.Publish(consented).ExpectStates(t, "clusters/a removed")
		fixture.Same(t, "a tombstone after "+key, marker, repo.Rendered()["clusters/a/"+argocd.MarkerFile] != "")
		repo.EditBranch("rendered", repo.Rendered().Without(lock.File))
		repo.Publish(consented)
		fixture.Same(t, "a tombstone after the lock is lost", marker, repo.Rendered()["clusters/a/"+argocd.MarkerFile] != "")
	}
}

func TestImportedClustersGoThroughTheRings(t *testing.T) {
	t.Parallel()
	repo := drive.NewRepo(t)
	files := imported("a", "dev").With(imported("b", "prod"),
		fixture.Config("rollout: {rings: [{name: canary, clusterSelector: {matchLabels: {env: dev}}}, {name: rest}]}"))
	repo.Publish(files)
	repo.Publish(files.With(fixture.Customization("tier", `  resourcePatches:
  - target: {kind: ManagedCluster}
    patches: [{op: add, path: /metadata/labels/tier, value: gold}]
`))).ExpectStates(t, "clusters/a changed", "clusters/b waiting")
}

func TestAFolderWithNoClusterIsSaidNotToSync(t *testing.T) {
	t.Parallel()
	const said = "Not synced: clusters/shop. A folder with no cluster object gets no Application in Argo CD. To sync it, list it under hub"
	repo, shop := drive.NewRepo(t), fixture.Folder("clusters/shop", fixture.Namespace("shop"))
	base := repo.Set(imported("a", "dev"))
	repo.Set(imported("a", "dev").With(shop))
	for _, args := range [][]string{{"check"}, {"diff", "--base", base}, {"render", "--out", t.TempDir()}, {"publish"}, {"publish"}} {
		drive.Run(t, append(args, repo.Dir)...).Expect(t, 0, said)
	}
	for _, c := range drive.JSON(t, "publish", repo.Dir).Clusters {
		fixture.Same(t, "notSynced of "+c.Path, c.Path == "clusters/shop", c.NotSynced != "")
	}
	repo.Set(imported("a", "dev").With(imported("shop", "prod")))
	out := drive.Run(t, "publish", repo.Dir, "--dry-run")
	out.Expect(t, 0, "clusters/shop: begins to sync to the hub, as the Application shop")
	fixture.Same(t, "said not to sync", false, strings.Contains(out.Stdout, "Not synced"))
}
