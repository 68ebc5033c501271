// Package ui_test runs `slipway ui` on a real API server, and looks at it with headless Chromium.
package ui_test

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"slipway.dev/slipway/internal/cli"
	"slipway.dev/slipway/test/fixture"
	"slipway.dev/slipway/test/hub"
)

var screenshots = flag.String("screenshots", "", "save screenshots in this `folder`")

// serve runs the command until the test ends or stop is called, and returns its URL.
func serve(t testing.TB, h *hub.Hub, flags ...string) (url string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	args, done := append([]string{"ui", "--kubeconfig", h.Kubeconfig(t), "--address", "127.0.0.1:0"}, flags...), make(chan struct{})
	go func() {
		defer close(done)
		defer out.Close()
		if code := cli.Run(ctx, cli.Env{Stdout: out, Stderr: out, Getenv: func(string) string { return "" }}, args); code != 0 {
			t.Errorf("slipway ui ended with %d", code)
		}
	}()
	stop = func() { cancel(); printed.Close(); <-done }
	t.Cleanup(stop)
	line, _ := bufio.NewReader(printed).ReadString('\n')
	if url = regexp.MustCompile(`http://\S+`).FindString(line); url == "" {
		t.Fatalf("no URL in %q", line)
	}
	return url, stop
}

// browser is a tab. An exception in it, or anything that the page's policy had to stop, fails the test.
type browser struct {
	t   testing.TB
	ctx context.Context
}

// startChromium returns what newTab needs.
func startChromium(t testing.TB) context.Context {
	t.Helper()
	fixture.SkipIfShort(t, "a browser")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), fixture.Root(t, "bin/tools/chromium"))), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")) // the page needs no other host
	ctx, quit := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(quit)
	ctx, closeWindow := chromedp.NewContext(ctx)
	t.Cleanup(closeWindow)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium, which `make test` provides: %v", err)
	}
	return ctx
}

func newTab(chromium context.Context, t testing.TB) browser {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium)
	fixture.Must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1400, 900)))
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			// A stream that a test has cut is reported too.
			if err == nil && !strings.Contains(m.Text, "net::ERR_CONNECTION") && !strings.Contains(m.Text, "net::ERR_INCOMPLETE") {
				t.Errorf("the browser's console says: %s", m.Text)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-done })
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 90*time.Second)
	defer cancel()
	fixture.Must(b.t, chromedp.Do(ctx, steps...))
}

func (b browser) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

func (b browser) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) write(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b browser) eval(script string) string {
	b.t.Helper()
	result, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	fixture.Must(b.t, err)
	return result
}

// each returns an expression in e for each visible element, joined by spaces.
func (b browser) each(selector, expression string) string {
	b.t.Helper()
	return b.eval(fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => %s).join(' ')", selector, expression))
}

// has waits until each returns the wanted value.
func (b browser) has(selector, expression, want string) {
	b.t.Helper()
	hub.Eventually(b.t, func() error {
		if got := b.each(selector, expression); got != want {
			return fmt.Errorf("%s of %s: want %q, got %q", expression, selector, want, got)
		}
		return nil
	})
}

func (b browser) hasTiles(names string) {
	b.t.Helper()
	b.has(".tile", "e.dataset.name", names)
}

// says waits until an element shows all of these texts.
func (b browser) says(selector string, texts ...string) {
	b.t.Helper()
	hub.Eventually(b.t, func() error {
		got := b.each(selector, `e.innerText.replace(/\s+/g, ' ')`)
		for _, text := range texts {
			if !strings.Contains(got, text) {
				return fmt.Errorf("want %q in %s, got %q", text, selector, got)
			}
		}
		return nil
	})
}

func (b browser) shoot(name string) {
	b.t.Helper()
	if *screenshots != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		fixture.Must(b.t, err)
		fixture.Must(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644))
	}
}
