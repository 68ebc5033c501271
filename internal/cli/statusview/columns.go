package statusview

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"slipway.dev/slipway/internal/text/escape"
)

// align lines cells up in columns, and cuts each row at the terminal's edge.
func (v View) align(rows [][]cell) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i].text = escape.Line(row[i].text)
			widths[i] = max(widths[i], columns(row[i].text))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		at, start := 0, 0
		for i, c := range row {
			if v.Width > 0 {
				c.text = cut(c.text, v.Width-start)
			}
			if c.text != "" {
				line.WriteString(strings.Repeat(" ", start-at) + v.paint(c.tone, c.text))
				at = start + columns(c.text)
			}
			start += widths[i] + 2
		}
		lines[n] = line.String()
	}
	return lines
}

// cut shortens text to so many columns.
func cut(text string, room int) string {
	if columns(text) <= room {
		return text
	}
	for i, r := range text {
		if room -= runeColumns(r); room < 1 && i > 0 {
			return text[:i] + "…"
		} else if room < 1 {
			break
		}
	}
	return ""
}

// columns returns the room that text takes on a terminal. Our colours take none.
func columns(text string) int {
	n, colour := 0, false
	for _, r := range text {
		if colour || r == '\x1b' {
			colour = r != 'm'
		} else {
			n += runeColumns(r)
		}
	}
	return n
}

func runeColumns(r rune) int {
	if r <= unicode.MaxASCII {
		return 1
	}
	if unicode.Is(unicode.Mn, r) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
