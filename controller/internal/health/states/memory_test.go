package states_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"
	"time"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/health"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/yaml/yamltext"
	"slipway.dev/slipway/test/fixture"
)

const memoryName = "case"

// memoryHub holds one case's objects, with the metadata that an API server would add.
type memoryHub struct {
	era     era
	now     time.Time
	objects object.Set
	fc      view.FleetCluster
	// err, if set, is the result of every read.
	err error
	// until is when the last reconcile asked to be repeated.
	until time.Time
}

func newMemoryHub(e era, items []item) *memoryHub {
	h := &memoryHub{era: e, now: time.Now().Truncate(time.Second)}
	h.fc = view.Decode[view.FleetCluster](yamltext.ToJSON(fleetCluster(memoryName, e, items)))
	now, uids := h.now.UTC().Format(time.RFC3339), map[string]string{}
	for i, it := range items {
		if it.absent {
			continue
		}
		o, generation := it.object(memoryName, e), int64(1)
		metadata := o.Map("metadata")
		for _, owner := range o.Maps("metadata", "ownerReferences") {
			owner["uid"] = cmp.Or(owner.String("uid"), uids[owner.String("kind")])
		}
		if it.before != "" {
			generation++
		}
		if it.deleted {
			generation++
			metadata["deletionTimestamp"] = now
		}
		uids[o.Kind().Name] = nameOf(i)
		metadata["uid"], metadata["generation"], metadata["creationTimestamp"] = nameOf(i), generation, now
		h.objects = append(h.objects, o)
	}
	slices.SortStableFunc(h.objects, func(a, b object.Object) int { return cmp.Compare(a.Name(), b.Name()) })
	return h
}

func (h *memoryHub) setStatuses(items []item) {
	for _, it := range items {
		o := it.object(memoryName, h.era)
		h.objects.Find(o.ID())["status"] = o["status"]
	}
}

// reconcile returns the status, and checks that writing it leads to no further write.
func (h *memoryHub) reconcile(t *testing.T) v1alpha1.FleetClusterStatus {
	t.Helper()
	watches := providers.Watches()
	source := func(kind object.Kind, key string) view.Found[view.View] {
		i := slices.IndexFunc(watches, func(r view.Resource) bool { return r.Kind == kind })
		if i < 0 {
			t.Fatalf("%v is read, but no provider watches it", kind)
		}
		if h.err != nil {
			return view.Found[view.View]{Err: h.err}
		}
		var all view.Found[view.View]
		for _, o := range h.objects.OfKind(kind) {
			all.Items = append(all.Items, new(watches[i].Decode(yamltext.ToJSON(o))))
		}
		return view.Found[view.View]{Items: all.With(key)}
	}
	h.fc.Status, h.until = health.Status(health.Collect(source, &h.fc, h.now), health.Handlers())
	again, _ := health.Status(health.Collect(source, &h.fc, h.now), health.Handlers())
	fixture.Same(t, "the status once it is written", string(object.From(h.fc.Status).YAML()), string(object.From(again).YAML()))
	return again
}

func TestAnInstallWithNoLimitOfItsOwnIsOverdueAfterAnHour(t *testing.T) {
	for kind, cluster := range map[string]item{"HostedCluster": newHC, "Cluster": newCluster, "ManagedCluster": acceptedMC.declaring(alone)} {
		h := newMemoryHub(current, []item{cluster})
		start := h.now
		expect := func(after time.Duration, phase v1alpha1.Phase, again time.Time) {
			t.Helper()
			h.now = start.Add(after)
			if status := h.reconcile(t); status.Phase != phase || !h.until.Equal(again) {
				t.Errorf("%s after %s: %s until %s", kind, after, status.Phase, h.until)
			}
		}
		expect(59*time.Minute, v1alpha1.PhaseInstalling, start.Add(time.Hour))
		expect(time.Hour, v1alpha1.PhaseDegraded, time.Time{})
		h.err = errors.New("refused")
		expect(2*time.Hour, v1alpha1.PhaseUnknown, time.Time{})
	}
}

func TestAPoolThatLostMachinesIsRememberedByItsReason(t *testing.T) {
	h := newMemoryHub(current, []item{runningCluster, md("2,2,2"), newSet("2/2/2")})
	fixture.Must(t, compare(memoryName, complete, h.reconcile(t)))
	h.setStatuses([]item{md("2,2,1"), newSet("2/2/1")})
	const lost = degraded + "pool.state=Failed | pool.reason=MachinesLost | pool.message~it has lost machines: 1 of 2"
	fixture.Must(t, compare(memoryName, lost, h.reconcile(t)))
	h.fc.Status.Pools[0].Message = "other words"
	fixture.Must(t, compare(memoryName, lost, h.reconcile(t)))
	h.setStatuses([]item{md("2,2,2"), newSet("2/2/2")})
	fixture.Must(t, compare(memoryName, complete+"pool.reason=", h.reconcile(t)))
}

func TestWritersAtV1beta1AreReported(t *testing.T) {
	written := func(it item, manager, version string) item {
		return it.with("metadata: {managedFields: [{manager: %s, apiVersion: cluster.x-k8s.io/%s}]}", manager, version)
	}
	h := newMemoryHub(current, []item{
		written(runningCluster, "a", "v1beta1"), written(md("2,2,2"), "b", "v1beta1"),
		written(newSet("2/2/2"), "c", "v1beta1"), written(oldSet("0/0/0"), "d", "v1beta2"),
	})
	const want = "UsesV1beta1=True | UsesV1beta1.message=fields were written through Cluster API's v1beta1 by a, b, c"
	fixture.Must(t, compare(memoryName, complete+want, h.reconcile(t)))
}

func TestTheHourOfAnInstallBeginsWhenItCanProceed(t *testing.T) {
	noWorkers := runningHC.with("%s", history("version", "4.19.3=Partial"))
	for name, c := range map[string]struct{ before, after []item }{
		"late workers": {[]item{noWorkers, nodePool.with("spec: {replicas: 0}")}, []item{noWorkers, nodePool}},
		"a late fix":   {[]item{installingHC.is("ValidConfiguration=False/InvalidConfiguration")}, []item{installingHC}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newMemoryHub(current, c.before)
			h.reconcile(t)
			h.objects = newMemoryHub(current, c.after).objects
			for _, step := range []struct {
				after time.Duration
				want  string
			}{{5 * time.Hour, "phase=Installing"}, {59 * time.Minute, "phase=Installing"}, {time.Minute, degraded + "cluster.reason=InstallOverdue"}} {
				h.now = h.now.Add(step.after)
				fixture.Must(t, compare(memoryName, step.want, h.reconcile(t)))
			}
		})
	}
}

func TestARolloutThatDoesNotMoveForAnHourNeedsAPerson(t *testing.T) {
	h := newMemoryHub(current, []item{runningCluster, md("3,1,2"), oldSet("2/2/2"), newSet("1/1/0")})
	expect := func(after time.Duration, want string) {
		t.Helper()
		h.now = h.now.Add(after)
		fixture.Must(t, compare(memoryName, rollingOut+want, h.reconcile(t)))
	}
	expect(0, "nextSteps=")
	expect(59*time.Minute, "nextSteps=")
	fixture.Same(t, "the time until the next look", time.Minute, h.until.Sub(h.now))
	expect(time.Minute, "pool.reason=NoProgress | nextSteps.0.command~cluster.x-k8s.io/deployment-name=NAME")
	h.setStatuses([]item{newSet("1/1/1")})
	expect(time.Minute, "pool.reason= | nextSteps=")
}

func TestTheInstallOfAnInstancesHostedClusterCanBeOverdue(t *testing.T) {
	h := newMemoryHub(current, []item{
		newInstance.with("spec: {clusterType: HostedControlPlane}, status: {observedGeneration: 1}"),
		runningHC.with("%s", history("version", "4.19.3=Partial")).notDeclared(), nodePool.notDeclared(),
	})
	fixture.Must(t, compare(memoryName, "phase=Installing", h.reconcile(t)))
	h.now = h.now.Add(time.Hour)
	fixture.Must(t, compare(memoryName, "cluster.reason=InstallOverdue", h.reconcile(t)))
}

func TestPodsThatAreBeingReplacedDoNotDegradeAHostedCluster(t *testing.T) {
	const short = "Degraded=True/UnavailableReplicas: kube-apiserver deployment has 1 unavailable replicas"
	for name, objects := range map[string][]item{
		"an upgrade": {upgradingHC.is(short)},
		"a change":   {runningHC.is(short), part("kube-apiserver", "4.19.3", up, "RolloutComplete=False/WaitingForRolloutComplete")},
	} {
		t.Run(name, func(t *testing.T) {
			h := newMemoryHub(current, objects)
			h.now = time.Date(2024, 1, 1, 0, 5, 0, 0, time.UTC)
			fixture.Must(t, compare(memoryName, updating+"nextSteps= | message~1 unavailable", h.reconcile(t)))
			h.now = h.until
			fixture.Must(t, compare(memoryName, degraded+"nextSteps~get pods", h.reconcile(t)))
		})
	}
}
