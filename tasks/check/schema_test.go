package check_test

import (
	"os"
	"strings"
	"testing"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

const widget = `apiVersion: example.com/v1
kind: Widget
metadata:
  name: w
  namespace: a
spec:
  zone: east
  replicas: 3
  note: hello
  surge: 10%
  free: {any: thing}
  tags: {a.io/b: c}
  disk: {size: 5}
  ports:
  - {name: a, port: 1}
  - {name: b, port: 2}
`

func widgetCRD(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/widgets.yaml")
	fixture.Must(t, err)
	return string(data)
}

func TestSchemaInvalid(t *testing.T) {
	const at = "error schema-invalid clusters/a clusters/a/extra.yaml:"
	schemas := files{"schemas/w.yaml": widgetCRD(t)}
	edited := func(old, replacement string) files {
		return with(fixture.Hive("a"), widget).Edit("clusters/a/extra.yaml", old, replacement).With(schemas)
	}
	other := func(text string) files { return with(fixture.Hive("a"), text) }
	const deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec:\n  template:\n    spec:\n      containers:\n      - name: a\n      - name: b\n        "
	const address = "apiVersion: ipam.cluster.x-k8s.io/v1beta2\nkind: IPAddress\nmetadata: {name: m}\nspec: "
	const placement = "apiVersion: cluster.open-cluster-management.io/v1beta1\nkind: Placement\nmetadata: {name: p}\nspec: "
	broken := strings.Replace(widget, "zone: east", "zone: 1", 1)
	table{
		"valid, with a default for a required field": gives(edited("east", "east")),
		"unknown field":     gives(edited("replicas", "replica"), at+`8 a Widget has no field /spec/replica (did you mean "replicas"?)`),
		"in a list":         gives(edited("port: 2", "prot: 2"), at+"16 ...no field /spec/ports/1/prot"),
		"wrong type":        gives(edited("replicas: 3", "replicas: '3'"), at+"8 /spec/replicas of a Widget must be of type integer, not string"),
		"dotted key":        gives(edited("b: c", "b: 1"), at+"12 /spec/tags/a.io~1b"),
		"missing field":     gives(edited("  zone: east\n", ""), at+"6 /spec/zone of a Widget is required"),
		"enum":              gives(edited("note: hello", "mode: Slow"), at+`9 ...supported values: "Fast", "Safe"`),
		"CEL with defaults": gives(edited("replicas: 3", "replicas: 11"), at+"6 ...replicas may not pass limit"),
		"key twice":         gives(edited("name: b", "name: a"), at+"16 ...is there twice"),
		"label":             gives(edited("  name: w", "  labels: {v: 4.2}\n  name: w"), at+"4 /metadata/labels/v of a Widget is of the wrong type"),
		"version":           gives(edited("com/v1", "com/v2"), at+"1 the hub does not serve Widget at v2"),
		"set by a patch": gives(edited("east", "east").Append(overlayFile, "- target: {kind: Widget}\n  patch: |\n    - op: add\n      path: /spec/disk\n      value:\n        sise: 1\n"),
			"error schema-invalid clusters/a clusters/a/kustomization.yaml:24"),
		"set by a merge patch": gives(edited("east", "east").Append(overlayFile, "- path: p.yaml\n").With(files{"clusters/a/p.yaml": strings.Split(widget, "  zone")[0] + "  limit: 0\n"}),
			"error schema-invalid clusters/a clusters/a/extra.yaml:6 ...replicas may not pass", "error schema-invalid clusters/a clusters/a/p.yaml:7"),
		"CRD in the folder":  gives(with(fixture.Hive("a"), broken, widgetCRD(t)), at+"7"),
		"CRD in a hub":       gives(other(broken).With(inHub(widgetCRD(t))), at+"7"),
		"broken schema file": gives(other(widget).With(files{"schemas/w.yaml": widgetCRD(t) + "\t"}), "error config-invalid clusters/a schemas/w.yaml:"),
		"not for the hub":    gives(fixture.Folder("clusters/x", broken).With(schemas)),

		"built-in":             gives(other(deployment + "image: x\n")),
		"built-in, unknown":    gives(other(deployment+"imgae: x\n"), at+"10 a Deployment has no field /spec/template/spec/containers/1/imgae"),
		"built-in, wrong type": gives(other(deployment+"image: 1\n"), at+"10 /spec/template/spec/containers/1/image of a Deployment is of the wrong type"),
		"no such kind":         gives(other("apiVersion: v1\nkind: Configmap\nmetadata: {name: m}\n"), at+"1 there is no kind Configmap"),
		"bad name":             gives(other(fixture.ConfigMap("Upper", "x")), at+"4 /metadata/name"),
		"label of a kustomization": gives(inHub(fixture.ConfigMap("m", "x")).With(fixture.Hive("a")).Append("hub/x/kustomization.yaml", "labels:\n- pairs:\n    ok: fine\n    a.io/b: not valid\n"),
			"error schema-invalid ...kustomization.yaml:7 /metadata/labels/a.io~1b of a ConfigMap"),
		"annotation of a kustomization": gives(inHub(fixture.ConfigMap("m", "x")).With(fixture.Hive("a")).Append("hub/x/kustomization.yaml", "commonAnnotations:\n  bad key: x\n"),
			"error schema-invalid ...kustomization.yaml:5 /metadata/annotations/bad key of a ConfigMap"),
		"not base64":  gives(other("apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata: {k: '%%'}\n"), at+"4 ...not base64"),
		"Cluster API": gives(other("apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineHealthCheck\nmetadata: {name: m}\nspec: {maxUnhealthy: 1, selector: {matchLabels: {a: b}}}\n"), at+"4 ...no field /spec/maxUnhealthy (it is a field of v1beta1, not of v1beta2)"),

		"linked, misspelled":   gives(other(address+"{prefiz: 1}\n"), at+`4 ...no field /spec/prefiz (did you mean "prefix"?)`),
		"linked, maybe newer":  gives(other(address+"{lease: 1}\n"), "warning schema-invalid ...no field /spec/lease...If your hub is newer"),
		"linked, wrong type":   gives(other(address+"{prefix: one}\n"), at+"4 /spec/prefix of ... is of the wrong type"),
		"OCM":                  gives(other(placement + "{numberOfClusters: 1, tolerations: [{key: a}]}\n")),
		"OCM, misspelled":      gives(other(placement+"{tolerations: [{Key: a}]}\n"), at+`4 ...no field /spec/tolerations/0/Key (did you mean "key"?)`),
		"OCM, beside its like": gives(other(placement+"{tolerations: [{key: a, keys: [b]}]}\n"), "warning schema-invalid ...no field /spec/tolerations/0/keys"),
		"OCM, wrong type":      gives(other(placement+"{clusterSets: a}\n"), at+"4 /spec/clusterSets of a Placement is of the wrong type"),
	}.run(t)

	fixture.Same(t, "not checked", []string{"ClusterDeployment.hive.openshift.io", "ExternalSecret.external-secrets.io", "MachinePool.hive.openshift.io"},
		drive.Check(t, edited("east", "east")).NotChecked)
}

func TestCorpusWithSchemas(t *testing.T) {
	schemas := files{}
	for name, text := range fixture.Read(t, fixture.Corpus(t, "crds")) {
		schemas["schemas/"+name] = text
	}
	r := drive.Check(t, fixture.Read(t, fixture.Corpus(t, "hub-repo")).With(schemas))
	r.ExpectFindings(t,
		"warning capi-deprecated clusters/eks-01", "warning capi-deprecated clusters/eks-03",
		"error schema-invalid clusters/hcp-02 clusters/hcp-02/hostedcluster.yaml:26 a HostedCluster has no field /spec/platform/aws/credentialsSecretRef",
		"error schema-invalid clusters/hcp-02 clusters/hcp-02/nodepool.yaml:8 a NodePool has no field /spec/nodeCount",
		"warning reference-missing", "error install-config-invalid clusters/ocp-01", "error install-config-invalid clusters/ocp-01")
	drive.Check(t, fixture.Read(t, fixture.Root(t, "examples/fleet")).With(schemas)).ExpectFindings(t)
}

func TestSchemasPull(t *testing.T) {
	h := server.Use(t, "testdata/widgets.yaml")
	dir := with(fixture.Hive("a"), strings.Replace(widget, "replicas", "replica", 1)).Dir(t)
	drive.JSON(t, "check", dir).ExpectFindings(t)
	drive.Run(t, "schemas", "pull", dir, "--kubeconfig", h.Kubeconfig(t)).Expect(t, 0, "schemas/example.com_widgets.yaml", "Found no CRD for ClusterDeployment", "Pulled 1 CRD.")
	drive.JSON(t, "check", dir).ExpectFindings(t, "schema-invalid...no field /spec/replica")
	fixture.Same(t, "the hub's own fields", false, strings.Contains(fixture.Read(t, dir)["schemas/example.com_widgets.yaml"], "resourceVersion"))
}
