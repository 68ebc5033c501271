// Package english formats articles, plurals and lists for messages.
package english

import (
	"fmt"
	"regexp"
	"strings"
)

// vowelSound is a vowel, or an initialism whose first letter is spoken with one, as in HTTPRoute.
var vowelSound = regexp.MustCompile(`^([AEIO]|U[np]|[FHLMNRSX][A-Z]{2})`)

// A returns the name of a kind with its article: a Secret, an Application.
func A(kind string) string {
	if vowelSound.MatchString(kind) {
		return "an " + kind
	}
	return "a " + kind
}

// List lists the first few names and counts the rest.
func List(names []string) string {
	const shown = 3
	switch n := len(names); {
	case n > shown+1:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), n-shown)
	case n > 1:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	default:
		return strings.Join(names, "")
	}
}

// Count returns "1 cluster" or "2 clusters".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
