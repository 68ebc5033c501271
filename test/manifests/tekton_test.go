// Package manifests_test checks what gets installed, with the libraries of those who read it.
package manifests_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	"github.com/tektoncd/pipeline/pkg/apis/pipeline/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
)

// installed returns the objects of a kind that `slipway install` prints, by name. An unknown field fails the test.
func installed[T any](t *testing.T, kind string, flags ...string) map[string]*T {
	t.Helper()
	out := drive.Run(t, append([]string{"install", "--image", "example.com/slipway:1", "--replicas", "1"}, flags...)...)
	out.Expect(t, 0)
	found := map[string]*T{}
	for _, o := range fixture.Objects(t, out.Stdout) {
		if o.Kind().Name == kind {
			found[o.Name()] = new(T)
			fixture.Must(t, yaml.UnmarshalStrict(o.YAML(), found[o.Name()]))
		}
	}
	if len(found) == 0 {
		t.Fatalf("no %s is installed", kind)
	}
	return found
}

func expectConventions(t *testing.T, name, description string, annotations map[string]string, params tekton.ParamSpecs, required ...string) {
	t.Helper()
	if description == "" || annotations["tekton.dev/pipelines.minVersion"] == "" || annotations["tekton.dev/displayName"] == "" {
		t.Errorf("%s lacks the catalog's metadata", name)
	}
	for _, p := range params {
		if p.Description == "" || (p.Default == nil) != slices.Contains(required, p.Name) {
			t.Errorf("%s: the param %s has the description %q and the default %v", name, p.Name, p.Description, p.Default)
		}
	}
}

// expectPassed checks a reference, which Tekton does only at run time.
func expectPassed(t *testing.T, where string, passed tekton.Params, declared tekton.ParamSpecs) {
	t.Helper()
	names := passed.ExtractNames()
	for _, p := range declared {
		if p.Default == nil && !names.Has(p.Name) {
			t.Errorf("%s does not pass %s", where, p.Name)
		}
		names.Delete(p.Name)
	}
	if len(names) > 0 {
		t.Errorf("%s passes the unknown %v", where, names.List())
	}
}

func TestTektonAcceptsTheTasksAndPipelines(t *testing.T) {
	actions, tasks := installed[v1beta1.StepAction](t, "StepAction"), installed[tekton.Task](t, "Task")
	for name, action := range actions {
		action.SetDefaults(t.Context())
		if err := action.Validate(t.Context()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		expectConventions(t, name, action.Spec.Description, action.Annotations, nil)
		if action.Spec.Script != "" || action.Spec.Command[0] != "/slipway" || action.Spec.Image != "example.com/slipway:1" {
			t.Errorf("%s does not run slipway itself: %+v", name, action.Spec)
		}
		for i, arg := range action.Spec.Args {
			if !strings.HasPrefix(arg, "--") && action.Spec.Args[i-1] != "--" {
				t.Errorf("%s: %s could be taken for a flag", name, arg)
			}
		}
	}
	for name, task := range tasks {
		task.SetDefaults(t.Context())
		if err := task.Validate(t.Context()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		expectConventions(t, name, task.Spec.Description, task.Annotations, task.Spec.Params, "url")
		for _, step := range task.Spec.Steps {
			expectPassed(t, name+"/"+step.Name, step.Params, actions[step.Ref.Name].Spec.Params)
		}
	}
	for name, pipeline := range installed[tekton.Pipeline](t, "Pipeline") {
		pipeline.SetDefaults(t.Context())
		if err := pipeline.Validate(t.Context()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		expectConventions(t, name, pipeline.Spec.Description, pipeline.Annotations, pipeline.Spec.Params, "url")
		task := pipeline.Spec.Tasks[0]
		expectPassed(t, name, task.Params, tasks[task.TaskRef.Name].Spec.Params)
		if all := tasks[task.TaskRef.Name].Spec.Params.GetNames(); !slices.Equal(pipeline.Spec.Params.GetNames(), all) || len(task.Params) != len(all) {
			t.Errorf("%s does not pass on all of %v", name, all)
		}
	}
}

func TestStepsThatRenderGetNoCredentials(t *testing.T) {
	actions := installed[v1beta1.StepAction](t, "StepAction")
	for name, task := range installed[tekton.Task](t, "Task") {
		for _, mount := range task.Spec.StepTemplate.VolumeMounts {
			i := slices.IndexFunc(task.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })
			optionalCRDs := i >= 0 && reflect.DeepEqual(task.Spec.Volumes[i].ConfigMap, &corev1.ConfigMapVolumeSource{
				LocalObjectReference: corev1.LocalObjectReference{Name: "slipway-hub-crds"}, Optional: new(true),
			})
			if optionalCRDs && !slices.Contains(actions["slipway-fetch"].Spec.Args, "--hub-crds="+mount.MountPath) {
				t.Errorf("%s mounts the hub's CRDs where fetch does not look", name)
			}
			if mount.Name != "work" && !optionalCRDs {
				t.Errorf("%s gives %s to every step", name, mount.Name)
			}
		}
		for _, step := range task.Spec.Steps {
			action := actions[step.Ref.Name].Spec
			renders := slices.Contains([]string{"kustomize", "json-patch", "check", "diff", "migrate-plan"}, step.Name)
			if renders && len(action.VolumeMounts)+len(action.Env)+len(step.Workspaces) > 0 || name == "slipway-preview" && step.Name == "publish" {
				t.Errorf("%s/%s has more than it needs", name, step.Name)
			}
		}
	}
}
