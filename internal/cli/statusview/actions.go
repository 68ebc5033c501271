package statusview

import (
	"slices"
	"strings"

	"slipway.dev/slipway/apis/v1alpha1"
	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// actions lists what the user must do, and after it the commands that delete. The lines are never truncated.
func (v View) actions(s status.Snapshot) []string {
	var todo, deleting []string
	for _, d := range s.Deletions {
		lines := []string{"  " + v.join(text(d.Application+": "+d.Describe())), "    " + escape.Line(d.Command(v.Kubectl))}
		if d.Reverted {
			todo = append(todo, lines...)
		} else {
			deleting = append(deleting, lines...)
		}
	}
	for _, t := range v.tasks(s) {
		if t.deletes {
			deleting = append(deleting, v.taskLines(t)...)
		} else {
			todo = append(todo, v.taskLines(t)...)
		}
	}
	titled := func(c color, title string, lines []string) []string {
		if len(lines) == 0 {
			return nil
		}
		return append([]string{v.paint(c, title)}, lines...)
	}
	return paragraphs(titled(heading, "To do", todo), titled(bad, "To do, with care: these commands delete", deleting))
}

// task is a next step that several clusters may share, each with a command of its own.
type task struct {
	text               string
	deletes            bool
	clusters, commands []string
}

func (v View) tasks(s status.Snapshot) (tasks []*task) {
	for _, c := range s.Clusters {
		if slices.ContainsFunc(s.Deletions, func(d *status.Deletion) bool { return d.Application == c.Name && !d.Reverted }) {
			continue // a cluster that is being deleted needs no fix
		}
		for _, step := range status.Steps(c, v.Kubectl) {
			// A command that deletes is shown alone, under the name of its cluster.
			i := slices.IndexFunc(tasks, func(t *task) bool { return t.text == step.Text && !t.deletes && !step.Deletes })
			if i < 0 {
				i, tasks = len(tasks), append(tasks, &task{text: step.Text, deletes: step.Deletes})
			}
			t := tasks[i]
			t.clusters = append(t.clusters, c.Name)
			if step.Command != "" {
				t.commands = append(t.commands, step.Command)
			}
		}
	}
	return tasks
}

func (v View) taskLines(t *task) []string {
	title := t.text
	if v.Cluster == "" {
		title = english.List(slices.Compact(t.clusters)) + ": " + title
	}
	lines := []string{"  " + escape.Line(title)}
	for _, command := range slices.Compact(t.commands) {
		lines = append(lines, "    "+escape.Line(command))
	}
	return lines
}

// stepsLine returns a cluster's next steps for a line of a watch. A command that deletes cannot stand apart there, so it is left out.
func (v View) stepsLine(c *v1alpha1.FleetCluster) string {
	var parts []string
	for _, step := range status.Steps(c, v.Kubectl) {
		if !step.Deletes {
			parts = append(parts, strings.TrimSpace(step.Text+" "+step.Command))
		}
	}
	return labeled("To do: ", strings.Join(parts, "  "))
}
