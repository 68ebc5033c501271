// Package statusview prints what package status reads. All text from the hub goes through escape.Line.
package statusview

import (
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// View holds the options for printing.
type View struct {
	Style style.Style
	// Width is the terminal's, or 0 to truncate nothing.
	Width int
	// Namespace is slipway's.
	Namespace string
	// Cluster is the name that was asked for, if any.
	Cluster string
	// Filter is what the clusters were selected by, if anything.
	Filter string
	// Kubectl is kubectl with the flags for this hub.
	Kubectl string
}

// color is a style of text, named by its meaning.
type color int

const (
	neutral color = iota
	good
	busy
	bad
	faint
	heading
)

func (v View) paint(t color, text string) string {
	switch t {
	case good:
		return v.Style.Green(text)
	case busy:
		return v.Style.Yellow(text)
	case bad:
		return v.Style.Red(text)
	case faint:
		return v.Style.Dim(text)
	case heading:
		return v.Style.Bold(text)
	default:
		return text
	}
}

// cell is text that has not been escaped yet.
type cell struct {
	text  string
	color color
}

// join escapes and colors cells and joins them into a line, skipping empty ones.
func (v View) join(cells ...cell) string {
	line := ""
	for _, c := range cells {
		if c.text != "" && line != "" {
			line += "  "
		}
		line += v.paint(c.color, escape.Line(c.text))
	}
	return line
}

func text(s string) cell { return cell{text: s} }

// paragraphs joins the non-empty blocks with empty lines.
func paragraphs(blocks ...[]string) []string {
	var lines []string
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}
