package secret

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// Scrub returns text with *** in place of each occurrence of the values, which are credentials that a server may echo.
// Empty values are ignored.
func Scrub(text string, values ...string) string { return scrub(text, values, 1, "***") }

// ScrubError returns an error that wraps err, and whose message is scrubbed of the values. It returns nil for nil.
func ScrubError(err error, values ...string) error {
	if err == nil {
		return nil
	}
	return &scrubbedError{Scrub(err.Error(), values...), err}
}

type scrubbedError struct {
	message string
	err     error
}

func (e *scrubbedError) Error() string { return e.message }
func (e *scrubbedError) Unwrap() error { return e.err }

var word = regexp.MustCompile(`[\pL\pN+/=_.-]{8,}`)

// ScrubParts is for the message of a parser, which may quote only a part of a value, or another form of it.
// It elides each value, its base64 decoding, the right side of a key=value (also in base64), and their longer words.
// What is part of one of the names stays.
func ScrubParts(text string, values, names []string) string {
	forms := slices.Clone(values)
	for _, value := range values {
		if _, right, found := strings.Cut(value, "="); found {
			forms = append(forms, right, base64.StdEncoding.EncodeToString([]byte(right)))
		}
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
			forms = append(forms, string(decoded))
		}
	}
	var parts []string
	for _, form := range forms {
		parts = append(parts, strings.TrimSpace(form))
		parts = append(parts, word.FindAllString(form, -1)...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return !strings.Contains(text, part) || partOfAny(names, part) })
	const minPartLength = 4 // shorter ones would only garble the message
	return scrub(text, parts, minPartLength, "…")
}

// scrub puts mark in place of each occurrence of the values that have at least minLength bytes.
// It finds them all before it replaces any, so that nothing is left of two values that overlap.
func scrub(text string, values []string, minLength int, mark string) string {
	type span struct{ start, end int }
	var spans []span
	for _, value := range values {
		for start := 0; len(value) >= minLength; start++ {
			i := strings.Index(text[start:], value)
			if i < 0 {
				break
			}
			start += i
			spans = append(spans, span{start, start + len(value)})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start] + mark)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}
