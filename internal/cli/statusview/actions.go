package statusview

import (
	"slices"

	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// actions lists what the user must do. The lines are never truncated, because they may hold commands.
func (v View) actions(s status.Snapshot) []string {
	var lines, order []string
	for _, d := range s.Deletions {
		lines = append(lines, "  "+v.join(text(d.Application+": "+d.Describe())), "    "+escape.Line(d.Command(v.Kubectl)))
	}
	clusters := map[string][]string{}
	for _, c := range s.Clusters {
		if slices.ContainsFunc(s.Deletions, func(d *status.Deletion) bool { return d.Application == c.Name && !d.Reverted }) {
			continue // a cluster that is being deleted needs no fix
		}
		for _, action := range c.Status.Actions {
			if clusters[action] == nil {
				order = append(order, action)
			}
			clusters[action] = append(clusters[action], c.Name)
		}
	}
	for _, action := range order {
		if v.Cluster == "" {
			action = english.List(clusters[action]) + ": " + action
		}
		lines = append(lines, "  "+escape.Line(action))
	}
	if len(lines) == 0 {
		return nil
	}
	return append([]string{v.paint(heading, "To do")}, lines...)
}
