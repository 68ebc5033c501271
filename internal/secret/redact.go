package secret

import (
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

// Redact cuts the secrets of the objects out of findings on them.
func Redact(objects object.Set, findings []*finding.Finding) {
	if len(findings) == 0 {
		return
	}
	known, stray := Known{}, map[string]bool{}
	each(objects, func(value any) {
		if key, isKey := value.(strayKey); isKey {
			stray[string(key)] = !dataKey.MatchString(string(key)) // a finding on a valid key is on one that a rule looked for
		} else {
			known.Add(value)
		}
	})
	for _, f := range findings {
		if field := withoutKeys(f.Field, stray); field != f.Field {
			f.Field, f.Message, f.Hint = field, strings.ReplaceAll(f.Message, f.Field, field), strings.ReplaceAll(f.Hint, f.Field, field)
		}
		f.Message, f.Hint = known.Cut(f.Message), known.Cut(f.Hint)
	}
}

// withoutKeys ends a pointer at the first of some keys.
func withoutKeys(pointer string, keys map[string]bool) string {
	steps := object.Steps(pointer)
	for i, step := range steps {
		if keys[step] {
			return object.Pointer(append(steps[:i], "…")...)
		}
	}
	return pointer
}
