package object

import "strings"

// Pointer returns the JSON pointer for a path of keys and indices.
func Pointer(path ...string) string {
	var out strings.Builder
	for _, step := range path {
		out.WriteByte('/')
		out.WriteString(strings.ReplaceAll(strings.ReplaceAll(step, "~", "~0"), "/", "~1"))
	}
	return out.String()
}

// Steps returns the keys and indices of a JSON pointer that starts with a slash.
func Steps(pointer string) []string {
	steps := strings.Split(pointer, "/")[1:]
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return steps
}
