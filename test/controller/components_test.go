package controller_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

// folder is a rendered folder, which the test applies wave by wave, with the shipped health checks as the gates.
type folder struct {
	t       *testing.T
	hub     *hub.Hub
	objects object.Set
}

func render(t *testing.T, h *hub.Hub, name string, files fixture.Files) folder {
	f := folder{t: t, hub: h}
	for file, text := range drive.Render(t, files).Under("clusters/" + name) {
		if strings.HasSuffix(file, ".yaml") && !strings.HasPrefix(file, "externalsecret") && !strings.HasPrefix(file, "machinepool") {
			f.objects = append(f.objects, object.Parse([]byte(text)))
		}
	}
	return f
}

func (f folder) find(kind, name string) object.Object {
	return f.objects[slices.IndexFunc(f.objects, func(o object.Object) bool { return o.Kind().Name == kind && strings.HasSuffix(o.Name(), name) })]
}

func (f folder) apply(waves ...int) {
	for _, o := range slices.SortedFunc(slices.Values(f.objects), func(a, b object.Object) int { return fixture.Wave(a) - fixture.Wave(b) }) {
		if slices.Contains(waves, fixture.Wave(o)) {
			// A small CRD has no status subresource, so an apply without it would drop it.
			if status := f.hub.Read(f.t, o)["status"]; status != nil && strings.HasSuffix(o.Kind().Group, "openshift.io") {
				o["status"] = status
			}
			f.hub.Apply(f.t, o)
		}
	}
}

// set changes the live object's spec and status. GENERATION stands for its own.
func (f folder) set(kind, name, fields string) {
	live := f.hub.Read(f.t, f.find(kind, name))
	generation, _ := live.Int("metadata", "generation")
	o, more := f.find(kind, name), object.Parse([]byte(strings.ReplaceAll(fields, "GENERATION", fmt.Sprint(generation))))
	o = object.Clone(map[string]any(o)).(map[string]any)
	for key, value := range more.Map("spec") {
		o.Set(value, "spec", key)
	}
	o["status"] = more["status"]
	f.hub.Apply(f.t, o)
}

// expect waits until an object's health and conditions, as one text, hold each of the parts.
func (f folder) expect(kind, name string, parts ...string) object.Object {
	f.t.Helper()
	var live object.Object
	hub.Eventually(f.t, func() error {
		live = f.hub.Read(f.t, f.find(kind, name))
		status, message := hub.Health(f.t, live)
		lines := []string{fmt.Sprintf("health=%s %s\n", status, message)}
		for _, c := range live.Maps("status", "conditions") {
			lines = append(lines, fmt.Sprintf("%s=%s %s %s\n", c["type"], c["status"], c["reason"], c["message"]))
		}
		text := strings.Join(lines, "")
		if missing := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return strings.Contains(text, part) }); len(missing) > 0 {
			return fmt.Errorf("%s %s lacks %q:\n%s", kind, name, missing, text)
		}
		return nil
	})
	return live
}

const (
	rolledOut = `status: {observedGeneration: GENERATION, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, conditions: [{type: Available, status: "True"}]}`
	running   = `{spec: {installed: true}, status: {conditions: [{type: Ready, status: "True", reason: Running}]}}`
)

func TestComponents(t *testing.T) {
	t.Parallel()
	h := server.Use(t, hub.SmallCRDs(t))
	h.Install(t)
	h.RunController(t)
	h.RunTogether(t, map[string]func(*testing.T, *hub.Hub){
		"install and upgrade": componentsInOrder, "control plane": componentsOfHostedClusters, "each kind of workload": workloads, "the user's own waves": ownWaves,
	})
}

func componentsInOrder(t *testing.T, h *hub.Hub) {
	files := fixture.Hive("a").Adding("clusters/a", fixture.Workload("Deployment", "a", "db", ""), fixture.Workload("Deployment", "a", "api", "db"), fixture.Workload("Deployment", "a", "agent", "cluster, api")).
		Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "")
	f := render(t, h, "a", files)
	f.apply(-1, 0)
	early := f.expect("FleetCluster", "a", "health=Healthy Installing", "ComponentsReady=False") // it must not hold up api, which the cluster may need
	var edges []string
	for _, c := range early.Maps("status", "components") {
		edges = append(edges, fmt.Sprint(c["name"], " ", c["dependsOn"]))
	}
	fixture.Same(t, "the dependencies, before their waves", []string{"agent [api cluster]", "api [db]", "db <nil>"}, edges)
	f.apply(1)
	f.expect("Component", "api", "health=Progressing", "Progressing=False WaitingForDependencies waiting for db", "Available=False")
	f.set("Deployment", "db", rolledOut)
	f.expect("Component", "api", "health=Healthy", "Progressing=True RollingOut")
	f.apply(2)
	f.set("Deployment", "api", rolledOut)
	f.apply(3)
	f.expect("Component", "agent", "health=Progressing waiting for cluster (cluster: Installing)")
	f.expect("FleetCluster", "a", "health=Healthy Installing") // or a sync would wait on it, and take no fix
	fixture.Must(t, h.Client.Delete(t.Context(), &unstructured.Unstructured{Object: f.find("ClusterDeployment", "a")}))
	f.expect("Component", "agent", "health=Degraded", "cluster: Missing") // only another sync makes it again
	f.apply(0)

	f.set("ClusterDeployment", "a", `status: {conditions: [{type: ProvisionFailed, status: "True", reason: NoQuota}]}`)
	f.expect("FleetCluster", "a", "health=Degraded Failed", "NoQuota")
	f.expect("Component", "agent", "health=Degraded", "DependencyStalled") // which ends the sync, so that a fix can be applied
	f.set("ClusterDeployment", "a", running)
	f.expect("Component", "agent", "health=Healthy")
	f.apply(4)
	f.set("Deployment", "agent", rolledOut)
	f.expect("FleetCluster", "a", "health=Healthy Running", "ComponentsReady=True")

	next := render(t, h, "a", files.Edit("clusters/a/objects.yaml", "db:1", "db:2").Edit("clusters/a/objects.yaml", "api:1", "api:2"))
	next.find("ClusterDeployment", "a").Set(true, "spec", "installed")
	next.apply(-1, 0, 1)
	live := next.expect("Component", "api", "health=Progressing waiting for db", "Available=True")
	fixture.Same(t, "the version while it waits", f.find("Component", "api").String("spec", "version"), live.String("status", "version"))
	next.set("Deployment", "db", `status: {observedGeneration: GENERATION, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}`)
	next.expect("Component", "db", "Progressing=False ReconciliationError")
	next.expect("Component", "api", "health=Degraded")
	next.expect("FleetCluster", "a", "health=Healthy Running", "ComponentsReady=False ReconciliationError", "Degraded=False")
	next.set("Deployment", "db", rolledOut)
	next.expect("Component", "api", "health=Healthy", "its new version has not been applied yet")
	next.apply(2)
	next.set("Deployment", "api", rolledOut)
	live = next.expect("Component", "api", "Progressing=False AsExpected")
	fixture.Same(t, "the version", live.String("spec", "version"), live.String("status", "version"))

	// A sync that wakes the cluster has nothing to wait for.
	next.set("ClusterDeployment", "a", `{spec: {installed: true}, status: {conditions: [{type: Hibernating, status: "True", reason: Hibernating}]}}`)
	next.expect("FleetCluster", "a", "health=Healthy Hibernating", "ComponentsReady=True")
	next.expect("Component", "agent", "health=Healthy")
}

func componentsOfHostedClusters(t *testing.T, h *hub.Hub) {
	f := render(t, h, "h", fixture.Hosted("h").Adding("clusters/h", fixture.Workload("Deployment", "hosted", "cni", "controlplane/kube-apiserver")))
	f.apply(-1, 0, 1)
	f.set("HostedCluster", "h", "status: {version: {desired: {version: 4.19.3}}}")
	f.expect("FleetCluster", "h", "health=Healthy Installing")
	f.expect("Component", "cni", "health=Progressing", "controlplane/kube-apiserver: it does not exist")
	for _, c := range [][2]string{{"4.19.2", "health=Progressing waiting for controlplane/kube-apiserver (controlplane/kube-apiserver: Outdated"}, {"4.19.3", "health=Healthy"}} {
		h.Applyf(t, `{apiVersion: hypershift.openshift.io/v1beta1, kind: ControlPlaneComponent, metadata: {name: kube-apiserver, namespace: hosted-h},
  status: {version: %s, conditions: [{type: Available, status: "True"}, {type: RolloutComplete, status: "True"}]}}`, c[0])
		f.expect("Component", "cni", c[1])
	}
}

func workloads(t *testing.T, h *hub.Hub) {
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, labels: {slipway.dev/component: %[1]s}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}\n"
	f := render(t, h, "w", fixture.Hive("w").Adding("clusters/w", fixture.Workload("StatefulSet", "w", "set", ""), fixture.Workload("DaemonSet", "w", "daemon", ""), fmt.Sprintf(job, "good"), fmt.Sprintf(job, "bad")))
	f.apply(-1, 0)
	const ended = `status: {startTime: "2026-01-01T00:00:00Z", %s conditions: [{type: %s, status: "True", reason: Done}, {type: %s, status: "True", reason: Done}]}`
	for _, c := range []struct{ kind, name, status, want string }{
		{"StatefulSet", "set", "status: {observedGeneration: GENERATION, replicas: 1, readyReplicas: 1, availableReplicas: 1}", "Available=True AsExpected \nDependenciesMet=True AsExpected \nProgressing=True"},
		{"StatefulSet", "set", "status: {observedGeneration: GENERATION, replicas: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1}", "Progressing=False AsExpected"},
		{"DaemonSet", "daemon", "status: {observedGeneration: GENERATION, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 1}", "2 are updated and 1 available"},
		{"DaemonSet", "daemon", "status: {observedGeneration: GENERATION, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}", "Progressing=False AsExpected"},
		{"Job", "good", fmt.Sprintf(ended, `completionTime: "2026-01-01T00:01:00Z",`, "SuccessCriteriaMet", "Complete"), "Progressing=False AsExpected"},
		{"Job", "bad", fmt.Sprintf(ended, "", "FailureTarget", "Failed"), "Progressing=False ReconciliationError"},
	} {
		f.set(c.kind, c.name, c.status)
		f.expect("Component", c.name, c.want)
	}

	// A Job that is cleaned up before the rest of its component is ready has still run.
	f = render(t, h, "j", fixture.Hive("j").Adding("clusters/j", fixture.Workload("Deployment", "j", "db", ""), fmt.Sprintf(job, "db")))
	f.apply(-1, 0)
	f.set("Job", "db", fmt.Sprintf(ended, `completionTime: "2026-01-01T00:01:00Z",`, "SuccessCriteriaMet", "Complete"))
	f.expect("Component", "db", "RollingOut Deployment db: of 1 pods, 0 are updated and 0 available\n")
	fixture.Must(t, h.Client.Delete(t.Context(), &unstructured.Unstructured{Object: f.find("Job", "db")}, client.PropagationPolicy("Background")))
	f.set("Deployment", "db", rolledOut)
	f.expect("Component", "db", "Progressing=False AsExpected")
}

func ownWaves(t *testing.T, h *hub.Hub) {
	f := render(t, h, "o", fixture.Hive("o").Edit("bases/hive/cluster.yaml", "metadata:\n", "metadata:\n  annotations: {argocd.argoproj.io/sync-wave: '5'}\n"))
	f.apply(0)
	f.expect("FleetCluster", "o", "health=Healthy Missing")
	f.apply(5)
	f.set("ClusterDeployment", "o", `status: {conditions: [{type: ProvisionStopped, status: "True", reason: InstallOnlyOnceSet}]}`)
	live := f.expect("FleetCluster", "o", "health=Healthy Failed")
	live.Set("2020-01-01T00:00:00Z", "status", "changedAt")
	aged := object.Object(object.Clone(map[string]any(f.find("FleetCluster", "o"))).(map[string]any))
	aged["status"] = live["status"]
	h.Apply(t, aged)
	f.expect("FleetCluster", "o", "health=Degraded Failed")
	f.find("FleetCluster", "o").Set("changed", "spec", "ownWaves")
	f.apply(0)
	f.expect("FleetCluster", "o", "health=Healthy Failed") // the fix is in wave 5
}
