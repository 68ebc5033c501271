package report

import (
	"strings"

	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// Unified makes a unified diff safe to print, and colours it.
func Unified(diff string, style style.Style) string {
	var out strings.Builder
	for line := range strings.Lines(diff) {
		line = escape.Line(strings.TrimSuffix(line, "\n"))
		switch {
		case strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ "):
			line = style.Bold(line)
		case strings.HasPrefix(line, "-"):
			line = style.Red(line)
		case strings.HasPrefix(line, "+"):
			line = style.Green(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}
