package rollouts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/controller/internal/fleetstatus"
	"slipway.dev/slipway/internal/text/english"
)

func part() fleetstatus.Part {
	return fleetstatus.Part{
		Owner: "rollout", Conditions: []string{v1alpha1.ConditionRolloutStopped},
		Fields: func(s v1alpha1.FleetStatus) v1alpha1.FleetStatus {
			return v1alpha1.FleetStatus{Rollout: s.Rollout, RolloutReported: s.RolloutReported}
		},
	}
}

func setStatus(f *v1alpha1.Fleet, v *View) {
	if len(v.input.Rings) == 0 {
		f.Status.Rollout = nil
		meta.RemoveStatusCondition(&f.Status.Conditions, v1alpha1.ConditionRolloutStopped)
		return
	}
	status := v.Status.DeepCopy()
	for i, ring := range status.Rings {
		wait := ring.Waiting
		if wait != nil && wait.Until != nil {
			wait.Until.Time = wait.Until.Truncate(time.Second) // as it is stored
		}
		if wait != nil && wait.Reason == v1alpha1.WaitStatusUnknown {
			wait.Message += v.causeUpTo(status.Rings[:i+1])
		}
	}
	f.Status.Rollout = status
	if status.Phase == v1alpha1.RolloutStopped {
		reason, message := whyStopped(status)
		fleetstatus.Set(f, v1alpha1.ConditionRolloutStopped, metav1.ConditionTrue, string(reason), message)
	} else {
		fleetstatus.Set(f, v1alpha1.ConditionRolloutStopped, metav1.ConditionFalse, string(status.Phase), "")
	}
}

// causeUpTo returns the end of a sentence on why the first cluster of some rings that is changing has no known status.
func (v *View) causeUpTo(rings []v1alpha1.RingStatus) string {
	for _, ring := range rings {
		for i, c := range v.input.Clusters {
			if ring.Changing+ring.Behind > 0 && c.Ring == ring.Name && v.causes[i] != "" {
				return fmt.Sprintf(": %.400s", v.causes[i])
			}
		}
	}
	return ""
}

func whyStopped(status *v1alpha1.RolloutStatus) (v1alpha1.WaitReason, string) {
	var sentences []string
	for _, ring := range status.Rings {
		if !ring.Stopped {
			continue
		}
		names := slices.Clone(ring.FailedClusters)
		if more := int(ring.Failed) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		sentences = append(sentences,
			fmt.Sprintf("in ring %s, %s failed: %s", ring.Name, english.Count(int(ring.Failed), "cluster"), strings.Join(names, ", ")))
	}
	if len(sentences) == 0 {
		return v1alpha1.WaitChecksFailed, "the configuration has errors"
	}
	return v1alpha1.WaitFailed, strings.Join(sentences, "; ")
}

// describeEnd describes a rollout that is complete.
func describeEnd(status *v1alpha1.RolloutStatus) string {
	var failed int32
	for _, ring := range status.Rings {
		failed += ring.Failed
	}
	if failed > 0 {
		return fmt.Sprintf("the rollout is complete, but %s failed", english.Count(int(failed), "cluster"))
	}
	return "the rollout is complete"
}
