package migration_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
	"slipway.dev/slipway/test/migration"
)

// TestTheSteps has them share one hub with Cluster API's real controller, in the order of a migration.
func TestTheSteps(t *testing.T) {
	h := server.Use(t)
	h.Install(t, "migration")
	bare := gittest.NewBare(t)
	p := pod{hub: h, url: bare.Dir}
	p.run(t, "Inventory", "Plan").Expect(t, 2, "does not serve v1beta2")
	p.run(t, "Wait", "Plan").Expect(t, 2, "is not Inventory")
	p.run(t, "Storage", "apply").Expect(t, 2, "is not Plan or Apply")

	capi.StartProvider(t, h)
	capi.Start(t, h, migration.NoMigrator)
	migration.SetOnly(t, h, "storage", "v1beta1")
	files := migration.Source("a", "b")
	for _, name := range []string{"a/cluster", "a/pool", "b/cluster", "b/pool"} {
		migration.Sync(t, h, files["clusters/"+name+".yaml"])
	}
	migration.Sync(t, h, migration.Checks("a", 3))
	migration.AwaitMachineSets(t, h, 2)
	p.run(t, "Storage", "Apply").Expect(t, 2, "the storage version of", "is v1beta1")
	migration.SetOnly(t, h, "storage", "v1beta2")
	specs := migration.Specs(t, h)

	t.Run("Inventory", func(t *testing.T) {
		p.run(t, "Inventory", "Plan").Expect(t, 0, "12 objects; 5 of", "argocd-controller (10)", "not checked, as it may not list standin")
		h.Applyf(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: more}, rules: [{apiGroups: [%[1]s], resources: ["*"], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: more}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: more},
 subjects: [{kind: ServiceAccount, name: slipway-migration, namespace: slipway}]}
---
{apiVersion: %[1]s/v1, kind: StandInMachineTemplate, metadata: {name: left, namespace: a}}`, capi.ProviderGroup)
		p.run(t, "Inventory", "Plan").Expect(t, 0, "unused machine templates: StandInMachineTemplate/a/left.")
	})
	t.Run("UsesV1beta1", func(t *testing.T) {
		h.RunController(t)
		h.Applyf(t, "{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: a}, spec: {clusters: [{apiVersion: %s, kind: Cluster, namespace: a, name: a}]}}", capi.APIVersion)
		world{t: t, Hub: h}.awaitUse("Written")
	})
	t.Run("VerifyAndPropose", func(t *testing.T) { verifyAndPropose(t, p, bare, files) })
	t.Run("Storage", func(t *testing.T) { storage(t, p) })
	t.Run("ManagedFields", func(t *testing.T) {
		migration.SetOnly(t, h, "served", "v1beta2")
		p.run(t, "Storage", "Apply").Expect(t, 0, "Done")
		p.run(t, "Inventory", "Plan").Expect(t, 0, "0 of", "writers of v1beta1: none")
	})
	migration.AwaitMachineSets(t, h, 2)
	fixture.Same(t, "the specs", specs, migration.Specs(t, h))
	t.Run("Rights", func(t *testing.T) { rights(t, h) })
}

func verifyAndPropose(t *testing.T, p pod, bare *gittest.Repo, files fixture.Files) {
	work := drive.NewRepo(t)
	push := func(files fixture.Files) string {
		commit := work.Set(files)
		work.Git("push", "--quiet", bare.Dir, "HEAD:refs/heads/main")
		return commit
	}
	branches := func() []string { return strings.Fields(bare.Git("for-each-ref", "--format=%(refname:short)")) }

	push(files.Edit("clusters/b/pool.yaml", "v1.33.0", "v1.33.1"))
	for _, step := range []string{"Verify", "Propose"} {
		p.run(t, step, "Apply").Expect(t, 1, "1 of 4 objects", "/spec/template/spec/version would change")
	}
	push(files.Edit("clusters/b/pool.yaml", "nodeDrainTimeout: 5m", "nodeDrainTimeout: soon"))
	p.run(t, "Propose", "Apply").Expect(t, 1, "capi-manual at clusters/b/")
	source := push(files.With(migration.Source("new")))
	p.run(t, "Verify", "Plan").Expect(t, 0, "a dry run of 4 objects changes no spec; 2 more are not on the hub")
	p.run(t, "Propose", "Plan").Expect(t, 0, "Planned: would push 6 files")
	fixture.Same(t, "the branches so far", []string{"main"}, branches())

	p.clusters = []string{"clusters/a"}
	p.run(t, "Propose", "Apply").Expect(t, 0, "migrates 2 files: merge it into main")
	branch := branches()[1]
	tip := bare.Git("rev-parse", branch)
	fixture.Same(t, "the source branch, and the proposal's parent", []string{source, source}, strings.Fields(bare.Git("rev-parse", "main", branch+"^")))
	fixture.Same(t, "the files", []string{"clusters/a/cluster.yaml", "clusters/a/pool.yaml"}, strings.Fields(bare.Git("diff", "--name-only", "main", branch)))
	push(files)
	p.run(t, "Propose", "Apply").Expect(t, 0, branch)
	fixture.Same(t, "after another run", []string{"main", branch, tip}, append(branches(), bare.Git("rev-parse", branch)))
	bare.Fsck()

	work.Git("pull", "--quiet", "--no-rebase", "--no-edit", bare.Dir, branch)
	push(files.With(drive.Branch(t, bare.Dir, branch)))
	p.run(t, "Propose", "Apply").Expect(t, 0, "nothing to migrate")
	reverted := push(files)
	p.run(t, "Propose", "Apply").Expect(t, 0, branch+"-"+reverted[:7])
}

func storage(t *testing.T, p pod) {
	h := p.hub
	// The other kinds have controllers, whose status writes may store an object anew at any time.
	rules := func() (versions []string) {
		for _, rule := range migration.List(t, h, "MachineDrainRule") {
			versions = append(versions, rule.GetResourceVersion())
		}
		return versions
	}
	before := rules()
	p.run(t, "Storage", "Plan").Expect(t, 0, "Planned: would rewrite the objects of 5 CRDs")

	const progress = `{apiVersion: v1, kind: ConfigMap, metadata: {name: capi-migration-status, namespace: hypershift},
  data: {status: '{"conditions": [{"type": "MigrationComplete", "status": "%s"}]}'}}`
	h.Applyf(t, progress, "False")
	p.run(t, "Storage", "Apply").Expect(t, 0, "Waiting", "clusters (HyperShift)")
	h.Applyf(t, progress, "True")

	const manager = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: capi, namespace: capi, labels: {cluster.x-k8s.io/provider: cluster-api}},
  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: m, image: m, args: [%q]}]}}}}`
	mark := func(behind int64) {
		for _, kind := range migration.Kinds() {
			crd := migration.CRD(t, h, kind)
			h.Applyf(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s, labels: {cluster.x-k8s.io/provider: cluster-api},
  annotations: {crd-migration.cluster.x-k8s.io/observed-generation: "%d"}}}`, crd.GetName(), crd.GetGeneration()-behind)
		}
	}
	mark(1)
	h.Applyf(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: capi-migration-status, namespace: tenant}}")
	h.Applyf(t, manager, "--leader-elect")
	p.run(t, "Storage", "Apply").Expect(t, 0, "Waiting", "clusters (capi/capi)")
	fixture.Same(t, "the rules' resourceVersions, while others migrate", before, rules())
	h.Applyf(t, manager, migration.NoMigrator)
	p.run(t, "Storage", "Plan").Expect(t, 0, "of 5 CRDs")
	h.Applyf(t, manager, "--leader-elect")
	mark(0) // as a migrator leaves it that has cleaned managed fields, and no more

	// One object that cannot be rewritten as it is keeps its CRD from being trimmed.
	meddle := meddler(t, h)
	meddle(true)
	p.run(t, "Storage", "Apply").Expect(t, 3, "a/rule-1", "a webhook would change /spec/pods/0/selector/matchLabels/app")
	fixture.Same(t, "storedVersions", 2, len(object.Object(migration.CRD(t, h, "MachineDrainRule").Object).List("status", "storedVersions")))
	meddle(false)

	p.run(t, "Storage", "Apply").Expect(t, 0, "Done")
	fixture.Same(t, "in etcd", []string{"v1beta2"}, slices.Collect(maps.Keys(migration.InEtcd(t, h.Etcd()))))
	fixture.Same(t, "whether the rules are as they were stored", false, slices.Equal(before, rules()))
	fixture.Same(t, "storedVersions", []string{"v1beta2"}, migration.StoredVersions(t, h))
	h.Applyf(t, manager, migration.NoMigrator)
	p.run(t, "Storage", "Apply").Expect(t, 0, "rewrote the objects of 0")
}

func rights(t *testing.T, h *hub.Hub) {
	patch := client.RawPatch(types.MergePatchType, []byte("{}"))
	as := func(account string) client.Client {
		c, err := client.New(h.As(account), client.Options{})
		fixture.Must(t, err)
		return c
	}
	controller, runs := as("slipway-controller"), as("slipway-migration")
	other := migration.CRD(t, h, "Cluster")
	other.SetName("fleets.slipway.dev")
	for what, err := range map[string]error{
		"the controller, a Cluster":      controller.Patch(t.Context(), &migration.List(t, h, "Cluster")[0], patch),
		"the controller, a CRD's status": controller.Status().Patch(t.Context(), migration.CRD(t, h, "Cluster"), patch),
		"a run, a CRD's spec":            runs.Patch(t.Context(), migration.CRD(t, h, "Cluster"), patch),
		"a run, the status of another's": runs.Status().Patch(t.Context(), other, patch),
	} {
		if !apierrors.IsForbidden(err) {
			t.Errorf("%s: got %v", what, err)
		}
	}
}
