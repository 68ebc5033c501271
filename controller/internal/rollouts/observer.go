package rollouts

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	events "sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/hub"
	"slipway.dev/slipway/controller/internal/runs"
	"slipway.dev/slipway/internal/hub/settled"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/hub/watch"
	"slipway.dev/slipway/internal/run/rollout"
)

// Observer gathers what the decision on a Fleet's rollout depends on.
type Observer struct {
	hub     *hub.Hub
	members *runs.Members
	due     chan events.GenericEvent
}

// NewObserver returns an Observer of the clusters on a hub.
func NewObserver(h *hub.Hub, members *runs.Members) *Observer {
	return &Observer{h, members, make(chan events.GenericEvent)}
}

// RunsDue returns the source of a request for each Fleet whose rollout needs a run. One controller must watch it.
func (o *Observer) RunsDue() source.Source {
	return source.Channel(o.due, &handler.EnqueueRequestForObject{})
}

func (o *Observer) wake(ctx context.Context, f *v1alpha1.Fleet) {
	select {
	case o.due <- events.GenericEvent{Object: f.DeepCopy()}:
	case <-ctx.Done():
	}
}

// View is a Fleet's rollout at one time.
type View struct {
	rollout.Decision
	input rollout.Input
	lock  string
	// causes say why the health of a cluster is unknown, by its index.
	causes map[int]string
	// catchingUp is set while the controller has yet to read or confirm the status of some clusters.
	catchingUp bool
}

// Look decides on the lock at a Fleet's status.renderedCommit. After an error, the View is that of an empty lock.
func (o *Observer) Look(ctx context.Context, f *v1alpha1.Fleet) (*View, error) {
	published, err := o.members.Published(ctx, f)
	// Evidence keeps whole seconds, and a run must not find a soak shorter than it was here.
	now := time.Now().Truncate(time.Second)
	v := &View{input: rollout.Input{State: published.Rollout, Hub: true, Now: now}, lock: published.Sum, causes: map[int]string{}}
	v.input.Promotion, _ = promotionOf(f, published.Rollout)
	o.observe(v, published.Running)
	v.Decision = rollout.Decide(v.input)
	return v, err
}

// observe also serves a Fleet without rings, since its next commit may add them.
func (o *Observer) observe(v *View, running []runs.PublishedCluster) {
	all, outage := o.hub.FleetClusters.LastSeen()
	_, refusal := o.hub.FleetClusters.State()
	unread := cmp.Or(refusal, outage)
	byName := make(map[string]*view.FleetCluster, len(all))
	for _, fc := range all {
		byName[fc.Metadata.Name] = fc
	}
	v.input.Clusters = make([]rollout.Cluster, len(running))
	for i, p := range running {
		c, fc := &v.input.Clusters[i], byName[p.App]
		c.Path, c.Progress = p.Path, p.Progress
		switch _, confirmed := o.hub.Confirmed.Load(p.App); {
		case unread != nil:
			v.causes[i] = "FleetClusters cannot be read: " + unread.Error()
			v.catchingUp = errors.Is(unread, watch.ErrPending)
		case fc != nil && !confirmed: // the cluster may have failed while no controller ran
			v.causes[i], v.catchingUp = "the controller has not confirmed the status of the FleetCluster "+p.App, true
		default:
			c.Seen = settled.Observe(fc, p.Digest, p.Source, v.input.Now)
			c.Seen.For = max(c.Seen.For, 0)
			if fc != nil && c.Seen.Health == rollout.Unknown {
				v.causes[i] = whyUnknown(fc.Status)
			}
		}
	}
}

func whyUnknown(status v1alpha1.FleetClusterStatus) string {
	if c := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionApplied); c != nil && c.Status == metav1.ConditionUnknown {
		return c.Message
	}
	return status.Message
}

// Evidence returns the value of a run's param rollout.
func (v *View) Evidence() string {
	e := rollout.Evidence{Lock: v.lock, At: v.input.Now, Promotion: v.input.Promotion}
	for _, c := range v.input.Clusters {
		e.Seen = append(e.Seen, c.Seen)
	}
	return e.Text(v.input.Rings)
}

// Promotion returns the ID of the promotion that is pending, or "".
func (v *View) Promotion() string { return v.input.Promotion.ID }
