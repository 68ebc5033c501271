package check_test

import (
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

func registration(fields string) files { return fixture.Config("registration: {" + fields + "}") }

// added returns the text of what registration adds to a repo's output.
func added(t *testing.T, repo files, fields string) files {
	t.Helper()
	return drive.Render(t, repo.With(registration(fields))).Without(drive.Render(t, repo).Names()...)
}

func TestGeneratedRegistration(t *testing.T) {
	const head = "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\nmetadata:\n  annotations:\n" +
		"    argocd.argoproj.io/sync-options: Prune=confirm,Delete=confirm\n"
	fixture.Same(t, "Hive", files{"clusters/a/managedcluster-a.yaml": head + `  labels:
    cloud: auto-detect
    cluster.open-cluster-management.io/clusterset: prod
    name: a
    tier: dev
    vendor: auto-detect
  name: a
spec:
  hubAcceptsClient: true
`}, added(t, fixture.Hive("a").With(fixture.Hosted("h")), "clusterSet: prod, syncLabels: true, clusterSelector: {matchLabels: {tier: dev}}"))

	fixture.Same(t, "HyperShift", files{"managedcluster-h.yaml": head + `    import.open-cluster-management.io/hosting-cluster-name: local-cluster
    import.open-cluster-management.io/klusterlet-deploy-mode: Hosted
    open-cluster-management/created-via: hypershift
  labels:
    name: h
  name: h
spec:
  hubAcceptsClient: true
`, "klusterlet-klusterlet-h.yaml": `apiVersion: operator.open-cluster-management.io/v1
kind: Klusterlet
metadata:
  name: klusterlet-h
spec:
  clusterName: h
  deployOption:
    mode: Hosted
  namespace: open-cluster-management-agent
`}, added(t, fixture.Hosted("h"), "import: hosted").Under("clusters/h").Without("namespace-klusterlet-h.yaml"))

	addons := drive.Object(t, added(t, fixture.Hosted("h"), "addons: [policyController]"), "clusters/h/klusterletaddonconfig-h.yaml")
	fixture.Same(t, "the addons", []any{"h", true, false}, []any{addons.Namespace(), addons.Get("spec", "policyController", "enabled"), addons.Get("spec", "searchCollector", "enabled")})

	capi := fixture.Folder("clusters/c", "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: c, namespace: capi}\nspec: {topology: {classRef: {name: c}, version: v1.33.0}}\n")
	fixture.Same(t, "Cluster API", []string{"clusters/c/klusterlet-klusterlet-c.yaml", "clusters/c/managedcluster-c.yaml", "clusters/c/namespace-klusterlet-c.yaml"},
		added(t, capi, "import: hosted").Names())
	fixture.Same(t, "a pool", files{}, added(t, poolOf(""), ""))
	own := with(fixture.Hive("a"), managed("a", ""))
	fixture.Same(t, "the user's own", drive.Render(t, own).Under("clusters"), drive.Render(t, own.With(registration("clusterSet: prod"))).Under("clusters"))
}

func managed(name, annotations string) string {
	return "apiVersion: cluster.open-cluster-management.io/v1\nkind: ManagedCluster\nmetadata:\n  name: " + name + "\n  annotations: {" +
		strings.ReplaceAll(annotations, "~", "import.open-cluster-management.io/") + "}\nspec: {hubAcceptsClient: true}\n"
}

func TestRegistrationInvalid(t *testing.T) {
	const invalid, doubtful = "error registration-invalid...", "warning registration-invalid..."
	const hosted = "~klusterlet-deploy-mode: hosted, ~hosting-cluster-name: local-cluster"
	const klusterlet = "apiVersion: operator.open-cluster-management.io/v1\nkind: Klusterlet\nmetadata: {name: k}\nspec: {clusterName: c, deployOption: {mode: Hosted}}\n"
	hive := func(objects ...string) files { return with(fixture.Hive("a"), objects...) }
	hub := func(objects ...string) files {
		return fixture.Folder("hub/x", objects...).With(fixture.Config("hub: [hub/*]"))
	}
	secretIn := func(namespace, name string) string {
		return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + ", namespace: " + namespace + "}\n"
	}
	addons := func(name string) string {
		return "apiVersion: agent.open-cluster-management.io/v1\nkind: KlusterletAddonConfig\nmetadata: {name: " + name + "}\n"
	}
	table{
		"Hive":                     gives(hive(managed("a", ""), addons("a"))),
		"name differs":             gives(hive(managed("b", "")), invalid+"they are a, a and b"),
		"namespace differs":        gives(fixture.Hive("a").Edit(overlayFile, "namespace: a", "namespace: b").With(registration("")), invalid+"they are a, b and a"),
		"but a Klusterlet imports": gives(fixture.Hive("a").Edit(overlayFile, "namespace: a", "namespace: b").With(registration("import: hosted"))),
		"not a DNS label":          gives(hub(managed("cluster0.myhost.example.com", "")), invalid+"not a DNS label"),
		"twice in the fleet": gives(fixture.Hosted("h").Move("clusters/h", "clusters/i").Edit("clusters/i/kustomization.yaml", ": hosted", ": other").
			With(fixture.Hosted("h"), registration("")), invalid+"each register a cluster as h", invalid+"each register"),
		"hosted":             gives(with(fixture.Hosted("a"), managed("a", hosted))),
		"hosted, misnamed":   gives(with(fixture.Hosted("a"), managed("b", hosted)), invalid+"named like the HostedCluster"),
		"hosted, redirected": gives(with(fixture.Hosted("a"), managed("b", hosted)).Edit("clusters/a/cluster.yaml", "metadata:\n", "metadata:\n  annotations: {cluster.open-cluster-management.io/managedcluster-name: b}\n")),
		"lacks Hosted":       gives(with(fixture.Hosted("a"), managed("a", "")), doubtful+"needs import.open-cluster-management.io/klusterlet-deploy-mode"),
		"no hosting cluster": gives(hub(managed("a", "~klusterlet-deploy-mode: Hosted")), invalid+"hosting-cluster-name"),
		"52 characters":      gives(fixture.Hosted(strings.Repeat("h", 52)).With(registration(""))),
		"53 characters":      gives(fixture.Hosted(strings.Repeat("h", 53)).With(registration("")), invalid+"at most 52"),
		"unknown mode":       gives(hub(managed("a", "~klusterlet-deploy-mode: Remote")), invalid+"deploy mode"),
		"agent namespace":    gives(hub(managed("a", "~klusterlet-namespace: open-cluster-management-a"))),
		"bad namespace":      gives(hub(managed("a", "~klusterlet-namespace: agents")), invalid+"must start with"),
		"addon config":       gives(hive(managed("a", ""), addons("b")), invalid+"KlusterletAddonConfig"),
		"not accepted":       gives(hub(strings.Replace(managed("a", ""), "true", "false", 1)), doubtful+"hubAcceptsClient"),
		"disabled by false":  gives(hub(managed("a", "~disable-auto-import: 'false'")), doubtful+"acts by being there"),
		"immediate import":   gives(hub(managed("a", "~immediate-import: ''")), doubtful+"rewrites immediate-import"),
		"import Secret":      gives(hub(secretIn("a", "auto-import-secret")), doubtful+"deletes auto-import-secret"),
		"bootstrap Secret":   gives(hub(klusterlet, secretIn("k", "bootstrap-hub-kubeconfig"))),
		"misplaced":          gives(hub(klusterlet, secretIn("open-cluster-management-agent", "bootstrap-hub-kubeconfig")), invalid+"belongs in the namespace k"),
		"unknown import":     gives(fixture.Hive("a").With(registration("import: manual")), "error config-invalid...auto or hosted"),
		"unknown addon":      gives(fixture.Hive("a").With(registration("addons: [policy]")), "error config-invalid...no addon"),
	}.run(t)
}
