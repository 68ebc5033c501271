package secret

import (
	"strings"

	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
)

// Redact removes the objects' secrets from findings about them.
func Redact(objects object.Set, findings []*finding.Finding) {
	if len(findings) == 0 {
		return
	}
	known, valueKeys := Known{}, map[string]bool{}
	known.addFrom(objects, func(value any) {
		// A finding about a key that is a name is about one that a rule looked for, so that key is no secret.
		if key, isKey := value.(valueAsKey); !isKey {
			known.Add(value)
		} else if isNoName(string(key)) {
			valueKeys[string(key)], known[string(key)] = true, true
		}
	})
	for _, f := range findings {
		if field := withoutKeys(f.Field, valueKeys); field != f.Field {
			f.Message, f.Hint = strings.ReplaceAll(f.Message, f.Field, field), strings.ReplaceAll(f.Hint, f.Field, field)
			f.Field = field
		}
		f.Message, f.Hint = known.Cut(f.Message), known.Cut(f.Hint)
	}
}

// withoutKeys truncates a pointer at the first of the given keys.
func withoutKeys(pointer string, keys map[string]bool) string {
	steps := object.Steps(pointer)
	for i, step := range steps {
		if keys[step] {
			return object.Pointer(append(steps[:i], "…")...)
		}
	}
	return pointer
}
