// Package drive runs slipway in a test the way a user does: by its command line, on real Git repos.
package drive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/internal/object"
	"slipway.dev/slipway/internal/run/finding"
	"slipway.dev/slipway/internal/run/fleet"
	"slipway.dev/slipway/tasks/report"
	"slipway.dev/slipway/test/fixture"
)

// Output is what a command printed, and its exit code.
type Output struct {
	Code           int
	Stdout, Stderr string
}

// Run runs a command line in process, with an empty environment.
func Run(t testing.TB, args ...string) Output {
	t.Helper()
	return RunWith(t, nil, "", args...)
}

// RunWith runs a command line in process, with NAME=value pairs as its environment and text as its standard input.
func RunWith(t testing.TB, environ []string, stdin string, args ...string) Output {
	t.Helper()
	getenv := func(name string) string {
		for _, pair := range slices.Backward(environ) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
	var stdout, stderr bytes.Buffer
	code := cli.Run(t.Context(), cli.Env{Version: "test", Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Getenv: getenv}, args)
	return Output{code, stdout.String(), stderr.String()}
}

// Expect fails the test unless the command ended with this code and printed each of these texts.
func (o Output) Expect(t testing.TB, code int, texts ...string) {
	t.Helper()
	missing := slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(o.Stdout+o.Stderr, text) })
	if o.Code != code || len(missing) > 0 {
		t.Fatalf("want exit %d and the texts %q, got exit %d and\n%s%s", code, missing, o.Code, o.Stdout, o.Stderr)
	}
}

// Result is the JSON that a command printed.
type Result struct {
	report.Result
	// SchemaMissing has the warning of that rule, which is not among Findings: few fixtures have schemas.
	SchemaMissing []finding.Finding
}

// ResultOf sets the schema-missing warning apart.
func ResultOf(result report.Result) Result {
	r := Result{Result: result}
	r.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool {
		apart := f.Rule == finding.SchemaMissing && f.Severity == finding.Warning
		if apart {
			r.SchemaMissing = append(r.SchemaMissing, f)
		}
		return apart
	})
	return r
}

// UnmarshalJSON implements json.Unmarshaler.
func (r *Result) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, &r.Result)
	*r = ResultOf(r.Result)
	return err
}

// JSON runs render, check or publish with -o json. The exit code has to follow the findings.
func JSON(t testing.TB, args ...string) Result {
	t.Helper()
	out := Run(t, append(args, "-o", "json")...)
	var r Result
	if err := json.Unmarshal([]byte(out.Stdout), &r); err != nil {
		t.Fatalf("exit %d, and no JSON: %s%s", out.Code, out.Stdout, out.Stderr)
	}
	if (out.Code == 1) != finding.HasError(r.Findings) || out.Code > 1 {
		t.Fatalf("exit %d with the findings %+v\n%s", out.Code, r.Findings, out.Stderr)
	}
	return r
}

// Check checks a repo made of these files.
func Check(t testing.TB, files fixture.Files) Result {
	t.Helper()
	return JSON(t, "check", files.Dir(t))
}

// Render renders a repo made of these files, which must have no error, and returns the output.
func Render(t testing.TB, files fixture.Files, flags ...string) fixture.Files {
	t.Helper()
	out := t.TempDir()
	Run(t, append([]string{"render", files.Dir(t), "--out", out}, flags...)...).Expect(t, 0)
	return fixture.Read(t, out)
}

// Object parses a rendered file, which must exist.
func Object(t testing.TB, rendered fixture.Files, name string) object.Object {
	t.Helper()
	o := object.Parse([]byte(rendered[name]))
	if o == nil {
		t.Fatalf("%s is not among the rendered objects", name)
	}
	return o
}

// Paths returns the folders in a state.
func (r Result) Paths(state fleet.State) []string {
	var paths []string
	for _, c := range r.Clusters {
		if c.State == state {
			paths = append(paths, c.Path)
		}
	}
	return paths
}

// ExpectStates fails the test unless just these folders, each given as "path state", are other than unchanged.
func (r Result) ExpectStates(t testing.TB, want ...string) {
	t.Helper()
	var got []string
	for _, c := range r.Clusters {
		if c.State != fleet.Unchanged {
			got = append(got, c.Path+" "+string(c.State))
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got the states %q, want %q; findings: %+v", got, want, r.Findings)
	}
}

// ExpectFindings fails the test unless there is one finding for each want, in order. A finding is written as
// "severity rule cluster file:line message (hint)", and has to hold the parts of its want, which ... separates.
func (r Result) ExpectFindings(t testing.TB, want ...string) {
	t.Helper()
	got := make([]string, len(r.Findings))
	for i, f := range r.Findings {
		got[i] = fmt.Sprintf("%s %s %s %s:%d %s (%s)", f.Severity, f.Rule, f.Cluster, f.File, f.Line, f.Message, f.Hint)
	}
	if !slices.EqualFunc(got, want, holdsParts) {
		t.Fatalf("got the findings\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func holdsParts(text, want string) bool {
	for part := range strings.SplitSeq(want, "...") {
		var found bool
		if _, text, found = strings.Cut(text, part); !found {
			return false
		}
	}
	return true
}
