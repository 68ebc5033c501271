package doctor_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/hub/adopt"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
	"slipway.dev/slipway/test/gittest"
	"slipway.dev/slipway/test/hub"
)

// adoption is a hub on which the cluster a runs already, and the repo that it is published in.
type adoption struct {
	world

	repo *drive.Repo
}

const (
	argoHead  = "apiVersion: argoproj.io/v1alpha1, kind: "
	toTheHub  = "destination: {server: https://kubernetes.default.svc}"
	finalizer = "resources-finalizer.argocd.argoproj.io"
)

// The parts share a hub, and each leaves it ready for the handover.
func TestAdoption(t *testing.T) {
	h := server.Use(t, "testdata/argocd.yaml", "testdata/gadget.yaml", fixture.Root(t, "kustomize/crds"), hub.SmallCRDs(t), hub.SmallCRD("external-secrets.io/v1", "ExternalSecret").Dir(t))
	kubeconfig, repo := h.Kubeconfig(t), drive.NewRepo(t)
	for _, part := range []struct {
		name string
		test func(adoption)
	}{
		{"the printed commands empty the list", adoption.fromACascadingSet},
		{"every way to track and to cascade", adoption.applications},
		{"only the user's clusters are to be published", adoption.strays},
		{"what the first sync would do", adoption.firstSync},
		{"what may not be read is no all-clear", adoption.rights},
		{"a Fleet names the branch", adoption.fleets},
		{"after the handover", adoption.handover},
	} {
		if !t.Run(part.name, func(t *testing.T) { part.test(adoption{world{Hub: h, t: t, kubeconfig: kubeconfig}, repo}) }) {
			return
		}
	}
}

// expect fails unless the list is just this, as "problem object".
func (a adoption) expect(want []string, flags ...string) adopt.Report {
	a.t.Helper()
	out := a.doctor(append([]string{"--adopt", a.repo.Dir, "-o", "json"}, flags...)...)
	var report adopt.Report
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		a.t.Fatal(err, out.Stderr)
	}
	var got []string
	for _, item := range report.Items {
		got = append(got, string(item.Problem)+" "+item.Object)
	}
	fixture.Same(a.t, "the list", slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
	fixture.Same(a.t, "not checked", []string{}, report.NotChecked)
	out.Expect(a.t, min(len(want), 1))
	return report
}

func (a adoption) shell(script, stdin string) string {
	a.t.Helper()
	cmd := exec.CommandContext(a.t.Context(), "sh", "-ec", script)
	cmd.Env = []string{"PATH=" + a.Env.BinaryAssetsDirectory, "HOME=" + a.t.TempDir()}
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		a.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (a adoption) kubectl(args, stdin string) string {
	a.t.Helper()
	return a.shell(fmt.Sprintf("kubectl --kubeconfig '%s' %s", a.kubeconfig, args), stdin)
}

// paste runs a report's commands.
func (a adoption) paste(report adopt.Report) {
	a.t.Helper()
	var script strings.Builder
	for _, item := range report.Items {
		script.WriteString(item.Command + "\n")
	}
	a.shell(script.String(), "")
}

// syncAs applies objects as an Application does by default: on the client's side, and marked as its own.
func (a adoption) syncAs(app string, objects object.Set) {
	a.t.Helper()
	var text strings.Builder
	for _, o := range objects {
		delete(o.Map("metadata"), "annotations")
		o.Set(fmt.Sprintf("%s:%s/%s:%s/%s", app, o.Kind().Group, o.Kind().Name, o.Namespace(), o.Name()), "metadata", "annotations", "argocd.argoproj.io/tracking-id")
		text.WriteString(string(o.YAML()) + "---\n")
	}
	a.kubectl("apply --validate=false --field-manager argocd-controller -f -", text.String())
}

func (a adoption) application(namespace, name, metadata, rest string) {
	a.t.Helper()
	a.apply("{%s Application, metadata: {namespace: %s, name: %s, %s}, %s}", argoHead, namespace, name, metadata, rest)
}

func ownedBy(set string) string {
	return "ownerReferences: [{" + argoHead + "ApplicationSet, name: " + set + ", uid: u}]"
}

const listsTheCluster = "status: {resources: [{group: hive.openshift.io, kind: ClusterDeployment, namespace: a, name: a}]}"

func (a adoption) fromACascadingSet() {
	a.repo.Set(fixture.Hive("a"))
	a.doctor("--adopt", a.repo.Dir).Expect(a.t, 1, "there is no such branch")
	a.repo.Publish(fixture.Hive("a"))
	var running object.Set
	for name, text := range a.repo.Rendered().Under("clusters/a") {
		if o := object.Parse([]byte(text)); name != "slipway.app" && o.Kind() != object.FleetCluster {
			running = append(running, o)
		}
	}
	running.Sort()
	a.syncAs("a", running)
	const automated = "syncPolicy: {automated: {prune: true}}"
	a.apply("{%s ApplicationSet, metadata: {namespace: argocd, name: old}, spec: {template: {spec: {%s}}}}", argoHead, automated)
	a.application("argocd", "a", ownedBy("old")+", finalizers: ["+finalizer+"]", "spec: {"+automated+"}")

	const versions = "get ns,secret,clusterdeployment,machinepool.hive.openshift.io,externalsecret -A -o 'jsonpath={.items[*].metadata.resourceVersion}'"
	before, old := a.kubectl(versions, ""), []string{"cascade Application/argocd/a", "syncing Application/argocd/a"}
	report := a.expect(append([]string{
		"unguarded ClusterDeployment/a/a", "unguarded MachinePool/a/a-worker", "unguarded Namespace/a",
		"unguarded Secret/a/install-config", "unguarded ExternalSecret/a/aws-creds", "unguarded ExternalSecret/a/pull-secret",
	}, old...))
	a.doctor("--adopt", a.repo.Dir).Expect(a.t, 1, "its deletion would take ClusterDeployment/a/a", "-n argocd patch applicationsets.argoproj.io/old", "8 to do")
	fixture.Same(a.t, "the objects' versions", before, a.kubectl(versions, ""))
	a.paste(report)
	// No ApplicationSet controller passes the change on, as under the policy create-only.
	a.paste(a.expect(old))
	fixture.Same(a.t, "what is left to delete", []string{"ApplicationSet/argocd/old"}, a.expect(nil).Others)

	a.kubectl("-n a annotate --overwrite clusterdeployment a argocd.argoproj.io/sync-options=Prune=confirm,Delete=confirm,Force=true,Replace=true", "")
	a.paste(a.expect([]string{"unguarded ClusterDeployment/a/a"}))
	a.kubectl(`-n argocd patch applicationset old --type merge -p '{"spec":{"syncPolicy":null}}'`, "")
	a.paste(a.expect(old[:1]))
	a.expect(nil)
	a.remove("argoproj.io/v1alpha1", "Application", "argocd", "a")
}

func (a adoption) applications() {
	local := "spec: {" + toTheHub + "}, "
	a.application("team", "foreground", "finalizers: [other.example.com/x, "+finalizer+"/foreground]", local+listsTheCluster)
	a.application("team", "labelled", "finalizers: ["+finalizer+"/background]", "spec: {}")
	a.application("team", "prefixed", "finalizers: ["+finalizer+"]", "spec: {}")
	a.application("team", "elsewhere", "finalizers: ["+finalizer+"]", "spec: {destination: {name: spoke}}, "+listsTheCluster)
	a.application("team", "paused", "", "spec: {"+toTheHub+", syncPolicy: {automated: {enabled: false, prune: true}}}, "+listsTheCluster)
	a.application("team", "healing", "", "spec: {"+toTheHub+", syncPolicy: {automated: {}}}, "+listsTheCluster)
	a.kubectl("-n a annotate externalsecret aws-creds argocd.argoproj.io/tracking-id-", "")
	a.kubectl("-n a label externalsecret aws-creds app.kubernetes.io/instance=labelled", "")
	a.kubectl("annotate --overwrite ns a argocd.argoproj.io/tracking-id=team_prefixed:/Namespace:any/a", "")
	a.application("team", "retrying", "", local+"operation: {sync: {}}, "+listsTheCluster)
	a.expect([]string{"syncing Application/team/retrying", "cascade Application/team/foreground", "cascade Application/team/labelled", "cascade Application/team/prefixed", "syncing Application/team/healing"})
	a.remove("argoproj.io/v1alpha1", "Application", "team", "retrying")
	a.paste(a.expect([]string{"cascade Application/team/foreground", "cascade Application/team/labelled", "cascade Application/team/prefixed", "syncing Application/team/healing"}))
	fixture.Same(a.t, "the finalizers", `["other.example.com/x"]`, a.kubectl("-n team get application foreground -o jsonpath={.metadata.finalizers}", ""))

	// A patch would not last on what an app of apps syncs.
	a.application("team", "child", "finalizers: ["+finalizer+"]", local+listsTheCluster)
	a.application("team", "root", "", local+"status: {resources: [{group: argoproj.io, kind: Application, namespace: team, name: child, status: OutOfSync}]}")
	child := []string{"cascade Application/team/child"}
	if item := a.expect(child).Items[0]; item.Command != "" || !strings.Contains(item.Fix, "comes from Application/team/root") {
		a.t.Errorf("got %+v", item)
	}
	a.kubectl(`-n team patch application child --type merge -p '{"metadata":{"finalizers":null}}'`, "")
	a.expect(child)
	a.remove("argoproj.io/v1alpha1", "Application", "team", "root")

	a.application("argocd", "a", "", "spec: {}")
	a.kubectl("-n a annotate clusterdeployment,machinepool.hive.openshift.io,secret,externalsecret --all argocd.argoproj.io/tracking-id-", "")
	a.kubectl("annotate ns a argocd.argoproj.io/tracking-id-", "")
	a.expect([]string{"name Application/argocd/a"})
	a.remove("argoproj.io/v1alpha1", "Application", "argocd", "a")
}

func (a adoption) strays() {
	const deployment = "{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, metadata: {namespace: strays, name: "
	a.apply(deployment + "pooled}, spec: {clusterPoolRef: {poolName: p}}}")
	a.apply(deployment + "owned, ownerReferences: [{apiVersion: v1, kind: Thing, name: t, uid: u}]}}")
	a.apply("{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {namespace: strays, name: hosted, annotations: {hypershift.openshift.io/cluster: hosted/x}}}")
	a.apply("{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster, metadata: {name: local-cluster}}")
	a.apply("{apiVersion: v1, kind: Secret, metadata: {namespace: a, name: copy, annotations: {argocd.argoproj.io/tracking-id: 'a:/Secret:a/original'}}}")
	a.expect(nil)

	a.apply(deployment + "b}, spec: {pullSecretRef: {name: pull}}}")
	a.syncAs("a", fixture.Objects(a.t, "{apiVersion: v1, kind: Secret, metadata: {namespace: a, name: left}, stringData: {key: canary-left}}"))
	a.syncAs("platform", fixture.Objects(a.t, `{apiVersion: v1, kind: Namespace, metadata: {name: strays}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: strays, name: pull}}
---
{apiVersion: hive.openshift.io/v1, kind: MachinePool, metadata: {namespace: strays, name: b}, spec: {clusterDeploymentRef: {name: b}}}`))
	a.application("argocd", "platform", "finalizers: ["+finalizer+"]", "spec: {}")
	a.paste(a.expect([]string{"pruned Secret/a/left"}, "--ignore", "ClusterDeployment/strays/*", "--ignore", "Secret/**"))
	report := a.expect([]string{
		"unpublished ClusterDeployment/strays/b", "unpublished MachinePool/strays/b", "unguarded ClusterDeployment/strays/b", "unguarded MachinePool/strays/b",
		"unguarded Namespace/strays", "unguarded Secret/strays/pull", "cascade Application/argocd/platform",
	})
	fixture.Same(a.t, "what would go", []string{"Namespace/strays", "Secret/strays/pull", "MachinePool/strays/b"}, report.Items[6].Objects)
	a.remove("hive.openshift.io/v1", "ClusterDeployment", "strays", "b")
	a.expect(nil)
}

func (a adoption) firstSync() {
	const (
		gadget = "{apiVersion: example.com/v1, kind: Gadget, metadata: {namespace: a, name: %s}, spec: {%s}}\n"
		secret = "{apiVersion: v1, kind: Secret, metadata: {namespace: a, name: %s}, %s}\n"
		scaled = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, metadata: {namespace: a, name: %s, annotations: {%s}}, spec: {replicas: %d}}\n"
		scaler = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'"
	)
	f := fmt.Sprintf
	a.syncAs("old", fixture.Objects(a.t, strings.Join([]string{
		f(gadget, "same", "size: 1"), f(gadget, "less", "size: 1, colour: red, parts: [{name: x}, {name: z}]"), f(gadget, "fixed", "size: 1"), f(gadget, "typo", "size: 1"),
		f(secret, "same", "stringData: {key: canary-same}"), f(secret, "other", "stringData: {key: canary-live, gone: canary-gone}"), f(secret, "fixed", "immutable: true, stringData: {key: canary-a}"),
	}, "---\n")))
	a.apply(scaled, "auto", scaler, 7)
	a.apply(scaled, "manual", "", 7)
	a.repo.Publish(fixture.Hive("a").With(fixture.Config("hub: [hub/*]\nrules: {namespace-missing: warning, admission-refused: warning}"), fixture.Folder("hub/things",
		f(gadget, "same", "size: 1"), f(gadget, "less", "size: 1, parts: [{name: x}]"), f(gadget, "fixed", "size: 2"), f(gadget, "typo", "size: 1, sise: 1"), f(gadget, "new", ""),
		f(secret, "same", "stringData: {key: canary-same}"), f(secret, "other", "stringData: {key: canary-git}"), f(secret, "fixed", "immutable: true, stringData: {key: canary-b}"),
		f(scaled, "auto", scaler, 1), f(scaled, "manual", "", 1),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: homeless}}\n", "{apiVersion: example.com/v9, kind: Gadget, metadata: {namespace: a, name: future}}\n",
	)).Edit("bases/hive/cluster.yaml", "ocp-4.19.3", "ocp-4.20.0").Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 5"))

	refused := []string{"refused Gadget/a/fixed", "refused Gadget/a/typo", "refused Gadget/a/future", "refused Secret/a/fixed", "refused ConfigMap/homeless"}
	refused = append(refused, "unguarded MachineSet/a/auto", "unguarded MachineSet/a/manual") // --ignore hides neither sort
	fields := map[string][]adopt.Field{}
	listed := []string{
		"changed MachinePool/a/a-worker", "changed Gadget/a/less", "changed Secret/a/other", "changed MachineSet/a/manual", "created Gadget/a/new",
	}
	for _, item := range a.expect(append(listed, refused...)).Items {
		if item.Fields != nil {
			fields[item.Object] = item.Fields
		}
	}
	fixture.Same(a.t, "the fields", map[string][]adopt.Field{
		"MachinePool/a/a-worker": {{Path: "/spec/replicas", Live: "3", Synced: "5"}},
		"MachineSet/a/manual":    {{Path: "/spec/replicas", Live: "7", Synced: "1"}},
		"Gadget/a/less":          {{Path: "/spec/colour", Live: `"red"`, Synced: `"grey"`}, {Path: "/spec/parts", Live: `[{"name":"x"},{"name":"z"}]`, Synced: `[{"name":"x"}]`}},
		"Secret/a/other":         {{Path: "/data/gone", Live: "(hidden)"}, {Path: "/data/key", Live: "(hidden)", Synced: "(hidden)"}},
	}, fields)
	a.doctor("--adopt", a.repo.Dir).Expect(a.t, 1, "/spec/replicas: 3 → 5", "size is fixed", ".spec.sise: field not declared")
	fixture.Same(a.t, "the globs of no use", []string{"Gadget/*"}, a.expect(refused, "--ignore", "**", "--ignore", "Gadget/*", "--ignore", "Gadget/*").UnusedIgnores)
	a.doctor("--adopt", a.repo.Dir, "--ignore", "Gadget/*").Expect(a.t, 1, "--ignore 'Gadget/*' matches no object")
	a.repo.Publish(fixture.Hive("a").With(fixture.Config("release: [MachineSet/a/auto, MachineSet/a/manual]")))
	a.kubectl("-n a delete machinesets.cluster.x-k8s.io auto manual", "")
	a.expect(nil)
}

func (a adoption) rights() {
	if out := a.doctor("--adopt", a.repo.Dir, "--as", "nobody", "--ignore", "MachinePool/b/*"); strings.Contains(out.Stdout, "matches no object") {
		a.t.Errorf("a glob is blamed for what could not be listed:\n%s", out.Stdout)
	}
	a.doctor("--adopt", a.repo.Dir, "--as", "nobody").Expect(a.t, 1, "0 to do", "you may not list applications.argoproj.io", "you may not list clusterdeployments.hive.openshift.io")
	a.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: viewer}, rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: viewer}, roleRef: {kind: ClusterRole, name: viewer}, subjects: [{kind: User, name: viewer}]}`)
	hub.Eventually(a.t, func() error {
		if out := a.doctor("--adopt", a.repo.Dir, "--as", "viewer"); strings.Contains(out.Stdout, "may not list") {
			return fmt.Errorf("got %s", out.Stdout)
		}
		return nil
	})
	a.doctor("--adopt", a.repo.Dir, "--as", "viewer").Expect(a.t, 1, "0 to do", "you may not patch and update clusterdeployments.hive.openshift.io")
}

func (a adoption) fleets() {
	a.doctor("--adopt").Expect(a.t, 2, "there is no Fleet", "--adopt REPO")
	a.doctor(a.repo.Dir).Expect(a.t, 2, "go with --adopt")
	a.doctor("--adopt", a.repo.Dir, "--ignore", "[").Expect(a.t, 2, "not a valid glob")
	bare := gittest.NewBare(a.t)
	gittest.At(a.t, a.repo.Dir).Git("push", bare.Dir, "rendered:refs/heads/out")
	server, err := gitserver.HTTP(bare.Dir, gitserver.HTTPOptions{Password: password})
	fixture.Must(a.t, err)
	defer server.Close()
	a.url = server.URL
	a.fleet("prod", "secretRef: {name: git}", "output: {branch: out}")
	a.secret("git", "username: bot, password: canary-wrong")
	a.doctor("--adopt").Expect(a.t, 3, "reading the output of the Fleet prod")
	a.secret("git", "username: bot, password: "+password)
	a.doctor("--adopt").Expect(a.t, 0, "The branch out of", "sync 0 of 6 published objects")
}

func (a adoption) handover() {
	a.repo.Publish(fixture.Hive("a").Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 5"))
	a.apply(`{%s ApplicationSet, metadata: {namespace: argocd, name: slipway}, spec: {syncPolicy: {preserveResourcesOnDeletion: true},
  generators: [{git: {revision: rendered, files: [{path: "**/slipway.app"}]}}], template: {spec: {ignoreDifferences: [{group: "*", kind: MachinePool, jsonPointers: [/spec/replicas]}]}}}}`, argoHead)
	a.application("argocd", "a", ownedBy("old"), "spec: {"+toTheHub+"}, "+listsTheCluster)
	unsynced := []string{"unsynced Application/argocd/a"}
	a.expect(append(unsynced, "name Application/argocd/a"))
	a.remove("argoproj.io/v1alpha1", "Application", "argocd", "a")
	a.expect(unsynced)
	spec := "spec: {" + toTheHub + ", syncPolicy: {automated: {prune: true}}}, "
	a.application("argocd", "a", ownedBy("slipway"), spec+listsTheCluster)
	fixture.Same(a.t, "handed over", 1, a.expect(unsynced).HandedOver)
	listsAll := func(status string) string {
		var resources []string
		for name, text := range a.repo.Rendered().Under("clusters/a") {
			if id := object.Parse([]byte(text)).ID(); name != "slipway.app" {
				resources = append(resources,
					fmt.Sprintf("{group: %q, kind: %s, namespace: %q, name: %s, status: %s}", id.Kind.Group, id.Kind.Name, id.Namespace, id.Name, status))
			}
		}
		return "status: {resources: [" + strings.Join(resources, ", ") + "]}"
	}
	for _, state := range []string{listsAll("OutOfSync"), listsAll("Unknown"), "operation: {sync: {}}, " + listsAll("Synced")} {
		a.application("argocd", "a", ownedBy("slipway"), spec+state)
		a.expect(unsynced)
	}
	a.application("argocd", "a", ownedBy("slipway"), spec+listsAll("Synced"))
	fixture.Same(a.t, "handed over", 6, a.expect(nil).HandedOver)
}
