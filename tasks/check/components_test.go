package check_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func deployment(name, dependsOn string) string {
	return fixture.Workload("Deployment", "a", name, dependsOn)
}

func TestComponentInvalid(t *testing.T) {
	t.Parallel()
	hive := fixture.Hive("a")
	for want, files := range map[string]fixture.Files{
		"objects.yaml:7 the dependencies form a cycle: p -> q -> r -> p": hive.Adding("clusters/a", deployment("p", "q"), deployment("q", "r"), deployment("r", "p, cluster")),
		"cycle: p -> p": hive.Adding("clusters/a", deployment("p", "p")),
		`q depends on "databse"...did you mean "database"`: hive.Adding("clusters/a", deployment("database", ""), deployment("q", "databse")),
		"no cluster with a hosted control plane":           hive.Adding("clusters/a", deployment("p", "controlplane/etcd")),
		"depends on the cluster, and the folder has none":  fixture.Config("hub: [clusters/a]").With(fixture.Folder("clusters/a", deployment("p", "cluster"))),
		`"cluster" cannot name a component`:                hive.Adding("clusters/a", deployment("cluster", "")),
		"has dependencies, and is in no component":         hive.Adding("clusters/a", strings.Replace(deployment("p", "cluster"), "slipway.dev/component", "other", 1)),
		"sets waves of its own": hive.Adding("clusters/a", deployment("p", "cluster")).
			Edit("bases/hive/pool.yaml", "metadata:\n", "metadata:\n  annotations: {argocd.argoproj.io/sync-wave: '1'}\n"),
		"holds a MachinePool that the cluster is made of": hive.Adding("clusters/a", deployment("p", "cluster")).
			Edit("bases/hive/pool.yaml", "metadata:\n", "metadata:\n  labels: {slipway.dev/component: p}\n"),
	} {
		t.Run(want, func(t *testing.T) { drive.Check(t, files).ExpectFindings(t, "error component-invalid..."+want) })
	}
}

func randomComponents(random *rand.Rand) (objects []string, needs map[int][]int, needsCluster map[int]bool) {
	needs, needsCluster = map[int][]int{}, map[int]bool{}
	for i := range 6 {
		var names []string
		for j := range i {
			if random.IntN(4) == 0 {
				needs[i], names, needsCluster[i] = append(needs[i], j), append(names, fmt.Sprint("c", j)), needsCluster[i] || needsCluster[j]
			}
		}
		if outer := []string{"cluster", "controlplane/etcd", "", "", ""}[random.IntN(5)]; outer != "" {
			names, needsCluster[i] = append(names, outer), needsCluster[i] || outer == "cluster"
		}
		objects = append(objects, deployment(fmt.Sprint("c", i), strings.Join(names, ",")))
	}
	return objects, needs, needsCluster
}

// Whatever the graph, a Component comes after all that it waits for and before its own objects, and nothing waits behind the cluster that need not.
func TestWavesFollowDependencies(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 6))
	for range 25 {
		objects, needs, needsCluster := randomComponents(random)
		out := drive.Render(t, fixture.Hosted("a").Adding("clusters/a", objects...)).Under("clusters/a")
		body := func(i int) object.Object { return drive.Object(t, out, fmt.Sprintf("deployment-c%d.yaml", i)) }
		for i := range 6 {
			gate := drive.Object(t, out, fmt.Sprintf("component-hosted.a.c%d.yaml", i))
			version, _ := body(i).Annotation("slipway.dev/component-version")
			sound := version == gate.String("spec", "version") && (len(gate.List("spec", "dependsOn")) == 0) == (fixture.Wave(body(i)) == 0) && fixture.Wave(gate) == max(0, fixture.Wave(body(i))-1)
			for _, j := range needs[i] {
				sound = sound && fixture.Wave(body(j)) < fixture.Wave(gate)
			}
			for j := range 6 {
				sound = sound && (!needsCluster[i] || needsCluster[j] || fixture.Wave(body(j)) < fixture.Wave(gate))
			}
			if !sound || fixture.Wave(drive.Object(t, out, "fleetcluster-hosted.a.yaml")) != 0 {
				t.Fatalf("c%d is out of order in\n%s", i, out)
			}
		}
	}
}

func TestAComponentsVersionFollowsItsObjectsAlone(t *testing.T) {
	t.Parallel()
	files := fixture.Hive("a").Adding("clusters/a", deployment("p", ""), deployment("q", "p"))
	before := drive.Render(t, files).Under("clusters/a")
	after := drive.Render(t, files.Edit("clusters/a/objects.yaml", "q:1", "q:2").Move("clusters/a", "clusters/moved")).Under("clusters/moved")
	var changed []string
	for _, name := range before.Names() {
		if before[name] != after[name] {
			changed = append(changed, name)
		}
	}
	if got := strings.Join(changed, " "); got != "component-a.q.yaml deployment-q.yaml fleetcluster-a.yaml" {
		t.Errorf("these changed: %s", got)
	}
}

func TestALabelledNamespaceAccountsForThePullSecret(t *testing.T) {
	t.Parallel()
	files := fixture.Hive("a").With(fixture.Files{"bases/hive/secrets.yaml": fixture.ExternalSecret("aws-creds")})
	drive.Check(t, files).ExpectFindings(t, "warning reference-missing...pull-secret")
	drive.Check(t, files.Append("bases/hive/namespace.yaml", "  labels: {slipway.dev/pull-secret: 'true'}\n")).ExpectFindings(t)
}
