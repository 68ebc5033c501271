package step

import (
	"fmt"

	"slipway.dev/slipway/apis/v1alpha1"
)

// ResultReason names the result that holds the reason of an Outcome.
const ResultReason = "reason"

// Outcome is what a step of a migration says when it has not failed. It becomes the step's condition.
type Outcome struct{ Reason, Message string }

// Done is for a step that has nothing left to do.
func Done(format string, args ...any) Outcome {
	return Outcome{v1alpha1.ReasonDone, fmt.Sprintf(format, args...)}
}

// Planned is for a step that was not to write.
func Planned(format string, args ...any) Outcome {
	return Outcome{v1alpha1.ReasonPlanned, fmt.Sprintf(format, args...)}
}

// Waiting is for a step that has to run again when others have done their part.
func Waiting(format string, args ...any) Outcome {
	return Outcome{v1alpha1.ReasonWaiting, fmt.Sprintf(format, args...)}
}
