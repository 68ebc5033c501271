package pipelines

import (
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/tasks/report"
)

const outcomeFile = "state/outcome.json"

func (s Steps) finish(state *step.State, outcome report.Outcome) error {
	if err := step.Write(s.Work, outcomeFile, outcome); err != nil {
		return err
	}
	return s.Work.Save(&step.State{Source: state.Source, Run: &fleet.Run{}}, step.Finished)
}

// Outcome tells what became of the run, or what has so far where a Task ends with a render.
func (s Steps) Outcome() (report.Outcome, error) {
	if _, err := s.Work.Load(step.Finished); err == nil {
		return step.Read[report.Outcome](s.Work, outcomeFile)
	}
	state, _, cfg, err := s.configured(step.Built, step.Patched, step.Checked)
	if err != nil {
		return report.Outcome{}, err
	}
	run, policy := state.Run, cfg.Policy(false)
	for _, f := range run.Folders {
		if state.Stage != step.Checked {
			findings := policy.Apply(f.After.Findings)
			run.Findings, f.Keep = append(run.Findings, findings...), finding.HasError(findings)
		}
		if f.State = fleet.Changed; f.Keep {
			f.State = fleet.Failed
		}
	}
	result := report.ResultOf(run)
	return report.OutcomeOf(result, report.Findings(result.Findings, style.Style{})+report.Rendered(result, s.Work.Path("rendered"))), nil
}
