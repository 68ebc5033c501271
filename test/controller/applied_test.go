package controller_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/application"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// delivery is a suspended Fleet whose branch the test publishes and syncs.
type delivery struct {
	*fleet
	source   *drive.Repo
	bare     string
	rendered string
}

// publishFiles returns the source commit.
func (d *delivery) publishFiles(files fixture.Files) string {
	commit := d.source.Set(files)
	d.source.Git("push", "--quiet", "--force", d.bare, "HEAD:refs/heads/main")
	drive.Run(d.t, "publish", d.bare, "--ref", "main").Expect(d.t, 0)
	d.rendered = strings.Fields(d.source.Git("ls-remote", d.bare, "refs/heads/rendered"))[0]
	d.patch(fmt.Sprintf("status: {renderedCommit: %q}", d.rendered), "status")
	return commit
}

// output returns a folder's FleetCluster, and a running ClusterDeployment.
func (d *delivery) output(name string) []string {
	objects := []string{fmt.Sprintf("{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, metadata: {name: %s, namespace: %[1]s}, %s}",
		name, strings.TrimSuffix(strings.TrimPrefix(running, "{"), "}"))}
	for file, text := range drive.Branch(d.t, d.bare, "rendered") {
		if path.Dir(file) == "clusters/"+name && strings.HasPrefix(path.Base(file), "fleetcluster-") {
			objects = append(objects, text)
		}
	}
	return objects
}

func (d *delivery) argo(name, state string) {
	d.hub.Applyf(d.t, "%s", hub.Application(name, state, d.rendered))
}

func (d *delivery) applied(name, want string) (fc v1alpha1.FleetCluster) {
	d.t.Helper()
	hub.Eventually(d.t, func() error {
		fc = v1alpha1.FleetCluster{}
		fixture.Must(d.t, d.hub.Client.Get(d.t.Context(), client.ObjectKey{Name: name}, &fc))
		c := meta.FindStatusCondition(fc.Status.Conditions, v1alpha1.ConditionApplied)
		if c == nil || fc.Status.ObservedGeneration != fc.Generation ||
			!strings.Contains(fmt.Sprintf("%s %s %s: %s", fc.Status.Phase, c.Status, c.Reason, c.Message), want) {
			return fmt.Errorf("want %q, got %+v", want, fc.Status)
		}
		return nil
	})
	return fc
}

func (d *delivery) awaitReflected(absent int32) {
	d.t.Helper()
	hub.Eventually(d.t, func() error {
		if r := d.get().Status.Reflected; r == nil || r.Commit != d.rendered || r.AbsentCount != absent {
			return fmt.Errorf("want %s with %d absent, got %+v", d.rendered, absent, r)
		}
		return nil
	})
}

func (d *delivery) wait(timeout string, args ...string) drive.Output {
	return drive.Run(d.t, append([]string{"status", "--kubeconfig", d.hub.Kubeconfig(d.t), "--wait", "--timeout", timeout}, args...)...)
}

func TestAClusterIsSettledOnlyOnThePublishedOutput(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.SmallCRDs(t))
	h.Install(t)
	controller := h.RunController(t)
	f, _ := newFleet(t, h, "only", "suspend: true")
	d := &delivery{fleet: f, source: drive.NewRepo(t), bare: f.work.Git("remote", "get-url", "origin")}
	first := d.publishFiles(poolless("a"))
	h.Applyf(t, "%s", strings.Join(d.output("a"), "\n---\n"))
	d.awaitReflected(0)
	fc := d.applied("a", "Running Unknown NotTracked: nothing shows whether its output is applied: the hub has no Argo CD")
	fixture.Same(t, "with no Argo CD", []any{0, true}, []any{len(fc.Status.NextSteps), fc.Status.SettledSince == nil})
	d.wait("1m").Expect(t, 0)

	h.AddCRDs(t, hub.ApplicationCRD(t))
	fixture.Same(t, "the next steps", 1, len(d.applied("a", "Unknown NoApplication").Status.NextSteps))
	d.wait("1ms").Expect(t, 1, "has no Application a")
	d.argo("a", hub.Synced)
	fc = d.applied("a", "Running True")
	fixture.Same(t, "the source", v1alpha1.ClusterSource{Applied: first, Published: first, Digest: fc.Spec.Digest}, *fc.Status.Source)
	if fc.Status.SettledSince == nil || fc.Status.SettledDigest != fc.Spec.Digest {
		t.Fatalf("it has not settled: %+v", fc.Status)
	}

	// Neither a restart nor a commit to another folder writes it.
	controller.Stop()
	files := poolless("a", "b")
	d.publishFiles(files)
	d.argo("a", hub.Synced)
	d.wait("1ms", "a").Expect(t, 1, "does not show the last publish")
	controller = h.RunController(t)
	d.awaitReflected(1)
	d.wait("1ms").Expect(t, 1, "not on the hub yet: b")
	d.wait("1m", "a").Expect(t, 0)
	h.Sync(t, "b", d.rendered, d.output("b")...)
	d.wait("1m").Expect(t, 0)
	fixture.Same(t, "the resource version", fc.ResourceVersion, d.applied("a", "True").ResourceVersion)

	second := d.publishFiles(files.Edit("bases/hive/cluster.yaml", "metadata:\n", "metadata:\n  annotations: {example.com/note: new}\n"))
	d.wait("1ms", "a").Expect(t, 1)
	behind := d.applied("a", "Running False Syncing: the hub does not have the published output yet").Status
	fixture.Same(t, "before the sync", []any{first, second, "", true},
		[]any{behind.Source.Applied, behind.Source.Published, behind.SettledDigest, behind.SettledSince == nil})
	d.argo("a", hub.Syncing)
	h.Applyf(t, "%s", strings.Join(d.output("a"), "\n---\n"))
	d.applied("a", "False Syncing: Argo CD has not finished")
	health, _ := hub.Health(t, h.Read(t, fixture.Objects(t, d.output("a")[1])[0]))
	fixture.Same(t, "the health that the sync waits for", "Healthy", health)
	d.argo("a", hub.SyncFailed)
	d.applied("a", "False SyncFailed")
	d.wait("1ms", "a").Expect(t, 1, "sync has failed")
	d.argo("a", hub.Synced)
	now := d.applied("a", "Running True")
	fixture.Same(t, "after the sync", []string{second, now.Spec.Digest}, []string{now.Status.Source.Applied, now.Status.SettledDigest})

	// An outage of Git at a restart does not end the soak.
	controller.Stop()
	f.git.password.Store("changed")
	h.RunController(t)
	d.argo("b", hub.SyncFailed)
	d.applied("b", "Unknown BranchUnread")
	fixture.Same(t, "the status", now.Status, d.applied("a", "True").Status)
}

func TestACacheFromBeforeTheSyncIsNotConfirmed(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.ApplicationCRD(t))
	access, err := watch.NewClient(h.Config)
	fixture.Must(t, err)
	resource := watch.Resource{Group: "argoproj.io", Plural: "applications", Versions: []string{"v1alpha1"}}
	apps := watch.NewDecoded(access, resource, application.Decode)
	confirmed := func() bool {
		var found view.Found[application.View]
		reads := watch.Track(apps).Begin(reconcile.Request{})
		watch.Read(reads, apps, &found, application.Named("a"))
		fixture.Same(t, "the Applications", 1, len(found.Items))
		same, err := reads.Confirm(t.Context())
		fixture.Must(t, err)
		return same
	}
	h.Sync(t, "a", "old")
	h.Sync(t, "b", "old")
	apps.Load(t.Context()) // with no watch, the cache stays as it is
	fixture.Same(t, "while nothing has changed", true, confirmed())
	h.Applyf(t, "%s", hub.Application("a", hub.Syncing, "old"))
	fixture.Same(t, "once a sync has begun", false, confirmed())
}
