// Package preview runs slipway-preview once for each commit of each open pull request of a Fleet's source.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/controller/internal/served"
	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/run/advice"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/tasks/report"
)

const (
	pipeline = "slipway-preview"
	// maxConcurrent keeps a flood of pull requests from crowding out the runs that publish.
	maxConcurrent = 2
	maxAttempts   = 5
)

type reconciler struct{ *runs.Runner }

// Setup adds the reconciler to a manager.
func Setup(mgr manager.Manager, kinds *served.Kinds, runner *runs.Runner) error {
	return runs.Watch(mgr, kinds, pipeline, v1alpha1.AnnotationPullRequestHint, reconciler{runner})
}

// Reconcile asks the forge which pull requests are open. It uses nothing from a webhook's payload.
func (r reconciler) Reconcile(ctx context.Context, f *v1alpha1.Fleet) (reconcile.Result, error) {
	before := f.DeepCopy()
	var blocker error
	if f.Spec.Forge == nil || f.Spec.Forge.PullRequests == v1alpha1.PullRequestsNone {
		f.Status.Previews = nil
		meta.RemoveStatusCondition(&f.Status.Conditions, v1alpha1.ConditionPreviews)
	} else {
		blocker = r.syncPreviews(ctx, f)
		if blocker == nil {
			fleetstatus.Set(f, v1alpha1.ConditionPreviews, metav1.ConditionTrue, "Following", "")
		} else {
			fleetstatus.Set(f, v1alpha1.ConditionPreviews, metav1.ConditionFalse, string(v1alpha1.RunEnvironmentFailed),
				advice.ForFleet(blocker.Error()))
		}
	}
	part := fleetstatus.Part{Owner: "previews", Conditions: []string{v1alpha1.ConditionPreviews},
		Fields: func(s v1alpha1.FleetStatus) v1alpha1.FleetStatus { return v1alpha1.FleetStatus{Previews: s.Previews} }}
	if err := part.Save(ctx, r, before, f); err != nil || blocker != nil {
		return reconcile.Result{}, errors.Join(err, blocker)
	}
	wait := f.Spec.Interval.Duration
	var current []string
	for _, p := range f.Status.Previews {
		if left := time.Until(runs.RetryAt(p.Run)); retryable(p) && left > -time.Second {
			wait = min(wait, max(left, 100*time.Millisecond))
		}
		if p.Result == "" {
			current = append(current, p.Name)
		}
	}
	if len(before.Status.Previews) == 0 {
		return reconcile.Result{RequeueAfter: wait}, nil
	}
	return reconcile.Result{RequeueAfter: wait}, r.Prune(ctx, f, f.Spec.HistoryLimit, pipeline, current...)
}

func (r reconciler) syncPreviews(ctx context.Context, f *v1alpha1.Fleet) error {
	client, err := r.Forge(ctx, f)
	if err != nil {
		return err
	}
	open, err := client.OpenPullRequests(ctx, string(f.Spec.Source.Branch))
	if err != nil {
		return err
	}
	open = slices.DeleteFunc(open, func(pr forge.PullRequest) bool {
		return pr.Head == "" || pr.Fork && f.Spec.Forge.PullRequests != v1alpha1.PullRequestsAll
	})
	slices.SortFunc(open, func(a, b forge.PullRequest) int { return cmp.Compare(a.Number, b.Number) })
	for i := range f.Status.Previews {
		if err := r.follow(ctx, f, client, &f.Status.Previews[i], open); err != nil {
			return err
		}
	}
	f.Status.Previews = slices.DeleteFunc(f.Status.Previews, func(p v1alpha1.Preview) bool { return p.Result != "" && headOf(open, p) == "" })
	return r.start(ctx, f, due(f.Status.Previews, open, time.Now()))
}

// start starts previews, but only if Git answers, so that an outage or a credential rotation uses up no attempts.
func (r reconciler) start(ctx context.Context, f *v1alpha1.Fleet, previews []v1alpha1.Preview) error {
	if f.Spec.Suspend || len(previews) == 0 {
		return nil
	}
	base := "refs/heads/" + string(f.Spec.Source.Branch)
	if _, err := r.SourceTip(ctx, f, base); err != nil {
		return err
	}
	// The credentials that can push are mounted only where the source's may not reach the rendered branch.
	outputURL, outputSecret := f.Spec.Output.URL, f.Spec.Output.SecretRef
	if outputURL == "" || runs.SameRepo(outputURL, f.Spec.Source.URL) {
		outputURL, outputSecret = "", nil
	} else if err := r.reachOutput(ctx, f); err != nil {
		return err
	}
	for _, next := range previews {
		next.Name = runs.Name(f, suffix(f.Status.Previews, next))
		if err := r.Start(ctx, runs.New(f, pipeline, next.Name, map[string]string{
			"revision": next.Revision, "base": base,
			"output-url": string(outputURL), "output-branch": string(f.Spec.Output.Branch), "output-secret": runs.SecretName(outputSecret),
			"pull-request": strconv.Itoa(int(next.PullRequest)), "status-name": statusName(f),
		})); err != nil {
			return err
		}
		replaced := func(p v1alpha1.Preview) bool { return p.PullRequest == next.PullRequest }
		f.Status.Previews = append(slices.DeleteFunc(f.Status.Previews, replaced), next)
	}
	return nil
}

func (r reconciler) reachOutput(ctx context.Context, f *v1alpha1.Fleet) error {
	repo, err := r.Output(ctx, f)
	if err != nil {
		return err
	}
	defer repo.Close()
	_, err = repo.Branches(ctx)
	return err
}

// suffix returns the end of a run's name. It depends on the pull request's last preview, so that a retry, or a commit
// that is pushed again, gets its own run.
func suffix(previews []v1alpha1.Preview, next v1alpha1.Preview) string {
	var last string
	if i := slices.IndexFunc(previews, func(p v1alpha1.Preview) bool { return p.PullRequest == next.PullRequest }); i >= 0 {
		last = previews[i].Name
	}
	return fmt.Sprintf("pr%d-%.7s-%.4s", next.PullRequest, next.Revision, fleet.ShortHash([]byte(last)))
}

func statusName(f *v1alpha1.Fleet) string { return "slipway/" + f.Name + "/preview" }

// headOf returns the newest commit of a preview's pull request, or "" if it is closed.
func headOf(open []forge.PullRequest, p v1alpha1.Preview) string {
	if i := slices.IndexFunc(open, func(pr forge.PullRequest) bool { return pr.Number == int(p.PullRequest) }); i >= 0 {
		return open[i].Head
	}
	return ""
}

// follow records the end of a preview, and reports to the forge for one that died before its report step.
func (r reconciler) follow(
	ctx context.Context, f *v1alpha1.Fleet, client *forge.Client, p *v1alpha1.Preview, open []forge.PullRequest,
) error {
	if p.Result != "" {
		return nil
	}
	previous := p.Run
	outcome, err := r.Follow(ctx, f.Namespace, &p.Run)
	if outcome == nil || outcome.Reported {
		return err
	}
	// A preview without a comment has failed. Its pod has no token if the Secret was missing when it started.
	if p.Result == v1alpha1.RunSucceeded || p.Result == v1alpha1.RunInputInvalid && outcome.Counts != nil {
		p.Result, p.Message = v1alpha1.RunEnvironmentFailed, "the run is not known to have told the forge"
	}
	err = client.SetStatus(ctx, p.Revision, runs.StatusOf(p.Run, statusName(f)))
	if err == nil && headOf(open, *p) == p.Revision {
		err = client.Comment(ctx, int(p.PullRequest), statusName(f), report.NoPreview(statusName(f), p.Revision, p.Message))
	}
	if err != nil && !forge.Lasting(err) {
		p.Run = previous // so that the next reconcile sees it end again, and reports it
		return err
	}
	r.Events.Eventf(f, nil, corev1.EventTypeWarning, "PreviewFailed", p.Name, "pull request %d: %.900s", p.PullRequest, p.Message)
	return err
}

// retryable reports whether to retry a preview. That includes a commit that was not found, because a forge may announce
// one before it serves it.
func retryable(p v1alpha1.Preview) bool {
	return (p.Result == v1alpha1.RunEnvironmentFailed || p.Result == v1alpha1.RunMisconfigured) && p.Attempt < maxAttempts
}

// due returns the previews to start now: one at a time for each pull request, so that its comments come in order.
func due(previews []v1alpha1.Preview, open []forge.PullRequest, now time.Time) []v1alpha1.Preview {
	room := maxConcurrent
	last := map[int]v1alpha1.Preview{}
	for _, p := range previews {
		last[int(p.PullRequest)] = p
		if p.Result == "" {
			room--
		}
	}
	var next []v1alpha1.Preview
	for _, pr := range open {
		p, known := last[pr.Number]
		start := v1alpha1.Preview{PullRequest: int32(pr.Number), Run: v1alpha1.Run{Revision: pr.Head, Attempt: 1}}
		switch {
		case len(next) >= room || known && p.Result == "":
		case p.Revision != pr.Head:
			next = append(next, start)
		case retryable(p) && !now.Before(runs.RetryAt(p.Run)):
			start.Attempt = p.Attempt + 1
			next = append(next, start)
		}
	}
	return next
}
