package cli_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// changed returns a repo with before committed, and after in its working tree.
func changed(t *testing.T, before, after fixture.Files) *drive.Repo {
	t.Helper()
	repo := drive.NewRepo(t)
	repo.Set(before)
	after.Write(t, repo.Dir)
	return repo
}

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
	configured := withObject(hosted, "h", fixture.ConfigMap("tuning", "one")).Append("clusters/h/pool.yaml", "  config: [{name: tuning}]\n")
	for name, c := range map[string]struct {
		before, after fixture.Files
		want          []string
	}{
		"nothing":       {hive, hive.Append("bases/hive/pool.yaml", "# a comment\n"), nil},
		"move":          {hive, hive.Move("clusters/a", "clusters/z"), nil},
		"held":          {hive, scaled(hive, "a", "5").With(fixture.Config("hold: [clusters/a]")), nil},
		"hold lifted":   {hive.With(fixture.Config("hold: [clusters/*]")), hive, []string{"lifts the hold, which publishes all that changed while it stood: that is not shown here"}},
		"hold reworded": {hive.With(fixture.Config("hold: [clusters/*, old/a]")), hive.With(fixture.Config("hold: [clusters/a, old/*]")), nil},
		"hold lifted off a removed folder": {hive.With(fixture.Config("hold: [clusters/b]")), hive,
			[]string{"lifts the hold on a folder that is gone: if it is still published, its destroy or release takes effect now"}},
		"destroy":             {fixture.Hive("a", "b"), hive, []string{"destroys the ClusterDeployment b"}},
		"release":             {fixture.Hive("a", "b"), hive.With(fixture.Config("release: [ClusterDeployment/b/b]")), []string{"stops managing the ClusterDeployment b, and leaves it running"}},
		"lose pool":           {hosted, hosted.Edit("clusters/h/kustomization.yaml", "- pool.yaml\n", ""), []string{"destroys the NodePool h-workers: 2"}},
		"create":              {hive, fixture.Hive("a", "b"), []string{"creates the ClusterDeployment b at 4.19.3"}},
		"scale":               {hive, scaled(hive, "a", "5"), []string{"scales the MachinePool a-worker from 3 to 5"}},
		"hibernate":           {hive, asleep, []string{"hibernates the ClusterDeployment a"}},
		"resume":              {asleep, hive, []string{"resumes the ClusterDeployment a"}},
		"refused":             {hive, hive.Edit("bases/hive/cluster.yaml", "example.com", "example.org"), []string{"the hub would refuse /spec/baseDomain of a ClusterDeployment"}},
		"image set":           {hive, hive.Edit("bases/hive/cluster.yaml", "4.19.3", "4.20.0"), []string{"changes spec.provisioning of the ClusterDeployment a, for the next install only"}},
		"was broken":          {hive.Without("clusters/a/install-config.yaml"), hive, []string{"does not render at the base, so there is nothing to compare with"}},
		"node config":         {configured, configured.Edit("clusters/h/extra.yaml", "one", "two"), []string{"replaces the machines of the NodePool h-workers: 2"}},
		"node labels":         {hosted, hosted.Append("clusters/h/pool.yaml", "  nodeLabels: {a: b}\n"), []string{"changes the node labels of the NodePool h-workers, for new machines only"}},
		"node labels, rolled": {hosted, hosted.Append("clusters/h/pool.yaml", "  nodeLabels: {a: b}\n  config: [{name: c}]\n"), []string{"replaces the machines of the NodePool h-workers: 2"}},
		"machine type, overridden": {hive, hive.Edit("bases/hive/pool.yaml", "m6a", "m7a").Edit("bases/hive/pool.yaml", "metadata:\n",
			"metadata:\n  annotations: {hive.openshift.io/override-machinepool-platform: 'true'}\n"), []string{"changes the platform of the MachinePool a-worker, for new machines only"}},
		"bootstrap template": {example, example.With(fixture.Customization("c", "  resourcePatches:\n  - target: {kind: KubeadmConfigTemplate}\n"+
			"    patches: [{op: add, path: /spec/template/spec/preKubeadmCommands, value: [date]}]")),
			[]string{"changes the KubeadmConfigTemplate of the MachineDeployment lab-workers, for new machines only"}},
		"worst first": {hosted.With(hive), hosted.Edit("clusters/h/pool.yaml", "4.19.3", "4.20.0").Edit("clusters/h/pool.yaml", "replicas: 2", "replicas: 4"), []string{
			"destroys the ClusterDeployment a", "replaces the machines of the NodePool h-workers: 4",
			"upgrades the NodePool h-workers from 4.19.3 to 4.20.0", "scales the NodePool h-workers from 2 to 4"}},
		"pool's image": {example, example.Edit("clusters/ci-pool/cluster-pool.yaml", "4.20.1", "4.19.10"),
			[]string{"makes the 2 unclaimed clusters of the ClusterPool ci-pool stale: Hive replaces them one by one"}},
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
			for _, e := range diffOf(t, changed(t, c.before, c.after)).Effects {
				got = append(got, strings.TrimSuffix(fmt.Sprint(e.Text, ": ", e.Machines), ": 0"))
			}
			fixture.Same(t, "the effects", c.want, got)
		})
	}
}

func TestOneChangeToManyClustersIsShownOnce(t *testing.T) {
	before := fixture.Hive("c1", "c2", "c3", "c4", "c5").With(fixture.Hosted("h"))
	after := before.Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 6").Edit("clusters/c2/install-config.yaml", "3 # a", "4 # a")
	repo := changed(t, before, after)
	out := drive.Run(t, "diff", repo.Dir, "--base", "main")
	out.Expect(t, 0)
	text, _, _ := strings.Cut(out.Stdout, "Not checked")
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
	repo := changed(t, example, example.Append("bases/hosted-aws/node-pool.yaml", "  nodeDrainTimeout: 7m\n"))
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 0, "/<cluster>-workers changed in 2 clusters: clusters/data and clusters/web")

	// A name that the folders share is not the cluster's.
	nested := fixture.Hosted("a", "b").Move("clusters/a", "x/hosted").Move("clusters/b", "y/hosted").With(fixture.Config("clusters: ['*/hosted']"))
	repo = changed(t, nested, nested.Edit("x/hosted/pool.yaml", "replicas: 2", "replicas: 3").Edit("y/hosted/pool.yaml", "replicas: 2", "replicas: 3"))
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 0, "NodePool/hosted/<cluster>-workers changed in 2 clusters")
}

func TestOneRefusalInManyClustersIsShownOnce(t *testing.T) {
	before := fixture.Hive("a", "b", "c")
	drive.Run(t, "diff", changed(t, before, before.Edit("bases/hive/pool.yaml", "m6a", "m7a")).Dir, "--base", "main").
		Expect(t, 1, "[immutable-field]\n    in 3 clusters", "cluster: clusters/a, field: /spec/platform/aws/type}\n          and likewise", "1 error,")
}

func TestAReviewFromTheWrongFolderFails(t *testing.T) {
	repo := changed(t, fixture.Hive("a", "b"), fixture.Hive("a"))
	for _, command := range []string{"check", "diff"} {
		for _, folder := range []string{"/clusters", "/clusters/a"} {
			drive.Run(t, command, repo.Dir+folder, "--base", "main").Expect(t, 1, "no folder with a kustomization", "not the top of the config repo")
		}
	}
}

func TestSlipsInHoldAndDestroyAreNamed(t *testing.T) {
	repo := changed(t, fixture.Hive("a", "b"), fixture.Hive("a").With(fixture.Config("hold: [clusters/aa]\ndestroy: [ClusterDeployment/b/bb]")))
	drive.Run(t, "check", repo.Dir).Expect(t, 0, "the hold on clusters/aa matches no folder", "keep it if it holds a removed folder")
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 1, "keep it if it holds a removed folder", "the entry ClusterDeployment/b/bb is close")
}

func TestDiffSeesWhatOtherFoldersRelyOn(t *testing.T) {
	kept := fixture.ConfigMap("kept", "x")
	hub := func(objects ...string) fixture.Files {
		return fixture.Hosted("h").With(fixture.Config("hub: [hub/*]"), fixture.Folder("hub/shared", objects...))
	}
	before := hub(kept, fixture.Namespace("hosted"))
	held := fixture.Config("hub: [hub/*]\nhold: [clusters/h]")
	for _, repo := range []*drive.Repo{changed(t, before, hub(kept)), changed(t, before, before.Without("hub")), changed(t, before.With(held), hub(kept).With(held))} {
		drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 1, "Namespace/hosted is removed, but holds HostedCluster/hosted/h of clusters/h")
	}
	fixture.Same(t, "the folders rendered where nothing is removed", 1, len(diffOf(t, changed(t, before, before.Edit("hub/shared/objects.yaml", "key: x", "key: z"))).Clusters))

	secret := strings.Replace(fixture.ExternalSecret("h-pull"), "metadata:\n", "metadata:\n  namespace: hosted\n", 1)
	shared := func(objects ...string) fixture.Files {
		return hub(objects...).Edit("clusters/h/kustomization.yaml", "- secret.yaml\n", "")
	}
	drive.JSON(t, "diff", changed(t, shared(kept, secret), shared(kept)).Dir, "--base", "main").ExpectFindings(t, "warning reference-missing clusters/h")
}

func TestImageSets(t *testing.T) {
	set := func(version, image string) string {
		return "apiVersion: hive.openshift.io/v1\nkind: ClusterImageSet\nmetadata: {name: ocp-" + version + "}\nspec: {releaseImage: " + image + "}\n"
	}
	pool := fixture.Folder("clusters/p", "apiVersion: hive.openshift.io/v1\nkind: ClusterPool\nmetadata: {name: p, namespace: p}\n"+
		"spec: {size: 1, baseDomain: example.com, imageSetRef: {name: ocp-4.20.0}, platform: {aws: {region: us-east-1}}}\n")
	repo := func(sets ...string) fixture.Files {
		return fixture.Hive("a", "b").With(pool, fixture.Config("hub: [hub/*]"), fixture.Folder("hub/sets", sets...))
	}
	ofClusters, ofPool, unused := set("4.19.3", "one"), set("4.20.0", "one"), set("4.21.0", "one")
	before := repo(ofClusters, ofPool, unused)
	var got []string
	for _, e := range diffOf(t, changed(t, before, before.Edit("hub/sets/objects.yaml", "one", "two"))).Effects {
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
		{repo(ofPool, unused), []string{"warning reference-missing hub/sets ...ClusterImageSet/ocp-4.19.3 is removed, but clusters/a and clusters/b cannot install"}},
		{repo(ofClusters, unused), []string{"error reference-missing hub/sets ...ClusterImageSet/ocp-4.20.0 is removed, but clusters/p cannot install"}},
	} {
		published := drive.NewRepo(t)
		published.Publish(before).ExpectFindings(t)
		published.Publish(c.after).ExpectFindings(t, c.want...)
		drive.JSON(t, "diff", published.Dir, "--base", "main~").ExpectFindings(t, c.want...)
	}
}

func TestAMapOfOneKeyIsShownAsAMap(t *testing.T) {
	before := fixture.Hive("a")
	drive.Run(t, "diff", changed(t, before, before.Append("bases/hive/pool.yaml", "  labels: {a: b}\n  note: 'a: b'\n  empty: {}\n")).Dir, "--base", "main").
		Expect(t, 0, "+ /spec/labels:\n+   a: b\n", "+ /spec/empty: {}\n", "+ /spec/note: ")
}

func TestDiffIgnoresLaterCommitsOfTheBase(t *testing.T) {
	repo, files := drive.NewRepo(t), fixture.Hive("a", "b")
	fork := repo.Set(files)
	repo.Git("branch", "change")
	repo.Set(scaled(files, "b", "9"))
	repo.EditBranch("change", scaled(files, "a", "5"))
	r := diffOf(t, repo, "--ref", "change")
	fixture.Same(t, "the base and the clusters", []string{fork, "clusters/a"}, append([]string{r.Base}, r.Effects[0].Clusters...))
	fixture.Same(t, "the effects", 1, len(r.Effects))
	drive.Run(t, "diff", repo.Dir, "--base", "nowhere").Expect(t, 2, "nowhere")
	drive.Run(t, "diff", repo.Dir).Expect(t, 2, "--base")
}

func TestOnlyNewErrorsFailAReview(t *testing.T) {
	files := fixture.Hive("a", "b").Edit("clusters/a/install-config.yaml", "us-east-1", "eu-west-1")
	repo := changed(t, files, scaled(files, "b", "5"))
	drive.Run(t, "check", repo.Dir).Expect(t, 1)
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 0, "existing error", "1 that the base has too")

	files.Edit("clusters/a/install-config.yaml", "apiVersion", "# moved down\napiVersion").Write(t, repo.Dir)
	drive.Run(t, "diff", repo.Dir, "--base", "main").Expect(t, 0, "existing error", "1 folder with an existing error would still not be published")

	files.Edit("bases/hive/kustomization.yaml", "- pool.yaml\n", "").Write(t, repo.Dir)
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 1, "destroy: [MachinePool/a/a-worker]")

	files.With(files.Move("clusters/b", "clusters/copy")).Write(t, repo.Dir)
	drive.Run(t, "check", repo.Dir, "--base", "main").Expect(t, 1, "object-conflict")
}

func TestMarkdownFitsAndKeepsTextAsText(t *testing.T) {
	before := fixture.Hive("a")
	objects := []string{fixture.ConfigMap("a-first", "\"``` @everyone <img src=x>\"")}
	for i := range 150 {
		objects = append(objects, fixture.ConfigMap(fmt.Sprint("m", i), strings.Repeat("x", 500)))
	}
	out := drive.Run(t, "diff", changed(t, before, withObject(before, "a", strings.Join(objects, "---\n"))).Dir, "--base", "main", "-o", "markdown")
	out.Expect(t, 0, "````diff\n+ apiVersion: v1", "**Cut to fit a comment:**")
	fixture.Same(t, "it fits", true, len(out.Stdout) <= report.CommentLimit)
	shown := strings.Count(out.Stdout, " added`")
	out.Expect(t, 0, fmt.Sprintf("%d changes left out", len(objects)-shown))
	outside := regexp.MustCompile("(?s)\n````diff.*?\n````\n").ReplaceAllString(out.Stdout, "")
	fixture.Same(t, "a mention outside a block", false, strings.Contains(outside, "@everyone"))
}

func TestAnnotations(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a").Edit("clusters/a/install-config.yaml", "us-east-1", "50%").Move("clusters/a", "clusters/a, b").Move("clusters", "my fleet/clusters").Move("bases", "my fleet/bases"))
	drive.Run(t, "check", repo.Dir+"/my fleet", "-o", "github").
		Expect(t, 1, `::error title=install-config-invalid,file=my fleet/clusters/a%2C b/install-config.yaml,line=20::the install-config's region is "50%25"`, "%0AIn clusters/a, b")

	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	fixture.Must(t, json.Unmarshal([]byte(drive.Run(t, "check", repo.Dir+"/my fleet", "-o", "sarif").Stdout), &log))
	result := log.Runs[0].Results[0]
	place := result.Locations[0].PhysicalLocation
	fixture.Same(t, "the result", "2.1.0 install-config-invalid install-config-invalid error my%20fleet/clusters/a,%20b/install-config.yaml 20\n",
		fmt.Sprintln(log.Version, result.RuleID, log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID, result.Level, place.ArtifactLocation.URI, place.Region.StartLine))
}

func TestWriteWaivers(t *testing.T) {
	const waiver = "- {rule: install-config-invalid, cluster: clusters/a, field: /data/install-config.yaml/platform/aws/region}\n"
	files := fixture.Hive("a").Edit("clusters/a/install-config.yaml", "us-east-1", "eu-west-1")
	for _, config := range []fixture.Files{{}, fixture.Config("# mine\nhub:    []"), fixture.Config("# mine\nwaivers: []\nhub: []")} {
		dir := files.With(config).Dir(t)
		drive.Run(t, "check", dir, "--write-waivers").Expect(t, 0, "Added 1 waiver")
		drive.JSON(t, "check", dir).ExpectFindings(t)
		written := fixture.Read(t, dir)["slipway.yaml"]
		if !strings.Contains(config["slipway.yaml"], "waivers") && len(config) > 0 {
			fixture.Same(t, "the file", config["slipway.yaml"]+"waivers:\n"+waiver, written)
		}
		fixture.Same(t, "the comment stays", len(config) > 0, strings.Contains(written, "# mine"))
	}
	drive.Run(t, "check", files.Without("bases/hive/pool.yaml").Dir(t), "--write-waivers").Expect(t, 1, "Added 0 waivers", "build-failed")
}

func TestAWrittenWaiverIsForOneMangledScalar(t *testing.T) {
	files := withObject(fixture.Hive("a"), "a", "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: t}\nspec:\n  v: [4.20]\n").
		Append("clusters/a/kustomization.yaml", "- target: {kind: Thing}\n  patch: |\n    - {op: add, path: /spec/p, value: {q: 7.50}}\n")
	dir := files.Dir(t)
	drive.Run(t, "check", dir, "--write-waivers").Expect(t, 0, "Added 2 waivers")
	written := fixture.Read(t, dir)
	for _, field := range []string{"field: /spec/v/0}", "field: /spec/p/q}"} {
		fixture.Same(t, field, true, strings.Contains(written["slipway.yaml"], field))
	}
	drive.Check(t, written.Append("clusters/a/extra.yaml", "  w: 4.30\n")).ExpectFindings(t, "warning scalar-mangled ...4.30")
}

func TestExplain(t *testing.T) {
	drive.Run(t, "explain", "cluster-destroyed").Expect(t, 0, "error, fixed", "`destroy`")
	drive.Run(t, "explain").Expect(t, 0, "schema-invalid", "install-only")
	drive.Run(t, "explain", "schema-invalide").Expect(t, 2, `did you mean "schema-invalid"`)
}
