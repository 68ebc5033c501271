package capi_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// repo is a config repo with one cluster, and perhaps its class in a hub folder.
type repo struct{ fixture.Files }

func (r repo) cluster(old, text string) repo {
	return repo{r.Edit("clusters/a/objects.yaml", old, text)}
}
func (r repo) class(old, text string) repo { return repo{r.Edit("hub/class/objects.yaml", old, text)} }

// repos returns a cluster without a topology, one whose class is in the repo, and one whose class is not.
func repos(t *testing.T) (plain, known, unknown repo) {
	data := fixture.Read(t, "testdata")
	unknown = repo{fixture.Folder("clusters/a", data["topology.yaml"]).With(fixture.Folder("hub/other", fixture.Namespace("classes")), fixture.Config("hub: [hub/*]"))}
	return repo{fixture.Folder("clusters/a", data["plain.yaml"])}, repo{unknown.With(fixture.Folder("hub/class", data["class.yaml"]))}, unknown
}

type change struct {
	before, after repo
	want          []string
}

func (c change) diff(t *testing.T) (r report.Reviewed) {
	t.Helper()
	out := drive.Run(t, "diff", drive.Changed(t, c.before.Files, c.after.Files).Dir, "--base", "main", "-o", "json")
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil {
		t.Fatalf("%+v", out)
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f finding.Finding) bool { return f.Rule == "schema-missing" })
	return r
}

func TestFindings(t *testing.T) {
	plain, known, unknown := repos(t)
	const refused, frozen = "error admission-refused clusters/a ...", "error immutable-field clusters/a ..."
	external := known.class("  patches:\n", "  patches:\n  - {name: e, external: {generatePatchesExtension: g.e, discoverVariablesExtension: d.e}}\n")
	chained := known.class("  variables:\n", "  kubernetesVersions: [v1.33.2, v1.34.0, v1.35.0]\n  variables:\n")
	old := repo{fixture.Folder("clusters/a", "apiVersion: cluster.x-k8s.io/v1beta1\nkind: Cluster\nmetadata: {name: a, namespace: a}\n"+
		"spec: {topology: {class: standard, classNamespace: classes, version: v1.33.2, variables: [{name: cores, value: 4}]}}\n")}
	old = repo{known.With(old.Files, fixture.Config("hub: [hub/*]\nwaivers: [{rule: capi-deprecated, cluster: clusters/a}]"))}
	template := func(kind string) repo {
		return known.class("DevClusterTemplate,", kind+",").class("DevClusterTemplate\n", kind+"\n").
			class("{spec: {}}", "{spec: {region: east, tier: free}}")
	}
	aks, eks := template("AzureASOManagedClusterTemplate"), template("AWSManagedControlPlaneTemplate")
	for name, c := range map[string]change{
		"AKS template":       {aks, aks.class("free", "paid"), nil},
		"EKS template":       {eks, eks.class("free", "paid"), nil},
		"EKS region":         {eks, eks.class("east", "west"), []string{"error immutable-field hub/class ...region"}},
		"even control plane": {plain, plain.cluster("replicas: 3", "replicas: 4"), []string{refused + ":17 ...spec.replicas...even number"}},
		"even topology":      {known, known.cluster("replicas: 3", "replicas: 4"), []string{refused + "even number"}},
		"even, no class":     {unknown, unknown.cluster("replicas: 3", "replicas: 4"), nil},
		"selector":           {plain, plain.cluster("selector: {}", "selector: {matchLabels: {a: b}}"), []string{refused + "must match spec.selector"}},
		"gated feature":      {plain, plain.cluster("verbosity: 1", "format: ignition"), nil},
		"endpoint":           {plain, plain.cluster("{dns:", "{controlPlaneEndpoint: 'b:1', dns:"), []string{frozen + "cannot be modified"}},
		"workers ahead":      {plain, plain.cluster("v1.33.1", "v1.34.1"), []string{"error version-skew ...newer than"}},
		"workers behind": {plain.cluster("v1.33.1", "v1.30.1"), plain.cluster("v1.33.1", "v1.30.1").cluster("v1.33.2", "v1.34.0"),
			[]string{"error version-skew ...behind"}},
		"region":          {plain, plain.cluster("us-east-1", "us-west-2"), []string{frozen + "/spec/region"}},
		"scheme":          {plain, plain.cluster("us-east-1", "us-east-1, controlPlaneLoadBalancer: {scheme: internal}"), []string{frozen + "scheme"}},
		"default scheme":  {plain, plain.cluster("us-east-1", "us-east-1, controlPlaneLoadBalancer: {scheme: internet-facing}"), nil},
		"VPC set":         {plain, plain.cluster("us-east-1", "us-east-1, network: {vpc: {id: v}}"), nil},
		"Metal3 template": {plain, plain.cluster("first", "second"), nil},
		"reference renamed": {plain, plain.cluster("Template, name: metal", "Template, name: iron"),
			[]string{"error reference-missing ...Metal3MachineTemplate iron"}},
		"class removed":      {known, unknown, []string{"error reference-missing hub/class ...still in use in clusters/a"}},
		"misspelt variable":  {known, known.cluster("name: region", "name: regoin"), []string{refused + "variables[regoin]...not defined"}},
		"v1beta1":            {old, old.cluster("value: 4", "value: four"), []string{refused + "variables[cores]...integer"}},
		"discovered":         {external, external.cluster("name: region", "name: other"), nil},
		"variable, no class": {unknown, unknown.cluster("name: region", "name: regoin"), nil},
		"fixed variable":     {known, known.cluster("east", "west"), []string{frozen + "it is fixed"}},
		"class needs more":   {known, known.class("vault, required: false", "vault, required: true"), []string{refused + `"vault" must be set`}},
		"next minor":         {known, known.cluster("v1.33.2", "v1.34.0"), nil},
		"skipped minor":      {known, known.cluster("v1.33.2", "v1.35.0"), []string{frozen + "cannot be increased"}},
		"chained upgrade":    {chained, chained.cluster("v1.33.2", "v1.35.0"), nil},
		"skipped, no class":  {unknown, unknown.cluster("v1.33.2", "v1.35.0"), nil},
		"other class":        {known, known.cluster("name: standard", "name: vendor"), nil},
		"downgrade":          {known, known.cluster("v1.33.2", "v1.33.1"), []string{"error version-downgrade"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := c.diff(t)
			drive.Result{Result: report.Result{Findings: r.Findings}}.ExpectFindings(t, c.want...)
		})
	}
}

func TestARefusalDoesNotQuoteTheValue(t *testing.T) {
	plain, known, _ := repos(t)
	const value = "Xq7-lantern"
	for name, after := range map[string]change{
		"variable":  {before: known, after: known.cluster("{name: region,", "{name: vault, value: "+value+"}, {name: region,")},
		"undefined": {before: known, after: known.cluster("{name: region,", "{name: other, value: {a: "+value+"}}, {name: region,")},
		"file":      {before: plain, after: plain.cluster("verbosity: 1", "files: [{path: /a, content: "+value+"}, {path: /a, content: "+value+"}]")},
		"template":  {before: known, after: known.class("[plane]", "["+value+"]")},
	} {
		r := after.diff(t)
		if text := fmt.Sprint(r.Findings); !finding.HasError(r.Findings) || strings.Contains(text, value) {
			t.Errorf("%s: want an error without the value, got %s", name, text)
		}
	}
}

func TestEffects(t *testing.T) {
	plain, known, unknown := repos(t)
	const (
		general, database = " the machines of the workers general of the Cluster a: 5", " the machines of the workers database of the Cluster a: 2"
		bounds            = "{cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '1', cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '9'}"
	)
	both := []string{"replaces" + database, "replaces" + general}
	onDelete := plain.cluster("  selector:", "  rollout: {strategy: {type: OnDelete}}\n  selector:")
	renamed := known.class("Template, name: small", "Template, name: big").class("{name: small,", "{name: big,")
	deferred := known.cluster("name: general,", "name: general, metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ''}},")
	const upgrade = "upgrades the Cluster a from v1.33.2 to v1.34.0"
	for name, c := range map[string]change{
		"dns":             {plain, plain.cluster("v1.12.0", "v1.12.1"), nil},
		"old default":     {plain, plain.cluster("verbosity: 1", "verbosity: 1\n    format: cloud-config"), nil},
		"kubeadm":         {plain, plain.cluster("verbosity: 1", "verbosity: 2"), []string{"replaces the machines of the KubeadmControlPlane a: 3"}},
		"spelling":        {plain.cluster("v1.33.1", "1.33.1").cluster("v1.33.2", "1.33.2"), plain, nil},
		"cleaning":        {plain, plain.cluster("Mode: metadata", "Mode: disabled"), nil},
		"Metal3 image":    {plain, plain.cluster("first", "second"), []string{"changes the Metal3MachineTemplate of the MachineDeployment workers, for new machines only"}},
		"OnDelete":        {onDelete, onDelete.cluster("join", "other"), []string{"changes the MachineDeployment workers, for new machines only: the strategy is OnDelete"}},
		"bounds":          {plain, plain.cluster("{name: workers,", "{name: workers, annotations: "+bounds+","), []string{"changes the autoscaler's bounds for the MachineDeployment workers from unset to 1-9"}},
		"topology bounds": {known, known.cluster("replicas: 5", "metadata: {annotations: "+bounds+"}"), []string{"scales the workers general of the Cluster a from 5 to 1-9 (autoscaled)"}},
		"variable":        {known, known.cluster("value: 4", "value: 8"), []string{"replaces" + general}},
		"override":        {known, known.cluster("value: 16", "value: 8"), []string{"replaces" + database}},
		"dns variable":    {known, known.cluster("{name: region,", "{name: dns, value: v1.12.1}, {name: region,"), nil},
		"no class":        {unknown, unknown.cluster("value: 16", "value: 8"), []string{"may replace" + database}},
		"failure domain":  {unknown, unknown.cluster("name: general,", "name: general, failureDomain: b,"), []string{"replaces" + general}},
		"class's default": {known, known.class("default: 20", "default: 40"), nil},
		"class's health check": {known, known.class("  controlPlane:\n", "  controlPlane:\n    readinessGates: [{conditionType: Up}]\n"),
			[]string{"changes the class's health checks or strategy for the control plane of the Cluster a: not judged"}},
		"new workers":     {known.cluster("      - {class: small, name: general, replicas: 5}\n", ""), known, []string{"adds the workers general of the Cluster a: 5"}},
		"same template":   {known, renamed, nil},
		"other template":  {known, renamed.class("image: one", "image: two"), both},
		"edited template": {known, known.class("[worker]", "[other]"), both},
		"infrastructure": {known, known.class("Template, name: standard}\n  controlPlane", "Template, name: other}\n  controlPlane").
			class("DevClusterTemplate\nmetadata: {name: standard", "DevClusterTemplate\nmetadata: {name: other").class("{spec: {}}", "{spec: {zone: b}}"),
			[]string{"changes the infrastructure of the Cluster a: not judged"}},
		"upgrade": {known, known.cluster("v1.33.2", "v1.34.0"), []string{"replaces the machines of the Cluster a: 10", upgrade}},
		"deferred": {deferred, deferred.cluster("v1.33.2", "v1.34.0"),
			[]string{"replaces the machines of the control plane of the Cluster a: 3", "replaces" + database, upgrade}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := c.diff(t)
			fixture.Same(t, "the findings", 0, len(r.Findings))
			fixture.Same(t, "the effects", c.want, texts(r.Effects))
		})
	}
}

// texts returns the effects on the cluster, in order of their text.
func texts(effects []review.Effect) (all []string) {
	for _, e := range effects {
		if slices.Contains(e.Clusters, "clusters/a") {
			all = append(all, strings.TrimSuffix(fmt.Sprint(e.Text, ": ", e.Machines), ": 0"))
		}
	}
	slices.Sort(all)
	return all
}

func TestAPatchTemplateHasALimit(t *testing.T) {
	_, known, _ := repos(t)
	for text, verb := range map[string]string{
		`{{ range until 3 }}{{ printf "%03d" . | indent 2 | trim | replace "0" "a" }}{{ end }}`: "replaces",
		`{{ list 1 .cores | toJson | b64enc }}{{ .missing | default "a" }}{{ seq 3 }}`:          "replaces",
		`{{ range 999999999999 }}{{ end }}`:                                                     "may replace",
		`{{ if true }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}`:  "may replace",
		`{{ until 999999999999 }}`:                                      "may replace",
		`{{ seq 999999999999 }}`:                                        "may replace",
		`{{ repeat 999999999999 "a" }}`:                                 "may replace",
		`{{ $a := "a" }}{{ range 99 }}{{ $a = print $a $a }}{{ end }}`:  "may replace",
		`{{ $a := dict }}{{ set $a "a" $a }}`:                           "may replace",
		`{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}`: "may replace",
		`{{ genPrivateKey "dsa" }}`:                                     "may replace",
	} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			r := change{before: known, after: known.class("{variable: disk}", "{template: '"+text+"'}")}.diff(t)
			const workers = " the machines of the workers "
			fixture.Same(t, "the effects", []string{verb + workers + "database of the Cluster a: 2", verb + workers + "general of the Cluster a: 5"},
				texts(r.Effects))
		})
	}
}
