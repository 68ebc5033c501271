package statusview

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"slipway.dev/slipway/internal/text/escape"
)

// align lays cells out in columns, and truncates each row at the terminal's edge.
func (v View) align(rows [][]cell) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i].text = escape.Line(row[i].text)
			widths[i] = max(widths[i], lipgloss.Width(row[i].text))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		at, start := 0, 0
		for i, c := range row {
			if v.Width > 0 {
				c.text = truncate(c.text, v.Width-start)
			}
			if c.text != "" {
				line.WriteString(strings.Repeat(" ", start-at) + v.paint(c.color, c.text))
				at = start + lipgloss.Width(c.text)
			}
			start += widths[i] + 2
		}
		lines[n] = line.String()
	}
	return lines
}

// truncate shortens text to a width. It returns "" if only the ellipsis would fit.
func truncate(text string, width int) string {
	const ellipsis = "…"
	if short := ansi.Truncate(text, width, ellipsis); short != ellipsis {
		return short
	}
	return ""
}
