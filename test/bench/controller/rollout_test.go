package controller_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/lock"
	"slipway.dev/slipway/internal/run/rollout"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
)

// rings is a hub whose Fleet has three rings: nearly all clusters, then 99 with a soak, then one.
type rings struct {
	*fleet
	repo   *gittest.Repo
	source string
	// entry is a real one, for the lock to have its true size.
	entry lock.Entry
}

func BenchmarkRollout(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads the controller's memory and CPU time from /proc")
	}
	report := &report{b: b}
	defer report.print()
	r := newRings(b, *size)
	first, second := r.clusters[:*size-100], r.clusters[*size-100:*size-1]
	p := r.start()
	r.finishRun(1)
	r.awaitRing(0, "changing", func(s v1alpha1.RingStatus) bool { return int(s.Changing) == len(first) })
	p.settle()

	start, cpu, before := time.Now(), p.cpu(), r.writes()["fleets"]
	r.sync(first[1:])
	b.Logf("syncing their Applications took %s", time.Since(start).Round(time.Second))
	r.awaitRing(0, "settled but for one", func(s v1alpha1.RingStatus) bool { return s.Changing == 1 })
	b.Logf("%d clusters settled in %s, with %s of the controller's CPU time", len(first)-1, time.Since(start).Round(time.Second), p.cpu()-cpu)
	// The rollout and the sum of the clusters each write at most once a second.
	report.atMost(fmt.Sprintf("Writes to the Fleet while %d clusters settle", len(first)-1),
		float64(r.writes()["fleets"]-before)/time.Since(start).Seconds(), 2, "a second")
	if run := r.status().Run; run.Sequence != 1 {
		b.Fatalf("%s started before the last cluster settled", run.Name)
	}
	start = time.Now()
	r.sync(first[:1])
	r.awaitRun(2)
	report.atMost("From the last cluster's sync to the next run's start", time.Since(start).Seconds(), 5, "s")

	r.finishRun(2)
	r.sync(second)
	r.awaitRing(1, "soaking", func(s v1alpha1.RingStatus) bool { return int(s.Soaking) == len(second) })
	p.settle()
	written := r.writesDuring("the soak", func() {
		// A change that means nothing makes the controller decide again, at another time.
		time.Sleep(rest / 2)
		r.hub.Applyf(b, "{apiVersion: slipway.dev/v1alpha1, kind: FleetCluster, metadata: {name: %s, labels: {poked: once}}}", second[0].Name)
		time.Sleep(rest / 2)
	})
	report.atMost(fmt.Sprintf("Writes in %s while a ring soaks", rest), float64(written-1), 0, "")
	report.atMost("Peak memory in a rollout", p.peak(), 300, "MiB")
}

func newRings(b *testing.B, size int) *rings {
	f, crds := newHub(b)
	f.hub.AddCRDs(b, hub.ApplicationCRD(b))
	for i := range size {
		f.clusters = append(f.clusters, cluster{Name: fmt.Sprintf("hive-%05d", i), Shape: "hive", Phase: v1alpha1.PhaseRunning})
	}
	f.createAll(size, func(i int) (string, any) { return "ringed", f.clusters[i] })
	f.addStatusSubresources(crds)

	sample := drive.NewRepo(b)
	sample.Publish(fixture.Hive("a"))
	published, err := lock.Read(tree.Folder(sample.Rendered().Dir(b)))
	fixture.Must(b, err)
	r, bare := &rings{fleet: f, repo: gittest.New(b), entry: published.Clusters[0]}, gittest.NewBare(b)
	r.source = r.repo.Commit("Change", nil)
	r.repo.Git("remote", "add", "origin", bare.Dir)
	r.repo.Git("push", "--quiet", "origin", "HEAD:refs/heads/main")
	server, err := gitserver.HTTP(bare.Dir, gitserver.HTTPOptions{})
	fixture.Must(b, err)
	b.Cleanup(server.Close)
	f.hub.Applyf(b, "{apiVersion: slipway.dev/v1alpha1, kind: Fleet, metadata: {name: %s, namespace: slipway}, spec: {source: {url: %q}}}",
		fleetName, server.URL)
	return r
}

// lockAfter returns the lock after the run of a number, which lets the ring of that number go.
func (r *rings) lockAfter(run int64) string {
	l := lock.Lock{Header: lock.Header{Version: lock.Version, Rollout: rollout.State{
		Serial: run, Rings: []rollout.Ring{{Name: "ring-1"}, {Name: "ring-2", Soak: time.Hour}, {Name: "ring-3"}},
	}}}
	for i, c := range r.clusters {
		ring := int64(1)
		if left := len(r.clusters) - i; left == 1 {
			ring = 3
		} else if left <= 100 {
			ring = 2
		}
		e := r.entry
		e.Path, e.App, e.Digest = "clusters/"+c.Name, c.Name, "old"
		e.Progress = rollout.Progress{Source: strings.Repeat("0", 40), Ring: fmt.Sprint("ring-", ring)}.Rendered(1, "old", "new")
		if ring <= run {
			e.Digest, e.Progress = "new", e.Progress.Published(ring, r.source)
		}
		l.Clusters = append(l.Clusters, e)
	}
	return string(l.Text())
}

// finishRun does the part of Tekton and the steps.
func (r *rings) finishRun(run int64) {
	name := r.awaitRun(run)
	commit := r.repo.Commit("Render", fixture.Files{lock.File: r.lockAfter(run), "hydrator.metadata": fmt.Sprintf(`{"drySha": %q}`, r.source)})
	r.repo.Git("push", "--quiet", "origin", "HEAD:refs/heads/rendered")
	r.hub.Applyf(r.b, `{apiVersion: tekton.dev/v1, kind: PipelineRun, metadata: {name: %s, namespace: slipway},
  status: {conditions: [{type: Succeeded, status: "True", reason: Succeeded}], results: [{name: counts, value: "{}"}, {name: published, value: %q}]}}`,
		name, commit)
}

// sync does Argo CD's part.
func (r *rings) sync(clusters []cluster) {
	var group errgroup.Group
	group.SetLimit(4 * runtime.NumCPU())
	for _, c := range clusters {
		id := object.ID{Kind: object.Kind{Group: "argoproj.io", Name: "Application"}, Namespace: hub.Namespace, Name: c.Name}
		group.Go(func() error {
			return r.hub.Client.Patch(r.b.Context(), &unstructured.Unstructured{Object: object.New(id, "v1alpha1")},
				client.RawPatch(types.MergePatchType, []byte(`{"status": {"sync": {"status": "Synced"}}}`)))
		})
	}
	fixture.Must(r.b, group.Wait())
}

func (r *rings) status() v1alpha1.FleetStatus {
	var got v1alpha1.Fleet
	fixture.Must(r.b, r.hub.Client.Get(r.b.Context(), client.ObjectKey{Namespace: hub.Namespace, Name: fleetName}, &got))
	return got.Status
}

func (r *rings) awaitRun(sequence int64) (name string) {
	hub.Eventually(r.b, func() error {
		status := r.status()
		if status.Run == nil || status.Run.Sequence != sequence {
			return fmt.Errorf("want run %d, got %+v with %+v", sequence, status.Run, status.Conditions)
		}
		name = status.Run.Name
		return nil
	})
	return name
}

func (r *rings) awaitRing(i int, what string, is func(v1alpha1.RingStatus) bool) {
	for deadline := time.Now().Add(2 * patience); ; time.Sleep(250 * time.Millisecond) {
		status := r.status().Rollout
		if status != nil && is(status.Rings[i]) {
			r.b.Logf("ring %d is %s at %s", i+1, what, r.b.Elapsed().Round(time.Second))
			return
		}
		if time.Now().After(deadline) {
			r.b.Fatalf("ring %d is to be %s: %+v", i+1, what, status)
		}
	}
}
