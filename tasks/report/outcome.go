package report

import (
	"context"
	"fmt"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/git/forge"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/internal/run/step"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/yaml/yamltext"
)

// Outcome is a finished run, as the last step of a pod reports it.
type Outcome struct {
	// Text is for the log, and Comment for a pull request.
	Text    string `json:"text"`
	Comment string `json:"comment,omitempty"`
	// Summary is one line, with the first error if there is one.
	Summary   string             `json:"summary"`
	Source    string             `json:"source"`
	Published string             `json:"published"`
	Counts    v1alpha1.RunCounts `json:"counts"`
	Failed    []string           `json:"failed"`
}

// OutcomeOf summarizes a result. The last line of text becomes the summary.
func OutcomeOf(r Result, text string) Outcome {
	count := func(state fleet.State) int32 { return int32(r.Count(state)) }
	o := Outcome{Text: text, Source: r.Source, Published: r.Published, Counts: v1alpha1.RunCounts{
		Folders: int32(len(r.Clusters)) - count(fleet.Removed),
		Changed: count(fleet.Changed), Removed: count(fleet.Removed), Failed: count(fleet.Failed), Held: count(fleet.Held),
		Waiting: count(fleet.Waiting),
	}}
	for _, f := range r.Findings {
		if f.IsError() {
			o.Counts.Errors++
		} else if f.Severity == finding.Warning {
			o.Counts.Warnings++
		}
	}
	for _, c := range r.Clusters {
		if c.State == fleet.Failed {
			o.Failed = append(o.Failed, escape.Line(c.Path))
		}
	}
	text = strings.TrimSpace(text)
	o.Summary = text[strings.LastIndex(text, "\n")+1:]
	if o.Counts.Errors > 0 {
		o.Summary = firstError(groupFindings(r.Findings)[0]) + " " + o.Summary
	}
	return o
}

func firstError(f group) string {
	text := string(f.Rule)
	if f.Place() != "" {
		text += " at " + f.Place()
	}
	if len(f.Clusters) > 0 {
		text += " in " + scope(f.Clusters)
	}
	return escape.Line(text + ": " + strings.TrimSuffix(f.Message, ".") + ".")
}

// Results returns the outcome for Tekton.
func (o Outcome) Results() step.Results {
	return step.Results{
		step.ResultMessage: o.Summary, step.ResultSource: o.Source, step.ResultPublished: o.Published,
		step.ResultCounts: string(yamltext.ToJSON(o.Counts)), step.ResultFailed: strings.Join(o.Failed, "\n"),
	}
}

// Post sets the source commit's status of the given name. With a pull request, it also creates or updates the comment
// of that name.
func (o Outcome) Post(ctx context.Context, to *forge.Client, name string, pullRequest int) error {
	if pullRequest > 0 {
		if err := o.comment(ctx, to, name, pullRequest); err != nil {
			return err
		}
	}
	status := forge.Status{State: forge.Success, Context: name, Description: o.Summary}
	if o.Counts.Errors > 0 {
		status.State = forge.Failure
	}
	return to.SetStatus(ctx, o.Source, status)
}

func (o Outcome) comment(ctx context.Context, to *forge.Client, name string, number int) error {
	// The preview of an older commit may end after that of a newer one.
	if pr, err := to.PullRequest(ctx, number); err != nil || pr.Head != o.Source {
		return err
	}
	return to.Comment(ctx, number, name, fmt.Sprintf("%s\n%s at %s\n", o.Comment, code(name), o.Source))
}

// NoPreview returns the comment for a commit whose preview failed. It replaces the diff of an older commit.
func NoPreview(name, commit, why string) string {
	return fmt.Sprintf("### slipway\n\nThere is no preview of this change: %s\n\n%s at %s\n", code(why), code(name), commit)
}
