package pipelines

import (
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/tasks/check"
	"slipway.dev/slipway/tasks/report"
)

const outcomeFile = "state/outcome.json"

func (s Steps) finish(state *step.State, outcome report.Outcome) error {
	if err := step.Write(s.Work, outcomeFile, outcome); err != nil {
		return err
	}
	return s.Work.Save(&step.State{Source: state.Source, Run: &fleet.Run{}}, step.Finished)
}

// Outcome returns the result of the run, or the result so far if a Task ends with a render.
func (s Steps) Outcome() (report.Outcome, error) {
	if _, err := s.Work.Load(step.Finished); err == nil {
		return step.Read[report.Outcome](s.Work, outcomeFile)
	}
	state, _, cfg, err := s.configured(step.Built, step.Patched, step.Checked)
	if err != nil {
		return report.Outcome{}, err
	}
	run := state.Run
	if state.Stage != step.Checked {
		check.Folders(cfg, run)
	}
	for _, f := range run.Folders {
		f.Finish(true)
	}
	result := report.ResultOf(run)
	return report.OutcomeOf(result, report.Findings(result.Findings, style.Style{})+report.Rendered(result, s.Work.Path("rendered"))), nil
}
