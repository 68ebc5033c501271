package controller_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/provider/hive"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

func (f *fleet) awaitCondition(kind, want string) {
	f.t.Helper()
	hub.Eventually(f.t, func() error {
		if c := meta.FindStatusCondition(f.get().Status.Conditions, kind); c == nil || !strings.Contains(fmt.Sprint(c.Status, " ", c.Reason, ": ", c.Message), want) {
			return fmt.Errorf("want %s to be %q, got %+v", kind, want, c)
		}
		return nil
	})
}

func (f *fleet) awaitClusters(want string) {
	f.t.Helper()
	hub.Eventually(f.t, func() error {
		if got := fmt.Sprint(f.get().Status.Clusters); got != want {
			return fmt.Errorf("want the clusters %s, got %s", want, got)
		}
		return nil
	})
}

func poolless(names ...string) fixture.Files {
	return fixture.Hive(names...).Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "")
}

func TestKindsMayComeAndGoAndBeForbidden(t *testing.T) {
	t.Parallel()
	h := server.Use(t)
	h.Install(t)
	var role rbacv1.ClusterRole
	fixture.Must(t, h.Client.Get(t.Context(), client.ObjectKey{Name: "slipway-controller"}, &role))
	whole := slices.Clone(role.Rules)
	hive := &role.Rules[slices.IndexFunc(role.Rules, func(r rbacv1.PolicyRule) bool { return r.APIGroups[0] == hive.Group })]
	hive.Verbs = []string{"watch"}
	fixture.Must(t, h.Client.Update(t.Context(), &role))
	c := h.RunController(t)
	fleet, _ := newFleet(t, h, "only", "suspend: true")
	f := render(t, h, "a", poolless("a"))
	h.Apply(t, f.find("FleetCluster", "a"))
	f.expect("FleetCluster", "a", "health=Progressing Unknown", "Available=Unknown ReadFailed listing clusterdeployments.hive.openshift.io")
	fleet.awaitCondition(v1alpha1.ConditionAuthorized, "False PermissionsMissing: the controller may not list clusterdeployments.hive.openshift.io, list clusterpools")

	role.Rules = whole
	fixture.Must(t, h.Client.Update(t.Context(), &role))
	fleet.awaitCondition(v1alpha1.ConditionAuthorized, "True")
	f.expect("FleetCluster", "a", "Missing: ClusterDeployment a: it is not on the hub")
	crd := hub.SmallCRD("hive.openshift.io/v1", "ClusterDeployment")
	for range 2 {
		h.AddCRDs(t, crd.Dir(t))
		f.apply(-1, 0)
		f.set("ClusterDeployment", "a", running)
		f.expect("FleetCluster", "a", "health=Healthy Running")
		fleet.awaitClusters("&{1 0 map[Running:1]}")
		fixture.Must(t, h.Client.Delete(t.Context(), &unstructured.Unstructured{Object: object.Parse([]byte(crd[crd.Names()[0]]))}))
		f.expect("FleetCluster", "a", "Missing")
		hub.Eventually(t, func() error {
			if h.Read(t, object.Parse([]byte(crd[crd.Names()[0]]))) != nil {
				return fmt.Errorf("%s is still there", crd.Names())
			}
			return nil
		})
	}
	fleet.awaitClusters("&{1 1 map[Missing:1]}")
	expectMetrics(t, c.Metrics, `slipway_(clusters|fleet|kind)\w*`,
		`slipway_clusters{phase="Missing"} 1`, `slipway_clusters{phase="Running"} 0`, `slipway_fleet_condition{condition="Authorized",fleet="only"} 1`)
	var events eventsv1.EventList
	fixture.Must(t, h.Client.List(t.Context(), &events, client.InNamespace("default")))
	if !slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool {
		return e.Regarding.Name == "a" && e.Reason == "Missing" && e.Type == "Warning"
	}) {
		t.Errorf("the events are %+v", events.Items)
	}
	status, _ := hub.Health(t, h.Read(t, object.New(object.ID{Kind: object.Kind{Group: v1alpha1.Group, Name: "Fleet"}, Namespace: hub.Namespace, Name: "only"}, v1alpha1.Version)))
	fixture.Same(t, "the Fleet's health", "Suspended", status)
}

// expectMetrics requires the lines, and the metrics that the shipped alerts use and that match a pattern.
func expectMetrics(t *testing.T, url, pattern string, lines ...string) {
	t.Helper()
	response, err := http.Get(url)
	fixture.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	fixture.Must(t, err)
	alerts, err := os.ReadFile(fixture.Root(t, "kustomize/components/monitoring/monitoring.yaml"))
	fixture.Must(t, err)
	for _, want := range append(lines, regexp.MustCompile(pattern).FindAllString(string(alerts), -1)...) {
		if !strings.Contains(string(body), want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
}

func TestEachOfSeveralFleetsSumsItsOwnClusters(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.SmallCRDs(t), hub.TektonCRDs(t))
	h.Install(t)
	h.RunController(t)
	var fleets []*fleet
	for name, clusters := range map[string][]string{"one": {"a"}, "two": {"b", "c"}} {
		f, commit := newFleet(t, h, name, "interval: 1s")
		f.work.Commit("Add clusters", poolless(clusters...))
		f.succeed(f.running(1, commit))
		f.await("Ready")
		drive.Run(t, "publish", f.work.Dir, "--to", f.work.Git("remote", "get-url", "origin"), "--rollback").Expect(t, 0)
		for _, cluster := range clusters {
			render(t, h, cluster, poolless(cluster)).apply(-1, 0)
		}
		fleets = append(fleets, f)
	}
	for _, f := range fleets {
		f.awaitClusters(map[string]string{"one": "&{1 0 map[Installing:1]}", "two": "&{2 0 map[Installing:2]}"}[f.name])
		f.awaitCondition("Exclusive", "True")
	}
	slices.SortFunc(fleets, func(a, b *fleet) int { return strings.Compare(a.name, b.name) })
	one, two := fleets[0], fleets[1]
	one.work.Commit("Add a cluster of the other's", poolless("a", "b"))
	drive.Run(t, "publish", one.work.Dir, "--to", one.work.Git("remote", "get-url", "origin")).Expect(t, 0)
	one.awaitCondition("Exclusive", "False ClustersShared: the Fleet two publishes b too")
	two.awaitCondition("Exclusive", "False ClustersShared: the Fleet one publishes b too")
	fixture.Must(t, h.Client.Delete(t.Context(), two.get()))
	hub.Eventually(t, func() error {
		if c := meta.FindStatusCondition(one.get().Status.Conditions, "Exclusive"); c != nil {
			return fmt.Errorf("the only Fleet has %+v", c)
		}
		return nil
	})
}

func TestPullSecretsAreCopiedAndNothingElseIsTouched(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.SmallCRDs(t))
	h.Install(t, "pull-secret")
	h.RunController(t, func(o *controller.Options) { o.CopyPullSecret = true })
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: %s}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{\"v\": %d}'}}"
	label := func(name string, on bool) {
		h.Applyf(t, "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {slipway.dev/pull-secret: '%t'}}}", name, on)
	}
	expect := func(want string) {
		t.Helper()
		hub.Eventually(t, func() error {
			var list corev1.SecretList
			fixture.Must(t, h.Client.List(t.Context(), &list, client.MatchingFields{"metadata.name": "pull-secret"}))
			var got []string
			for _, s := range list.Items {
				got = append(got, s.Namespace+strings.Trim(string(s.Data[".dockerconfigjson"]), `{"v}`))
			}
			if strings.Join(got, ", ") != want {
				return fmt.Errorf("want %s, got %s", want, got)
			}
			return nil
		})
	}
	h.Applyf(t, secret, "registry", hub.Namespace, 1)
	h.Applyf(t, secret, "pull-secret", "theirs", 9)
	for _, name := range []string{"empty", "theirs", "used", "withdrawn"} {
		label(name, true)
	}
	label("unasked", false)
	cluster := fixture.Objects(t, "{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, metadata: {name: a, namespace: used}, spec: {pullSecretRef: {name: pull-secret}}}")[0]
	h.Apply(t, cluster)
	f, _ := newFleet(t, h, "pull", "suspend: true, interval: 1s, pullSecretRef: {name: registry}")
	expect("empty: 1, theirs: 9, used: 1, withdrawn: 1")
	f.awaitCondition(v1alpha1.ConditionPullSecret, "False ForeignSecret: a Secret pull-secret that is not slipway's is left alone in theirs")
	f.awaitCondition(v1alpha1.ConditionAuthorized, "True")
	h.Applyf(t, secret, "registry", hub.Namespace, 2)
	label("withdrawn", false)
	expect("empty: 2, theirs: 9, used: 2")
	h.Applyf(t, secret, "pull-secret", "empty", 7)
	expect("empty: 2, theirs: 9, used: 2")

	fixture.Must(t, h.Client.Delete(t.Context(), f.get()))
	expect("theirs: 9, used: 2")
	fixture.Must(t, h.Client.Delete(t.Context(), &unstructured.Unstructured{Object: cluster}))
	expect("theirs: 9")
}
