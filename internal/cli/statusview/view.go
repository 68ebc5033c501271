// Package statusview prints what package status reads. All text from the hub goes through escape.Line.
package statusview

import (
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// View says how to print.
type View struct {
	Style style.Style
	// Width is the terminal's, or 0 to cut nothing.
	Width int
	// Namespace is slipway's.
	Namespace string
	// Cluster is the name that was asked for, if any.
	Cluster string
	// Kubectl starts a command for this hub.
	Kubectl string
}

// tone is how a piece of text is meant.
type tone int

const (
	neutral tone = iota
	good
	busy
	bad
	faint
	heading
)

func (v View) paint(t tone, text string) string {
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

// cell is text that has yet to be made safe.
type cell struct {
	text string
	tone tone
}

// say joins cells into a line, leaving out the empty ones.
func (v View) say(cells ...cell) string {
	line := ""
	for _, c := range cells {
		if c.text != "" && line != "" {
			line += "  "
		}
		line += v.paint(c.tone, escape.Line(c.text))
	}
	return line
}

func text(s string) cell { return cell{text: s} }

// paragraphs puts an empty line between the blocks that have any.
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
