//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
	"slipway.dev/slipway/test/migration"
)

// connect returns a client of the cluster that the tests were given.
func connect(t *testing.T) *hub.Hub {
	kubeconfig, err := os.ReadFile(setting(t, "E2E_KUBECONFIG"))
	fixture.Must(t, err)
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	fixture.Must(t, err)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	log.SetLogger(logr.Discard())
	c, err := client.New(config, client.Options{})
	fixture.Must(t, err)
	return &hub.Hub{Env: &envtest.Environment{KubeConfig: kubeconfig}, Config: config, Client: c}
}

// withClusterAPI runs the real controller, with its own migrator off, and leaves the hub without Cluster API again.
func withClusterAPI(t *testing.T) *hub.Hub {
	h := connect(t)
	t.Cleanup(func() {
		kubectl(t, "delete", "mutatingwebhookconfiguration/mutating-webhook-configuration", "validatingwebhookconfiguration/validating-webhook-configuration", "--ignore-not-found")
		for crd := range strings.FieldsSeq(kubectl(t, "get", "crd", "--output", "name")) {
			if strings.HasSuffix(crd, ".cluster.x-k8s.io") { // with no wait for the finalizers of a controller that is gone
				kubectl(t, "delete", crd, "--wait=false")
				_, _ = tryKubectl(t, "", "patch", crd, "--type", "merge", "--patch", `{"metadata": {"finalizers": null}}`) // it may be gone
			}
		}
	})
	capi.StartProvider(t, h)
	capi.Start(t, h, migration.NoMigrator)
	return h
}

// sync does Argo CD's part.
func (r *repo) sync(h *hub.Hub) {
	files := r.published()
	for _, first := range []bool{true, false} {
		for _, name := range files.Names() {
			if strings.HasSuffix(name, ".yaml") && strings.HasPrefix(filepath.Base(name), "namespace-") == first {
				migration.Sync(r.t, h, files[name])
			}
		}
	}
}

// awaitMigration waits until the reason and the message of Ready, as one text, hold want.
func (r *repo) awaitMigration(want string) (m v1alpha1.Migration) {
	r.t.Helper()
	eventually(r.t, func() error {
		if _, err := tryKubectl(r.t, "", "get", "migration", r.name); err != nil {
			return err
		}
		m = get[v1alpha1.Migration](r.t, "migration", r.name)
		ready := meta.FindStatusCondition(m.Status.Conditions, v1alpha1.ConditionReady)
		if ready != nil && (ready.Reason == string(v1alpha1.RunInputInvalid) || ready.Reason == string(v1alpha1.RunMisconfigured)) {
			r.t.Fatalf("the Migration has stopped: %+v", ready)
		}
		if ready == nil || m.Status.ObservedGeneration != m.Generation || !strings.Contains(ready.Reason+" "+ready.Message, want) {
			return fmt.Errorf("want %q, got %+v", want, m.Status)
		}
		return nil
	})
	return m
}

func TestAHubIsMigratedThoughTheRunIsKilled(t *testing.T) {
	etcd := os.Getenv("E2E_ETCD_URL")
	if etcd == "" {
		t.Skip("it needs the test hub, whose etcd it reads")
	}
	component, err := filepath.Rel(t.TempDir(), fixture.Root(t, "kustomize/components/migration"))
	fixture.Must(t, err)
	install(t, fmt.Sprintf("components: [%q]\n", component))
	h := withClusterAPI(t)
	migration.SetOnly(t, h, "storage", "v1beta1")

	// Two clusters are in Git. The 500 objects are not, so that no sync rewrites them in the migration's place.
	r := newRepo(t)
	r.addFleet()
	source := r.push(migration.Source("a", "b"))
	r.awaitFleet(source, v1alpha1.RunSucceeded)
	r.sync(h)
	migration.Sync(t, h, fixture.Namespace("bulk")+"\n---\n"+migration.Cluster("bulk"))
	for i := range 50 {
		migration.Sync(t, h, migration.Pool("bulk", fmt.Sprint("pool-", i)))
	}
	migration.AwaitMachineSets(t, h, 52)
	migration.Sync(t, h, migration.Checks("bulk", 200))
	eventually(t, func() error {
		for _, check := range migration.List(t, h, "MachineHealthCheck") {
			if status, _ := check.Object["status"].(map[string]any); status["observedGeneration"] != check.GetGeneration() {
				return fmt.Errorf("Cluster API has yet to see %s", check.GetName())
			}
		}
		return nil
	})
	fixture.Same(t, "in etcd at first", map[string]int{"v1beta1": 507}, migration.InEtcd(t, etcd))
	migration.SetOnly(t, h, "storage", "v1beta2") // as an upgrade of Cluster API does
	specs := migration.Specs(t, h)

	kubectl(t, "patch", "fleet", r.name, "--type", "merge", "--patch", `{"spec": {"migration": "Plan"}}`)
	r.awaitMigration("Planned nothing was written")
	fixture.Same(t, "the branches after a plan", 2, len(strings.Split(strings.TrimSpace(r.Git("ls-remote", "--heads", "origin")), "\n")))
	fixture.Same(t, "storedVersions after a plan", []string{"v1beta1", "v1beta2"}, migration.StoredVersions(t, h))

	kubectl(t, "patch", "fleet", r.name, "--type", "merge", "--patch", `{"spec": {"migration": "Apply"}}`)
	r.awaitMigration("for the merge")
	fixture.Same(t, "the source branch", source, r.tip("main"))
	gitea(t, http.MethodPost, r.path+"/pulls/1/merge", fields{"Do": "squash"}, nil)
	r.awaitMigration("for the sync")
	before := migration.InEtcd(t, etcd)["v1beta1"]
	if before < 500 {
		t.Fatalf("only %d objects are left for the step Storage", before)
	}
	r.sync(h)

	run := r.awaitMigration("Running Storage").Status.Run.Name
	eventually(t, func() error {
		if left := migration.InEtcd(t, etcd)["v1beta1"]; left > 300 {
			return fmt.Errorf("%d objects are left", left)
		}
		return nil
	})
	// The run too, or Tekton would only make another pod.
	kubectl(t, "delete", "pipelineruns,taskruns,pods", "--selector", "slipway.dev/fleet="+r.name, "--force", "--grace-period", "0", "--wait=false")
	killed, since := migration.InEtcd(t, etcd)["v1beta1"], time.Now()
	if killed == 0 {
		t.Fatal("the run was not killed midway")
	}
	fixture.Same(t, "storedVersions after the kill", []string{"v1beta1", "v1beta2"}, migration.StoredVersions(t, h))

	conditions := r.awaitMigration("Done every step").Status.Conditions
	if said := meta.FindStatusCondition(conditions, "Storage").Message; strings.Contains(said, run) || strings.Contains(said, "the objects of 0") {
		t.Errorf("the run %s was not killed before its end: %s", run, said)
	}
	for _, c := range conditions {
		t.Logf("%s: %s: %s", c.Type, c.Reason, c.Message)
	}
	fixture.Same(t, "in etcd at last", map[string]int{"v1beta2": 507}, migration.InEtcd(t, etcd))
	fixture.Same(t, "storedVersions", []string{"v1beta2"}, migration.StoredVersions(t, h))
	migration.AwaitMachineSets(t, h, 52)
	fixture.Same(t, "the specs, and the names of the MachineSets", specs, migration.Specs(t, h))
	t.Logf("stored as v1beta1: 507 at first, %d at the merge, %d at the kill, and none %s later", before, killed, time.Since(since).Round(time.Second))
}
