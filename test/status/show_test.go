package status_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/cli/statusview"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func exactly(t *testing.T, out drive.Output, want string) {
	t.Helper()
	out.Expect(t, 0)
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), out.Stdout); diff != "" {
		t.Fatalf("got\n%s\n(-want +got):\n%s", out.Stdout, diff)
	}
}

func TestTheTableHasTheTroubledFirst(t *testing.T) {
	w := start(t)
	w.status().Expect(t, 0, "No Fleet in the namespace slipway.\n\nNo clusters. They appear once Argo CD", "run: slipway doctor")
	w.apply(`{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: prod, namespace: slipway}, spec: {source: {url: "https://git.example.com/a.git", revision: v1}},
  status: {observedGeneration: 1, leftBehind: [clusters/x, clusters/y], conditions: [%s, %s, %s]}}`,
		falseCondition("Ready", "InputInvalid", "2 errors"), falseCondition("Authorized", "Forbidden", "may not list nodepools"), falseCondition("Previews", "ListFailed", "HTTP 401"))
	w.cluster("a", "phase: Running, version: 4.20.1, conditions: ["+falseCondition("Registered", "Waiting", "")+"]")
	w.cluster("b", "phase: Running, conditions: ["+falseCondition("Registered", "ImportFailed", "no kubeconfig")+"]")
	w.cluster("c", "phase: Updating, pools: [{kind: MachinePool, name: w, state: RollingOut, desired: 3, updated: 1, old: 2}]")
	w.cluster("d", `phase: Failed, message: "quota\e[2J\nexceeded", actions: [Raise the quota.]`)
	w.cluster("e", "")
	w.cluster("f", "phase: Running, components: [{name: dns, ready: false}], conditions: ["+falseCondition("ComponentsReady", "RollingOut", "dns: 1 of 2")+"]")
	w.cluster("g", "phase: Running")
	w.apply("{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: g}, spec: {clusters: [{apiVersion: a/v1, kind: Cluster, name: g}]}}")
	exactly(t, w.status(), `
Fleet prod  InputInvalid  2 errors
  pinned to v1: pushes to main are not published
  2 folders left behind: clusters/x and clusters/y
  not authorized: may not list nodepools
  no previews: HTTP 401

NAME  KIND               PHASE     VERSION  POOLS       REGISTERED    COMPONENTS  MESSAGE
d     ClusterDeployment  Failed    -        -           -             -           quota\x1b[2J\nexceeded
e     ClusterDeployment  -         -        -           -             -           no status yet
b     ClusterDeployment  Running   -        -           ImportFailed  -           registration: no kubeconfig
c     ClusterDeployment  Updating  -        1/3 +2 old  -             -
f     ClusterDeployment  Running   -        -           -             0/1         components: dns: 1 of 2
g     Cluster            Running?  -        -           -             -           status is of generation 1, not 2
a     ClusterDeployment  Running   4.20.1   -           Waiting       -

7 clusters: 1 Failed, 1 Updating, 4 Running, 1 with no status yet

To do
  d: Raise the quota.
`)
	var report statusview.Report
	fixture.Must(t, json.Unmarshal([]byte(w.status("-o", "json", "-l", "space in (a,b)").Stdout), &report))
	if c := report.Clusters; len(c) != 2 || !c[0].Troubled || c[1].Troubled || !report.Settled || report.Phases["Running"] != 2 {
		t.Fatalf("got %+v", report)
	}
	w.status("--as", "nobody").Expect(t, 3, "forbidden")
}

func TestMigrationsAreShownAndWatched(t *testing.T) {
	w := start(t)
	const migration = "{apiVersion: slipway.dev/v1alpha1, kind: Migration, metadata: {name: canary, namespace: slipway}, spec: {fleet: prod, mode: %s}%s}"
	w.apply(migration, "Plan", "")
	watch := w.background("--watch")
	watch.prints("Migration canary (Plan)  no status yet")
	w.apply(migration, "Plan", ", status: {observedGeneration: 1, conditions: ["+falseCondition("Ready", "InputInvalid", "Verify: it would\nroll")+"]}")
	watch.prints(`Migration canary (Plan)  InputInvalid  Verify: it would\nroll`)
	w.apply(migration, "Apply", "")
	w.status().Expect(t, 0, `Migration canary (Apply)  InputInvalid  Verify: it would\nroll  status is of generation 1, not 2`)
	var report statusview.Report
	fixture.Must(t, json.Unmarshal([]byte(w.status("-o", "json").Stdout), &report))
	if m := report.Migrations; len(m) != 1 || !m[0].Stale || m[0].Spec.Fleet != "prod" {
		t.Fatalf("got %+v", report)
	}
	watch.stop()
	watch.ends(0)
}

func TestOneClusterIsATree(t *testing.T) {
	w := start(t)
	w.apply(`
apiVersion: slipway.dev/v1alpha1
kind: FleetCluster
metadata: {name: hosted.east}
spec:
  clusters: [{apiVersion: a/v1, kind: HostedCluster, namespace: hosted, name: east, managedCluster: east, credentialsMode: Manual, credentialsSource: InstallConfig}]
  pools: [{apiVersion: a/v1, kind: NodePool, namespace: hosted, name: gpu, cluster: east}]
status:
  observedGeneration: 1
  phase: Updating
  version: 4.20.1
  message: the control plane waits for etcd
  actions: [Look at etcd.]
  clusters:
  - {kind: HostedCluster, namespace: hosted, name: east, phase: Updating, registration: Available,
     controlPlane: {total: 3, done: 1, blocking: etcd, pending: [{name: kube-apiserver, ready: false, reason: Waiting, dependsOn: [etcd]}]}}
  pools: [{kind: NodePool, namespace: hosted, name: workers, cluster: east, state: RollingOut, version: 4.20.1, targetVersion: 4.20.2, desired: 3, updated: 1, old: 2}]
  components: [{name: dns, ready: true}, {name: ingress, ready: false, reason: WaitingForDependencies, dependsOn: [dns, cluster]}]`)
	exactly(t, w.status("east"), `
hosted.east  Updating  4.20.1
├─ HostedCluster hosted/east  Updating
│  ├─ Control plane  1/3 components  blocked by etcd
│  │  └─ kube-apiserver  Waiting  waits for etcd
│  ├─ Registration  Available  as ManagedCluster east
│  ├─ Credentials  Manual  from InstallConfig
│  ├─ NodePool workers  RollingOut  1/3 machines, 2 old  4.20.1 → 4.20.2
│  └─ NodePool gpu  no status yet
└─ Components  1/2
   ├─ dns  Ready
   └─ ingress  WaitingForDependencies  after dns, cluster

Not ready: the control plane waits for etcd

To do
  Look at etcd.
`)
	w.status("eats").Expect(t, 2, `no cluster "eats"`, `did you mean "east"?`)
	w.status("a/b,c").Expect(t, 2, "no cluster")
	w.cluster("other.east", "")
	w.status("east").Expect(t, 2, "hosted.east and other.east")
	w.status("other.east").Expect(t, 0, "Not ready: no status yet")
	drive.Run(t, "__complete", "status", "--kubeconfig", w.kubeconfig, "oth").Expect(t, 0, "other.east\n")
}

func TestWrongUsageNeedsNoHub(t *testing.T) {
	for _, args := range [][]string{{"a", "b"}, {""}, {"a", "-l", "x=y"}, {"-l", "x in"}, {"--timeout", "1s"}, {"--wait", "--timeout", "-1s"}, {"-n", "a/b"}} {
		drive.Run(t, append([]string{"status", "--kubeconfig", t.TempDir() + "/none"}, args...)...).Expect(t, 2)
	}
}

func TestALargeFleetIsReadWhole(t *testing.T) {
	const size = 3500
	w := start(t)
	var group errgroup.Group
	group.SetLimit(16)
	for i := range size {
		group.Go(func() error {
			c := &v1alpha1.FleetCluster{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("c", i)}}
			c.Spec.Clusters = []v1alpha1.DeclaredCluster{{ObjectReference: v1alpha1.ObjectReference{APIVersion: "a/v1", Kind: "Cluster", Name: c.Name}}}
			return w.Client.Create(t.Context(), c)
		})
	}
	fixture.Must(t, group.Wait())
	began := time.Now()
	w.status().Expect(t, 0, "3500 clusters")
	t.Log("the table took", time.Since(began))
	w.status("--wait", "--timeout", "1ms").Expect(t, 1, "3500 of 3500 clusters not settled", "and 3480 more")
}
