package report

import (
	"fmt"
	"regexp"
	"strings"

	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// CommentLimit is in bytes. It leaves room under the smallest limit of the forges, GitHub's 65,536 characters.
const CommentLimit = 60_000

// Markdown returns a change as a pull request comment of at most limit bytes, which says what it leaves out.
// All text from the repo is in code spans or blocks, where it can neither format nor mention anybody.
func Markdown(r Reviewed, limit int) string {
	const reserved = 1500
	m := &comment{room: limit - reserved}
	fmt.Fprintf(&m.text, "### slipway\n\n%s\n", diffSummary(r))
	var effects, steps, groups, changes []string
	for _, e := range r.Effects {
		effects = append(effects, fmt.Sprintf("- **%s** %s, %s\n", e.Kind, code(e.Text), code(effectScope(e))))
	}
	for _, s := range planSteps(r.Rollout) {
		steps = append(steps, fmt.Sprintf("- %s, in %s\n", code(s.Text), code(scope(s.Clusters))))
	}
	for _, f := range groupFindings(r.Findings) {
		groups = append(groups, markdownGroup(f))
	}
	for _, c := range r.Changes {
		body := block("diff", Unified(changeBody(c), style.Style{}))
		changes = append(changes, fmt.Sprintf("\n%s in %s\n%s", code(changeTitle(c)), code(scope(c.Clusters)), body))
	}
	// Effects may not crowd out the errors.
	m.section("Effects", "effect", effects, m.room/3)
	m.section("Rollout", "step", steps, m.room/4)
	m.section("Findings", "finding", groups, m.room/2)
	m.section("Changes", "change", changes, m.room)
	if len(r.NotChecked) > 0 {
		fmt.Fprintf(&m.text, "\nNot checked: %s\n", code(english.List(r.NotChecked)))
	}
	if line := notSynced(r.unsyncedChanges(), code); line != "" {
		m.text.WriteString("\n" + line)
	}
	if len(m.cut) > 0 {
		fmt.Fprintf(&m.text, "\n**Cut to fit a comment:** %s left out. `slipway diff` shows all.\n", english.List(m.cut))
	}
	return m.text.String()
}

func markdownGroup(f group) string {
	text := fmt.Sprintf("\n**%s** `%s`", f.Label(), f.Rule)
	if f.Place() != "" {
		text += " at " + code(f.Place())
	}
	if len(f.Clusters) > 0 {
		text += " in " + code(f.Scope())
	}
	body := f.Message
	if f.Hint != "" {
		body += "\nhint: " + f.Hint
	}
	return text + "\n" + block("text", Unified(body, style.Style{}))
}

type comment struct {
	text strings.Builder
	room int
	cut  []string
}

func (m *comment) section(title, noun string, parts []string, room int) {
	if len(parts) == 0 {
		return
	}
	fmt.Fprintf(&m.text, "\n#### %s\n\n", title)
	left := 0
	for _, part := range parts {
		if len(part) > room {
			left++
			continue
		}
		m.text.WriteString(part)
		room, m.room = room-len(part), m.room-len(part)
	}
	if left > 0 {
		m.cut = append(m.cut, english.Count(left, noun))
	}
}

var backticks = regexp.MustCompile("`+")

// fence returns a run of backticks that is longer than any in the text.
func fence(text string, minLength int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		minLength = max(minLength, len(run)+1)
	}
	return strings.Repeat("`", minLength)
}

func code(text string) string {
	const longest = 300
	text = escape.Line(text)
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	if f := fence(text, 1); len(f) > 1 {
		return f + " " + text + " " + f
	}
	return "`" + text + "`"
}

func block(language, text string) string {
	if text == "" {
		return ""
	}
	f := fence(text, 3)
	return f + language + "\n" + text + f + "\n"
}
