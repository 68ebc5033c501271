package capi_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/review"
	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/capi"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

const (
	workers = "spec.topology.workers.machineDeployments.0."
	minSize = clusterv1.AutoscalerMinSizeAnnotation
	maxSize = clusterv1.AutoscalerMaxSizeAnnotation
)

// edits returns the values that a trial may give each field of a kind. All match the schema, and some are refused.
func edits(kind string) map[string][]string {
	return map[string]map[string][]string{
		"Cluster": {
			"spec.topology.version":     {"v1.33.3", "1.33.2", "v1.34.0", "v1.35.0", "v1.32.0", "v1.34"},
			"spec.topology.variables.0": {"{name: cores, value: 8}", "{name: cores, value: 1}", "{name: cores, value: many}", "{name: disk, value: 1}"},
			"spec.topology.variables.1": {"{name: team, value: red}", "{name: team, value: green}", "{name: taem, value: blue}"},
			"spec.clusterNetwork":       {"{pods: {cidrBlocks: [10.0.0.0/16]}}", "{pods: {cidrBlocks: [10.0.0.0]}}"},
			workers + "class":           {"small", "large"},
			workers + "metadata":        {"{labels: {a: b}}", "{labels: {a: 'b c'}}", "{annotations: {" + minSize + ": '1'}}"},
			workers + "healthCheck":     {"{enabled: true}", "{enabled: true, checks: {nodeStartupTimeoutSeconds: 60}}"},
			workers + "variables":       {"{overrides: [{name: disk, value: 9}]}", "{overrides: [{name: disk, value: big}]}"},
		},
		"MachineDeployment": {
			"metadata.annotations":           {"{" + minSize + ": '1', " + maxSize + ": '3'}", "{" + minSize + ": few, " + maxSize + ": '3'}"},
			"spec.clusterName":               {"none", "other"},
			"spec.selector":                  {"{matchLabels: {pool: b}}", "{matchExpressions: [{key: pool, operator: Exists}]}"},
			"spec.template.spec.version":     {"1.33.2", "v1.34.0", "latest"},
			"spec.template.spec.clusterName": {"none", "other"},
			"spec.rollout":                   {"{strategy: {type: OnDelete}}", "{strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}}"},
		},
		"MachineHealthCheck": {
			"spec.clusterName":        {"none", "other"},
			"spec.nodeStartupTimeout": {"0s", "10s", "5m"},
			"spec.maxUnhealthy":       {"2", "40%", "most"},
		},
	}[kind]
}

// harmlessEdits returns edits of the Cluster that the hub accepts, of which some replace its workers.
func harmlessEdits() map[string][]string {
	return map[string][]string{
		"spec.topology.variables.0.value": {"4", "8"},
		"spec.topology.variables.1":       {"{name: team, value: green}", "{name: disk, value: 30}", "{name: disk, value: 80}"},
		workers + "failureDomain":         {"east", "west"},
		workers + "variables":             {"{overrides: [{name: cores, value: 4}]}", "{overrides: [{name: cores, value: 6}]}"},
		workers + "minReadySeconds":       {"10"},
	}
}

func named(o object.Object, name string) object.Object {
	o = object.Parse(o.YAML())
	o.Set(name, "metadata", "name")
	return o
}

// mutate returns a copy of an object with one or two edits.
func mutate(random *rand.Rand, o object.Object, values map[string][]string) object.Object {
	o, fields := named(o, o.Name()), slices.Sorted(maps.Keys(values))
	for range 1 + random.IntN(2) {
		field := fields[random.IntN(len(fields))]
		value, path := object.Parse([]byte("v: " + values[field][random.IntN(len(values[field]))]))["v"], strings.Split(field, ".")
		switch parent, last := object.At(map[string]any(o), path[:len(path)-1]...), path[len(path)-1]; parent := parent.(type) {
		case []any:
			parent[last[0]-'0'] = value
		case map[string]any:
			parent[last] = value
		}
	}
	return o
}

// reviewOf returns slipway's review of a change to a folder, with the shared objects in a hub folder.
func reviewOf(t *testing.T, shared, before, after object.Set) (r report.Reviewed) {
	files := func(objects object.Set) fixture.Files {
		all := fixture.Config("hub: [hub/*]")
		for path, set := range map[string]object.Set{"hub/class": shared, "clusters/trials": objects} {
			var texts []string
			for _, o := range set {
				texts = append(texts, string(o.YAML()))
			}
			all = all.With(fixture.Folder(path, texts...))
		}
		return all
	}
	out := drive.Run(t, "diff", drive.Changed(t, files(before), files(after)).Dir, "--base", "main", "-o", "json")
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil {
		t.Fatalf("%+v", out)
	}
	return r
}

func TestSlipwayAgreesWithClusterAPI(t *testing.T) {
	h := server.Use(t)
	capi.InstallProvider(t, h)
	capi.Start(t, h, "--feature-gates=ClusterTopology=true", "--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields")
	objects := fixture.Objects(t, fixture.Read(t, "testdata")["objects.yaml"])
	shared, bases := objects[:5], objects[5:]
	var clusters object.Set
	for i := range 8 {
		clusters = append(clusters, named(bases[0], fmt.Sprint("rolled", i)))
	}
	for _, o := range slices.Concat(objects, clusters) {
		h.Apply(t, o)
	}
	machines := settle(t, h, append(object.Set{bases[0]}, clusters...))
	random := rand.New(rand.NewPCG(16, 1))

	t.Run("on what the webhooks refuse", func(t *testing.T) { compareRefusals(t, h, random, shared, bases) })

	t.Run("on what the topology controller rolls", func(t *testing.T) {
		var edited object.Set
		for _, o := range clusters {
			edited = append(edited, mutate(random, o, harmlessEdits()))
			h.Apply(t, edited[len(edited)-1])
		}
		effects, rolled := reviewOf(t, shared, clusters, edited).Effects, 0
		after := settle(t, h, edited)
		for _, o := range edited {
			theirs := after[o.Name()] != machines[o.Name()]
			ours := slices.ContainsFunc(effects, func(e review.Effect) bool {
				return e.Kind == review.Replace && strings.HasSuffix(e.Text, "general of the Cluster "+o.Name())
			})
			if ours != theirs {
				t.Errorf("the controller rolls: %t, and slipway says %v, of\n%s", theirs, effects, o.YAML())
			}
			if theirs {
				rolled++
			}
		}
		if t.Logf("%d of %d rolled", rolled, len(edited)); rolled == 0 || rolled == len(edited) {
			t.Error("the trials are too one-sided")
		}
	})
}

// dryRun returns the hub's refusal of an object, or nil.
func dryRun(t *testing.T, h *hub.Hub, o object.Object) error {
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	err := h.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u), client.FieldOwner("test"), client.ForceOwnership, client.DryRunAll)
	if !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) {
		fixture.Must(t, err)
	}
	return err
}

// settle reports each control plane as running, and waits until the topology controller has seen the Clusters as they are.
// It returns, for each, the fields of its MachineDeployment whose change replaces machines.
func settle(t *testing.T, h *hub.Hub, clusters object.Set) map[string]string {
	machines := map[string]string{}
	for _, o := range clusters {
		hub.Eventually(t, func() error {
			cluster, err := reconciled(t, h, o)
			if err != nil {
				return err
			}
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(clusterv1.GroupVersion.WithKind("MachineDeploymentList"))
			err = h.Client.List(t.Context(), &list, client.MatchingLabels{clusterv1.ClusterNameLabel: o.Name()})
			if err != nil || len(list.Items) == 0 {
				return errors.Join(err, fmt.Errorf("no MachineDeployment yet: %v", cluster["status"]))
			}
			spec := object.Object(list.Items[0].Object).Map("spec", "template", "spec")
			machines[o.Name()] = fmt.Sprint(spec["version"], spec["failureDomain"], spec["bootstrap"], spec["infrastructureRef"])
			return nil
		})
	}
	return machines
}

func reconciled(t *testing.T, h *hub.Hub, o object.Object) (object.Object, error) {
	u := (&unstructured.Unstructured{Object: o}).DeepCopy()
	if err := h.Client.Get(t.Context(), client.ObjectKeyFromObject(u), u); err != nil {
		return nil, err
	}
	cluster := object.Object(u.Object)
	id := object.ID{Kind: object.Kind{Group: capi.ProviderGroup, Name: "StandInControlPlane"}, Namespace: o.Namespace()}
	if id.Name = cluster.String("spec", "controlPlaneRef", "name"); id.Name == "" {
		return nil, fmt.Errorf("no control plane yet: %v", cluster["status"])
	}
	running := client.RawPatch(types.MergePatchType, []byte(`{"status": {"version": "v1.33.2"}}`))
	if err := h.Client.Patch(t.Context(), &unstructured.Unstructured{Object: object.New(id, "v1")}, running); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(cluster.Maps("status", "conditions"), func(c object.Object) bool {
		return c["type"] == "TopologyReconciled" && c["status"] == "True" && c["observedGeneration"] == u.GetGeneration()
	}) {
		return nil, fmt.Errorf("not reconciled yet: %v", cluster["status"])
	}
	return cluster, nil
}

func compareRefusals(t *testing.T, h *hub.Hub, random *rand.Rand, shared, bases object.Set) {
	var before, after object.Set
	answers := map[object.ID]error{}
	for i := range 120 {
		base := bases[i%len(bases)]
		o, isUpdate := mutate(random, base, edits(base.Kind().Name)), random.IntN(2) == 0
		trial := named(o, fmt.Sprint("trial", i))
		// The hub reads the autoscaler's bounds only while it has no replicas. slipway always does.
		if size, _ := o.Annotation(minSize); isUpdate && size != "few" {
			before = append(before, named(base, trial.Name()))
		} else {
			o = trial
		}
		after, answers[trial.ID()] = append(after, trial), dryRun(t, h, o)
	}
	found, refused := reviewOf(t, shared, before, after).Findings, 0
	for _, o := range after {
		ours := slices.DeleteFunc(slices.Clone(found), func(f finding.Finding) bool {
			return f.Object != o.ID() || f.Severity != finding.Error || f.Rule == finding.ReferenceMissing
		})
		if theirs := answers[o.ID()]; (theirs != nil) != (len(ours) > 0) {
			t.Errorf("the hub says %v, and slipway %v, of\n%s", theirs, ours, o.YAML())
		}
		refused += min(len(ours), 1)
	}
	if t.Logf("%d of %d refused", refused, len(after)); refused < len(after)/4 || refused > len(after)*3/4 {
		t.Error("the trials are too one-sided")
	}
}
