package cli_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/test/drive"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/gitserver"
)

const clearLine = "\r\x1b[K"

// onTerminal starts a command with both of its outputs on a terminal, and returns what the terminal is sent.
func onTerminal(t *testing.T, term string, patience time.Duration, args ...string) io.Reader {
	t.Helper()
	screen, tty, err := pty.Open()
	fixture.Must(t, err)
	t.Cleanup(func() { screen.Close() })
	environ := map[string]string{"TERM": term, "NO_COLOR": "1"}
	env := cli.Env{Version: "test", Stdout: tty, Stderr: tty, Getenv: func(name string) string { return environ[name] }, ProgressDelay: patience}
	go func() {
		defer tty.Close()
		cli.Run(t.Context(), env, args)
	}()
	return screen
}

// readScreen returns the progress lines without their times, and what was printed once the last was cleared.
func readScreen(screen io.Reader) (lines []string, rest string) {
	sent, _ := io.ReadAll(screen) // on Linux, a closed terminal ends in an error
	parts, elapsed := strings.Split(string(sent), clearLine), regexp.MustCompile(` \(\w+\)$`)
	for _, line := range parts[:len(parts)-1] {
		if line != "" {
			lines = append(lines, elapsed.ReplaceAllString(line, ""))
		}
	}
	return slices.Compact(lines), strings.ReplaceAll(parts[len(parts)-1], "\r\n", "\n")
}

func TestProgressOnATerminal(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a", "b"))
	fixture.Hive("a", "b").Edit("bases/hive/pool.yaml", "replicas: 3", "replicas: 4").Write(t, repo.Dir)
	const counting, checking = "rendered 1 of 2", "checking the fleet"
	for _, c := range []struct{ args, want []string }{
		{[]string{"check", repo.Dir}, []string{"reading", counting, checking}},
		{[]string{"check", repo.Dir, "--ref", "missing"}, []string{"fetching"}},
		{[]string{"diff", repo.Dir, "--base", "main"}, []string{"reading", counting, checking, counting, checking}},
		{[]string{"publish", repo.Dir, "--dry-run"}, []string{"fetching", counting, checking}},
		{[]string{"migrate", repo.Dir}, []string{"migrating and proving"}},
	} {
		lines, rest := readScreen(onTerminal(t, "xterm", 0, c.args...))
		fixture.Same(t, c.args[0]+"'s progress", c.want, lines)
		piped := drive.Run(t, c.args...)
		fixture.Same(t, c.args[0]+"'s output, against that to a pipe", piped.Stdout+piped.Stderr, rest)
	}
	lines, _ := readScreen(onTerminal(t, "xterm", 0, "render", repo.Dir, "--out", t.TempDir()))
	fixture.Same(t, "render's progress", []string{"reading", counting, checking, "writing"}, lines)
	lines, _ = readScreen(onTerminal(t, "xterm", 0, "publish", repo.Dir))
	fixture.Same(t, "publish's progress", []string{"fetching", counting, checking, "pushing"}, lines)
}

func TestProgressWhileAServerIsSilent(t *testing.T) {
	repo := drive.NewRepo(t)
	repo.Set(fixture.Hive("a"))
	answer := make(chan struct{})
	server, err := gitserver.HTTP(repo.Clone("--bare").Dir, gitserver.HTTPOptions{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			<-answer
			next.ServeHTTP(w, r)
		})
	}})
	fixture.Must(t, err)
	defer server.Close()
	screen := bufio.NewReader(onTerminal(t, "xterm", 50*time.Millisecond, "publish", server.URL))
	first, _ := screen.ReadString('(')
	close(answer)
	lines, rest := readScreen(screen)
	if first != clearLine+"fetching (" || !slices.Contains(lines, "pushing") || !strings.Contains(rest, "Published") {
		t.Errorf("got %q while the server was silent, then %q and %q", first, lines, rest)
	}
}

func TestNoProgressWhereItWouldBeNoise(t *testing.T) {
	dir := fixture.Hive("a", "b").Dir(t)
	want := drive.Run(t, "check", dir).Stdout
	reader, writer, err := os.Pipe()
	fixture.Must(t, err)
	defer reader.Close()
	go func() {
		defer writer.Close()
		cli.Run(t.Context(), cli.Env{Stdout: writer, Stderr: writer, Getenv: func(string) string { return "" }}, []string{"check", dir})
	}()
	for name, screen := range map[string]io.Reader{
		"a pipe":          reader,
		"a dumb terminal": onTerminal(t, "dumb", 0, "check", dir),
		"a quick run":     onTerminal(t, "xterm", time.Hour, "check", dir),
	} {
		sent, _ := io.ReadAll(screen)
		fixture.Same(t, "the output of "+name, want, strings.ReplaceAll(string(sent), "\r\n", "\n"))
	}
}
