package manual

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"slipway.dev/slipway/test/fixture"
)

// Shell is a single bash process, so that the working directory and variables carry over between commands.
type Shell struct {
	t   testing.TB
	in  io.Writer
	out *bufio.Reader
}

// NewShell starts a shell in dir, with only the given environment.
func NewShell(t testing.TB, dir string, environ []string) Shell {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail")
	cmd.Dir, cmd.Env = dir, environ
	in, err := cmd.StdinPipe()
	fixture.Must(t, err)
	out, err := cmd.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	return Shell{t, in, bufio.NewReader(out)}
}

// Run fails the test unless the command prints what the page shows, and exits with 0, or with 1 where its comment says so.
func (s Shell) Run(c Command) {
	s.t.Helper()
	const end = "the command ended with "
	_, err := fmt.Fprintf(s.in, "{\n%s\n} </dev/null 2>&1; echo \"%s$?\"\n", c.Text, end)
	fixture.Must(s.t, err)
	printed := ""
	for !strings.Contains(printed, end) {
		line, err := s.out.ReadString('\n')
		printed += line
		if err != nil {
			s.t.Fatalf("$ %s\n%s\nthe shell ended: %v", c.Text, printed, err)
		}
	}
	code := "0"
	if strings.HasSuffix(c.Text, "# exits 1") {
		code = "1"
	}
	rest := printed
	for _, want := range append(c.Output, end+code+"\n") {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			s.t.Fatalf("$ %s\n%s\nwant next: %s", c.Text, printed, want)
		}
	}
}
