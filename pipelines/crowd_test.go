package pipelines

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"slipway.dev/slipway/tasks/fetch"
	"slipway.dev/slipway/tasks/jsonpatch"
	"slipway.dev/slipway/test/fixture"
)

const crowdedCAPI = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: NAME}
spec:
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSCluster, name: NAME}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: NAME}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: NAME}
spec: {region: us-east-1}
`

const crowdedImport = `apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: NAME}
spec: {hubAcceptsClient: false}
`

// crowd returns a repo with n copies of a cluster in one folder. That is a plain directory, because kustomize's own
// work grows with the square of n.
func crowd(t *testing.T, cluster string, n int) fixture.Files {
	files := fixture.Config("directories: [clusters/all]\nregistration: {import: hosted}").With(
		fixture.PoolPatch("scale", "  installConfigPatches: [{op: add, path: /fips, value: true}]\n", fixture.SetReplicas("4")))
	for i := range n {
		name := fmt.Sprintf("c%03d", i)
		var texts []string
		for _, o := range fixture.Objects(t, strings.ReplaceAll(fixture.Namespace("NAME")+"---\n"+cluster, "NAME", name)) {
			o.Set(name, "metadata", "namespace")
			texts = append(texts, string(o.YAML()))
		}
		files["clusters/all/"+name+".yaml"] = strings.Join(texts, "---\n")
	}
	return files
}

// Allocation stands in for time. Each cluster has a finding to locate.
func TestClustersInOneFolderCostInProportionToTheirNumber(t *testing.T) {
	hive, hosted := fixture.Hive("NAME"), fixture.Hosted("NAME")
	installConfig := fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: install-config}\nstringData: {install-config.yaml: %q}\n",
		hive["clusters/NAME/install-config.yaml"])
	for platform, cluster := range map[string]string{
		"Hive":        strings.ReplaceAll(hive["bases/hive/cluster.yaml"]+"---\n"+hive["bases/hive/pool.yaml"], ": base", ": NAME") + "---\n" + installConfig,
		"HyperShift":  hosted["clusters/NAME/cluster.yaml"] + "---\n" + hosted["clusters/NAME/pool.yaml"],
		"Cluster API": crowdedCAPI,
		"imported":    crowdedImport,
	} {
		allocated(t, cluster, 1) // loads what a process loads once
		few, many := allocated(t, cluster, 20), allocated(t, cluster, 160)
		for step := range few {
			if many[step] > few[step]*5/4 {
				t.Errorf("%s: %s allocates %d bytes for a cluster among 20, and %d among 160", platform, step, few[step], many[step])
			}
		}
	}
}

// allocated returns the bytes that each step after the build allocates for one of n clusters in a folder.
func allocated(t *testing.T, cluster string, n int) map[string]uint64 {
	in, done, err := fetch.Source(t.Context(), fetch.Location{Repo: crowd(t, cluster, n).Dir(t)})
	fixture.Must(t, err)
	defer done()
	j, err := plan(t.Context(), in, Options{})
	fixture.Must(t, err)
	r, f := newRenderer(in.Repo, j.cfg, j.run, nil), j.run.Folder("clusters/all")
	fixture.Must(t, r.builder.Build(f))
	measure := func(step func()) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		step()
		runtime.ReadMemStats(&after)
		return (after.TotalAlloc - before.TotalAlloc) / uint64(n)
	}
	bytes := map[string]uint64{
		"patch":  measure(func() { jsonpatch.Apply(j.cfg, nil, f) }),
		"check":  measure(func() { fixture.Must(t, r.checker.Folder(f)) }),
		"locate": measure(func() { fixture.Must(t, r.builder.Locate(f)) }),
	}
	if len(f.After.AllLabels()) != n || len(f.AllFindings()) < n {
		t.Fatalf("want %d clusters with a finding each, got %d and %v", n, len(f.After.AllLabels()), f.After.Findings)
	}
	return bytes
}
