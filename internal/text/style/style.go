// Package style colours text for a terminal.
package style

// Style colours text for a terminal. Its zero value leaves text as it is.
type Style struct{ Colour bool }

func (s Style) paint(code, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold is for headings and file positions.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim is for less important text.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Red is for errors and removals.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green is for success and additions.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow is for warnings.
func (s Style) Yellow(text string) string { return s.paint("33", text) }
