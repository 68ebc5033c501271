// Package escape makes untrusted text safe to print in a terminal or a shell command.
package escape

import (
	"strconv"
	"strings"
	"unicode"
)

// Line escapes line breaks, terminal escapes and the marks that reorder text.
func Line(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Text is Line for text whose newlines and tabs are to stay.
func Text(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(Line(string(r)))
		}
	}
	return out.String()
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
