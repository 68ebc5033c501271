// Package health merges what the providers report into the status of a FleetCluster, and works out the status of a
// Component. Each status is a pure function of a snapshot.
package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/view"
	"slipway.dev/slipway/internal/provider"
	"slipway.dev/slipway/internal/provider/providers"
	"slipway.dev/slipway/internal/text/escape"
)

// Snapshot is a FleetCluster and all the objects that its status depends on.
type Snapshot struct {
	*view.Snapshot
	Components view.Found[view.Component]
	Delivery
}

// Collect returns a snapshot with the objects that the providers need. The caller adds the Components and the Delivery.
func Collect(source view.Source, fc *view.FleetCluster, now time.Time) *Snapshot {
	into := view.NewCollector(source, fc, now)
	s := &Snapshot{Snapshot: into.Snapshot}
	for _, c := range fc.Spec.Clusters {
		if kind, known := clusterHealth(c); known {
			kind.Collect(into, c)
		}
	}
	for _, pool := range s.pools() {
		if kind, known := poolHealth(pool); known {
			kind.Collect(into, pool)
		}
	}
	for _, p := range providers.All() {
		if collect := p.Health().Collect; collect != nil {
			collect(into)
		}
	}
	return s
}

// Handler reports on one aspect of a snapshot, independently of the other handlers. It may report nothing.
type Handler func(*Snapshot) []provider.Report

// Handlers returns the handlers that make up a FleetCluster's status.
func Handlers() []Handler { return []Handler{clusters, pools, platforms, components} }

func platforms(s *Snapshot) (reports []provider.Report) {
	for _, p := range providers.All() {
		if report := p.Health().Reports; report != nil {
			reports = append(reports, report(s.Snapshot, s.stateOf)...)
		}
	}
	return reports
}

// Status merges the handlers' reports. It also returns the time at which to look again, if there is one.
func Status(s *Snapshot, handlers []Handler) (status v1alpha1.FleetClusterStatus, until time.Time) {
	var reports []provider.Report
	for _, handler := range handlers {
		reports = append(reports, handler(s)...)
	}
	fc := s.FleetCluster
	status.ObservedGeneration = fc.Metadata.Generation
	conditions := []metav1.Condition{}
	for _, r := range reports {
		if r.Record != nil {
			r.Record(&status)
		}
		conditions, until = append(conditions, r.Conditions...), earlier(s.Now, until, r.Until)
	}
	summarize(reports, &status)
	if status.Phase == "" {
		status.Phase, status.Message = v1alpha1.PhaseUnknown, "it declares no kind of cluster that slipway knows"
		addStep(&status, provider.Step("Install the controller of the version that publishes.", []string{"slipway", "doctor"}))
		conditions = append(conditions, condition(v1alpha1.ConditionAvailable, metav1.ConditionUnknown, "UnknownKind", status.Message))
	}
	if len(status.Clusters) > 0 {
		status.Version = status.Clusters[0].Version
	}
	conditions = append(conditions, reportApplied(s, &status))
	status.Conditions = stamp(merge(conditions), fc.Status.Conditions, fc.Metadata.Generation, s.Now)
	recordSettled(s, &status)
	return status, earlier(s.Now, until, letSyncThrough(s, &status))
}

// summarize sets the worst phase, the messages of all that is in that phase or at fault, and the next steps.
func summarize(reports []provider.Report, status *v1alpha1.FleetClusterStatus) {
	rank := func(r provider.Report) int { return cmp.Or(r.Phase, v1alpha1.PhaseRunning).Rank() }
	var messages []string
	for _, r := range slices.SortedStableFunc(slices.Values(reports), func(a, b provider.Report) int { return rank(a) - rank(b) }) {
		status.Phase = cmp.Or(status.Phase, r.Phase)
		if r.Phase != "" && (r.Phase == status.Phase || len(r.Steps) > 0) {
			messages = append(messages, r.Message)
		}
		for _, step := range r.Steps {
			addStep(status, step)
		}
	}
	status.Message = fmt.Sprintf("%.4000s", strings.Join(slices.DeleteFunc(slices.Compact(messages), isEmpty), "; "))
}

func isEmpty(text string) bool { return text == "" }

func addStep(status *v1alpha1.FleetClusterStatus, step v1alpha1.NextStep) {
	action := strings.TrimSuffix(step.Text, ".") + ": " + escape.Shell(step.Command...)
	if !slices.Contains(status.Actions, action) {
		status.NextSteps, status.Actions = append(status.NextSteps, step), append(status.Actions, action)
	}
}

// earlier returns the sooner of two times that are in the future, or zero.
func earlier(now, a, b time.Time) time.Time {
	if !b.After(now) || a.After(now) && a.Before(b) {
		return a
	}
	return b
}
