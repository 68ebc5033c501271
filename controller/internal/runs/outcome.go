package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tekton "github.com/tektoncd/pipeline/pkg/apis/pipeline/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/step"
)

// Outcome is the result of a finished run.
type Outcome struct {
	Result  v1alpha1.RunResult
	Message string
	// Source is the commit that it fetched, if it got so far.
	Source, Published string
	// Counts are nil unless it reached its report.
	Counts *v1alpha1.RunCounts
	Failed []string
	// Reported is set if the report step has reported to the forge.
	Reported bool
	// NoPod is set if Tekton could not create the pod, as when its ServiceAccount is missing.
	NoPod bool
	// Last are the results of its last step.
	Last step.Results
}

// Follow updates the record of a running run. It returns the outcome if the run has ended, and otherwise nil.
func (r *Runner) Follow(ctx context.Context, namespace string, record *v1alpha1.Run) (*Outcome, error) {
	var run tekton.PipelineRun
	err := r.Live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: record.Name}, &run)
	o := Outcome{Result: v1alpha1.RunEnvironmentFailed, Message: "the PipelineRun was deleted before its end was seen"}
	if !apierrors.IsNotFound(err) {
		tasks, tasksErr := r.tasksOf(ctx, &run)
		err = cmp.Or(err, tasksErr)
		if err != nil || !run.IsDone() {
			record.Message = pendingMessage(tasks)
			return nil, err
		}
		o = outcomeOf(&run, tasks)
	}
	record.Result, record.Message, record.FinishedAt = o.Result, o.Message, new(metav1.Now())
	record.Revision = cmp.Or(o.Source, record.Revision) // the branch may have moved on before the fetch
	return &o, nil
}

// ProgressSuffix returns the end of a sentence about a running run. It includes the previous attempt's message, or a
// persistent failure would show only between runs.
func ProgressSuffix(run v1alpha1.Run) string {
	var text string
	if run.Message != "" {
		text = ": " + run.Message
	}
	if run.PreviousMessage != "" {
		text += fmt.Sprintf("; attempt %d ended with: %s", run.Attempt-1, run.PreviousMessage)
	}
	return text
}

// pendingMessage returns what keeps a pod from starting, such as an image that cannot be pulled.
func pendingMessage(tasks []tekton.TaskRun) string {
	for _, task := range tasks {
		if c := task.Status.GetCondition("Succeeded"); c != nil && c.IsUnknown() && c.Reason != tekton.TaskRunReasonRunning.String() {
			return fmt.Sprintf("%.400s", c.Message)
		}
	}
	return ""
}

func (r *Runner) tasksOf(ctx context.Context, run *tekton.PipelineRun) ([]tekton.TaskRun, error) {
	var tasks []tekton.TaskRun
	for _, child := range run.Status.ChildReferences {
		var task tekton.TaskRun
		if err := r.Get(ctx, client.ObjectKey{Namespace: run.Namespace, Name: child.Name}, &task); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// outcomeOf returns the outcome of a finished run. It reads the steps, because a failed run has no results of its own.
func outcomeOf(run *tekton.PipelineRun, tasks []tekton.TaskRun) Outcome {
	ended := run.Status.GetCondition("Succeeded")
	o := Outcome{Result: v1alpha1.RunEnvironmentFailed, Message: ended.Message}
	var failed *tekton.StepState
	for _, task := range tasks {
		c := task.Status.GetCondition("Succeeded")
		if c.IsFalse() && ended.Reason == tekton.PipelineRunReasonFailed.String() {
			o.Message = c.Message
		}
		o.NoPod = c.GetReason() == tekton.TaskRunReasonPodCreationFailed.String() && task.Status.PodName == ""
		evicted := c.GetReason() == tekton.TaskRunReasonPodEvicted.String()
		for _, s := range task.Status.Steps {
			o.read(s)
			// Steps that were skipped, timed out, evicted or killed have an exit code too.
			if failed == nil && !evicted && s.Terminated != nil && s.Terminated.ExitCode != 0 && s.TerminationReason == "Error" {
				failed = &s
			}
		}
	}
	switch {
	case ended.IsTrue():
		o.Result = v1alpha1.RunSucceeded
		if o.Counts == nil { // a pruner may have deleted the TaskRun
			o.readReport(resultsOfRun(run))
		}
	case ended.Reason == tekton.PipelineRunReasonCancelled.String() || run.IsGracefullyStopped():
		o.Result, o.Message = v1alpha1.RunCancelled, "the run was cancelled"
	case failed != nil:
		o.classifyFailure(*failed)
	}
	o.Reported = o.Reported && o.Result != v1alpha1.RunStepFailed
	return o
}

func resultsOf(s tekton.StepState) step.Results {
	results := step.Results{}
	for _, result := range s.Results {
		results[result.Name] = result.Value.StringVal
	}
	return results
}

func resultsOfRun(run *tekton.PipelineRun) step.Results {
	results := step.Results{}
	for _, result := range run.Status.Results {
		results[result.Name] = result.Value.StringVal
	}
	return results
}

func (o *Outcome) read(s tekton.StepState) {
	o.Last = resultsOf(s)
	switch s.Name {
	case "fetch":
		o.Source = o.Last[step.ResultSource]
	case "report":
		o.readReport(o.Last)
		o.Reported = o.Counts != nil && o.Last[step.ResultForge] == "" && s.Terminated != nil && s.Terminated.ExitCode <= exit.Input
	}
}

func (o *Outcome) readReport(results step.Results) {
	var counts v1alpha1.RunCounts
	if json.Unmarshal([]byte(results[step.ResultCounts]), &counts) != nil {
		return
	}
	o.Source = cmp.Or(o.Source, results[step.ResultSource])
	o.Counts, o.Published, o.Message = &counts, results[step.ResultPublished], results[step.ResultMessage]
	o.Failed = strings.FieldsFunc(results[step.ResultFailed], func(r rune) bool { return r == '\n' })
}

// classifyFailure sets the result by who has to act. A slipway step that left no message has crashed.
func (o *Outcome) classifyFailure(s tekton.StepState) {
	const killed = 128
	code, message := s.Terminated.ExitCode, resultsOf(s)[step.ResultMessage]
	ours := slices.Contains([]string{"fetch", "kustomize", "json-patch", "check", "diff", "publish", "report"}, s.Name) ||
		strings.HasPrefix(s.Name, "migrate-")
	if !ours && code < killed {
		o.Result, o.Message = v1alpha1.RunStepFailed, fmt.Sprintf("the step %s exited with %d: see its log", s.Name, code)
		return
	}
	o.Message = cmp.Or(message, o.Message)
	switch {
	case message != "" && code == exit.Input:
		o.Result = v1alpha1.RunInputInvalid
	case message != "" && code == exit.Usage:
		o.Result = v1alpha1.RunMisconfigured
	}
}
