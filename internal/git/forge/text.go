package forge

import (
	"strings"
	"unicode"
)

// oneLine puts one space for each run of white space and control characters.
func oneLine(text string) string {
	gap := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}
	return strings.Join(strings.FieldsFunc(text, gap), " ")
}

// cut returns valid UTF-8 of at most limit characters, which is what the forges count.
func cut(text string, limit int) string {
	runes := []rune(text)
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
