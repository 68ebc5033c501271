package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"slipway.dev/slipway/internal/run/exit"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/text/style"
	"slipway.dev/slipway/tasks/report"
)

func isTerminal(env Env, w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && env.Getenv("TERM") != "dumb"
}

func (env Env) style() style.Style {
	return style.Style{Colour: isTerminal(env, env.Stdout) && env.Getenv("NO_COLOR") == ""}
}

// printResult prints a result as JSON, or else its findings and summary as text. Its error sets the exit code.
func printResult[T any](env Env, format *choice, result T, findings []finding.Finding, summary string) error {
	if format.value == "json" {
		return exitError(report.JSON(env.Stdout, result), findings)
	}
	_, err := fmt.Fprint(env.Stdout, report.Findings(findings, env.style()), summary)
	return exitError(err, findings)
}

// exitError returns printErr, or else exit.ErrFindings if any finding is an error.
func exitError(printErr error, findings []finding.Finding) error {
	if printErr == nil && finding.HasError(findings) {
		return exit.ErrFindings
	}
	return printErr
}
