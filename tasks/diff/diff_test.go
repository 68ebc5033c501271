package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func diffOf(t *testing.T, repo *drive.Repo, flags ...string) report.Reviewed {
	t.Helper()
	var r report.Reviewed
	out := drive.Run(t, append([]string{"diff", repo.Dir, "--base", "main", "-o", "json"}, flags...)...)
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil {
		t.Fatalf("%+v", out)
	}
	return r
}

func TestEffects(t *testing.T) {
	hive, hosted := fixture.Hive("a"), fixture.Hosted("h")
	example := fixture.Read(t, fixture.Root(t, "examples/fleet"))
	asleep := hive.Append("bases/hive/cluster.yaml", "  powerState: Hibernating\n")
	const pool = "clusters/h/pool.yaml"
	paused := func(until string) fixture.Files { return hosted.Append(pool, "  pausedUntil: '"+until+"'\n") }
	placed := hosted.Edit("clusters/h/cluster.yaml", "4.19.3", "4.18.3").Edit(pool, "4.19.3", "4.18.3").
		Edit(pool, "type: None", "type: None\n    aws: {placement: {tenancy: default}}")
	poolOfOne := example.Edit("clusters/ci-pool/cluster-pool.yaml", "size: 2", "size: 1")
	for name, c := range map[string]struct {
		before, after fixture.Files
		want          []string
	}{
		"nothing":       {hive, hive.Append("bases/hive/pool.yaml", "# a comment\n"), nil},
		"move":          {hive, hive.Move("clusters/a", "clusters/z"), nil},
		"held":          {hive, fixture.Scaled(hive, "a", "5").With(fixture.Config("hold: [clusters/a]")), nil},
		"hold lifted":   {hive.With(fixture.Config("hold: [clusters/*]")), hive, []string{"lifts the hold, which publishes all that changed while it stood: that is not shown here"}},
		"hold reworded": {hive.With(fixture.Config("hold: [clusters/*, old/a]")), hive.With(fixture.Config("hold: [clusters/a, old/*]")), nil},
		"hold lifted off a removed folder": {hive.With(fixture.Config("hold: [clusters/b]")), hive,
			[]string{"lifts the hold on a folder that is gone: if it is still published, its destroy or release takes effect now"}},
		"destroy":    {fixture.Hive("a", "b"), hive, []string{"destroys the ClusterDeployment b"}},
		"release":    {fixture.Hive("a", "b"), hive.With(fixture.Config("release: [ClusterDeployment/b/b]")), []string{"stops managing the ClusterDeployment b, and leaves it running"}},
		"lose pool":  {hosted, hosted.Edit("clusters/h/kustomization.yaml", "- pool.yaml\n", ""), []string{"destroys the NodePool h-workers: 2"}},
		"create":     {hive, fixture.Hive("a", "b"), []string{"creates the ClusterDeployment b at 4.19.3"}},
		"scale":      {hive, fixture.Scaled(hive, "a", "5"), []string{"scales the MachinePool a-worker from 3 to 5"}},
		"hibernate":  {hive, asleep, []string{"hibernates the ClusterDeployment a"}},
		"resume":     {asleep, hive, []string{"resumes the ClusterDeployment a"}},
		"refused":    {hive, hive.Edit("bases/hive/cluster.yaml", "example.com", "example.org"), []string{"the hub would refuse /spec/baseDomain of a ClusterDeployment"}},
		"image set":  {hive, hive.Edit("bases/hive/cluster.yaml", "4.19.3", "4.20.0"), []string{"changes spec.provisioning of the ClusterDeployment a, for the next install only"}},
		"was broken": {hive.Without("clusters/a/install-config.yaml"), hive, []string{"does not render at the base, so there is nothing to compare with"}},
		"not judged": {hosted, hosted.Append("clusters/h/cluster.yaml", "  channel: fast\n  configuration: {oauth: {a: b}}\n  labels: {a: b}\n"),
			[]string{"changes spec.configuration and spec.labels of the HostedCluster h: not judged"}},
		"node labels":         {hosted, hosted.Append("clusters/h/pool.yaml", "  nodeLabels: {a: b}\n"), []string{"changes the node labels of the NodePool h-workers, for new machines only"}},
		"node labels, rolled": {hosted, hosted.Append("clusters/h/pool.yaml", "  nodeLabels: {a: b}\n  config: [{name: c}]\n"), []string{"replaces the machines of the NodePool h-workers: 2"}},
		"paused pool": {paused("true"), paused("true").Append(pool, "  config: [{name: c}]\n"),
			[]string{"replaces the machines of the NodePool h-workers, once it is no longer paused: 2"}},
		"pool paused until a date": {paused("2030-01-02T03:04:05Z"), paused("2030-01-02T03:04:05Z").Append(pool, "  config: [{name: c}]\n"),
			[]string{"replaces the machines of the NodePool h-workers, no earlier than 2030-01-02T03:04:05Z: 2"}},
		"pool not paused": {paused("false"), paused("false").Append(pool, "  config: [{name: c}]\n"),
			[]string{"replaces the machines of the NodePool h-workers: 2"}},
		"refused, so not replaced": {placed, placed.Edit(pool, "tenancy: default", "tenancy: default, capacityReservation: {id: a}"),
			[]string{"the hub would refuse /spec/platform/aws/placement/capacityReservation of a NodePool"}},
		"machine type, overridden": {hive, hive.Edit("bases/hive/pool.yaml", "m6a", "m7a").Edit("bases/hive/pool.yaml", "metadata:\n",
			"metadata:\n  annotations: {hive.openshift.io/override-machinepool-platform: 'true'}\n"), []string{"changes the platform of the MachinePool a-worker, for new machines only"}},
		"bootstrap template": {example, example.With(fixture.Customization("c", "  resourcePatches:\n  - target: {kind: KubeadmConfigTemplate}\n"+
			"    patches: [{op: add, path: /spec/template/spec/preKubeadmCommands, value: [date]}]")),
			[]string{"changes the KubeadmConfigTemplate of the MachineDeployment lab-workers, for new machines only"}},
		"worst first": {hosted.With(hive), hosted.Edit("clusters/h/pool.yaml", "4.19.3", "4.19.4").Edit("clusters/h/pool.yaml", "replicas: 2", "replicas: 4"), []string{
			"destroys the ClusterDeployment a", "replaces the machines of the NodePool h-workers: 4",
			"upgrades the NodePool h-workers from 4.19.3 to 4.19.4", "scales the NodePool h-workers from 2 to 4"}},
		"pool's image": {example, example.Edit("clusters/ci-pool/cluster-pool.yaml", "4.20.1", "4.19.10"),
			[]string{"makes the 2 unclaimed clusters of the ClusterPool ci-pool stale: Hive replaces them one by one"}},
		"pool of one": {poolOfOne, poolOfOne.Edit("clusters/ci-pool/cluster-pool.yaml", "4.20.1", "4.19.10"),
			[]string{"makes the unclaimed cluster of the ClusterPool ci-pool stale: Hive replaces it"}},
		"pool's template": {example, example.Edit("clusters/ci-pool/install-config.yaml", "m6i", "m7i"),
			[]string{"changes the install-config of the ClusterPool ci-pool, for the next install only"}},
		"manifest patch": {example, example.Edit("customizations/prod.yaml", "NLB", "Classic"),
			[]string{"changes the manifest patches of the ClusterDeployment <cluster>, for the next install only"}},
		"Cluster API": {example, example.With(fixture.Customization("c", "  resourcePatches:\n  - target: {kind: MachineDeployment}\n"+
			"    patches: [{op: add, path: /spec/template/spec/failureDomain, value: b}, {op: add, path: /spec/replicas, value: 7}]")),
			[]string{"replaces the machines of the MachineDeployment lab-workers: 7", "scales the MachineDeployment lab-workers from 2 to 7"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			for _, e := range diffOf(t, drive.Changed(t, c.before, c.after)).Effects {
				got = append(got, strings.TrimSuffix(fmt.Sprint(e.Text, ": ", e.Machines), ": 0"))
			}
			fixture.Same(t, "the effects", c.want, got)
		})
	}
}

func TestOneChangeToManyClustersIsShownOnce(t *testing.T) {
	before := fixture.Hive("c1", "c2", "c3", "c4", "c5").With(fixture.Hosted("h"))
	after := before.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 6").Edit("clusters/c2/install-config.yaml", "3 # a", "4 # a")
	repo := drive.Changed(t, before, after)
	out := drive.Run(t, "diff", repo.Dir, "--base", "main")
	out.Expect(t, 0)
	text, _, _ := strings.Cut(out.Stdout, "existing warning: there is no schema")
	fixture.Same(t, "the text", `Effects
  scales the MachinePool <cluster>-worker from 3 to 6
      in 5 clusters: clusters/c1, clusters/c2, clusters/c3 and 2 more
  changes the install-config of the ClusterDeployment c2, for the next install only
      in clusters/c2

MachinePool/<cluster>/<cluster>-worker changed in 5 clusters: clusters/c1, clusters/c2, clusters/c3 and 2 more
- /spec/replicas: 3
+ /spec/replicas: 6

Secret/c2/install-config changed in clusters/c2
- /data/install-config.yaml/compute/[name=worker]/replicas: 3
+ /data/install-config.yaml/compute/[name=worker]/replicas: 4

`, text)
	fixture.Same(t, "the clusters that are rendered", 5, len(diffOf(t, repo).Clusters))
	fixture.Same(t, "with --only", 1, len(diffOf(t, repo, "--only", "clusters/c1").Clusters))
}

func TestClustersAreGroupedByTheirFoldersNamesToo(t *testing.T) {
	example := fixture.Read(t, fixture.Root(t, "examples/fleet"))
	repo := drive.Changed(t, example, example.Append("bases/hosted-aws/node-pool.yaml", "  nodeDrainTimeout: 7m\n"))
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 0, "/<cluster>-workers changed in 2 clusters: clusters/data and clusters/web")

	// A name that the folders share is not the cluster's.
	nested := fixture.Hosted("a", "b").Move("clusters/a", "x/hosted").Move("clusters/b", "y/hosted").With(fixture.Config("clusters: ['*/hosted']"))
	repo = drive.Changed(t, nested, nested.Edit("x/hosted/pool.yaml", "replicas: 2", "replicas: 3").Edit("y/hosted/pool.yaml", "replicas: 2", "replicas: 3"))
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 0, "NodePool/hosted/<cluster>-workers changed in 2 clusters")
}

func TestOneRefusalInManyClustersIsShownOnce(t *testing.T) {
	before := fixture.Hive("a", "b", "c")
	drive.Run(t, "diff", drive.Changed(t, before, before.Edit("bases/hive/pool.yaml", "m6a", "m7a")).Dir, "--base", "main").
		Expect(t, 1, "[immutable-field]\n    in 3 clusters", "cluster: clusters/a, field: /spec/platform/aws/type}\n          and likewise", "1 error,")
}

func TestDiffSeesWhatOtherFoldersRelyOn(t *testing.T) {
	kept := fixture.ConfigMap("kept", "x")
	hub := func(objects ...string) fixture.Files {
		return fixture.Hosted("h").With(fixture.Config("hub: [hub/*]"), fixture.Folder("hub/shared", objects...))
	}
	before := hub(kept, fixture.Namespace("hosted"))
	held := fixture.Config("hub: [hub/*]\nhold: [clusters/h]")
	for _, repo := range []*drive.Repo{drive.Changed(t, before, hub(kept)), drive.Changed(t, before, before.Without("hub")), drive.Changed(t, before.With(held), hub(kept).With(held))} {
		drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 1, "Namespace/hosted is removed, but holds HostedCluster/hosted/h of clusters/h")
	}
	fixture.Same(t, "the folders rendered where nothing is removed", 1, len(diffOf(t, drive.Changed(t, before, before.Edit("hub/shared/objects.yaml", "key: x", "key: z"))).Clusters))

	secret := strings.Replace(fixture.ExternalSecret("h-pull"), "metadata:\n", "metadata:\n  namespace: hosted\n", 1)
	shared := func(objects ...string) fixture.Files {
		return hub(objects...).Edit("clusters/h/kustomization.yaml", "- secret.yaml\n", "")
	}
	drive.JSON(t, "diff", drive.Changed(t, shared(kept, secret), shared(kept)).Dir, "--base", "main").ExpectFindings(t, "warning reference-missing clusters/h")
}

func TestImageSets(t *testing.T) {
	set := func(version, image string) string {
		return "apiVersion: hive.openshift.io/v1\nkind: ClusterImageSet\nmetadata: {name: ocp-" + version + "}\nspec: {releaseImage: " + image + "}\n"
	}
	pool := fixture.Folder("clusters/p", "apiVersion: hive.openshift.io/v1\nkind: ClusterPool\nmetadata: {name: p, namespace: p}\n"+
		"spec: {size: 1, baseDomain: example.com, imageSetRef: {name: ocp-4.20.0}, platform: {none: {}}}\n")
	repo := func(sets ...string) fixture.Files {
		return fixture.Hive("a", "b").With(pool, fixture.Config("hub: [hub/*]"), fixture.Folder("hub/sets", sets...))
	}
	ofClusters, ofPool, unused := set("4.19.3", "one"), set("4.20.0", "one"), set("4.21.0", "one")
	before := repo(ofClusters, ofPool, unused)
	var got []string
	for _, e := range diffOf(t, drive.Changed(t, before, before.Edit("hub/sets/objects.yaml", "one", "two"))).Effects {
		got = append(got, fmt.Sprint(e.Text, e.Clusters))
	}
	fixture.Same(t, "the effects", []string{
		"changes the release of the ClusterImageSet ocp-4.19.3, for the next install only[clusters/a clusters/b]",
		"changes the release of the ClusterImageSet ocp-4.20.0, for the next install only: a pool keeps its unclaimed clusters[clusters/p]",
		"changes the release of the ClusterImageSet ocp-4.21.0, for the next install only[hub/sets]"}, got)

	for _, c := range []struct {
		after fixture.Files
		want  []string
	}{
		{repo(ofClusters, ofPool), nil},
		{repo(ofPool, unused), []string{"warning reference-missing clusters/a", "warning reference-missing clusters/b",
			"warning reference-missing hub/sets ...ClusterImageSet/ocp-4.19.3 is removed, but clusters/a and clusters/b cannot install"}},
		{repo(ofClusters, unused), []string{"warning reference-missing clusters/p",
			"error reference-missing hub/sets ...ClusterImageSet/ocp-4.20.0 is removed, but clusters/p cannot install"}},
	} {
		published := drive.NewRepo(t)
		published.Publish(before).ExpectFindings(t)
		published.Publish(c.after).ExpectFindings(t, c.want...)
		drive.JSON(t, "diff", published.Dir, "--base", "main~").ExpectFindings(t, c.want...)
	}
}

func TestAMapOfOneKeyIsShownAsAMap(t *testing.T) {
	before := fixture.Hive("a")
	drive.Run(t, "diff", drive.Changed(t, before, before.Append("bases/hive/pool.yaml", "  labels: {a: b}\n  note: 'a: b'\n  empty: {}\n")).Dir, "--base", "main").
		Expect(t, 0, "+ /spec/labels:\n+   a: b\n", "+ /spec/empty: {}\n", "+ /spec/note: ")
}

func TestDiffIgnoresLaterCommitsOfTheBase(t *testing.T) {
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	fork := repo.Set(files)
	repo.Git("branch", "change")
	repo.Set(fixture.Scaled(files, "b", "9"))
	repo.EditBranch("change", fixture.Scaled(files, "a", "5"))
	r := diffOf(t, repo, "--ref", "change")
	fixture.Same(t, "the base and the clusters", []string{fork, "clusters/a"}, append([]string{r.Base}, r.Effects[0].Clusters...))
	fixture.Same(t, "the effects", 1, len(r.Effects))
	drive.Run(t, "diff", repo.Dir, "--base", "nowhere").Expect(t, 2, "nowhere")
	drive.Run(t, "diff", repo.Dir).Expect(t, 2, "--base")
}
