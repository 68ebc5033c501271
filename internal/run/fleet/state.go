package fleet

// Plan is what a run sets out to do with a folder.
type Plan string

// The plans.
const (
	Render Plan = "render" // send it through the stages
	Reuse  Plan = "reuse"  // nothing that it depends on has changed since it was published
	Wait   Plan = "wait"   // nothing that it depends on has changed since it was checked, and it does not go yet
	Hold   Plan = "hold"   // keep its last output, because of the configuration
	Gone   Plan = "gone"   // it is published, but no longer in the source
	Ignore Plan = "ignore" // it is outside this run: keep its output, and report nothing
)

// State is the result of a run for a folder.
type State string

// The states. A failed, held or waiting folder keeps its last output. A skipped one would be held, but has no output.
const (
	Changed   State = "changed"
	Unchanged State = "unchanged"
	Failed    State = "failed"
	Held      State = "held"
	Waiting   State = "waiting"
	Skipped   State = "skipped"
	Removed   State = "removed"
)

// PlanRender plans to render a folder that was to be reused.
func (f *Folder) PlanRender() {
	f.Plan, f.After, f.ChangeFindings, f.Losses, f.NewParts = Render, Record{}, nil, nil, nil
}

// PlanWait plans to use the record of the output that the folder waits for in place of a render.
func (f *Folder) PlanWait(p *Pending) {
	f.Plan, f.After, f.ChangeFindings, f.Losses, f.NewParts = Wait, p.Record, p.ChangeFindings, p.Losses, p.NewParts
}

// Delay keeps the last output of a folder until a rollout lets it go.
func (f *Folder) Delay(reason string) { f.State, f.Reason = Waiting, reason }

// PlanReuse plans to use a record of the folder's output in place of a render.
func (f *Folder) PlanReuse(rendered Record) { f.Plan, f.After = Reuse, rendered }

// PlanIgnore leaves the folder out of the run.
func (f *Folder) PlanIgnore() { f.Plan, f.State, f.Reason = Ignore, "", "" }

// PlanHold plans to keep the folder's last output without rendering it. An ignored folder stays ignored.
func (f *Folder) PlanHold(reason string) {
	if f.Plan != Ignore {
		f.Plan = Hold
		f.Withhold(reason)
	}
}

// Withhold keeps the last output of a folder that has no error of its own.
func (f *Folder) Withhold(reason string) {
	f.State, f.Reason = Held, reason
	if len(f.Before.Objects) == 0 {
		f.State = Skipped
	}
}

// Reject keeps the last output of a folder that has an error.
func (f *Folder) Reject() { f.State, f.Reason = Failed, "" }

// Finish sets the final state of a folder that is not kept, given whether its output changes.
func (f *Folder) Finish(changed bool) {
	switch {
	case f.Kept():
	case f.Plan == Gone:
		f.State = Removed
	case changed:
		f.State = Changed
	default:
		f.State = Unchanged
	}
}

// Kept reports whether the folder's output stays as it was.
func (f *Folder) Kept() bool {
	return f.Plan == Ignore || f.State == Failed || f.State == Held || f.State == Skipped || f.State == Waiting
}

// Final returns the record of what the output holds after the run.
func (f *Folder) Final() *Record {
	if f.Kept() {
		return &f.Before
	}
	return &f.After
}

// Desired returns the record of what the source asks for, whether or not it will be published.
// If that is unknown, it returns the last output's.
func (f *Folder) Desired() *Record {
	if f.Plan == Gone || len(f.After.Objects) > 0 {
		return &f.After
	}
	return &f.Before
}
