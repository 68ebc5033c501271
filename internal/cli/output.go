package cli

import (
	"bufio"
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

// finish prints a result as JSON, or its findings and then the rest as text. It returns the error that sets the exit code.
func finish[T any](env Env, as *choice, result T, findings []finding.Finding, rest func(io.Writer)) error {
	out := bufio.NewWriter(env.Stdout)
	if as.value == "json" {
		if err := report.JSON(out, result); err != nil {
			return err
		}
	} else {
		fmt.Fprint(out, report.Findings(findings, env.style()))
		rest(out)
	}
	return verdict(out.Flush(), findings)
}

func finishRun(env Env, as *choice, result report.Result, summary string) error {
	return finish(env, as, result, result.Findings, func(w io.Writer) { fmt.Fprint(w, summary) })
}

func verdict(printing error, findings []finding.Finding) error {
	if printing == nil && finding.HasError(findings) {
		return exit.ErrFindings
	}
	return printing
}
