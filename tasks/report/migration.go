package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"slipway.dev/slipway/internal/repo/limit"
	"slipway.dev/slipway/internal/repo/tree"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/secret"
	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
)

// Migration is the output of `migrate -o json`.
type Migration struct {
	// Files are those that change. Withheld are those left unchanged because a related file has a capi-manual finding.
	Files    []string          `json:"files"`
	Withheld []string          `json:"withheld,omitempty"`
	Written  bool              `json:"written"`
	Diff     string            `json:"diff,omitempty"`
	Findings []finding.Finding `json:"findings"`
}

// MigrationOf describes changes to a tree. shown returns a file's name as the user would write it.
func MigrationOf(
	files tree.Tree, changes tree.Changes, withheld []string, findings []finding.Finding, shown func(string) string,
) (Migration, error) {
	m := Migration{Files: []string{}, Findings: []finding.Finding{}}
	var diff strings.Builder
	for _, name := range slices.Sorted(maps.Keys(changes.Write)) {
		old, err := files.Read(name, limit.SourceFile)
		if err != nil {
			return m, err
		}
		m.Files = append(m.Files, shown(name))
		diff.WriteString(udiff.Unified("a/"+shown(name), "b/"+shown(name), secret.HideLines(old), secret.HideLines(changes.Write[name])))
	}
	for _, name := range withheld {
		m.Withheld = append(m.Withheld, shown(name))
	}
	for _, f := range findings {
		m.Findings = append(m.Findings, f.At(shown(f.File), f.Line))
	}
	m.Diff = diff.String()
	return m, nil
}

// Migrated returns the last lines of `migrate`.
func Migrated(m Migration) string {
	var text string
	if len(m.Withheld) > 0 {
		text = fmt.Sprintf("Left as they are, to go with what needs a hand: %s.\n", escape.Line(english.List(m.Withheld)))
	}
	switch count := english.Count(len(m.Files), "file"); {
	case len(m.Files) == 0:
		return fmt.Sprintf("%sNo file to change: %s.\n", text, Tally(m.Findings))
	case m.Written:
		return fmt.Sprintf("%sMigrated %s: %s.\n", text, count, Tally(m.Findings))
	default:
		return fmt.Sprintf("%sWould migrate %s: %s. Pass --write to do it.\n", text, count, Tally(m.Findings))
	}
}
