package fleet

import "strings"

// The trailers of a rendered commit's message.
const (
	TrailerCommit = "Source-Commit: "
	// TrailerBranch is not in a file, which must be the same for every publisher of a commit.
	TrailerBranch = "Source-Branch: "
)

// Trailer returns the value of a trailer in a rendered commit's message, or "".
func Trailer(message, name string) string {
	_, rest, _ := strings.Cut(message, "\n"+name)
	value, _, _ := strings.Cut(rest, "\n")
	return value
}
