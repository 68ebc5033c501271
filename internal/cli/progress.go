package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"slipway.dev/slipway/pipelines"
	"slipway.dev/slipway/tasks/fetch"
)

const (
	// progressDelay keeps a short run from showing any progress.
	progressDelay = 500 * time.Millisecond
	clearLine     = "\r\x1b[K"
)

// progress is a status line on a terminal. Its texts are short and fixed, so it never wraps.
type progress struct {
	out            io.Writer
	start, visible time.Time
	stopped        chan struct{}

	mutex       sync.Mutex
	text, shown string
	rendered    int
}

// startProgress shows nothing unless standard error is a terminal. Call stop before printing anything.
func startProgress(env Env, text string) *progress {
	now := time.Now()
	p := &progress{start: now, visible: now.Add(env.ProgressDelay), stopped: make(chan struct{})}
	if isTerminal(env, env.Stderr) {
		p.out = env.Stderr
		p.setText(text)
		go p.tick()
	}
	return p
}

func (p *progress) tick() {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-p.stopped:
			return
		case <-ticker.C:
			p.mutex.Lock()
			p.draw()
			p.mutex.Unlock()
		}
	}
}

func (p *progress) setText(text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.text = text
	p.draw()
}

// count counts a rendered folder. It draws at once only for the first and the last; the ticker draws the rest.
func (p *progress) count(total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.rendered++
	p.text = fmt.Sprintf("rendered %d of %d", p.rendered, total)
	if p.rendered >= total {
		p.rendered, p.text = 0, "checking the fleet"
	}
	if p.rendered <= 1 {
		p.draw()
	}
}

// draw updates the line. The caller must hold the mutex.
func (p *progress) draw() {
	if p.out == nil || time.Now().Before(p.visible) {
		return
	}
	if line := fmt.Sprintf("%s (%s)", p.text, time.Since(p.start).Truncate(time.Second)); line != p.shown {
		p.shown = line
		fmt.Fprint(p.out, clearLine+line)
	}
}

// stop clears the line. It may be called more than once.
func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.out == nil {
		return
	}
	if p.shown != "" {
		fmt.Fprint(p.out, clearLine)
	}
	p.out = nil
	close(p.stopped)
}

// firstPhase describes what a run does first.
func firstPhase(at fetch.Location) string {
	if at.IsWorkingTree() {
		return "reading"
	}
	return "fetching"
}

// startRun prepares the process for a run with these options, and shows the run's progress until stop is called.
// first describes the run's first phase, and last what it does with its output, if anything.
func startRun(env Env, first string, opts *pipelines.Options, last string) (stop func()) {
	gc := new(collector)
	done, p := env.prepareRender(gc), startProgress(env, first)
	opts.Progress = func(total int) {
		gc.folders.Store(int64(total))
		p.count(total)
	}
	if last != "" {
		opts.Checked = func() { p.setText(last) }
	}
	return func() {
		p.stop()
		done()
	}
}
