package doctor

import (
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"slipway.dev/slipway/internal/text/english"
	"slipway.dev/slipway/internal/text/escape"
	"slipway.dev/slipway/internal/text/style"
)

// Result is the outcome of a check.
type Result string

// The results.
const (
	OK      Result = "ok"
	Warning Result = "warning"
	Failed  Result = "failed"
	// NotChecked is for what could not be read. It is never a pass.
	NotChecked Result = "not checked"
	// Info is for a fact that is neither good nor bad.
	Info Result = "info"
)

// Check is one check and its result.
type Check struct {
	Section string `json:"section"`
	Name    string `json:"name"`
	Result  Result `json:"result"`
	Message string `json:"message"`
	// Fix says what to do.
	Fix string `json:"fix,omitempty"`
}

func ok(name, message string) Check { return Check{Name: name, Result: OK, Message: message} }

func warning(name, message, fix string) Check {
	return Check{Name: name, Result: Warning, Message: message, Fix: fix}
}

func failed(name, message, fix string) Check {
	return Check{Name: name, Result: Failed, Message: message, Fix: fix}
}

func notChecked(name, why string) Check { return Check{Name: name, Result: NotChecked, Message: why} }

// checkError returns the result of a check that could not be made because an action failed.
func checkError(name, action string, err error) Check {
	if apierrors.IsForbidden(err) {
		return notChecked(name, "you may not "+action)
	}
	return notChecked(name, fmt.Sprintf("could not %s: %v", action, err))
}

func section(name string, checks ...Check) []Check {
	for i := range checks {
		checks[i].Section = name
	}
	return checks
}

// Report has the checks, section by section.
type Report struct {
	Checks []Check `json:"checks"`
}

// Failed reports whether any check failed.
func (r Report) Failed() bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result == Failed })
}

// Text formats the report.
func (r Report) Text(style style.Style) string {
	paint := map[Result]func(string) string{OK: style.Green, Warning: style.Yellow, Failed: style.Red, NotChecked: style.Yellow, Info: style.Dim}
	const width = len(NotChecked) + 2
	var out strings.Builder
	counts := map[Result]int{}
	for i, c := range r.Checks {
		if i == 0 || c.Section != r.Checks[i-1].Section {
			fmt.Fprintln(&out, style.Bold(escape.Line(c.Section)))
		}
		fmt.Fprintf(&out, "  %s%*s%s\n", paint[c.Result](string(c.Result)), width-len(c.Result), "", escape.Line(c.Name+": "+c.Message))
		if c.Fix != "" {
			fmt.Fprintf(&out, "  %*s→ %s\n", width, "", escape.Line(c.Fix))
		}
		counts[c.Result]++
	}
	fmt.Fprintf(&out, "\n%d ok, %s, %d failed, %d not checked\n", counts[OK],
		english.Count(counts[Warning], "warning"), counts[Failed], counts[NotChecked])
	return out.String()
}
