// Package runs starts, reads and prunes the PipelineRuns of a Fleet, for the reconcilers that have any.
package runs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/hubcrds"
	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/git/remote"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/fleet"
)

// Runner is the access to the hub that those reconcilers share.
type Runner struct {
	client.Client
	// Live bypasses the cache, which keeps only enough of a PipelineRun to tell when it ends.
	Live   client.Reader
	Events events.EventRecorder
	Getenv func(string) string
	CRDs   *hubcrds.Copy

	limits forge.Limits
	tokens remote.Tokens
}

// labelPipeline is set by Tekton too, but only once it has seen the run.
const labelPipeline = "tekton.dev/pipeline"

// Name returns a run's name. It is stable across restarts, and differs for a Fleet that was deleted and created again.
func Name(f *v1alpha1.Fleet, suffix string) string {
	stem := strings.ReplaceAll(f.Name, ".", "-")
	return fmt.Sprintf("%s-%.5s-%s", strings.TrimRight(stem[:min(len(stem), 28)], "-"), fleet.ShortHash([]byte(f.UID)), suffix)
}

// OwnedBy returns the owner references that make a slipway object the controller of another.
func OwnedBy(kind string, owner metav1.Object) []metav1.OwnerReference {
	return []metav1.OwnerReference{{
		APIVersion: v1alpha1.APIVersion, Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
	}}
}

// New returns a run of a slipway pipeline, with the common params and the given ones.
func New(f *v1alpha1.Fleet, pipeline, name string, params map[string]string) *tekton.PipelineRun {
	api := v1alpha1.FleetForge{SecretRef: v1alpha1.SecretReference{Name: SecretName(nil)}}
	if f.Spec.Forge != nil {
		api = *f.Spec.Forge
	}
	all := map[string]string{
		"url": string(f.Spec.Source.URL), "git-secret": SecretName(f.Spec.Source.SecretRef),
		"forge": api.Kind, "forge-api": api.API, "forge-secret": api.SecretRef.Name,
	}
	maps.Copy(all, params)
	clusters := tekton.ParamValue{Type: tekton.ParamTypeArray, ArrayVal: append([]string{}, f.Spec.Source.Clusters...)}
	run := &tekton.PipelineRun{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: f.Namespace, Labels: map[string]string{v1alpha1.LabelFleet: f.Name, labelPipeline: pipeline},
			OwnerReferences: OwnedBy("Fleet", f),
		},
		Spec: tekton.PipelineRunSpec{
			PipelineRef:     &tekton.PipelineRef{Name: pipeline},
			Timeouts:        &tekton.TimeoutFields{Pipeline: f.Spec.Timeout},
			TaskRunTemplate: tekton.PipelineTaskRunTemplate{ServiceAccountName: "slipway-runner"},
			Params:          tekton.Params{{Name: "clusters", Value: clusters}},
		},
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		run.Spec.Params = append(run.Spec.Params, tekton.Param{Name: key, Value: *tekton.NewStructuredValues(all[key])})
	}
	return run
}

// Start creates a run, or reads it if an earlier leader has created it already.
func (r *Runner) Start(ctx context.Context, run *tekton.PipelineRun) error {
	if err := refuseVariables(run.Spec.Params); err != nil {
		return err
	}
	r.CRDs.Refresh(ctx, 20*time.Second)
	err := r.Create(ctx, run)
	if apierrors.IsAlreadyExists(err) {
		key := client.ObjectKeyFromObject(run)
		*run = tekton.PipelineRun{}
		err = r.Live.Get(ctx, key, run)
	}
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("the hub has no Tekton Pipelines: %w", err)
	} else if err != nil {
		return fmt.Errorf("starting a PipelineRun: %w", err)
	}
	return nil
}

// refuseVariables rejects params that would be altered on the way: Tekton and the kubelet each replace $(NAME), and the
// kubelet turns $$ into $.
func refuseVariables(params tekton.Params) error {
	for _, p := range params {
		text := p.Value.StringVal + strings.Join(p.Value.ArrayVal, " ")
		if strings.Contains(text, "$(") || strings.Contains(text, "$$") {
			return exit.Usagef(`the run's param %s would hold "$(" or "$$", which Tekton cannot pass on as it is: `+
				`do without, or write %%24 for $ in a URL`, p.Name)
		}
	}
	return nil
}

// Owned returns the runs of a pipeline that a Fleet or a Migration has.
func (r *Runner) Owned(ctx context.Context, owner metav1.Object, pipeline string) ([]tekton.PipelineRun, error) {
	var list tekton.PipelineRunList
	selector := client.MatchingLabels{labelPipeline: pipeline}
	if f, is := owner.(*v1alpha1.Fleet); is {
		selector[v1alpha1.LabelFleet] = f.Name
	}
	err := r.Live.List(ctx, &list, client.InNamespace(owner.GetNamespace()), selector)
	return slices.DeleteFunc(list.Items, func(run tekton.PipelineRun) bool { return !metav1.IsControlledBy(&run, owner) }), err
}

// Prune deletes the oldest finished runs beyond a limit, except those named in keep.
func (r *Runner) Prune(ctx context.Context, owner metav1.Object, limit int32, pipeline string, keep ...string) error {
	all, err := r.Owned(ctx, owner, pipeline)
	if err != nil {
		return err
	}
	done := slices.DeleteFunc(all, func(run tekton.PipelineRun) bool { return !run.IsDone() })
	slices.SortFunc(done, func(a, b tekton.PipelineRun) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time),
			cmp.Compare(len(b.Name), len(a.Name)), cmp.Compare(b.Name, a.Name))
	})
	for _, run := range done[min(len(done), int(limit)):] {
		if slices.Contains(keep, run.Name) {
			continue
		}
		if err := r.Delete(ctx, &run); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// RetryAt returns when to retry a run that failed because of its environment: after 2 s, doubling each time up to 5
// minutes.
func RetryAt(run v1alpha1.Run) time.Time {
	if run.FinishedAt == nil {
		return time.Time{}
	}
	return run.FinishedAt.Add(min(time.Second<<min(max(run.Attempt, 1), 9), 5*time.Minute))
}
