package patch

// ForFiles is a list of operations for the installer's files that match a glob. File and Line are where it is written.
type ForFiles struct {
	Glob string
	File string
	Line int
	Ops  []Op
}
