package statusview

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"slipway.dev/slipway/internal/hub/status"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// Page returns a snapshot as text: the table, or the tree of the one cluster that it was narrowed to.
func (v View) Page(s status.Snapshot) string {
	return strings.Join(v.lines(s, len(s.Clusters)), "\n") + "\n"
}

// lines returns the page, with at most shown clusters in the table.
func (v View) lines(s status.Snapshot, shown int) []string {
	var lost, notes []string
	if s.Lost != nil {
		lost = []string{v.join(cell{lostText(s.Lost), bad})}
	}
	for _, what := range s.NotChecked {
		notes = append(notes, v.join(cell{"Not checked: " + what, faint}))
	}
	switch {
	case v.Cluster == "":
		table := v.table(s.Clusters[:shown])
		if hidden := len(s.Clusters) - shown; hidden > 0 {
			table = append(table, v.paint(faint, fmt.Sprintf("… and %d more", hidden)))
		}
		header := append(v.fleets(s), each(s.Migrations, v.migrationLine)...)
		return paragraphs(lost, header, table, []string{v.totals(s.Clusters)}, v.actions(s), notes)
	case len(s.Clusters) == 0:
		absent := v.join(cell{v.Cluster, heading}, cell{"no FleetCluster on the hub", busy})
		return paragraphs(lost, []string{absent}, v.actions(s), notes)
	default:
		return paragraphs(lost, v.tree(s.Clusters[0]), v.explanation(s.Clusters[0]), v.actions(s), notes)
	}
}

const lostPrefix = "Out of touch with the hub, trying again: "

func lostText(err error) string { return lostPrefix + err.Error() }

// Frame returns the text that redraws a terminal of a given height. The table shrinks to make room for what is below
// it.
func (v View) Frame(s status.Snapshot, height int) string {
	const fewest = 5
	room := roomOn(height)
	shown := min(len(s.Clusters), room)
	lines := v.lines(s, shown)
	if over := v.rows(lines...) - room; over > 0 {
		lines = v.lines(s, max(shown-over-1, min(shown, fewest)))
	}
	return v.screen(lines, height)
}

// roomOn returns the rows that a terminal has for text. The last one is the cursor's.
func roomOn(height int) int { return max(height-1, 2) }

// screen returns the text that replaces a terminal's content with as many of the lines as fit.
func (v View) screen(lines []string, height int) string {
	if room := roomOn(height); v.rows(lines...) > room {
		fit := 0
		for used := 1; used+v.rows(lines[fit]) <= room; fit++ {
			used += v.rows(lines[fit])
		}
		lines = append(lines[:fit], v.paint(faint, "… and "+english.Count(len(lines)-fit, "more line")))
	}
	// In one write, so that the terminal shows no empty screen in between.
	const home, eraseBelow = "\x1b[H", "\x1b[J"
	return home + eraseBelow + strings.Join(lines, "\n") + "\n"
}

// rows returns the number of rows that lines take after the terminal has wrapped them.
func (v View) rows(lines ...string) int {
	n := len(lines)
	for _, line := range lines {
		if v.Width > 0 {
			n += max(lipgloss.Width(line)-1, 0) / v.Width
		}
	}
	return n
}

// Unsettled describes why a snapshot is not settled, with a line for each of the first few clusters.
func Unsettled(s status.Snapshot) string {
	const most = 20
	left := s.Unsettled()
	lines := []string{fmt.Sprintf("%d of %s not settled", len(left), english.Count(len(s.Clusters), "cluster"))}
	for _, c := range left[:min(len(left), most)] {
		lines = append(lines, "  "+View{}.join(text(c.Name), text(string(c.Status.Phase)), message(c)))
	}
	if len(left) > most {
		lines = append(lines, fmt.Sprintf("  and %d more", len(left)-most))
	}
	if s.Lost != nil {
		lines = append(lines, "This is as last seen. The hub cannot be read: "+escape.Line(s.Lost.Error()))
	}
	return strings.Join(lines, "\n")
}
