package status

import (
	"cmp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway.dev/slipway/apis/v1alpha1"
)

const (
	labelPipeline = "tekton.dev/pipeline"
	ourRuns       = labelPipeline + " in (slipway-render,slipway-preview,slipway-migrate)"
)

// Run is a run of one of slipway's Pipelines, whoever started it.
type Run struct {
	Name string `json:"name"`
	// Pipeline is render, preview or migrate.
	Pipeline string `json:"pipeline"`
	Fleet    string `json:"fleet,omitempty"`
	Revision string `json:"revision,omitempty"`
	// Succeeded is Unknown while the run is in progress.
	Succeeded metav1.ConditionStatus `json:"succeeded"`
	Reason    string                 `json:"reason"`
	Message   string                 `json:"message,omitempty"`
	Started   time.Time              `json:"started"`
	Finished  time.Time              `json:"finished,omitzero"`
}

// pipelineRun has the few fields of a PipelineRun that are read. The full status holds a copy of the Pipeline.
type pipelineRun struct {
	metav1.ObjectMeta `json:"metadata"`

	Status struct {
		Conditions     []metav1.Condition
		CompletionTime metav1.Time
		// A value may be a list or an object too.
		Results []struct {
			Name  string
			Value any
		}
	}
}

func (p *pipelineRun) run() *Run {
	r := &Run{
		Name: p.Name, Pipeline: strings.TrimPrefix(p.Labels[labelPipeline], "slipway-"), Fleet: p.Labels[v1alpha1.LabelFleet],
		Revision: p.Annotations[v1alpha1.Group+"/revision"], Succeeded: metav1.ConditionUnknown, Reason: "Pending",
		Started: p.CreationTimestamp.Time, Finished: p.Status.CompletionTime.Time,
	}
	for _, c := range p.Status.Conditions {
		if c.Type == "Succeeded" {
			r.Succeeded, r.Reason, r.Message = c.Status, c.Reason, c.Message
		}
	}
	for _, result := range p.Status.Results {
		switch text, _ := result.Value.(string); result.Name {
		case "source":
			r.Revision = cmp.Or(text, r.Revision)
		case "message":
			r.Message = cmp.Or(text, r.Message)
		}
	}
	return r
}

// newestFirst orders runs that started in the same second by the number that ends their names.
func newestFirst(a, b *Run) int {
	return cmp.Or(b.Started.Compare(a.Started), cmp.Compare(len(b.Name), len(a.Name)), cmp.Compare(b.Name, a.Name))
}

// LastRuns returns the newest runs, up to a limit. Tekton only counts failed tasks, so the controller's record of a run
// takes precedence.
func (s Snapshot) LastRuns(most int) []Run {
	records := map[string]v1alpha1.Run{}
	for _, f := range s.Fleets {
		if f.Status.Run != nil {
			records[f.Status.Run.Name] = f.Status.Run.Run
		}
		for _, p := range f.Status.Previews {
			records[p.Name] = p.Run
		}
	}
	for _, m := range s.Migrations {
		if m.Status.Run != nil {
			records[m.Status.Run.Name] = *m.Status.Run
		}
	}
	runs := make([]Run, min(most, len(s.Runs)))
	for i := range runs {
		r, record := *s.Runs[i], records[s.Runs[i].Name]
		r.Reason = cmp.Or(string(record.Result), r.Reason)
		r.Message = cmp.Or(record.Message, r.Message)
		r.Revision = cmp.Or(record.Revision, r.Revision)
		runs[i] = r
	}
	return runs
}
